"""What the bot brings to a game."""

from dataclasses import dataclass, field

from combat.policies import Policy
from macro.plan import Plan, repertoire
from world.archive import Archive


@dataclass(frozen=True)
class Loadout:
    policy: Policy
    model: str = ""  # the policy's label
    plans: tuple[Plan, ...] = field(default_factory=repertoire)  # to choose from, once it knows its race
    archive: Archive | None = None  # None keeps no match data
    opponent: str = ""
    engine: str = "sim"  # only written down
