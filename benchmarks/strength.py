"""Whole games on real maps: `python -m benchmarks.strength MAPS --vs Hard VeryHard --games 20`.

MAPS is a folder of map files. `--vs examples` plays python-sc2's example bots in turn, from the checkout that
`--examples` names. Each game has its own map and seed, and a race's standard plan unless `--plan` names another kind.
"""

import asyncio
import random
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from s2clientprotocol import common_pb2
from s2clientprotocol import sc2api_pb2 as api

from benchmarks.outside_bots import example_bot, example_paths, play_bot
from bot.loadout import Loadout
from bot.playing import Fixture, Summary, host
from bot.sixfold import Watch
from cli.console import compile_engine, print_table, start_logging
from cli.records import print_record
from combat.policies import load_policy
from gamedata.tables import clock
from gamedata.units import RACES
from macro.plan import built_in
from maps.practice import load_board
from sim.protocol.room import GUEST
from sim.protocol.session import Session
from sim.protocol.sockets import LocalSocket
from world.archive import Archive

MINUTES = 25


def play(options: Namespace, race: str, vs: str, seed: int, watch: Watch | None = None) -> tuple[str, Summary]:
    """The opponent's name, and the game."""
    maps = sorted(options.maps.glob("*.zip"))
    board = load_board(str(maps[np.random.default_rng([seed, RACES[race]]).integers(len(maps))]))
    plan = replace(built_in(f"{race.lower()}-{options.plan}"), learns_mix=not options.fixed_mix)
    loadout = Loadout(load_policy(options.policy), plans=(plan,), archive=options.data and Archive(options.data))
    session, rival = Session(lambda _: board), None
    if vs == "examples":
        examples = example_paths(options.examples)
        path, their_race = examples[seed % len(examples)]
        random.seed(seed)
        vs, rival = path.stem, example_bot(path)
    level = None if rival else api.Difficulty.Value(vs)
    fixture = Fixture(RACES[race], common_pb2.Random, level, api.RandomBuild, seed, MINUTES)
    start_logging("ERROR")

    async def their_side(guest: Session) -> None:
        with suppress(Exception):  # an example that crashes has lost
            await play_bot(guest, their_race, rival)
        guest.room.quit(GUEST)

    async def both() -> Summary:
        theirs = rival and asyncio.create_task(their_side(Session(session.find_board, session.room, GUEST)))
        summary = await host(LocalSocket(session), board.name, fixture, loadout, watch)
        if theirs:
            theirs.cancel()
        return replace(summary, result="Forfeit") if session.room.quitters else summary

    return vs, asyncio.run(both())


def parse(arguments: list[str] | None = None) -> Namespace:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("maps", type=Path)
    parser.add_argument("--vs", nargs="+", default=["Hard"])
    parser.add_argument("--race", nargs="+", default=list(RACES))
    parser.add_argument("--games", type=int, default=10, help="per race and opponent")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plan", default="standard")
    parser.add_argument("--policy", default="learned")
    parser.add_argument("--fixed-mix", action="store_true")
    parser.add_argument("--examples", type=Path)
    parser.add_argument("--data", type=Path, help="keep the match data here")
    return parser.parse_args(arguments)


def main(options: Namespace) -> None:
    compile_engine()
    games = list(product(options.race, options.vs, range(options.seed, options.seed + options.games)))
    played: dict[str, list[Summary]] = {}
    for (race, vs, seed), (name, one) in zip(
        games, Parallel(-1, return_as="generator")(delayed(play)(options, *game) for game in games), strict=True
    ):
        if one.result != "Victory" or one.errors:
            game = f"{race} against {name} {one.enemy_race} on {one.map}, seed {seed}"
            print(f"{one.result} at {clock(one.game_loops)} with {one.errors} errors: {game}", flush=True)
        if one.result != "Forfeit":  # a game that the other bot crashed in shows nothing
            played.setdefault(f"{race} against {vs}", []).append(one)
    print_record("On the practice engine", {"": [(name, one.result) for name, some in played.items() for one in some]})
    rows = [
        (
            name,
            f"{sum(one.killed_value for one in some) / sum(one.lost_value for one in some):.2f}",
            clock(np.median([one.game_loops for one in some])),
            f"{np.median([one.wall_seconds for one in some]):.0f}",
            sum(one.errors for one in some),
        )
        for name, some in played.items()
    ]
    print_table("Totals and medians", ["", "killed / lost", "length", "seconds", "errors"], rows)


if __name__ == "__main__":
    main(parse())
