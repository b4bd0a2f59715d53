"""The grids that units move on."""

import numpy as np
from scipy.ndimage import maximum_filter, minimum_filter

from gamedata.tables import Array
from maps.terrain import HEIGHT_PER_LEVEL
from sim.state import FIELD, Ground

# A cell's room: for nobody on the ground, for those who climb, for all but wide units, for all.
BLOCKED, CLIFF, NARROW, OPEN = range(4)
CLIFF_WIDTH = 2


def cliffs_of(walkable: Array, height: Array) -> Array:
    """The cells that lie between two levels which are one cliff apart."""
    low = minimum_filter(np.where(walkable, height, 255), 2 * CLIFF_WIDTH + 1).astype(int)
    high = maximum_filter(np.where(walkable, height, 0), 2 * CLIFF_WIDTH + 1).astype(int)
    return ~walkable & (abs(high - low - HEIGHT_PER_LEVEL) <= 2)


def room_of(walkable: Array, cliffs: Array) -> Array:
    """A cell is open to wide units if it is the lower left of a walkable square of four.

    Squares that overlap at a corner are joined too: that is all the room there is on a real main's diagonal ramp.
    """
    square = np.zeros_like(walkable)
    square[:-1, :-1] = walkable[:-1, :-1] & walkable[1:, :-1] & walkable[:-1, 1:] & walkable[1:, 1:]
    wide = square.copy()
    wide[:-1, 1:] |= square[:-1, :-1] & square[1:, 1:]
    wide[1:, 1:] |= square[:-1, 1:] & square[1:, :-1]
    return walkable * np.uint8(NARROW) + wide + cliffs


def new_ground(walkable: Array, height: Array, area: tuple[int, int, int, int], fields: int = 48) -> Ground:
    return Ground(
        room_of(walkable, cliffs_of(walkable, height)),
        np.array(height, np.uint8),
        np.zeros(walkable.shape, bool),
        np.zeros((fields, walkable.size), np.int32),
        np.zeros(fields, FIELD),
        np.zeros(8 * walkable.size + 1, np.int64),
        np.array([*area, 1], np.int32),
    )
