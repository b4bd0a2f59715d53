"""Finding units: by tag, by place, and how far apart they are."""

from math import sqrt

import numpy as np

from gamedata import traits
from gamedata.tables import Array
from sim.jit import inlined, kernel
from sim.state import ALIVE, INSIDE, SLOT_MASK, SLOT_SHIFT, Record, World

LARGEST_RADIUS = 2.75  # of anything that a player owns
# A sweep entry's `kind` has the bit 1 << owner while the unit is alive, and these if it collides.
PLAYERS, BUMPS_GROUND, BUMPS_AIR = 6, 8, 16


@inlined
def random(clock: Record) -> float:
    """Uniform in [0, 1). The state is in the world, so that a copy plays out like its original."""
    clock.random = np.int64(np.uint64(clock.random) * np.uint64(6364136223846793005) + np.uint64(1442695040888963407))
    return ((clock.random >> 40) & 0xFFFFFF) / 0x1000000


@inlined
def slot_of(units: Array, tag: int) -> int:
    """The slot of the living unit with this tag, or -1."""
    slot = (tag >> SLOT_SHIFT) & SLOT_MASK
    return slot if slot < len(units) and units[slot].tag == tag and units[slot].state == ALIVE else -1


@inlined
def exists(u: Record) -> bool:
    return u.state == ALIVE or u.state == INSIDE


@inlined
def length(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


@inlined
def gap_to_box(u: Record, x: float, y: float, width: float, height: float) -> float:
    return length(max(abs(u.x - x) - width / 2, 0.0), max(abs(u.y - y) - height / 2, 0.0)) - u.radius


@inlined
def gap(w: World, u: Record, other: Record) -> float:
    """From edge to edge, as ranges are measured."""
    between = length(other.x - u.x, other.y - u.y) - u.radius - other.radius
    if other.stamped:
        kind = w.rules.types[other.type]
        return min(between, gap_to_box(u, other.x, other.y, kind.width, kind.height))
    return between


@inlined
def first_from(sweep: Array, count: int, x: float) -> int:
    """The first entry of the sweep that is not left of x."""
    low, high = 0, count
    while low < high:
        middle = (low + high) >> 1
        left = sweep[middle].x < x
        low, high = middle + 1 if left else low, high if left else middle
    return low


@inlined
def strip(w: World, x: float, reach: float) -> tuple[int, int]:
    """The range of sweep entries within `reach` of x."""
    return first_from(w.sweep, w.clock.slots, x - reach), first_from(w.sweep, w.clock.slots, x + reach)


@kernel
def sort_sweep(w: World) -> None:
    """An insertion sort, since units barely move in one loop."""
    sweep, units = w.sweep, w.units
    for index in range(w.clock.slots):
        slot = sweep[index].slot
        u = units[slot]
        kind = 0
        if u.state == ALIVE:
            kind = 1 << u.owner
            if not (u.stamped or u.ghost):
                kind |= BUMPS_AIR if u.traits & traits.FLYING else BUMPS_GROUND
        place = index
        while place > 0 and sweep[place - 1].x > u.x:
            sweep[place] = sweep[place - 1]
            place -= 1
        entry = sweep[place]
        entry.x, entry.y, entry.radius, entry.slot, entry.kind = u.x, u.y, u.radius, slot, kind
