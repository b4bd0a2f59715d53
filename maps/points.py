"""Finds the strategic points: the town-hall sites of each cluster of resources."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sc2.ids.unit_typeid import UnitTypeId
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from gamedata import traits
from gamedata.tables import Array
from gamedata.units import TYPES
from maps.terrain import HALL_SIZE, HEIGHT_PER_LEVEL, Point, Terrain, crowds_resources

LINK = 8.5  # resources this close, on one level, are one cluster
SPAN = 14.5  # no two resources of one base are farther apart
REACH = 9.5  # a town hall serves the resources this close
SNAP = 6  # cells searched around the thesis's point
FEWEST_FIELDS = 3
WALL_FIELD = UnitTypeId.MINERALFIELD450.value
_DY, _DX = np.mgrid[-SNAP : SNAP + 1, -SNAP : SNAP + 1].reshape(2, -1)


@dataclass(frozen=True, eq=False)
class StrategicPoint:
    position: Point
    minerals: Array  # (n, 2) positions
    geysers: Array


def thesis_point(places: Array) -> Array:
    """Resources lie on an arc: mirror their median in the middle of the arc's two ends."""
    ordered = np.sort(places, axis=0)
    median = (ordered[(len(places) - 1) // 2] + ordered[len(places) // 2]) / 2
    one_end = places[((places - median) ** 2).sum(axis=1).argmax()]
    other_end = places[((places - one_end) ** 2).sum(axis=1).argmax()]
    return one_end + other_end - median


def find_points(terrain: Terrain, resources: Array) -> list[StrategicPoint]:
    """`resources` has the fields type, x and y. Their order changes nothing, and none is counted twice."""
    # The small fields of walls and blockers are mined out in a trip, so they neither make nor rule out a site.
    resources = resources[resources["type"] != WALL_FIELD]
    if not len(resources):
        return []
    search = _Search(terrain, resources[np.lexsort((resources["x"], resources["y"]))])
    count, cluster = connected_components(csr_array(search.linked), directed=False)
    return [point for label in range(count) for point in search.points(np.flatnonzero(cluster == label))]


class _Search:
    def __init__(self, terrain: Terrain, resources: Array) -> None:
        self.resources = resources
        self.x, self.y = resources["x"].astype(float), resources["y"].astype(float)
        self.places = np.column_stack([self.x, self.y])
        self.geyser = TYPES["traits"][resources["type"]] & traits.MINERALS == 0
        self.height = terrain.height
        self.level = terrain.height[self.y.astype(int), self.x.astype(int)].astype(np.int16)
        self.apart = np.sqrt((self.x[:, None] - self.x) ** 2 + (self.y[:, None] - self.y) ** 2)
        self.linked = (self.apart <= LINK) & _one_level(self.level[:, None], self.level)
        self.squares = sliding_window_view(np.pad(terrain.buildable, HALL_SIZE // 2), (HALL_SIZE, HALL_SIZE))

    def points(self, cluster: Array) -> list[StrategicPoint]:
        """Most clusters are one base. Some hold two, or a wall as well, or a site on each side of the minerals."""
        fields, unserved = cluster[~self.geyser[cluster]], cluster[self.geyser[cluster]]
        sites: list[Point] = []
        if not len(unserved) and not self._is_wall(fields):
            sites += self._snap(fields, sites)
        while len(unserved):
            nearby = np.concatenate([unserved, fields])
            sites += self._snap(nearby[self.apart[unserved[0], nearby] <= SPAN], sites)
            unserved = unserved[1:]
            if sites:
                unserved = unserved[self._distances(sites, unserved).min(axis=0) > REACH]
        if not sites:
            return []
        distances = self._distances(sites, cluster)
        owner = np.where(distances.min(axis=0) <= REACH + 1, distances.argmin(axis=0), -1)
        own = [cluster[owner == index] for index in range(len(sites))]
        return [
            StrategicPoint(site, self.places[its[~self.geyser[its]]], self.places[its[self.geyser[its]]])
            for site, its in zip(sites, own, strict=True)
        ]

    def _is_wall(self, fields: Array) -> bool:
        """A base without gas is rare, and has gaps between its fields; a wall has none."""
        touching = self.apart[np.ix_(fields, fields)] < 2.3
        return len(fields) < 5 or connected_components(touching, directed=False)[0] == 1

    def _distances(self, sites: list[Point], members: Array) -> Array:
        x, y = np.array(sites).T
        return np.hypot(x[:, None] - self.x[members], y[:, None] - self.y[members])

    def _snap(self, members: Array, taken: list[Point]) -> list[Point]:
        """The legal site around the thesis's point that is nearest to `members` and serves the first of them."""
        guess = thesis_point(self.places[members])
        # A straight line of minerals has no inside, so the formula may have picked the wrong side of it.
        mirrored = 2 * self.places[members].mean(axis=0) - guess
        return self._best_near(guess, members, taken) or self._best_near(mirrored, members, taken)

    def _best_near(self, guess: Array, members: Array, taken: list[Point]) -> list[Point]:
        rows, columns = self.height.shape
        column = np.minimum(np.maximum(int(guess[0]) + _DX, 0), columns - 1)
        row = np.minimum(np.maximum(int(guess[1]) + _DY, 0), rows - 1)
        x, y = column + 0.5, row + 0.5
        distances = np.sqrt((self.x[members, None] - x) ** 2 + (self.y[members, None] - y) ** 2)
        # The cheap tests first: they leave only a few candidates for the exact ones.
        good = (distances.min(axis=0) >= 6) & _one_level(self.height[row, column], self.level[members[0]])
        good &= distances[0] <= REACH
        good &= (distances[~self.geyser[members]] <= REACH).sum(axis=0) >= FEWEST_FIELDS
        for other_x, other_y in taken:
            good &= np.hypot(x - other_x, y - other_y) > REACH
        best = np.flatnonzero(good)
        best = best[self.squares[row[best], column[best]].all(axis=(1, 2))]
        around = self.resources[self.apart[members[0]] < 2 * SPAN]
        best = best[~crowds_resources(x[best], y[best], around)]
        if not len(best):
            return []
        # Capped, so that a stray field does not pull the site away from the rest.
        chosen = best[np.minimum(distances[:, best], REACH).sum(axis=0).argmin()]
        return [(float(x[chosen]), float(y[chosen]))]


def _one_level(height: Array, other: Array) -> Array:
    return abs(height - other) < HEIGHT_PER_LEVEL * 0.7
