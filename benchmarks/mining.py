"""Income on one base beside the real game's: `python -m benchmarks.mining [MAP...]`."""

import sys

import numpy as np

from gamedata.units import KITS, RACES
from maps.board import Board
from maps.practice import LAYOUTS, load_board
from sim import economy
from sim.game import FIRST_WORKERS, Game

MINUTE = 1344
REAL = {12: 660, 16: 935, 24: 1140}  # minerals a minute, by workers, in public replays


def income(board: Board, workers: int) -> float:
    terran = RACES["Terran"]
    game = Game(board, (terran, terran), 0)
    hall = game.units[game.of(1)[0]]
    patches = economy.patches_near(game, hall)
    for index in range(FIRST_WORKERS, workers):
        worker = game.spawn(KITS[terran].worker, 1, hall["x"], hall["y"] - 3)
        game.tell([worker["slot"]], economy.GATHER, game.units["tag"][patches[index % len(patches)]])
    game.advance(MINUTE // 2)
    before = game.players["minerals"][1]
    game.advance(2 * MINUTE)
    return float(game.players["minerals"][1] - before) / 2


if __name__ == "__main__":
    boards = [load_board(name) for name in sys.argv[1:] or LAYOUTS]
    for count, real in REAL.items():
        ours = np.median([income(board, count) for board in boards])
        print(f"{count} workers: practice engine {ours:.0f}, real game {real} ({ours / real - 1:+.0%})")
