"""Turns the options of `sixfold play` into all that a game needs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Final, Literal

from s2clientprotocol import common_pb2

from bot.installation import Installation, NotInstalled
from bot.loadout import Loadout, find_plan, read_plans
from bot.playing import Fixture
from cli.choices import BUILDS, RACE_CHOICES, check_minutes, level_of
from combat.policies import policy_label
from gamedata.mistakes import Mistake, choose, plain
from macro.plan import repertoire
from maps.board import Board
from maps.practice import DEFAULT_MAP, LAYOUTS, load_board
from sim.rivals.package import Package
from training.policies import load_policy
from world.archive import Archive

ENGINE_NAMES = {"sim": "the practice engine", "sc2": "StarCraft II"}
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
    own, strategist = read_plans([find_plan(plan)] if plan else [])
    planned = common_pb2.Race.Name(own[0].race if own else common_pb2.Terran)
    if own and race and choose("race", race, RACE_CHOICES) != own[0].race:
        raise Mistake(f"the plan {own[0].name} is for {planned}, not for --race {race}")
    return Loadout(
        load_policy(policy), policy_label(policy), repertoire(own), strategist, Archive(data)
    ), race or planned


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
