"""sixfold play"""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api

from bot.loadout import Loadout
from bot.playing import Fixture, Summary, host
from bot.real_game import Guest, person, play_real_game
from bot.sixfold import Sixfold, Watch
from cli.booking import ENGINE_NAMES, HUMAN, Booking, Rival, pick_venue
from cli.console import compile_engine, notes, print_json, progress, results, start_logging
from cli.records import print_record
from gamedata.mistakes import printable
from gamedata.tables import clock
from maps.board import Board
from models.files import check_writable
from sim.rivals.package import Package

SEEDS = 1 << 32
REPORT_LOOPS = 2688  # two minutes of game time between lines of progress, where there is no terminal


def play(
    fixture: Fixture,
    rival: Rival,
    engine: str,
    map_name: str | None,
    loadout: Loadout,
    games: int,
    jobs: int,
    as_json: bool,
) -> None:
    start_logging()
    venue, reason = pick_venue(engine, map_name, rival)
    loadout = replace(
        loadout,
        opponent=rival.path.name if isinstance(rival, Package) else rival or api.Difficulty.Name(fixture.level),
        engine="sim" if isinstance(venue, Board) else "sc2",
    )
    first = Booking(venue, replace(fixture, realtime=fixture.realtime or rival == HUMAN), loadout, rival)
    bookings = [_numbered(first, number, games) for number in range(games)]
    if bookings[0].loadout.replay:
        check_writable(bookings[0].loadout.replay)
    notes.print(f"Engine: {ENGINE_NAMES[first.engine]} ({first.engine}): {reason}.")
    if first.engine == "sim":
        compile_engine()
    played = []
    for booking, summary in zip(bookings, _play_all(bookings, jobs), strict=True):
        played.append(summary)
        _report(booking, summary, as_json)
    if games > 1 and not as_json:
        _print_table(played, first)


def _print_table(played: list[Summary], first: Booking) -> None:
    groups: dict[str, Callable[[Summary], str]] = {
        "race": lambda game: game.race,
        "plan": lambda game: game.plan,
        "map": lambda game: game.map,
        "opponent": lambda game: f"{first.loadout.opponent} {game.enemy_race}",
    }
    tally = Counter(game.result for game in played)
    print_record(
        f"\nWon {tally['Victory']}, lost {tally['Defeat']} and tied {tally['Tie']} on {ENGINE_NAMES[first.engine]}.",
        {label: [(group(game), game.result) for game in played] for label, group in groups.items()},
    )


def _numbered(first: Booking, number: int, games: int) -> Booking:
    fixture = replace(first.fixture, seed=(first.fixture.seed + number) % SEEDS)
    if replay := first.loadout.replay:
        # The game's own replay gets that ending, so ours cannot have it.
        ending = ".npz" if replay.suffix.casefold() in ("", ".sc2replay") else replay.suffix
        replay = replay.parent / f"{replay.stem}{f'-{number + 1}' * (games > 1)}{ending}"
    return replace(first, fixture=fixture, loadout=replace(first.loadout, replay=replay), is_one_of_many=games > 1)


def _play_all(bookings: list[Booking], jobs: int) -> Iterator[Summary]:
    if min(jobs, len(bookings)) > 1:
        from joblib import Parallel, delayed

        yield from Parallel(min(jobs, len(bookings)), return_as="generator")(map(delayed(_play_one), bookings))
        return
    for booking in bookings:
        with progress() as bar:
            task = bar.add_task("starting", total=None)

            def watch(bot: Sixfold) -> None:
                if notes.is_terminal:
                    bar.update(task, description=_standing(bot))  # noqa: B023
                elif len(bookings) == 1 and bot.seen.game_loop % REPORT_LOOPS == 0:
                    notes.print(_standing(bot))

            summary = _play_one(booking, watch)
        yield summary


def _standing(bot: Sixfold) -> str:
    stance, ours = bot.managers.strategy.stance.value if bot.managers else "", bot.seen.player_common
    economy = f"supply {ours.food_used}/{ours.food_cap}  workers {ours.food_workers}"
    return f"{clock(bot.seen.game_loop):0>5}  {economy}  {stance}"


def _play_one(booking: Booking, watch: Watch | None = None) -> Summary:
    start_logging("WARNING" if booking.is_one_of_many else "INFO")
    venue = booking.venue
    if isinstance(venue, Path):
        return asyncio.run(play_real_game(venue, booking.fixture, booking.loadout, _guest(booking), watch))
    return asyncio.run(_practise(venue, booking, watch))


def _guest(booking: Booking) -> Guest | None:
    if isinstance(booking.rival, Package):
        from sim.rivals.process import visit

        return partial(visit, booking.rival, booking.fixture.realtime)
    return person(booking.fixture.enemy_race) if booking.rival else None


async def _practise(board: Board, booking: Booking, watch: Watch | None) -> Summary:
    from sim.protocol.room import GUEST
    from sim.protocol.session import Session
    from sim.protocol.sockets import LocalSocket
    from sim.rivals.process import Patience, seated

    session, fixture, rival = Session(lambda _: board), booking.fixture, booking.rival
    async with seated(rival, session, fixture.realtime, Patience()) if isinstance(rival, Package) else nullcontext():
        summary = await host(LocalSocket(session), board.name, fixture, booking.loadout, watch)
        return replace(summary, forfeit=session.room.quitters[:1] == [GUEST])


def _report(booking: Booking, summary: Summary, as_json: bool) -> None:
    level, seed = booking.loadout.opponent, booking.fixture.seed
    if as_json:
        print_json({**asdict(summary), "engine": booking.engine, "vs": level, "seed": seed})
        return
    results.print(
        f"{summary.result} in {clock(summary.game_loops)} as {summary.race} against {level} {summary.enemy_race} "
        f"on {printable(summary.map)} ({ENGINE_NAMES[booking.engine]}, seed {seed}, {summary.errors} errors)"
    )
    if not booking.is_one_of_many:
        total = max(sum(summary.actions.values()), 1)
        mix = ", ".join(f"{name.replace('_', ' ')} {count / total:.0%}" for name, count in summary.actions.items())
        results.print(f"  plan:    {summary.plan}")
        results.print(f"  value:   killed {summary.killed_value:,.0f}, lost {summary.lost_value:,.0f}")
        results.print(f"  actions: {mix}")
        mean, slow = summary.step_ms["mean"], summary.step_ms["p99"]
        results.print(f"  time:    {summary.wall_seconds:.1f} s; a step {mean:.1f} ms, p99 {slow:.1f} ms")
