"""What a stand-in installation runs in place of StarCraft II: our engine, on the port that python-sc2 names."""

import asyncio
import os
import sys
import time
from pathlib import Path

from gamedata.mistakes import Mistake
from maps.practice import build
from sim.protocol.room import GUEST
from sim.protocol.session import Session
from sim.protocol.sockets import serve


class StandIn(Session):
    def on_join_game(self, request, response):
        assert len({(one.server_ports.game_port, len(one.client_ports)) for one in self.room.joined.values()}) == 1
        super().on_join_game(request, response)

    def on_save_replay(self, _, response):
        response.data = b"replay of %d loops" % self.game.loop


def find_board(path):
    if not (Path(options["-dataDir"]) / "Maps" / path).is_file():
        raise Mistake("no such map")
    return build(Path(path).stem.removesuffix("AIE"))


async def serve_both(host, note):
    """Two real games would link up. Here the first serves the second's port too, which the second leaves in a note."""
    first = asyncio.create_task(serve(host, int(options["-port"]), lambda _: None))
    while not (first.done() or (note.exists() and note.read_text())):
        await asyncio.sleep(0.05)
    if not first.done():
        second = asyncio.create_task(
            serve(StandIn(find_board, host.room, GUEST), int(note.read_text()), lambda _: None)
        )
        await asyncio.wait([first, second])


options = dict(zip(sys.argv[1::2], sys.argv[2::2], strict=False))
port_note = Path(options["-dataDir"]) / f"second port for {os.getppid()}"
if port_note.exists():
    port_note.write_text(options["-port"])
    time.sleep(120)
else:
    port_note.touch()
    asyncio.run(serve_both(StandIn(find_board), port_note))
    port_note.unlink()
