"""Creep spreads a cell at a time within reach of its sources, and shrinks likewise without them."""

import numpy as np

from gamedata import traits
from gamedata.tables import Array
from gamedata.units import TYPES
from maps.terrain import window
from sim import state

SPREAD_EVERY = 64  # loops
OVERLORD_RADIUS = 4.5
WIDEST = 27


def _neighbours(cells: Array, corners: bool) -> Array:
    """The cells, and those beside them."""
    across = cells.copy()
    across[:, 1:] |= cells[:, :-1]
    across[:, :-1] |= cells[:, 1:]
    grown, above = across.copy(), across if corners else cells
    grown[1:] |= above[:-1]
    grown[:-1] |= above[1:]
    return grown


class Creep:
    def __init__(self, grid: Array, walkable: Array) -> None:
        self.grid, self.walkable = grid, walkable
        self._reach = np.zeros_like(grid)
        self._sources: list[tuple[float, float, float]] = []
        self._steps = 0

    def spread(self, units: Array) -> None:
        dripping = (units["traits"] & traits.CREEPING != 0) & ~units["moving"]
        radius = np.where(dripping, OVERLORD_RADIUS, TYPES["creep"][units["type"]])
        which = (radius > 0) & (units["state"] == state.ALIVE) & (units["built"] >= 1)
        sources = list(zip(units["x"][which].tolist(), units["y"][which].tolist(), radius[which].tolist(), strict=True))
        if sources != self._sources:
            self._survey(sources)
        self._steps += 1
        corners = self._steps % 2 == 0  # every other step, which keeps it round
        edge = _neighbours(self.walkable & ~self.grid, corners)
        self.grid[:] = (_neighbours(self.grid, corners) & self._reach) | (self.grid & ~edge)

    def _survey(self, sources: list[tuple[float, float, float]]) -> None:
        rows, columns = np.ogrid[: self.grid.shape[0], : self.grid.shape[1]]
        self._sources, self._reach = sources, np.zeros_like(self.grid)
        for x, y, radius in sources:
            cells, seed = window(x, y, WIDEST, WIDEST), window(x, y, int(radius / 2.5), int(radius / 2.5))
            self._reach[cells] |= (columns[:, cells[1]] + 0.5 - x) ** 2 + (rows[cells[0]] + 0.5 - y) ** 2 <= radius**2
            self.grid[seed] |= self.walkable[seed]
        self._reach &= self.walkable
