"""sixfold serve"""

import asyncio

from s2clientprotocol import sc2api_pb2 as api

from cli.choices import BUILDS, RACE_CHOICES, check_minutes, level_of
from cli.console import compile_engine, notes
from gamedata.mistakes import Mistake, choose, plain
from gamedata.tables import LOOPS_PER_SECOND
from maps.practice import DEFAULT_MAP, load_board
from sim.protocol import sockets
from sim.protocol.room import LAST_LOOP, Setup
from sim.protocol.session import Session


def serve(
    port: int, map_name: str | None, vs: str, race: str, build: str, seed: int, minutes: float | None, realtime: bool
) -> None:
    check_minutes(minutes)
    idle, board = plain(vs) == "none", load_board(map_name or DEFAULT_MAP)
    opponent = api.PlayerSetup(type=api.Computer, race=choose("enemy race", race, RACE_CHOICES))
    opponent.ai_build = choose("enemy build", build, BUILDS)
    if not idle:
        opponent.difficulty = level_of(vs)
    last_loop = int(min(minutes * 60 * LOOPS_PER_SECOND, LAST_LOOP)) if minutes else LAST_LOOP
    compile_engine()
    session = Session(load_board)
    session.room.create(Setup(board, opponent, idle, seed, realtime, last_loop))
    try:
        asyncio.run(sockets.serve(session, port, lambda taken: print(f"listening on 127.0.0.1:{taken}", flush=True)))
    except OSError as error:
        raise Mistake(f"cannot listen on port {port}: {error.strerror}") from error
    notes.print("The client has hung up.")
