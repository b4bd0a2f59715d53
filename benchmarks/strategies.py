"""The second paper's table, in whole games of the bot: `python -m benchmarks.strategies MAPS ENTRANT... --games 48`.

An entrant is a kind of plan (standard, aggressive, greedy) or learned, with `+search` for tactical search. All get the
same seeds, each of which draws a map, both races and the opponent's choices. The opponents take turns as in POOL.
"""

import asyncio
from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from s2clientprotocol import sc2api_pb2 as api

from bot.loadout import Loadout, find_plan, read_plans
from bot.playing import Fixture, Summary, host, join
from bot.sixfold import Sixfold
from cli.console import compile_engine, print_table, start_logging
from gamedata.choices import CHOICE_LOOPS, FIRST_CHOICE, OPENINGS
from gamedata.units import RACES
from macro.plan import repertoire
from maps.practice import load_board
from sim.computer.levels import WAVES
from sim.computer.scripted import THINK_EVERY, Scripted
from sim.game import Game
from sim.protocol.room import GUEST
from sim.protocol.session import Session
from sim.protocol.sockets import LocalSocket
from training.intervals import interval, win_interval
from training.policies import load_policy
from training.strategy.games import gamblers
from world.archive import Archive

POOL = ("rich script", "Sixfold", "rich script", "CheatInsane")
RICHES = 1.5  # times the income of a fair player
MINUTES = 20


class RichScript:
    """One of the engine's scripted players, who chooses at random, in the computer's seat."""

    def __init__(self, game: Game, rng: np.random.Generator) -> None:
        self.game, self.gambler = game, gamblers(rng)[0]
        self.player = Scripted(game, GUEST, int(rng.choice(list(WAVES))), rng)
        self.player.choose(self.gambler.opening)
        game.players["income"][GUEST] = RICHES

    def think(self) -> None:
        loop = self.game.loop
        if loop >= FIRST_CHOICE and (loop - FIRST_CHOICE) % CHOICE_LOOPS == 0:
            self.player.choose(self.gambler.choose(loop))
        if loop % THINK_EVERY == 0:
            self.player.think()


def loadout_of(entrant: str, race: str, data: Path | None = None) -> Loadout:
    plan, _, policy = entrant.partition("+")
    own, strategist = read_plans([find_plan(plan if plan == "learned" else f"{race}-{plan}")])
    return Loadout(
        load_policy(policy or "learned"), entrant, repertoire(own), strategist, data and Archive(data), False
    )


def play(options: Namespace, entrant: str, seed: int) -> Summary:
    start_logging("ERROR")
    rng, maps, opponent = np.random.default_rng(seed), sorted(options.maps.glob("*.zip")), POOL[seed % len(POOL)]
    board, race, theirs = load_board(str(rng.choice(maps))), list(RACES)[seed % 3], rng.choice(list(RACES))
    level = {"Sixfold": None, "rich script": api.VeryHard, "CheatInsane": api.CheatInsane}[opponent]
    fixture, session = (
        Fixture(RACES[race], RACES[theirs], level, api.RandomBuild, seed, MINUTES),
        Session(lambda _: board),
    )

    def seat_script(_: Sixfold) -> None:
        if opponent == "rich script" and not isinstance(session.room.computer, RichScript):
            session.room.computer = RichScript(session.room.game, rng)

    async def both() -> Summary:
        sides = [host(LocalSocket(session), board.name, fixture, loadout_of(entrant, race, options.data), seat_script)]
        if opponent == "Sixfold":
            guest = LocalSocket(Session(session.find_board, session.room, GUEST))
            twin = Sixfold(loadout_of(OPENINGS[rng.integers(len(OPENINGS))].name, theirs), guest)
            sides.append(join(twin, Fixture(RACES[theirs], 0, None, 0, 0, MINUTES), None))
        return (await asyncio.gather(*sides))[0]

    return asyncio.run(both())


def main(options: Namespace) -> None:
    compile_engine()
    seeds, rows, first = np.arange(options.seed, options.seed + options.games), [], None
    draws = np.random.default_rng(0).integers(len(seeds), size=(2000, len(seeds)))
    for entrant in options.entrants:
        games = Parallel(-1, batch_size=1)(delayed(play)(options, entrant, seed) for seed in seeds.tolist())
        won, pool = np.array([one.result == "Victory" for one in games]), np.array(POOL)[seeds % len(POOL)]
        first = won if first is None else first
        trade = sum(one.killed_value for one in games) / sum(one.lost_value for one in games)
        rows.append(
            (
                entrant,
                "{} of {}: {:.0%} ({:.0%}-{:.0%})".format(
                    won.sum(), len(won), won.mean(), *win_interval(won.sum(), len(won))
                ),
                "{:+.0%} to {:+.0%}".format(*interval((won * 1.0 - first)[draws].mean(axis=1))),
                *(f"{won[pool == one].sum()} of {(pool == one).sum()}" for one in dict.fromkeys(POOL)),
                sum(one.result == "Tie" for one in games),
                f"{trade:.2f}",
                f"{np.mean([one.wall_seconds for one in games]):.0f}",
                ", ".join(f"{np.median([one.step_ms[part] for one in games]):.1f}" for part in ("mean", "p99")),
                sum(one.errors for one in games),
            )
        )
        print(*rows[-1], "".join(one.result[0] for one in games), sep="; ", flush=True)
    columns = [
        "",
        "won",
        "against the first",
        *dict.fromkeys(POOL),
        "ties",
        "killed / lost",
        "seconds",
        "step ms, p99",
        "errors",
    ]
    print_table("On the practice engine, with 95% intervals", columns, rows)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("maps", type=Path)
    parser.add_argument("entrants", nargs="+")
    parser.add_argument("--games", type=int, default=48)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--data", type=Path, help="keep the match data here")
    main(parser.parse_args())
