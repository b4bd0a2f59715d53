"""The bot's own work at 200 supply in a fight, beside python-sc2's parsing of the same frames:
`python -m benchmarks.step_time`. Both armies are topped up all the time, and the match is recorded as usual."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.game_state import GameState

from bot.loadout import Loadout
from bot.playing import Fixture, join
from bot.sixfold import Sixfold
from cli.console import compile_engine, print_table, start_logging
from combat.policies import load_policy
from gamedata.tables import type_id
from gamedata.units import RACES, TYPES
from macro.plan import built_in
from maps.practice import DEFAULT_MAP, build, load_board
from sim.game import Game
from sim.protocol.room import Setup
from sim.protocol.session import Session
from sim.protocol.sockets import LocalSocket
from world.archive import Archive
from world.orders import ATTACK

FROM_LOOP, TOP_UP_LOOPS = 11_200, 64  # by then the bot has built its economy
RAIDERS = {"Roach": 30, "Hydralisk": 20, "Zergling": 30}
RACE_NAMES = {number: name for name, number in RACES.items()}


def top_up(game: Game) -> None:
    """Theirs always comes for the foremost of ours, and neither base can fall."""
    buildings = game.units["stamped"] & (game.units["owner"] > 0) & (game.units["built"] >= 1)
    game.units["life"][buildings], game.units["armor"][buildings] = game.units["life_max"][buildings], 99
    if game.loop < FROM_LOOP or game.loop % TOP_UP_LOOPS:
        return
    home, away = (complex(*game.starts[owner]) for owner in (1, 2))
    ours, theirs = ((home + away) / 2 + side * 9 * (home - away) / abs(home - away) for side in (1, -1))
    mix = [type_id(name) for name, _ in built_in(f"{RACE_NAMES[game.races[1]].lower()}-standard").mix]
    supply, wanted = game.players["supply"][1], []
    while supply < 199:
        wanted.append((mix[game.rng.integers(len(mix))], 1, ours))
        supply += TYPES["supply"][wanted[-1][0]]
    for name, count in RAIDERS.items():
        wanted += [(type_id(name), 2, theirs)] * int(count - (game.units["type"][game.of(2)] == type_id(name)).sum())
    for kind, owner, place in wanted:
        game.spawn(kind, owner, *np.add((place.real, place.imag), game.rng.uniform(-3, 3, 2)))
    army = game.units[game.of(1)]
    prey = army[np.hypot(army["x"] - away.real, army["y"] - away.imag).argmin()]
    game.tell(game.of(2), ATTACK, 0, prey["x"], prey["y"])


def measure(race: int, folder: Path) -> tuple[float, ...]:
    session, parser, rows = Session(load_board), BotAI(), []
    session.room.create(Setup(build(DEFAULT_MAP), api.PlayerSetup(type=api.Computer, race=RACES["Terran"]), True, 0))
    parser._initialize_variables()

    def watch(bot: Sixfold) -> None:
        top_up(session.game)
        if bot.seen.game_loop > FROM_LOOP + 200:
            parser._prepare_start(bot.client, 1, bot.game_info, bot.game_data, False, bot.base_build)
            response, info = bot.state.response_observation, api.Response(game_info=bot.info)
            began = perf_counter()
            parser._prepare_step(GameState(response), info)
            rows.append((bot.step_seconds[-1], perf_counter() - began, bot.supply_used, len(parser.all_units)))

    bot = Sixfold(Loadout(load_policy("learned"), archive=Archive(folder)), LocalSocket(session))
    asyncio.run(join(bot, Fixture(race, 0, None, 0, 0, 11), None, watch))
    own, parsing, supply, units = np.array(rows).T
    return (
        supply.mean(),
        units.mean(),
        1000 * own.mean(),
        1000 * np.percentile(own, 99),
        1000 * parsing.mean(),
        own.mean() / parsing.mean(),
    )


if __name__ == "__main__":
    start_logging("ERROR")
    compile_engine()
    with TemporaryDirectory() as scratch:
        table = [(name, *(f"{one:.1f}" for one in measure(race, Path(scratch)))) for name, race in RACES.items()]
    print_table(
        "In ms, on the practice engine", ["race", "supply", "units", "own work", "p99", "parsing", "ratio"], table
    )
