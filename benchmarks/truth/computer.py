"""The computer, left alone: medians over its five builds, beside the real medians of all races."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from s2clientprotocol import sc2api_pb2 as api

from benchmarks.truth.figure import Figure
from gamedata.tables import LOOPS_PER_SECOND
from gamedata.units import RACES
from maps.practice import build
from sim.computer.levels import WAVES
from sim.computer.player import THINK_EVERY, Computer
from sim.computer.survey import Survey, worth
from sim.game import Game

MINUTES = (3, 5, 8)
REPORTED_SEED = 7000  # the curves were fitted from seed 0
# Medians of public replays: workers, supply and army value at each of MINUTES, and the second of the first attack.
REAL = {
    api.Medium: (((18, 28, 250), (24, 41, 750), (24, 52, 1000)), 370),
    api.MediumHard: (((20, 28, 250), (26, 46, 900), (30, 61, 1350)), 384),
    api.Hard: (((20, 28, 250), (26, 49, 850), (34, 70, 1600)), 391),
    api.Harder: (((24, 32, 250), (32, 56, 1050), (46, 96, 2238)), 500),
    api.VeryHard: (((24, 32, 200), (42, 64, 1100), (59, 118, 2550)), 593),
}


@dataclass(frozen=True)
class Run:
    curve: list[tuple[int, float, float]]
    first_attack: float


def watch_computer(level: int, race: int, style: int, seed: int, minutes: int = 14) -> Run:
    """Against a town hall that never falls and never hits back, until minute 8 and the first attack are past."""
    game = Game(build("Terraces"), (RACES["Terran"], race), seed)
    computer = Computer(game, 2, level, style, np.random.default_rng(seed))
    target, curve, first_attack = game.of(1), [], np.inf
    while (seconds := game.loop / LOOPS_PER_SECOND) <= minutes * 60 and (
        len(curve) < len(MINUTES) or first_attack == np.inf
    ):
        if len(curve) < len(MINUTES) and seconds >= MINUTES[len(curve)] * 60:
            survey = Survey(game, 2)
            curve.append((len(survey.workers), float(game.players["supply"][2]), worth(survey.army)))
        if (game.units["hurt_at"][target] > 0).any():
            first_attack = min(first_attack, seconds)
        game.units["life"][target], game.units["barrier"][target] = game.units["life_max"][target], 1e6
        computer.think()
        game.advance(THINK_EVERY)
    return Run(curve, first_attack)


def compare(level: int, race: str, seed: int = 0) -> Iterator[Figure]:
    runs = [watch_computer(level, RACES[race], style, seed + 10 * RACES[race] + style) for style in WAVES]
    name, (curve, first_attack) = f"{api.Difficulty.Name(level)} {race}", REAL[level]
    for minute, ours, real in zip(MINUTES, np.median([run.curve for run in runs], axis=0), curve, strict=True):
        for what, mine, theirs in zip(("workers", "supply", "army value"), ours, real, strict=True):
            yield Figure.near(f"{name}, minute {minute}: {what}", mine, theirs, 0.15)
    yield Figure.near(
        f"{name}: first attack, s", np.median([run.first_attack for run in runs]), first_attack, margin=60
    )


def figures(_: Path) -> Iterator[Figure]:
    for level in REAL:
        for race in RACES:
            yield from compare(level, race, REPORTED_SEED)
