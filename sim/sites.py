"""Where buildings may stand: footprints, creep and power."""

import numpy as np
from s2clientprotocol import error_pb2 as error
from sc2.ids.unit_typeid import UnitTypeId

from gamedata import traits
from gamedata.tables import Array
from gamedata.units import RACES, TYPES, footprint
from maps.terrain import HEIGHT_PER_LEVEL, Terrain, crowds_resources, stamp, window
from sim import state

PYLON = UnitTypeId.PYLON.value
POWER_RADIUS = 6.5
CREEP_RADIUS = 12.5  # of a hatchery, once it has spread
FIRST_CREEP_RADIUS = 4.0
CREEP_PER_LOOP = 1 / 64


def snap(kind: int, x: float, y: float) -> tuple[float, float]:
    """Odd sizes stand on the middle of a cell, even ones on a corner."""
    half = TYPES["width"][kind] % 2 / 2
    return float(np.floor(x - half + 0.5) + half), float(np.floor(y - half + 0.5) + half)


class Sites:
    def __init__(self, terrain: Terrain, ground: state.Ground, units: Array) -> None:
        self.terrain, self.ground, self.units = terrain, ground, units
        self.covered = np.zeros_like(terrain.walkable)
        self.creep_radii: dict[int, float] = {}  # by the hatchery's slot

    def _standing(self, among: int = traits.STRUCTURE) -> Array:
        units = self.units
        return np.flatnonzero((units["state"] == state.ALIVE) & units["stamped"] & (units["traits"] & among != 0))

    def restamp(self) -> None:
        """Redraws the grids after a footprint has come or gone."""
        self.covered[:] = False
        blocked = np.zeros_like(self.covered)
        for kind, x, y, bits in self.units[["type", "x", "y", "traits"]][self._standing()].tolist():
            stamp(self.covered if bits & traits.WALKABLE else blocked, kind, x, y, True)
        self.covered |= blocked
        x0, y0, x1, y1 = self.terrain.area
        self.ground.room[y0:y1, x0:x1] = state.room_of((self.terrain.walkable & ~blocked)[y0:y1, x0:x1])
        self.ground.bounds[4] += 1
        self.update_power()

    def pylons(self, owner: int) -> Array:
        units = self.units
        alive = (units["state"] == state.ALIVE) & (units["built"] >= 1)
        return np.flatnonzero(alive & (units["type"] == PYLON) & (units["owner"] == owner))

    def has_power(self, owner: int, x: float, y: float) -> bool:
        """A pylon powers no higher ground than its own."""
        pylons, height = self.pylons(owner), self.terrain.height
        from_x, from_y = self.units["x"][pylons], self.units["y"][pylons]
        low = height[from_y.astype(int), from_x.astype(int)] < int(height[int(y), int(x)]) - HEIGHT_PER_LEVEL / 2
        return bool(((np.hypot(from_x - x, from_y - y) <= POWER_RADIUS) & ~low).any())

    def update_power(self) -> None:
        for slot in self._standing(traits.NEEDS_POWER):
            unit = self.units[slot]
            unit["unpowered"] = not self.has_power(unit["owner"], unit["x"], unit["y"])

    def spread_creep(self, loops: int) -> None:
        """Creep grows round each finished hatchery, on its own level, and goes with it."""
        units, height = self.units, self.terrain.height
        halls = self._standing(traits.HALL)
        halls = halls[(TYPES["race"][units["type"][halls]] == RACES["Zerg"]) & (units["built"][halls] >= 1)]
        grown = (self.creep_radii.get(slot, FIRST_CREEP_RADIUS) + loops * CREEP_PER_LOOP for slot in halls.tolist())
        radii = {slot: min(radius, CREEP_RADIUS) for slot, radius in zip(halls.tolist(), grown, strict=True)}
        if radii == self.creep_radii:
            return
        self.creep_radii = radii
        self.ground.creep[:] = False
        rows, columns = np.ogrid[: height.shape[0], : height.shape[1]]
        for slot, radius in radii.items():
            x, y = units["x"][slot], units["y"][slot]
            cells = window(x, y, 27, 27)
            disc = (columns[:, cells[1]] + 0.5 - x) ** 2 + (rows[cells[0]] + 0.5 - y) ** 2 <= radius**2
            level = abs(height[cells].astype(int) - height[int(y), int(x)]) <= HEIGHT_PER_LEVEL / 2
            self.ground.creep[cells] |= disc & level & self.terrain.walkable[cells]

    def geyser_at(self, x: float, y: float) -> int:
        """The slot of the geyser there that has nothing on it, or -1."""
        here = [slot for slot in self._standing() if self.units["x"][slot] == x and self.units["y"][slot] == y]
        return here[0] if len(here) == 1 and self.units["traits"][here[0]] & traits.GEYSER else -1

    def check(self, owner: int, kind: int, x: float, y: float, known_only: bool = False) -> int:
        """The protocol's result for putting a building there.

        With `known_only`, what the owner cannot see is ignored: the game finds that out when the worker arrives.
        """
        bits, size = TYPES["traits"][kind], int(TYPES["width"][kind])
        if bits & traits.REFINERY:
            return error.Success if self.geyser_at(x, y) >= 0 else error.CantBuildOnThat
        cells, units = window(x, y, size, size), self.units
        ground = self.terrain.buildable[cells] & self.terrain.walkable[cells]
        if ground.shape != footprint(kind).shape or not ground.all():
            return error.CantBuildLocationInvalid
        reach = size / 2 + np.where(units["stamped"], TYPES["width"][units["type"]] / 2, units["radius"] - 0.1)
        over = (abs(units["x"] - x) < reach) & (abs(units["y"] - y) < reach) & (units["state"] == state.ALIVE)
        unseen = known_only & (units["owner"] == 3 - owner) & (units["detected"] >> owner & 1 == 0)
        # Our own units step aside, unless they cannot move.
        stays = (units["owner"] == 3 - owner) | ((units["top_speed"] == 0) & (units["traits"] & traits.DECOY == 0))
        in_the_way = over & stays & ~unseen & ~units["stamped"] & (units["traits"] & traits.FLYING == 0)
        if in_the_way.any() or (self.covered[cells].any() and not (over & unseen & units["stamped"]).any()):
            return error.CantBuildLocationInvalid
        resources = units[["type", "x", "y"]][self._standing(traits.RESOURCE)] if bits & traits.HALL else None
        if resources is not None and crowds_resources(np.array(x), np.array(y), resources):
            return error.CantBuildTooCloseToResources
        if bits & traits.NEEDS_CREEP and not self.ground.creep[cells].all():
            return error.CantBuildTooFarFromCreepSource
        if TYPES["race"][kind] != RACES["Zerg"] and self.ground.creep[cells].any():
            return error.CantBuildLocationInvalid
        if bits & traits.NEEDS_POWER and not self.has_power(owner, x, y):
            return error.CantBuildTooFarFromBuildPowerSource
        return error.Success
