"""Shows each side of a batch of battles what an observation would."""

from math import atan2

import numpy as np

from gamedata import traits
from gamedata.tables import Array
from sim import state
from sim.jit import entry, inlined
from sim.rules import RULES
from sim.state import Record, Worlds
from world.units import UNIT


@inlined
def _show(shown: Record, u: Record) -> None:
    shown.tag, shown.type, shown.x, shown.y, shown.radius, shown.buffs = u.tag, u.type, u.x, u.y, u.radius, u.buffs
    shown.life, shown.life_max, shown.shield, shown.energy = u.life, u.life_max, u.shield, u.energy
    shown.attack_level, shown.armor_level, shown.flying = u.attack_level, u.armor_level, u.traits & traits.FLYING != 0


@entry
def _fill(worlds: Worlds, abilities: Array, side: int, own: Array, seen: Array, centres: Array) -> None:
    for b in range(len(worlds.units)):
        count = seen_count = 0
        for slot in range(worlds.units.shape[1]):
            u, order = worlds.units[b, slot], worlds.orders[b, slot, 0]
            if u.state != state.ALIVE or u.owner != side:
                continue
            shown, count = own[b, count], count + 1
            _show(shown, u)
            shown.cooldown, shown.ready_in = max(u.cooldown, 0), u.ready_at[0] - worlds.clock[b, 0].loop
            if u.orders:
                shown.order, shown.target = abilities[order.row].generic, order.target
                shown.target_x, shown.target_y = order.x, order.y
            centres[b, 0] += (u.x - centres[b, 0]) / count
            centres[b, 1] += (u.y - centres[b, 1]) / count
            if u.detected >> (3 - side) & 1 and not u.traits & traits.INVULNERABLE:
                _show(seen[b, seen_count], u)
                seen[b, seen_count].facing = atan2(u.facing_y, u.facing_x)
                seen_count += 1


def observe(worlds: Worlds, side: int) -> tuple[Array, Array, Array]:
    """A side's living units as it sees them, those of them that the other side can target, and their centre."""
    alive = (worlds.units["state"] == state.ALIVE) & (worlds.units["owner"] == side)
    own, seen = np.zeros((2, len(alive), max(np.count_nonzero(alive, axis=1).max(), 1)), UNIT)
    centres = np.zeros((len(alive), 2), np.float32)
    _fill(worlds, RULES.abilities, side, own, seen, centres)
    return own, seen, centres
