"""The standard plans, left alone: `python -m benchmarks.economy [MAP...]`.

The bot is kept from attacking, since the game would end. Blocked is the share of the time before 190 supply in which
less than one is free, and unspent is the mean of its minerals over that time.
"""

import asyncio
import sys
from dataclasses import replace
from itertools import product

import numpy as np
from joblib import Parallel, delayed
from s2clientprotocol import sc2api_pb2 as api

from bot.loadout import Loadout
from bot.playing import Fixture, join
from bot.sixfold import Sixfold
from cli.console import compile_engine, print_table, start_logging
from combat.policies import load_policy
from gamedata.tables import LOOPS_PER_SECOND, clock
from gamedata.units import RACES
from macro.plan import built_in
from maps.practice import DEFAULT_MAP, load_board
from sim.protocol.room import Setup
from sim.protocol.session import Session
from sim.protocol.sockets import LocalSocket

FULL = 199  # an army of units that take two or more can fit no closer


def measure(plan_name: str, map_name: str, minutes: float = 11) -> dict[str, float]:
    start_logging("ERROR")
    plan, session, rows = built_in(plan_name), Session(load_board), []
    session.room.create(Setup(load_board(map_name), api.PlayerSetup(type=api.Computer, race=RACES["Terran"]), True, 0))

    def watch(bot: Sixfold) -> None:
        assert bot.managers
        strategy, frame = bot.managers.strategy, bot.managers.knowledge.frame
        strategy.temper = replace(strategy.temper, all_in_supply=999)
        workers = bot.seen.player_common.food_workers
        rows.append((frame.loop, frame.supply, frame.cap, frame.minerals, workers, len(bot.townhalls.ready)))

    loadout = Loadout(load_policy("learned"), plans=(replace(plan, attack_value=10**6),))
    fixture = Fixture(plan.race, 0, None, 0, 0, minutes)
    summary = asyncio.run(join(Sixfold(loadout, LocalSocket(session)), fixture, None, watch))
    loop, supply, cap, minerals, workers, bases = np.array(rows).T
    five, growing = np.searchsorted(loop, 300 * LOOPS_PER_SECOND) - 1, np.maximum.accumulate(supply) < 190
    return {
        "workers": workers[five],
        "bases": bases[five],
        "full": loop[supply >= FULL].min(initial=10**5),
        "blocked": (supply >= cap)[growing].mean(),
        "unspent": minerals[growing].mean(),
        "errors": summary.errors,
    }


def main(maps: list[str]) -> None:
    compile_engine()
    games = list(product((f"{race.lower()}-standard" for race in RACES), maps))
    figures = Parallel(-1)(delayed(measure)(*game) for game in games)
    rows = [
        (
            plan,
            load_board(name).name,
            one["workers"],
            one["bases"],
            clock(one["full"]),
            f"{one['blocked']:.1%}",
            round(one["unspent"]),
            one["errors"],
        )
        for (plan, name), one in zip(games, figures, strict=True)
    ]
    columns = ["plan", "map", "workers at 5:00", "bases", "200 supply", "blocked", "unspent", "errors"]
    print_table("On the practice engine", columns, rows, labels=2)


if __name__ == "__main__":
    main(sys.argv[1:] or [DEFAULT_MAP])
