"""Tables: the CSV files of this package, and record arrays. Ids are python-sc2's throughout Sixfold."""

import csv
from dataclasses import fields
from importlib.resources import files
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sc2.ids.unit_typeid import UnitTypeId

Array = NDArray[Any]
Row = Any  # one element of a record array
T = TypeVar("T")

LOOPS_PER_SECOND = 22.4
# The tables, like the game's own data, give speeds and periods per "game second" of 16 loops.
LOOPS_PER_GAME_SECOND = 16
FIRST_HONEST_BUILD = 82457  # older builds, like the ladder's, mark an unseen attacker on high ground as visible
NOWHERE = -1.0  # the x of an order that has no place


def clock(loop: float) -> str:
    """Game time, as the game shows it."""
    minutes, seconds = divmod(int(loop / LOOPS_PER_SECOND), 60)
    return f"{minutes}:{seconds:02}"


def read_table(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((files("gamedata") / f"{name}.csv").read_text("utf-8").splitlines()))


def type_id(name: str) -> int:
    """The id of a unit type, or 0 for an empty cell."""
    return UnitTypeId[name.upper()].value if name else 0


def number(cell: str) -> float:
    return float(cell or 0)


def as_bytes(records: Array) -> Array:
    """Each record as one opaque value, which NumPy copies many times faster than field by field."""
    return records.view((np.void, records.itemsize))


def select(records: Array, which: Array) -> Array:
    """`records[which]`, without its copying field by field."""
    return records.compress(which, axis=0) if which.dtype == bool else records.take(which, axis=0)


def joined(parts: list[T]) -> T:
    """Of dataclasses whose fields are all arrays: one with the rows of them all."""
    kind: Any = type(parts[0])
    return kind(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(kind)))
