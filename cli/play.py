"""sixfold play"""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Final, Literal

from s2clientprotocol import common_pb2
from s2clientprotocol import sc2api_pb2 as api

from bot.installation import Installation, NotInstalled
from bot.loadout import Loadout
from bot.playing import Fixture, Summary, host
from bot.real_game import Guest, person, play_real_game
from bot.sixfold import Sixfold, Watch
from cli.choices import BUILDS, RACE_CHOICES, check_minutes, level_of
from cli.console import compile_engine, notes, print_json, printable, progress, results, start_logging
from cli.records import print_record
from combat.policies import load_policy, policy_label
from gamedata.mistakes import Mistake, choose, plain
from gamedata.tables import clock
from macro.plan import plan_path, read_plan, repertoire
from maps.board import Board
from maps.practice import DEFAULT_MAP, LAYOUTS, load_board
from models.files import check_writable
from sim.rivals.package import Package
from world.archive import Archive

ENGINE_NAMES = {"sim": "the practice engine", "sc2": "StarCraft II"}
SEEDS = 1 << 32
REPORT_LOOPS = 2688  # two minutes of game time between lines of progress, where there is no terminal
HUMAN: Final = "human"
Rival = Package | Literal["human"] | None  # in place of the computer


@dataclass(frozen=True)
class Booking:
    """All that one game needs, ready to be sent to another process."""

    venue: Board | Path  # a path is a map of the real game
    fixture: Fixture
    loadout: Loadout
    rival: Rival
    is_one_of_many: bool = False

    @property
    def engine(self) -> str:
        return self.loadout.engine


def find_rival(vs: str) -> Rival:
    """Whom `--vs` names, or None for a level."""
    if plain(vs) == HUMAN and not Path(vs).exists():
        return HUMAN
    try:
        level_of(vs)
    except Mistake as unknown:
        path = Path(vs).expanduser()
        if vs.strip() and (path.exists() or path.suffix or path.name != vs):
            return Package.find(path)
        raise Mistake(f"{unknown}, human, or a bot's folder or zip") from None
    return None


def parse_fixture(
    vs: str | None, race: str, enemy_race: str, build: str, seed: int, minutes: float | None, realtime: bool
) -> Fixture:
    check_minutes(minutes)
    return Fixture(
        choose("race", race, RACE_CHOICES),
        choose("enemy race", enemy_race, RACE_CHOICES),
        None if vs is None else level_of(vs),
        choose("enemy build", build, BUILDS),
        seed,
        minutes,
        realtime,
    )


def equip(policy: str, plan: str | None, race: str | None, data: Path) -> tuple[Loadout, str]:
    """With the race to play: the one asked for, or else the plan's."""
    own = [read_plan(plan_path(plan))] if plan else []
    planned = common_pb2.Race.Name(own[0].race if own else common_pb2.Terran)
    if own and race and choose("race", race, RACE_CHOICES) != own[0].race:
        raise Mistake(f"the plan {own[0].name} is for {planned}, not for --race {race}")
    return Loadout(load_policy(policy), policy_label(policy), repertoire(own), Archive(data)), race or planned


def pick_venue(engine: str, map_name: str | None, rival: Rival) -> tuple[Board | Path, str]:
    """The map on the engine that is to play it, and why it is that engine."""
    engine = choose("engine", engine, {name: name for name in ("auto", "sc2", "sim")})
    reason = "as asked"
    if rival == HUMAN and engine == "sim":
        raise Mistake("--vs human needs the real game: the practice engine has no window")
    engine = "sc2" if rival == HUMAN else engine
    if (
        engine == "auto"
        and map_name
        and (plain(map_name) in map(plain, LAYOUTS) or map_name.casefold().endswith(".zip"))
    ):
        reason = "the map is one of its own"
    elif engine != "sim":
        try:
            game = Installation.find()
        except NotInstalled as absent:
            if engine == "sc2":
                raise
            reason = str(absent)
        else:
            return game.map_path(map_name), f"build {game.build} in {game.folder}"
    return load_board(map_name or DEFAULT_MAP), reason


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
    from sim.protocol.session import Session
    from sim.protocol.sockets import LocalSocket
    from sim.rivals.process import Patience, seated

    session, fixture, rival = Session(lambda _: board), booking.fixture, booking.rival
    async with seated(rival, session, fixture.realtime, Patience()) if isinstance(rival, Package) else nullcontext():
        return await host(LocalSocket(session), board.name, fixture, booking.loadout, watch)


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
