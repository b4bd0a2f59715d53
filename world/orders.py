"""Orders as records, so that deciding is apart from sending."""

import numpy as np
from sc2.ids.ability_id import AbilityId

from gamedata.tables import NOWHERE, Array

ATTACK, MOVE, SMART = AbilityId.ATTACK.value, AbilityId.MOVE.value, AbilityId.SMART.value
GATHER, RETURN = AbilityId.HARVEST_GATHER.value, AbilityId.HARVEST_RETURN.value
CANCEL = AbilityId.CANCEL.value
SAME_PLACE = 0.5  # cells

# An ability of 0 is no order. An order aims at the unit `target`, else at (x, y), else at nothing.
ORDER = np.dtype([("tag", "u8"), ("target", "u8"), ("ability", "i4"), ("x", "f4"), ("y", "f4")], align=True)


def no_orders(units: Array) -> Array:
    orders = np.zeros(units.shape, ORDER)
    orders["tag"], orders["x"], orders["y"] = units["tag"], NOWHERE, NOWHERE
    return orders


def put(orders: Array, where: Array, ability: Array | int, target: Array | int = 0, place: Array | None = None) -> None:
    """Overwrites the orders that `where` marks. A place is x + iy."""
    np.copyto(orders["ability"], ability, where=where)
    np.copyto(orders["target"], target, where=where)
    np.copyto(orders["x"], NOWHERE if place is None else place.real, where=where)
    np.copyto(orders["y"], NOWHERE if place is None else place.imag, where=where)


def _is_near(orders: Array, x: Array, y: Array) -> Array:
    return np.square(orders["x"] - x) + np.square(orders["y"] - y) < SAME_PLACE**2


def drop_repeats(orders: Array, units: Array) -> Array:
    """Blanks each move or attack that its unit is already carrying out, or that leads to where it stands idle."""
    same_place = _is_near(orders, units["target_x"], units["target_y"])
    same = (orders["ability"] == units["order"]) & (orders["target"] == units["target"])
    same &= (orders["target"] != 0) | same_place
    there = (units["order"] == 0) & _is_near(orders, units["x"], units["y"])
    orders["ability"][(same | there) & ((orders["ability"] == ATTACK) | (orders["ability"] == MOVE))] = 0
    return orders
