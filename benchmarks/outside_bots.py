"""Runs python-sc2's own bots, unmodified, on the practice engine: `python -m benchmarks.outside_bots CHECKOUT [MAP]`.

CHECKOUT is a copy of python-sc2's repository. Each example plays an opponent who gives no orders. Each test of a test
bot gets a game of its own, so that one miss does not hide the rest.
"""

import asyncio
import importlib.util
import random
import sys
from collections import Counter
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from loguru import logger
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.main import play_from_websocket
from sc2.player import Bot

from gamedata.tables import LOOPS_PER_SECOND
from gamedata.units import name_of
from maps.board import THING, Board
from maps.practice import DEFAULT_MAP, load_board
from maps.terrain import Terrain
from sim.game import Game
from sim.protocol.room import GUEST, Setup
from sim.protocol.session import Session
from sim.protocol.sockets import LocalSocket

MINUTE = int(60 * LOOPS_PER_SECOND)
EXAMPLES = {
    Race.Terran: ("proxy_rax", "mass_reaper", "cyclone_push", "onebase_battlecruiser"),
    Race.Protoss: ("cannon_rush", "warpgate_push", "threebase_voidray", "../worker_rush"),
    Race.Zerg: ("zerg_rush", "hydralisk_push", "onebase_broodlord"),
}
TEST_BOTS = ("autotest_bot", "queries_test_bot", "damagetest_bot")


def _load(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


async def play_bot(session: Session, race: Race, bot: BotAI) -> Any:
    return await play_from_websocket(LocalSocket(session), Bot(race, bot), False, None)


def example_paths(checkout: Path) -> list[tuple[Path, Race]]:
    return [
        (checkout / "examples" / race.name.lower() / f"{name}.py", race) for race in EXAMPLES for name in EXAMPLES[race]
    ]


def example_bot(path: Path) -> BotAI:
    (bot,) = (one for one in vars(_load(path)).values() if isinstance(one, type) and BotAI in one.__bases__)
    return bot()


def play_example(path: Path, race: Race, board: Board) -> str:
    session = Session(load_board)
    session.room.create(
        Setup(board, api.PlayerSetup(type=api.Computer, race=Race.Terran.value), True, 0, last_loop=30 * MINUTE)
    )
    result = asyncio.run(play_bot(session, race, example_bot(path)))
    made = Counter(map(name_of, session.game.units["type"][session.game.of(1)].tolist()))
    listed = ", ".join(f"{count} {name}" for name, count in made.most_common(5))
    return f"{result.name} at minute {session.game.loop / MINUTE:.1f}, with {listed}"


def _empty_board() -> Board:
    """Like the map Empty128, on which nobody has anything and nobody loses."""
    flat = np.ones((128, 128), bool)
    return Board(
        "Empty128",
        Terrain(flat, flat, np.full(flat.shape, 191, np.uint8), (0, 0, 128, 128)),
        np.zeros(0, THING),
        ((8.5, 8.5), (119.5, 119.5)),
    )


class _Endless(Game):
    winners = None


class _Done(BaseException):
    """Carries a test's outcome past the library's handlers."""


def run_test(module: ModuleType, name: str, board: Board) -> str:
    """An empty string for a pass. The bot's own `on_step` would run all of its tests in turn."""

    class OneTest(module.TestBot):
        async def on_step(self, iteration: int) -> None:
            if iteration < 7:
                return
            try:
                if hasattr(self, "clear_map_center"):
                    await self.clear_map_center()
                await getattr(self, name)()
            except (Exception, SystemExit) as error:
                out_of_time = host.room.is_over
                raise _Done("it never finishes" if out_of_time else f"{type(error).__name__}: {error}") from error
            raise _Done("")

    host = Session(load_board)
    guest, empty = Session(load_board, host.room, GUEST), board.name == "Empty128"
    host.room.create(
        Setup(board, api.PlayerSetup(type=api.Participant), False, 0, last_loop=(60 if empty else 5) * MINUTE)
    )

    async def both() -> None:
        games = asyncio.gather(play_bot(host, Race.Terran, OneTest()), play_bot(guest, Race.Zerg, module.EmptyBot()))
        while empty and not host.room.game:
            await asyncio.sleep(0)
        if empty:
            host.game.__class__ = _Endless
        await games

    try:
        asyncio.run(both())
    except _Done as done:
        return str(done)
    return "the game ended first"


def main(checkout: Path, board: Board) -> None:
    logger.remove()
    for path, race in example_paths(checkout):
        random.seed(0)
        print(f"{path.stem:24}{play_example(path, race, board)}", flush=True)
    for name in TEST_BOTS:
        module = _load(checkout / "test" / f"{name}.py")
        tests = [one for one in vars(module.TestBot) if one.startswith("test_")]
        misses = {
            one: why
            for one in tests
            if (why := run_test(module, one, board if name == "autotest_bot" else _empty_board()))
        }
        print(f"{name:24}{len(tests) - len(misses)} of {len(tests)} pass", flush=True)
        for test, why in misses.items():
            print(f"  {test}: {why}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), load_board(sys.argv[2] if len(sys.argv) > 2 else DEFAULT_MAP))
