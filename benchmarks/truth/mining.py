"""Mining: income a minute on one base, as the median over every fifth captured map."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.truth.figure import Figure
from gamedata import traits
from gamedata.units import KITS, RACES
from maps.board import Board, read_board
from sim import economy
from sim.game import FIRST_WORKERS, Game

MINUTE = 1344
TERRAN = RACES["Terran"]
REAL = {12: 660, 16: 935, 24: 1140}  # minerals, by workers, in public replays
REAL_GAS = 160  # from one refinery, with three workers


def _rate(game: Game, resource: str) -> float:
    game.advance(MINUTE // 2)
    before = game.players[resource][1]
    game.advance(2 * MINUTE)
    return float(game.players[resource][1] - before) / 2


def income(board: Board, workers: int) -> float:
    """New workers are sent to the rally point, and find their own patches."""
    game = Game(board, (TERRAN, TERRAN), 0)
    hall = game.units[game.of(1)[0]]
    for _ in range(FIRST_WORKERS, workers):
        game.advance(100)
        worker = game.spawn(KITS[TERRAN].worker, 1, hall["x"], hall["y"] - 3)
        game.tell([worker["slot"]], economy.GATHER, hall["rally"][economy.WORKERS])
    return _rate(game, "minerals")


def gas_income(board: Board) -> float:
    game = Game(board, (TERRAN, TERRAN), 0)
    far = np.hypot(game.units["x"] - game.starts[1][0], game.units["y"] - game.starts[1][1])
    geysers = game.units[(far < economy.MINING_RADIUS) & (game.units["traits"] & traits.GEYSER != 0)]
    for index, geyser in enumerate(geysers):
        refinery = game.spawn(KITS[TERRAN].refinery, 1, geyser["x"], geyser["y"])
        game.tell(game.of(1)[1 + 3 * index : 4 + 3 * index], economy.GATHER, refinery["tag"])
    return _rate(game, "gas") / len(geysers)


def figures(real: Path) -> Iterator[Figure]:
    boards = [read_board(path) for path in sorted((real / "captures").glob("*.zip"))[::5]]
    for count, rate in REAL.items():
        yield Figure.near(f"minerals, {count} workers", np.median([income(one, count) for one in boards]), rate, 0.05)
    yield Figure.near("gas, 3 workers", np.median([gas_income(one) for one in boards]), REAL_GAS, 0.05)
