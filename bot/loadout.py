"""What the bot brings to a game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from combat.policies import Policy
from gamedata.mistakes import Mistake
from macro.plan import Plan, plan_path, read_plan, repertoire
from world.archive import Archive
from world.networks import SHIPPED_STRATEGY, Network, load_network


@dataclass(frozen=True)
class Loadout:
    policy: Policy
    model: str = ""  # the policy's label
    plans: tuple[Plan, ...] = field(default_factory=repertoire)  # to choose from, once it knows its race
    strategist: Network | None = None  # makes the strategic choices, in place of the plan's settings
    archive: Archive | None = None  # None keeps no match data
    remembers: bool = True  # whether that data decides the plan
    opponent: str = ""
    engine: str = "sim"  # only written down
    replay: Path | None = None  # where to put a copy of the match data
    debug: bool = False  # draws in the game, logs refused orders, and stops at the first exception


def find_plan(typed: str) -> Path:
    """The file of a plan, or of a strategy network."""
    return plan_path(typed, {"learned": SHIPPED_STRATEGY})


def is_network(path: Path) -> bool:
    return path.suffix.casefold() == ".npz"


def read_plans(paths: Sequence[Path]) -> tuple[list[Plan], Network | None]:
    networks = [path for path in paths if is_network(path)]
    if len(networks) > 1:
        raise Mistake(f"only one strategy network can play, not both {networks[0]} and {networks[1]}")
    plans = [read_plan(path) for path in paths if path not in networks]
    return plans, load_network(networks[0], "strategy") if networks else None
