"""The names that several commands take, and what they mean in the protocol."""

from s2clientprotocol import common_pb2
from s2clientprotocol import sc2api_pb2 as api

from gamedata.mistakes import Mistake, choose
from gamedata.units import RACES

LEVELS = dict(api.Difficulty.items())
BUILDS = {name.removesuffix("Build"): build for name, build in api.AIBuild.items()}
RACE_CHOICES = {**RACES, "Random": common_pb2.Random}


def level_of(typed: str) -> int:
    return int(typed) if typed in map(str, LEVELS.values()) else choose("level", typed, LEVELS)


def check_minutes(minutes: float | None) -> None:
    if minutes is not None and not minutes > 0:
        raise Mistake(f"--minutes must be above 0, not {minutes:g}")
