"""Ground to fight on, and where two armies start on it."""

from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache

import numpy as np
from scipy.ndimage import binary_erosion, center_of_mass, label

from gamedata.tables import Array
from maps.board import THING, Board
from maps.practice import DEFAULT_MAP, LAYOUTS, build
from maps.terrain import Terrain
from sim import state
from sim.ground import new_ground

OPEN_SIDE = 96
CREEP_RADIUS = 12.5
RAMP_GUARD = 7  # cells from a ramp at which its defenders wait


class Field(Enum):
    """The side that is on high ground, or at its base, waits for the other."""

    OPEN = "open"
    UP_RAMP = "up-ramp"
    DOWN_RAMP = "down-ramp"
    ENEMY_BASE = "enemy-base"
    OWN_BASE = "own-base"

    @property
    def defender(self) -> int | None:
        """0 is our side."""
        return None if self is Field.OPEN else int(self in (Field.UP_RAMP, Field.ENEMY_BASE))

    @property
    def is_base(self) -> bool:
        return self in (Field.ENEMY_BASE, Field.OWN_BASE)


@dataclass(frozen=True)
class Place:
    """The ground of a logged fight: light enough to send to a worker, and equal for equal ground."""

    rows: int
    walkable: bytes
    height: bytes
    creep: bool  # everywhere

    @classmethod
    def of(cls, walkable: Array, height: Array, creep: bool) -> "Place":
        return cls(len(walkable), walkable.tobytes(), height.tobytes(), creep)


@dataclass(frozen=True, eq=False)
class Site:
    board: Board
    ground: state.Ground
    clearings: Array  # x + iy of the cells with room for an army
    ramps: Array
    bases: Array

    @staticmethod
    @cache
    def of(is_open: bool, creep: bool = False) -> "Site":
        """An empty square, or our default map; `creep` lies round every base."""
        if is_open:
            walkable, corner = np.pad(np.ones((OPEN_SIDE - 2, OPEN_SIDE - 2), bool), 1), OPEN_SIDE - 1
            terrain = Terrain(walkable, walkable, np.zeros(walkable.shape, np.uint8), (1, 1, corner, corner))
            board = Board("Open", terrain, np.zeros(0, THING), ((4.5, 4.5), (corner - 3.5, corner - 3.5)))
        else:
            board = build(DEFAULT_MAP)
        terrain = board.terrain
        ground = new_ground(terrain.walkable, terrain.height, terrain.area)
        slopes, count = label(terrain.walkable & ~terrain.buildable)
        ramps = np.array(center_of_mass(slopes > 0, slopes, range(1, count + 1))).reshape(-1, 2) @ [1j, 1]
        bases = np.array([complex(x, y) for x, y, _ in LAYOUTS[DEFAULT_MAP].bases])
        cells = np.tensordot([1j, 1], np.indices(terrain.walkable.shape) + 0.5, 1)
        ground.creep[:] = creep & terrain.walkable & (abs(cells[..., None] - bases).min(axis=2) < CREEP_RADIUS)
        return Site(board, ground, cells[binary_erosion(terrain.walkable, iterations=3)], ramps, bases)

    @staticmethod
    @lru_cache(maxsize=16)
    def at(place: Place) -> "Site":
        height = np.frombuffer(place.height, np.uint8).reshape(place.rows, -1)
        inner = np.frombuffer(place.walkable, bool).reshape(height.shape)[1:-1, 1:-1]
        walkable, area, none = np.pad(inner, 1), (1, 1, inner.shape[1] + 1, inner.shape[0] + 1), np.zeros(0)
        ground = new_ground(walkable, height, area)
        ground.creep[:] = place.creep & walkable
        board = Board("Logged", Terrain(walkable, walkable, height, area), np.zeros(0, THING), ())
        return Site(board, ground, none, none, none)

    @property
    def walkable(self) -> Array:
        return self.board.terrain.walkable

    def camps(self, rng: np.random.Generator, field: Field, apart: float) -> Array:
        """Where our army and the enemy's start, about this far apart."""
        if field.defender is None:
            return OPEN_SIDE / 2 * (1 + 1j) + np.array([-0.5, 0.5]) * apart * np.exp(2j * np.pi * rng.random())
        heights = self._height(self.clearings)
        if field.is_base:
            post = rng.choice(self.bases)
            misfit = abs(abs(self.clearings - post) - apart) + 99 * (heights > self._height(post))
        else:
            ramp = rng.choice(self.ramps)
            far, above = abs(self.clearings - ramp), heights > self._height(ramp)
            post = self._best(rng, abs(far - RAMP_GUARD) + 99 * ~above)
            misfit = abs(self.clearings - (post + (ramp - post) / abs(ramp - post) * apart)) + 99 * above
        camps = np.array([post, self._best(rng, misfit)])
        return camps[::-1] if field.defender else camps

    def _height(self, places: Array) -> Array:
        return self.board.terrain.height[places.imag.astype(int), places.real.astype(int)]

    def _best(self, rng: np.random.Generator, misfit: Array) -> complex:
        return complex(self.clearings[(misfit + 2 * rng.random(len(misfit))).argmin()])
