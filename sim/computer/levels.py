"""How large each level's economy and army are over time, and when it attacks.

The curves are fitted to the medians of the real game's computer in public replays, which thin out after minute 8.
From there they rise to the sizes of the attacks that its scripts plan. No replays of levels 9 and 10 were found.
"""

from dataclasses import dataclass, replace

import numpy as np
from s2clientprotocol import sc2api_pb2 as api

MINUTES = (0, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
EARLY = 14  # seconds
FULL_CHEAT_SECONDS = 14 * 60
HARD_FIRST_ATTACK = 391


@dataclass(frozen=True)
class Level:
    workers: tuple[int, ...]  # at each of MINUTES
    army: tuple[int, ...]  # minerals and gas
    expansions: tuple[int, ...]  # the second at which each begins
    waves: float  # their size, against Hard's
    first_attack: int  # the median second
    pace: float = 1  # of its later buildings and upgrades, against Hard's
    retreats: bool = False
    kites: bool = False
    sees_all: bool = False
    income: float = 1  # from FULL_CHEAT_SECONDS on

    def workers_at(self, seconds: float) -> float:
        return float(np.interp(seconds / 60, MINUTES, self.workers))

    def army_at(self, seconds: float) -> float:
        """It aims to reach each point of the curve a little early, since units come in lumps."""
        next_minute = next((minute for minute in MINUTES if minute * 60 >= seconds), MINUTES[-1])
        return float(np.interp(min((seconds + EARLY) / 60, next_minute), MINUTES, self.army))


_VERY_HARD = Level(
    (12, 20, 24, 31, 38, 48, 63, 70, 70, 70, 70),
    (0, 50, 228, 680, 1200, 1720, 2850, 3600, 5000, 7000, 9000),
    (155, 400, 620, 800, 1000),
    waves=1.8,
    first_attack=593,
    pace=1.3,
    retreats=True,
    kites=True,
)
_CHEAT_VISION = replace(
    _VERY_HARD, army=(0, 50, 250, 950, 1300, 1700, 2800, 4200, 6000, 8000, 10000), first_attack=500, sees_all=True
)
LEVELS = {
    api.VeryEasy: Level(
        (12, 14, 19, 20, 20, 20, 22, 22, 24, 26, 30),
        (0, 0, 110, 300, 300, 300, 600, 600, 700, 900, 1100),
        (780,),
        waves=0.2,
        first_attack=430,
        pace=0.6,
    ),
    api.Easy: Level(
        (12, 17, 18, 22, 22, 22, 24, 32, 40, 44, 44),
        (0, 50, 200, 450, 550, 650, 900, 1000, 1200, 1500, 1900),
        (560, 1000),
        waves=0.4,
        first_attack=420,
        pace=0.75,
    ),
    api.Medium: Level(
        (12, 18, 19, 24, 25, 26, 26, 43, 46, 50, 50),
        (0, 50, 285, 650, 820, 1000, 1190, 1650, 2000, 2500, 3200),
        (430, 800),
        waves=0.65,
        first_attack=370,
        pace=0.85,
    ),
    api.MediumHard: Level(
        (12, 20, 21, 24, 27, 28, 32, 42, 48, 54, 58),
        (0, 50, 285, 700, 940, 1220, 1480, 1900, 2500, 3300, 4200),
        (380, 680, 1000),
        waves=0.86,
        first_attack=384,
    ),
    api.Hard: Level(
        (12, 20, 21, 24, 28, 29, 35, 50, 56, 62, 66),
        (0, 50, 285, 700, 930, 1280, 1760, 2300, 3000, 4200, 5400),
        (355, 560, 840, 1100),
        waves=1,
        first_attack=HARD_FIRST_ATTACK,
        retreats=True,
    ),
    api.Harder: Level(
        (12, 20, 24, 28, 33, 38, 49, 56, 65, 70, 70),
        (0, 50, 285, 720, 1180, 1620, 2480, 3000, 4000, 5500, 7500),
        (170, 500, 720, 960),
        waves=1.4,
        first_attack=500,
        pace=1.15,
        retreats=True,
        kites=True,
    ),
    api.VeryHard: _VERY_HARD,
    api.CheatVision: _CHEAT_VISION,
    api.CheatMoney: replace(
        _CHEAT_VISION, army=tuple(int(1.3 * one) for one in _CHEAT_VISION.army), pace=1.45, income=1.5
    ),
    api.CheatInsane: replace(
        _CHEAT_VISION, army=tuple(int(1.7 * one) for one in _CHEAT_VISION.army), pace=1.6, income=2
    ),
}

# Hard's attacks: the second at which each sets out, and its value. Then they go on as LATE_WAVES.
WAVES = {
    api.Rush: ((246, 640), (459, 1500)),
    api.Timing: ((286, 1020), (522, 1800)),
    api.Power: ((346, 1400), (604, 1920)),
    api.Macro: ((529, 2700),),
    api.Air: ((379, 1400), (612, 2200)),
}
LATE_WAVES = ((223, 2800), (203, 4200))  # seconds after the one before; the last repeats


def wave(level: Level, build: int, number: int) -> tuple[float, float]:
    """When an attack sets out, and what it should be worth."""
    planned = WAVES[build]
    second, value = planned[min(number, len(planned) - 1)]
    for late in range(number + 1 - len(planned)):
        pause, value = LATE_WAVES[min(late, len(LATE_WAVES) - 1)]
        second += pause
    return second + level.first_attack - HARD_FIRST_ATTACK, value * level.waves
