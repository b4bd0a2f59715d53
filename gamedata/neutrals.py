"""Resources, rocks and plates. The game has hundreds of these types, and their names say what they are."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gamedata import traits
from gamedata.tables import Array, read_table

_MEASURED = {row["name"].upper(): row for row in read_table("neutrals")}  # those that ladder maps have
ROCK = traits.STRUCTURE | traits.ARMORED


@dataclass(frozen=True)
class Neutral:
    traits: int
    radius: float
    life: float
    footprint: Array  # rows are y
    contents: int = 0
    armor: float = 3
    name: str = ""


def block(width: int, height: int, cut_corners: bool = False) -> Array:
    cells = np.ones((height, width), bool)
    if cut_corners:
        cells[:: height - 1, :: width - 1] = False
    return cells


def _diagonal(rising: bool) -> Array:
    y, x = np.mgrid[-4.5:5, -4.5:5]
    along, across = (x + y, x - y) if rising else (x - y, x + y)
    return (abs(across) <= 3) & (abs(along) <= 8)


def describe(name: str) -> Neutral | None:
    """What a type with this upper-case name is, or None if it takes up no ground."""
    neutral, row = _by_name(name), _MEASURED.get(name, {"name": name})
    figures: dict[str, Any] = {key: float(row[key]) for key in row.keys() - {"name"}}
    return neutral and replace(neutral, name=row["name"], **figures)


def _by_name(name: str) -> Neutral | None:
    rich = traits.RICH if "RICH" in name else 0
    if "MINERALFIELD" in name:
        contents = 5 if name.endswith("450") else 900 if name.endswith(("750", "900")) else 1800
        return Neutral(traits.STRUCTURE | traits.MINERALS | rich, 1.125, 500, block(2, 1), contents, 10)
    if name.endswith("GEYSER"):
        return Neutral(traits.STRUCTURE | traits.GEYSER | rich, 1.5, 10000, block(3, 3), 2250, 10)
    if name.startswith("UNBUILDABLE"):
        return Neutral(ROCK | traits.WALKABLE, 1.125, 400, block(2, 2))
    if name == "XELNAGATOWER":
        return Neutral(traits.STRUCTURE | traits.INVULNERABLE, 1.125, 400, block(2, 2))
    if not re.search("DESTRUCTIBLE|COLLAPSIBLE|NONCONJOINED", name):
        return None
    if "DIAGONALHUGE" in name or "BLOCKER" in name:
        return Neutral(ROCK, 5.875, 2000, _diagonal(rising=name.endswith(("BLUR", "NW", "SE"))))
    if "HUGE" in name:
        return Neutral(ROCK, 6.125, 2000, block(12, 4) if "HORIZONTAL" in name else block(4, 12))
    if "COLLAPSIBLE" in name:
        return Neutral(ROCK, 2.9375, 500, block(5, 5, cut_corners=True))
    size = re.search(r"(\d)X(\d)", name)
    width, height = (int(size[1]), int(size[2])) if size else (1, 1)
    return Neutral(ROCK, width * 0.53125, 2000, block(width, height, cut_corners=width == 6))
