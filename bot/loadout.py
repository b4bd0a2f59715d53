"""What the bot brings to a game."""

from dataclasses import dataclass, field
from pathlib import Path

from combat.policies import Policy
from macro.plan import Plan, repertoire
from world.archive import Archive


@dataclass(frozen=True)
class Loadout:
    policy: Policy
    model: str = ""  # the policy's label
    plans: tuple[Plan, ...] = field(default_factory=repertoire)  # to choose from, once it knows its race
    archive: Archive | None = None  # None keeps no match data
    remembers: bool = True  # whether that data decides the plan
    opponent: str = ""
    engine: str = "sim"  # only written down
    replay: Path | None = None  # where to put a copy of the match data
    debug: bool = False  # draws in the game, logs refused orders, and stops at the first exception
