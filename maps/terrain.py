"""The ground of a map, as grids whose rows are y."""

from dataclasses import dataclass

import numpy as np
from s2clientprotocol import common_pb2, raw_pb2

from gamedata import traits
from gamedata.tables import Array
from gamedata.units import TYPES, footprint, obstacle

Point = tuple[float, float]
HEIGHT_PER_LEVEL = 16  # one cliff, in the bytes of the height grid
LOWEST_Z, Z_PER_BYTE = -16, 32 / 255
RESOURCE_GAP = 3  # cells between a town hall and any resource
HALL_SIZE = 5
EXPLORED, VISIBLE = 1, 2  # in a visibility grid


@dataclass(frozen=True, eq=False)
class Terrain:
    walkable: Array
    buildable: Array
    height: Array
    area: tuple[int, int, int, int]  # the playable area: x0, y0, x1, y1

    @classmethod
    def from_proto(cls, raw: raw_pb2.StartRaw) -> "Terrain":
        low, high = raw.playable_area.p0, raw.playable_area.p1
        grids = map(unpack, (raw.pathing_grid, raw.placement_grid, raw.terrain_height))
        return cls(next(grids), next(grids), next(grids), (low.x, low.y, high.x, high.y))

    def without(self, things: Array) -> "Terrain":
        """The ground under `things` (type, x, y), which a game's pathing grid shows only where they are seen."""
        covered = np.zeros_like(self.walkable)
        for kind, x, y in things[["type", "x", "y"]].tolist():
            stamp(covered, kind, x, y, True)
        return Terrain(self.walkable | (covered & self.buildable), self.buildable, self.height, self.area)


def unpack(image: common_pb2.ImageData) -> Array:
    cells = np.frombuffer(image.data, np.uint8)
    return (np.unpackbits(cells).view(bool) if image.bits_per_pixel == 1 else cells).reshape(image.size.y, image.size.x)


def pack(grid: Array, image: common_pb2.ImageData) -> None:
    image.size.y, image.size.x = grid.shape
    image.bits_per_pixel = 1 if grid.dtype == bool else 8
    image.data = (np.packbits(grid) if grid.dtype == bool else grid).tobytes()


def window(x: float, y: float, width: int, height: int) -> tuple[slice, slice]:
    """The rows and columns of a rectangle centred on (x, y), cut off at the grid's low edges."""
    left, bottom = int(np.floor(x - width / 2 + 0.5)), int(np.floor(y - height / 2 + 0.5))
    return slice(max(bottom, 0), max(bottom + height, 0)), slice(max(left, 0), max(left + width, 0))


def fits(free: Array, width: int, height: int, margin: int = 0) -> Array:
    """For each cell, whether a rectangle with its lower left corner there is all free, with a margin round it."""
    sums = np.pad(~free, ((margin + 1, height + margin), (margin + 1, width + margin)), constant_values=True)
    sums = sums.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
    (rows, columns), up, across = free.shape, height + 2 * margin, width + 2 * margin
    upper, lower = sums[up : up + rows], sums[:rows]
    return (
        upper[:, across : across + columns] - upper[:, :columns]
        == lower[:, across : across + columns] - lower[:, :columns]
    )


def stamp(grid: Array, kind: int, x: float, y: float, value: int, walking: bool = False) -> None:
    """Sets the cells under a building, resource or rock, or only those that it stops from `walking`."""
    shape = obstacle(kind) if walking else footprint(kind)
    cells = grid[window(x, y, shape.shape[1], shape.shape[0])]
    cells[shape if cells.shape == shape.shape else ...] = value


def crowds_resources(x: Array, y: Array, resources: Array) -> Array:
    """Whether a town hall at each (x, y) would be too close to one of `resources` (type, x, y)."""
    geyser = TYPES["traits"][resources["type"]] & traits.MINERALS == 0
    gap_x = abs(x[..., None] - resources["x"]) - HALL_SIZE / 2 - np.where(geyser, 1.5, 1)
    gap_y = abs(y[..., None] - resources["y"]) - HALL_SIZE / 2 - np.where(geyser, 1.5, 0.5)
    # Real start locations show that a mineral field may stand one cell nearer across the corner.
    corner = ~geyser & (gap_x >= RESOURCE_GAP - 1) & (gap_y >= RESOURCE_GAP - 1)
    return ((gap_x < RESOURCE_GAP) & (gap_y < RESOURCE_GAP) & ~corner).any(axis=-1)
