"""Strategic points beside python-sc2's own search: `python -m benchmarks.points FOLDER_OF_MAP_FILES`."""

import sys
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.game_data import GameData
from sc2.game_info import GameInfo
from sc2.game_state import GameState

from maps.board import read_board, read_parts
from maps.points import find_points


def library_search(path: Path) -> BotAI:
    data, info, observation = read_parts(path)
    bot = BotAI()
    bot._prepare_start(None, 1, GameInfo(info), GameData(data))
    bot._prepare_step(GameState(observation), api.Response(game_info=info))
    return bot


def main(folder: str) -> None:
    times = []
    for path in sorted(Path(folder).glob("*.zip")):
        board = read_board(path)
        searches = (
            partial(find_points, board.terrain, board.resources),
            library_search(path)._find_expansion_locations,
        )
        times.append([min(repeat(search, number=1, repeat=3)) * 1000 for search in searches])
    ours, theirs = np.array(times).T
    print(f"{len(times)} maps, median ms: Sixfold {np.median(ours):.1f}, python-sc2 {np.median(theirs):.1f}")
    print(
        f"Sixfold's share of python-sc2's time: median {np.median(ours / theirs):.2f}, worst {max(ours / theirs):.2f}"
    )


if __name__ == "__main__":
    main(sys.argv[1])
