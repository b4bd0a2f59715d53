"""Puts new units into slots."""

import numpy as np

from gamedata.tables import Array
from gamedata.units import TYPES
from sim import state

RECYCLE_MASK = (1 << state.SLOT_SHIFT) - 1


def bring_to_life(units: Array, kind: Array | int, owner: Array | int, x: Array | float, y: Array | float) -> None:
    """Fills a view of unit records; a type of 0 leaves its slot free. `kernel.step.settle` must follow."""
    slot, used = units["slot"].copy(), units["tag"] & RECYCLE_MASK
    units[...] = np.zeros((), state.UNIT)
    units["slot"] = slot
    units["tag"] = state.LIVE_TAG | slot.astype(np.int64) << state.SLOT_SHIFT | (used + 1) & RECYCLE_MASK
    units["state"] = np.where(kind, state.ALIVE, state.FREE)
    units["type"], units["owner"], units["x"], units["y"] = kind, owner, x, y
    units["shield"], units["energy"] = TYPES["shields"][kind], TYPES["energy_start"][kind]
    units["seen"] = units["detected"] = (1 << units["owner"]) & ~1
    units["facing_y"], units["hurt_at"] = -1, -1000
    for full in ("built", "haste", "fury", "work_rate"):
        units[full] = 1
