"""Where buildings may stand: footprints and power."""

import numpy as np
from s2clientprotocol import error_pb2 as error
from sc2.ids.unit_typeid import UnitTypeId

from gamedata import traits
from gamedata.tables import Array
from gamedata.units import RACES, TYPES, footprint
from maps.terrain import HEIGHT_PER_LEVEL, Terrain, crowds_resources, stamp, window
from sim import state
from sim.ground import NARROW, cliffs_of, room_of

WARP_GATE = UnitTypeId.WARPGATE.value


def snap(kind: int, x: float, y: float) -> tuple[float, float]:
    """Odd sizes stand on the middle of a cell, even ones on a corner."""
    across, along = TYPES["width"][kind] % 2 / 2, TYPES["height"][kind] % 2 / 2
    return float(np.floor(x - across + 0.5) + across), float(np.floor(y - along + 0.5) + along)


class Sites:
    def __init__(self, terrain: Terrain, ground: state.Ground, units: Array) -> None:
        self.terrain, self.ground, self.units = terrain, ground, units
        self.covered = np.zeros_like(terrain.walkable)
        self.stamps = 0  # rises whenever a footprint comes or goes
        self._stamped: set[tuple[int, float, float]] = set()
        self._layers = np.zeros(
            (2, *terrain.walkable.shape), np.int8
        )  # how many cover each cell, and how many block it
        self._cliffs = cliffs_of(terrain.walkable, terrain.height)

    def _standing(self, among: int = traits.STRUCTURE) -> Array:
        units = self.units
        return np.flatnonzero((units["state"] == state.ALIVE) & units["stamped"] & (units["traits"] & among != 0))

    def restamp(self) -> None:
        """Redraws the grids after a footprint has come or gone."""
        self.stamps += 1
        now = set(self.units[["type", "x", "y"]][self._standing()].tolist())
        for things, change in ((now - self._stamped, 1), (self._stamped - now, -1)):
            for kind, x, y in things:
                for layer, walking in zip(self._layers, (False, True), strict=True):
                    cells = np.zeros_like(self.covered)
                    stamp(cells, kind, x, y, True, walking)
                    layer += np.int8(change) * cells
        self._stamped, (self.covered, blocked) = now, self._layers > 0
        x0, y0, x1, y1 = self.terrain.area
        room = room_of(*((cells & ~blocked)[y0:y1, x0:x1] for cells in (self.terrain.walkable, self._cliffs)))
        self.ground.bounds[4] += not np.array_equal(room, self.ground.room[y0:y1, x0:x1])
        self.ground.room[y0:y1, x0:x1] = room
        self.update_power()

    def power_sources(self, owner: int) -> Array:
        units = self.units
        alive = (units["state"] == state.ALIVE) & (units["built"] >= 1) & (units["owner"] == owner)
        return np.flatnonzero(alive & (TYPES["power"][units["type"]] > 0) & (units["expires_at"] == 0))

    def _powering(self, sources: Array, x: Array | float, y: Array | float) -> Array:
        """(place, source): whether it reaches there. A pylon powers no higher ground than its own."""
        units, height = self.units, self.terrain.height
        x, y, from_x, from_y = np.reshape(x, (-1, 1)), np.reshape(y, (-1, 1)), units["x"][sources], units["y"][sources]
        top = height[from_y.astype(int), from_x.astype(int)] + np.where(
            units["stamped"][sources], HEIGHT_PER_LEVEL / 2, 999
        )
        near = np.hypot(from_x - x, from_y - y) <= TYPES["power"][units["type"][sources]]
        return near & (height[y.astype(int), x.astype(int)] <= top)

    def has_power(self, owner: int, x: float, y: float) -> bool:
        return bool(self._powering(self.power_sources(owner), x, y).any())

    def update_power(self) -> None:
        units, needy = self.units, self._standing(traits.NEEDS_POWER)
        for owner in set(units["owner"][needy].tolist()):
            own = needy[units["owner"][needy] == owner]
            units["unpowered"][own] = ~self._powering(self.power_sources(owner), units["x"][own], units["y"][own]).any(
                1
            )

    def warps_fast(self, owner: int, x: float, y: float) -> bool:
        """Under a prism, or by a pylon that also reaches a Nexus or a warp gate."""
        units, sources = self.units, self.power_sources(owner)
        sources, standing = sources[self._powering(sources, x, y)[0]], self._standing()
        hubs = standing[(units["type"][standing] == WARP_GATE) | (units["traits"][standing] & traits.HALL != 0)]
        hubs = hubs[(units["owner"][hubs] == owner) & (units["built"][hubs] >= 1)]
        far = np.hypot(*(units[axis][hubs, None] - units[axis][sources] for axis in "xy")) - units["radius"][hubs, None]
        return bool((~units["stamped"][sources]).any() or (far <= TYPES["power"][units["type"][sources]]).any())

    def check_warp(self, owner: int, kind: int, x: float, y: float) -> int:
        units = self.units
        solid = (
            (units["state"] == state.ALIVE)
            & ~units["stamped"]
            & (units["traits"] & (traits.FLYING | traits.BURROWED) == 0)
        )
        touching = np.hypot(units["x"] - x, units["y"] - y) < units["radius"] + TYPES["radius"][kind] - 0.1
        if self.ground.room[int(y), int(x)] < NARROW or (solid & touching).any():
            return error.CantWarpInUnitsThere
        return error.Success if self.has_power(owner, x, y) else error.CantTrainTooFarFromTrainPowerSource

    def geyser_at(self, x: float, y: float) -> int:
        """The slot of the geyser there that has nothing on it, or -1."""
        here = [slot for slot in self._standing() if self.units["x"][slot] == x and self.units["y"][slot] == y]
        return here[0] if len(here) == 1 and self.units["traits"][here[0]] & traits.GEYSER else -1

    def _under(self, kind: int, x: float, y: float) -> Array:
        units = self.units
        reach = TYPES["width"][kind] / 2 + np.where(
            units["stamped"], TYPES["width"][units["type"]] / 2, units["radius"] - 0.1
        )
        under = (abs(units["x"] - x) < reach) & (abs(units["y"] - y) < reach)
        return under & (units["state"] == state.ALIVE) & (units["traits"] & traits.FLYING == 0)

    def _stays_put(self, owner: int) -> Array:
        """Our own units step aside, unless they cannot move."""
        units = self.units
        rooted = (units["top_speed"] == 0) & (units["traits"] & traits.DECOY == 0)
        return ((units["owner"] == 3 - owner) | rooted) & ~units["stamped"]

    def is_occupied(self, owner: int, kind: int, x: float, y: float) -> bool:
        return bool((self._under(kind, x, y) & self._stays_put(owner)).any())

    def check(self, owner: int, kind: int, x: float, y: float, known_only: bool = False, ignoring: int = -1) -> int:
        """The protocol's result for putting a building there, as if the slot `ignoring` were not.

        With `known_only`, what the owner cannot see is ignored: the game finds that out when the worker arrives.
        """
        bits, size = TYPES["traits"][kind], int(TYPES["width"][kind])
        if bits & traits.REFINERY:
            return error.Success if self.geyser_at(x, y) >= 0 else error.CantBuildOnThat
        cells, units = window(x, y, size, size), self.units
        # A tumour or a ward may stand on a ramp.
        ground = self.terrain.walkable[cells] & (
            self.terrain.buildable[cells] | bool(size == 1 and bits & traits.WALKABLE)
        )
        if ground.shape != footprint(kind).shape or not ground.all():
            return error.CantBuildLocationInvalid
        over = self._under(kind, x, y) & (units["slot"] != ignoring)
        unseen = known_only & (units["owner"] == 3 - owner) & (units["detected"] >> owner & 1 == 0)
        hidden_building = (over & unseen & units["stamped"]).any() and not (over & ~unseen & units["stamped"]).any()
        if (over & self._stays_put(owner) & ~unseen).any() or (self.covered[cells].any() and not hidden_building):
            return error.CantBuildLocationInvalid
        resources = units[["type", "x", "y"]][self._standing(traits.RESOURCE)] if bits & traits.HALL else None
        if resources is not None and crowds_resources(np.array(x), np.array(y), resources):
            return error.CantBuildTooCloseToResources
        if bits & traits.NEEDS_CREEP and not self.ground.creep[cells].all():
            return error.CantBuildTooFarFromCreepSource
        if TYPES["race"][kind] != RACES["Zerg"] and TYPES["value"][kind] and self.ground.creep[cells].any():
            return error.CantBuildLocationInvalid
        if bits & traits.NEEDS_POWER and not self.has_power(owner, x, y):
            return error.CantBuildTooFarFromBuildPowerSource
        return error.Success
