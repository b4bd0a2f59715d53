"""A situation as binary planes over the playable area, which is cut into the same number of patches on every map.

An amount takes a plane for each of its marks, which is set where the amount reaches the mark. Most amounts are
given patch by patch. Totals and facts have no place, so each of their planes is all 0 or all 1.
"""

from typing import NamedTuple

import numpy as np

from gamedata import traits
from gamedata.tables import LOOPS_PER_SECOND, Array
from gamedata.units import AIR, GROUND, RACES, SINGLE, TYPES, WEAPONS
from world.memory import fighting_value
from world.situation import Situation

SIDE = 12  # patches
FRESH = 450  # loops for which a remembered enemy counts as just seen


def _marks(first: float, last: float, count: int) -> tuple[int, ...]:
    """Their roots are evenly spaced."""
    return tuple(round(root**2) for root in np.linspace(first**0.5, last**0.5, count).tolist())


def _has(bits: int) -> Array:
    return TYPES["traits"] & bits != 0


_ARMY, _ARMED = fighting_value(TYPES) * ~_has(traits.NOT_ARMY), WEAPONS["damage"].any(axis=1)
_BUILDING = _has(traits.STRUCTURE) & ~_has(traits.HALL)
# What each type adds to an amount, its marks in a patch, and its marks in all.
_AMOUNTS = {
    "army": (_ARMY, (25, 250, 700, 1500, 3000), _marks(100, 11000, 24)),
    "workers": (_has(traits.WORKER), (1, 6, 14), _marks(8, 76, 18)),
    "bases": (_has(traits.HALL), (1,), (1, 2, 3, 4, 5, 6)),
    "buildings": (TYPES["value"] * _BUILDING, (1,), _marks(300, 8000, 10)),
    "towers": (_BUILDING & _ARMED, (1,), (2, 5)),
    "fliers": (_ARMY * _has(traits.FLYING) * _ARMED, (), _marks(200, 4000, 5)),
    "anti-air": (_ARMY * (WEAPONS["damage"][:, AIR] > 0), (), _marks(200, 6000, 6)),
    "melee": (_ARMY * (WEAPONS["range"].max(axis=1) < 2) * _ARMED, (), _marks(200, 3000, 5)),
    "splash": (_ARMY * (WEAPONS["splash"][:, GROUND] != SINGLE), (), _marks(200, 3000, 4)),
    "casters": (_ARMY * ~_ARMED, (), _marks(200, 2000, 3)),
    # The rest depend on the piece's state too.
    "hurt": (TYPES["value"], (100,), (400,)),
    "rising": (TYPES["value"], (300,), ()),
    "fresh": (_ARMY, (25, 700), ()),
}
_BY_TYPE = np.stack([amount for amount, _, _ in _AMOUNTS.values()], axis=1).astype(np.float32)
_FACTS = {
    "seconds": (*range(45, 600, 45), *range(630, 1300, 90)),
    "minerals": (300, 600, 1200),
    "gas": (300, 800),
    "supply": (60, 100, 140, 170, 190),
    "upgrades": (1, 3, 5, 8, 11),
    "killed": _marks(100, 16000, 16),
    "lost": _marks(100, 16000, 16),
    "lead": (*(-mark for mark in _marks(150, 7000, 10)), *_marks(150, 7000, 10)),  # killed less lost
    "map side": (100,),
    **{f"{side} {race}": (1,) for side in ("own", "enemy") for race in RACES},
}
_SIDED = [(f"{side} {name}", marks) for side in ("own", "enemy") for name, marks in _AMOUNTS.items()]


def _ladder(amounts: list[tuple[str, tuple[int, ...]]]) -> tuple[tuple[str, ...], Array, Array]:
    """The planes' names, the amount of each by its index, and its mark."""
    rungs = [(f"{name} >= {mark}", index, mark) for index, (name, marks) in enumerate(amounts) for mark in marks]
    names, indices, marks = zip(*rungs, strict=True)
    return names, np.array(indices), np.array(marks)


_LOCAL = _ladder([(f"{name} here", marks) for name, (_, marks, _) in _SIDED])
_WHOLE = _ladder([*((name, marks) for name, (_, _, marks) in _SIDED), *_FACTS.items()])
PLANES = _LOCAL[0] + _WHOLE[0]


class Planes(NamedTuple):
    local: Array  # (row, column, plane)
    whole: Array  # (plane)

    @property
    def stacked(self) -> Array:
        """(row, column, plane), in the order of PLANES."""
        return np.concatenate([self.local, np.broadcast_to(self.whole, (SIDE, SIDE, len(self.whole)))], axis=2)


def amounts_of(situation: Situation) -> Array:
    """(row, column, side, amount)"""
    pieces, (x0, y0, x1, y1) = situation.pieces, situation.facts["area"]
    amounts = _BY_TYPE[pieces["type"]]
    amounts[:, -3:] *= np.stack([pieces["hurt"], pieces["rising"], (pieces["age"] < FRESH) * pieces["side"]], axis=1)
    row, column = (
        np.nan_to_num((pieces[axis] - low) / max(high - low, 1) * SIDE).clip(0, SIDE - 1).astype(int)
        for axis, low, high in (("y", y0, y1), ("x", x0, x1))
    )
    cells = ((row * SIDE + column) * 2 + pieces["side"])[:, None] * len(_AMOUNTS) + np.arange(len(_AMOUNTS))
    return np.bincount(cells.ravel(), amounts.ravel(), SIDE * SIDE * len(_SIDED)).reshape(SIDE, SIDE, 2, -1)


def planes_of(situation: Situation) -> Planes:
    amounts, told = amounts_of(situation).reshape(SIDE, SIDE, -1), situation.facts
    x0, y0, x1, y1 = told["area"]
    facts = {
        **{name: told[name] for name in ("minerals", "gas", "supply", "upgrades", "killed", "lost")},
        "seconds": told["loop"] / LOOPS_PER_SECOND,
        "lead": told["killed"] - told["lost"],
        "map side": (x1 - x0 + y1 - y0) / 2,
        **{f"own {name}": told["race"] == race for name, race in RACES.items()},
        **{f"enemy {name}": told["enemy_race"] == race for name, race in RACES.items()},
    }
    totals = np.concatenate([amounts.sum(axis=(0, 1)), [facts[name] for name in _FACTS]])
    return Planes(amounts[..., _LOCAL[1]] >= _LOCAL[2], totals[_WHOLE[1]] >= _WHOLE[2])


def count_of(situation: Situation) -> Array:
    """The army-and-economy count: (side, 3) for the army's value, the workers and the bases."""
    return amounts_of(situation)[..., :3].sum(axis=(0, 1))
