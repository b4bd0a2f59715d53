"""The main's ramp, and walls across it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.ndimage import binary_dilation, label

from gamedata.recipes import beside
from gamedata.tables import Array
from maps.terrain import HEIGHT_PER_LEVEL, Point, Terrain, fits, window

LARGEST_MAIN = 2500  # cells
LONGEST_LIP = 9  # cells
POCKETS = 2  # cells of the main that may be left outside a wall
DOOR = 1  # the size of a gap that is left in a wall
AROUND = 10  # cells from the ramp, within which a wall is tried out
_ALL_WAYS = np.ones((3, 3), bool)


@dataclass(frozen=True, eq=False)
class Ramp:
    slope: Array  # grids: its own cells,
    main: Array  # the buildable ground at its top,
    lip: Array  # and the cells of that which touch it

    @property
    def top(self) -> Point:
        return _middle(self.lip)

    def inside(self, cells: float) -> Point:
        """A place in the main, about this far behind the top."""
        top, spots = complex(*self.top), np.argwhere(self.main) @ [1j, 1] + 0.5 + 0.5j
        way = top - complex(*_middle(self.slope))
        best = spots[abs(spots - top - way / abs(way) * cells).argmin()]
        return float(best.real), float(best.imag)


def _middle(cells: Array) -> Point:
    y, x = np.argwhere(cells).mean(axis=0) + 0.5
    return float(x), float(y)


def find_ramp(terrain: Terrain, home: Point, to_enemy: Array) -> Ramp | None:
    """The way down from the main that is nearest to the enemy, whose walking distances `to_enemy` has."""
    cell, height = (int(home[1]), int(home[0])), terrain.height.astype(int)
    drop = height[cell] - height
    flats = label(terrain.walkable & (terrain.buildable | (abs(drop) < HEIGHT_PER_LEVEL / 4)))[0]
    main = (flats == flats[cell]) & terrain.buildable
    if not flats[cell] or main.sum() > LARGEST_MAIN:
        return None
    slopes = label(terrain.walkable & ~terrain.buildable, _ALL_WAYS)[0]
    touching = np.unique(slopes[binary_dilation(main)])
    ways = [slopes == one for one in touching[touching > 0] if abs(drop[slopes == one]).max() > HEIGHT_PER_LEVEL * 0.7]
    if (slope := min(ways, key=lambda cells: to_enemy[cells].min(), default=None)) is None:
        return None
    return Ramp(slope, main, binary_dilation(slope) & main)


def find_wall(ramp: Ramp, free: Array, sizes: tuple[int, ...], addon: bool) -> list[Point] | None:
    """A place for each size, so that together they shut the ramp off. The way must be open when the DOOR is, or, if
    there is none, wide enough for a tank when those of size 2 are lowered. With `addon`, size 3 wants room for one.
    """
    if ramp.lip.sum() > LONGEST_LIP:
        return None
    x, y = (max(int(one) - AROUND, 0) for one in ramp.top)
    near = np.s_[y : y + 2 * AROUND, x : x + 2 * AROUND]
    ground, slope, walls = (ramp.main & free)[near], ramp.slope[near], []
    for places in _covers(ramp.lip[near] & ground, ground, dict(enumerate(sizes)), POCKETS):
        solid, everything = np.zeros_like(ground), np.zeros_like(ground)
        for index, size in enumerate(sizes):
            everything[window(*places[index], size, size)] = True
            solid[window(*places[index], size, size)] = size == 3 or (size == 2 and DOOR in sizes)
        room = window(*beside(places[sizes.index(3)]), 2, 2)
        has_room = addon and bool((ground & ~everything)[room].all())
        solid[room] |= has_room
        if _is_open(slope, ground & ~solid, DOOR if DOOR in sizes else 2):
            # Buildings that meet side to side are surely tight, and the less that they show, the fewer can hit them.
            outside = label(ground & ~everything | slope)[0]
            walls.append((label(everything)[1], not has_room, int((outside == outside[slope].max()).sum()), places))
    if not walls:
        return None
    best = min(walls, key=lambda wall: wall[:-1])[-1]
    return [(best[index][0] + x, best[index][1] + y) for index in range(len(sizes))]


def _covers(lip: Array, free: Array, sizes: dict[int, int], pockets: int) -> Iterator[dict[int, Point]]:
    """Each way in which all of these squares, by their numbers, cover the lip, or go round some cells of it."""
    if not (lip.any() and sizes):
        yield from [{}] * (not lip.any() and not sizes)
        return
    row, column = np.argwhere(lip)[0].tolist()
    if pockets:
        cell = np.zeros_like(free)
        cell[row, column] = True
        yield from _covers((lip | binary_dilation(cell)) & free & ~cell, free & ~cell, sizes, pockets - 1)
    for size, index in {size: index for index, size in sizes.items()}.items():
        for bottom, left in product(range(row - size + 1, row + 1), range(column - size + 1, column + 1)):
            if (
                min(bottom, left) >= 0
                and free[square := np.s_[bottom : bottom + size, left : left + size]].sum() == size**2
            ):
                left_free, rest = free.copy(), {other: one for other, one in sizes.items() if other != index}
                left_free[square] = False
                for places in _covers(lip & left_free, left_free, rest, pockets):
                    yield places | {index: (left + size / 2, bottom + size / 2)}


def _is_open(slope: Array, ground: Array, width: int) -> bool:
    room = fits(slope | ground, width, width)
    parts = label(room, _ALL_WAYS if width > 1 else None)[0]
    below = np.unique(parts[slope & room])
    return bool((np.isin(parts, below) & ground).sum() > (room & ground).sum() / 2)
