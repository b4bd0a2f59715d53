"""What a stand-in installation runs in place of StarCraft II: our engine, on the port that python-sc2 names."""

import asyncio
import sys
from pathlib import Path

from gamedata.mistakes import Mistake
from maps.practice import build
from sim.protocol.session import Session
from sim.protocol.sockets import serve


class StandIn(Session):
    def on_save_replay(self, _, response):
        response.data = b"replay of %d loops" % self.game.loop


def find_board(path):
    if not (Path(options["-dataDir"]) / "Maps" / path).is_file():
        raise Mistake("no such map")
    return build(Path(path).stem.removesuffix("AIE"))


options = dict(zip(sys.argv[1::2], sys.argv[2::2], strict=False))
asyncio.run(serve(StandIn(find_board), int(options["-port"]), lambda _: None))
