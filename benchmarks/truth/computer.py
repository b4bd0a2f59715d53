"""The practice engine's computer beside the real one: `python -m benchmarks.computer`."""

from dataclasses import dataclass

import numpy as np
from s2clientprotocol import sc2api_pb2 as api

from gamedata.tables import LOOPS_PER_SECOND
from gamedata.units import RACES
from maps.practice import build
from sim.computer.levels import WAVES
from sim.computer.player import THINK_EVERY, Computer
from sim.computer.survey import Survey, worth
from sim.game import Game

MINUTES = (3, 5, 8)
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
        game.units["life"][target], game.units["armor"][target] = game.units["life_max"][target], 1000
        computer.think()
        game.advance(THINK_EVERY)
    return Run(curve, first_attack)


def main() -> None:
    print("Medians over three races and five builds: workers/supply/army value at minutes 3, 5, 8; first attack")
    for level, real in REAL.items():
        runs = [watch_computer(level, race, style, 10 * race + style) for race in RACES.values() for style in WAVES]
        ours = np.median([run.curve for run in runs], axis=0), np.median([run.first_attack for run in runs])
        for engine, (curve, attack) in (("practice engine", ours), ("real game", real)):
            figures = "  ".join("/".join(f"{figure:.0f}" for figure in minute).ljust(12) for minute in curve)
            print(f"{api.Difficulty.Name(level):11}{engine:17}{figures}  {attack:.0f} s", flush=True)


if __name__ == "__main__":
    main()
