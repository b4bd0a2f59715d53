"""What a step of a whole game costs the engine, beside what it costs python-sc2 to read: `python -m benchmarks.games`.

A step is 4 loops, an observation and the game info. Up to 140 of the units mine, and the rest march and fight, and take
no harm. All are in the bot's sight.
"""

from statistics import median
from time import perf_counter

import numpy as np
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.game_data import GameData
from sc2.game_info import GameInfo
from sc2.game_state import GameState

from gamedata.tables import type_id
from gamedata.units import RACES
from maps.practice import build
from sim import economy
from sim.protocol.room import Setup
from sim.protocol.session import Session
from world.orders import ATTACK

STEPS = 300
ARMY = [type_id(name) for name in ("Marine", "Marine", "Marauder", "Stalker", "Zealot", "Roach", "Medivac")]


def _ask(session: Session, **request: dict[str, int]) -> bytes:
    return session.handle(api.Request(**request).SerializeToString())


def _crowded(count: int) -> Session:
    board, rng = build("Terraces"), np.random.default_rng(0)
    session = Session(lambda _: board)
    session.room.create(Setup(board, api.PlayerSetup(type=api.Computer, race=RACES["Terran"]), True, 0))
    _ask(session, join_game={"race": RACES["Terran"]})
    game = session.game
    game.players["sees_all"][1] = True
    for owner in (1, 2):
        hall = game.units[game.of(owner)[0]]
        for _ in range(min(count // 4, 70) - 13):
            worker = game.spawn(type_id("SCV"), owner, hall["x"], hall["y"] - 3)
            game.tell([worker["slot"]], economy.GATHER, hall["rally"][economy.WORKERS])
        side = 1 if game.starts[owner][0] < 76 else -1
        while len(game.of(owner)) < count / 2:
            unit = game.spawn(rng.choice(ARMY), owner, 76 - side * rng.uniform(8, 40), rng.uniform(45, 100))
            game.tell([unit["slot"]], ATTACK, 0, 76 + side * 20, 72)
    return session


def measure(count: int) -> tuple[float, float]:
    """Median milliseconds a step: the engine's, and the library's."""
    session, bot, engine, library = _crowded(count), BotAI(), [], []
    data, info = (api.Response.FromString(_ask(session, **{name: {}})) for name in ("data", "game_info"))
    bot._initialize_variables()
    bot._prepare_start(None, 1, GameInfo(info.game_info), GameData(data.data))
    for _ in range(STEPS):
        session.game.units["barrier"] = 1000
        began = perf_counter()
        _ask(session, step={"count": 4})
        frame, grid = _ask(session, observation={}), _ask(session, game_info={})
        built = perf_counter()
        bot._prepare_step(GameState(api.Response.FromString(frame).observation), api.Response.FromString(grid))
        engine.append(built - began)
        library.append(perf_counter() - built)
    return 1000 * median(engine), 1000 * median(library)


if __name__ == "__main__":
    for units in (100, 200, 400, 1000):
        ours, theirs = measure(units)
        print(f"{units:5} units: practice engine {ours:5.2f} ms, python-sc2 {theirs:5.2f} ms ({ours / theirs:.2f})")
