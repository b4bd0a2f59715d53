"""Where buildings go.

Each plot has a lane of walkable ground all round it, wide enough for a tank. So no plot can cut a way or wall a
unit in, whatever else is built. A plot includes the room for an add-on; supply buildings share theirs.
"""

from math import dist

import numpy as np

from gamedata import traits
from gamedata.recipes import TAKES_ADDON
from gamedata.tables import Array, select
from gamedata.units import TYPES
from macro.wall import Wall
from maps.atlas import UNREACHABLE, State
from maps.terrain import HEIGHT_PER_LEVEL, Point, crowds_resources, fits, stamp, window
from world.knowledge import BASE_RADIUS, Knowledge
from world.units import distance_to, distances

LANE = 2
POWERED_ROOM = 60  # corners at which a gateway could go, which is room for about three
SUPPLY_PLOT = (3, 2)  # buildings across and up
BAN_LOOPS = 1400  # how long a site that failed is left alone
DANGER_RADIUS = 11


class Placement:
    def __init__(self, knowledge: Knowledge, wall: Wall) -> None:
        self.knowledge, self.wall = knowledge, wall
        self.mining_ground = np.zeros_like(knowledge.terrain.buildable)
        self.hall_sites = self.mining_ground.copy()
        for point in knowledge.atlas.points:
            self.hall_sites[window(*point.position, 5, 5)] = True
            for resource in np.vstack([point.minerals, point.geysers]):
                for share in (0.45, 0.7):
                    x, y = point.position + (resource - point.position) * share
                    self.mining_ground[window(x, y, 3, 3)] = True
        self.wants_power = False  # the next pylon is to power new ground
        self.supply_sites: list[Point] = []
        self.banned: dict[Point, int] = {}  # until which loop

    def ban(self, place: Point) -> None:
        self.banned[place] = self.knowledge.frame.loop + BAN_LOOPS

    def site_for(self, kind: int, planned: list[tuple[int, Point]], near: Point | None = None) -> Point | None:
        """`planned` are the buildings that workers are on their way to put up."""
        knowledge = self.knowledge
        self.banned = {place: until for place, until in self.banned.items() if self._is_banned(place)}
        spoken_for = {*self.banned, *(place for _, place in planned)}
        if TYPES["traits"][kind] & (traits.HALL | traits.REFINERY):
            sites = self._expansions() if TYPES["traits"][kind] & traits.HALL else self._geysers()
            return next((place for place in sites if place not in spoken_for and self._is_safe(place)), None)
        size, taken = int(TYPES["width"][kind]), self._taken(planned)
        for place in (place for one, place in self.wall.sites if one == kind and not near):
            cells = window(*place, size, size)
            has_power = not TYPES["traits"][kind] & traits.NEEDS_POWER or self._powered(size)[cells][0, 0]
            if place not in spoken_for and has_power and not taken[cells].any() and self._is_safe(place):
                return place
        taken |= self.wall.ground
        if kind != knowledge.kit.supply or near or self._lacks_power(kind, taken):
            corner = self._plot(kind, size + 2 * (kind in TAKES_ADDON), size, taken, near)
            return corner and (corner[0] + size / 2, corner[1] + size / 2)
        # A building that goes up beside an unfinished one may shut its builder in.
        rising = knowledge.structures[["x", "y"]][knowledge.structures["built"] < 1].tolist()
        rising += [place for _, place in planned]
        for place in (one for one in self.supply_sites if all(dist(one, other) > size * 1.5 for other in rising)):
            if place not in spoken_for and not taken[window(*place, size, size)].any() and self._is_safe(place):
                return place
        for across, up in (SUPPLY_PLOT, (1, 1)):
            if corner := self._plot(kind, across * size, up * size, taken, None):
                sites = [
                    (corner[0] + (x + 0.5) * size, corner[1] + (y + 0.5) * size)
                    for x in range(across)
                    for y in range(up)
                ]
                self.supply_sites += sites
                return sites[0]
        return None

    def is_free_for_addon(self, place: Point) -> bool:
        taken = self._is_banned(place) or bool((distance_to(self.knowledge.structures, place) < 1).any())
        taken = taken or any(max(abs(x - place[0]), abs(y - place[1])) < 2 for _, (x, y) in self.wall.sites)
        return not taken and bool(self.knowledge.terrain.buildable[window(*place, 2, 2)].all())

    def _is_banned(self, place: Point) -> bool:
        return self.banned.get(place, 0) > self.knowledge.frame.loop

    def _is_safe(self, place: Point) -> bool:
        return not (distance_to(self.knowledge.menaces, place) < DANGER_RADIUS).any()

    def _expansions(self) -> list[Point]:
        """Minerals that lie on a site rule it out until they are gone."""
        knowledge, atlas = self.knowledge, self.knowledge.atlas
        walks = atlas.distances(knowledge.home)
        free = [
            index
            for index in atlas.ranked(knowledge.home, (State.EMPTY, State.UNEXPLORED))
            if walks[index] < UNREACHABLE
        ]
        x, y = atlas.positions[free].T
        fields = [(distance_to(knowledge.minerals, place) < BASE_RADIUS).sum() for place in zip(x, y, strict=True)]
        good = ~crowds_resources(x, y, knowledge.minerals) & (np.array(fields) > 2)
        return list(zip(x[good].tolist(), y[good].tolist(), strict=True))

    def _geysers(self) -> list[Point]:
        knowledge = self.knowledge
        geysers = knowledge.having(knowledge.frame.neutral, traits.GEYSER)
        halls = select(knowledge.halls, knowledge.halls["built"] > 0.7)
        free = distances(geysers, halls).min(axis=1, initial=np.inf) < BASE_RADIUS
        for buildings in (knowledge.structures, knowledge.enemy_structures):
            free &= distances(geysers, buildings).min(axis=1, initial=np.inf) > 1
        return sorted(
            geysers[["x", "y"]][free].tolist(), key=lambda place: (knowledge.walks[int(place[1]), int(place[0])], place)
        )

    def _taken(self, planned: list[tuple[int, Point]]) -> Array:
        """The placement grid ignores buildings and resources, so their footprints are added here."""
        knowledge, taken = self.knowledge, self.hall_sites.copy()
        things = [(kind, *place) for kind, place in planned]
        for units in (knowledge.structures, knowledge.enemy_structures, knowledge.frame.neutral):
            things += units[["type", "x", "y"]].tolist()
        for kind, x, y in things:
            if TYPES["width"][kind]:
                stamp(taken, kind, x, y, True)
            if kind in TAKES_ADDON and (kind, (x, y)) not in self.wall.sites:
                taken[window(x + 1, y, 5, 3)] = True
        return taken

    def _powered(self, size: int, finished: bool = True) -> Array:
        """For each cell: whether a building of this size, with its lower left corner there, would have power."""
        knowledge, height = self.knowledge, self.knowledge.terrain.height
        powered, structures = np.zeros(height.shape, bool), knowledge.structures
        rows, columns = np.ogrid[: height.shape[0], : height.shape[1]]
        pylons = select(structures, (TYPES["power"][structures["type"]] > 0) & (structures["built"] >= finished))
        for kind, x, y in pylons[["type", "x", "y"]].tolist():
            up, across = near = window(x, y, 20, 20)
            reached = np.hypot(columns[:, across] + size / 2 - x, rows[up] + size / 2 - y) < TYPES["power"][kind] - 0.1
            powered[near] |= reached & (height[near] < int(height[int(y), int(x)]) + HEIGHT_PER_LEVEL / 2)
        return powered

    def _lacks_power(self, kind: int, taken: Array) -> bool:
        """Whether the next pylon should stand alone, to power new ground."""
        if self.wants_power or not TYPES["power"][kind]:
            return self.wants_power
        room = fits(self.knowledge.terrain.buildable & ~taken, 3, 3, LANE) & fits(~self.mining_ground, 3, 3)
        room &= np.isfinite(self.knowledge.walks) & fits(~self._supply_ground(), 3, 3, LANE)
        return bool((room & self._powered(3, False)).sum() < POWERED_ROOM)

    def _supply_ground(self) -> Array:
        ground = np.zeros_like(self.hall_sites)
        for place in self.supply_sites:
            ground[window(*place, 2, 2)] = True
        return ground

    def _plot(self, kind: int, width: int, height: int, taken: Array, near: Point | None) -> Point | None:
        """The lower left corner of the free plot that is nearest to home, or to `near`."""
        knowledge, frame = self.knowledge, self.knowledge.frame
        clear = knowledge.terrain.buildable & knowledge.terrain.walkable & ~taken & ~self._supply_ground()
        on_creep = bool(TYPES["traits"][kind] & traits.NEEDS_CREEP)
        own_ground = ~self.mining_ground & (frame.creep == on_creep)
        for x, y in knowledge.tumors[["x", "y"]].tolist():
            own_ground[window(x, y, 1, 1)] = False
        for place in self.banned:
            own_ground[window(*place, 2, 2)] = False
        for x, y in knowledge.menaces[["x", "y"]].tolist():
            own_ground[window(x, y, DANGER_RADIUS, DANGER_RADIUS)] = False
        room = fits(clear, width, height, 1 if near or on_creep else LANE) & fits(own_ground, width, height)
        if TYPES["traits"][kind] & traits.NEEDS_POWER:
            room &= self._powered(width)
        rows, columns = np.nonzero(room)
        cost = knowledge.walks[rows + height // 2, columns + width // 2]
        if TYPES["power"][kind] and width == 2:  # a lone pylon is for powering new ground
            cost = cost + 25 * self._powered(2, False)[rows, columns]
        if near:
            cost = np.where(
                cost < UNREACHABLE, np.hypot(columns + width / 2 - near[0], rows + height / 2 - near[1]), np.inf
            )
        if not (cost < (BASE_RADIUS if near else UNREACHABLE)).any():
            return None
        return float(columns[cost.argmin()]), float(rows[cost.argmin()])
