"""The strategic points of a game, with their states and the thesis's three queries, by walking distance."""

from collections.abc import Collection
from enum import Enum
from functools import lru_cache

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from gamedata.tables import Array
from maps.points import StrategicPoint
from maps.terrain import Point

UNREACHABLE = 10_000.0  # added to the straight line where no path leads, so that such points come last


class State(Enum):
    UNEXPLORED = "unexplored"
    EMPTY = "empty"
    OURS = "ours"
    THEIRS = "theirs"


class Atlas:
    def __init__(self, points: list[StrategicPoint], walkable: Array) -> None:
        self.points = points
        self.positions = np.array([point.position for point in points]).reshape(-1, 2)
        self.states = [State.UNEXPLORED] * len(points)
        self._walks = walking_distances(walkable, self.positions)
        self.walk = lru_cache(256)(self._walk)

    def distances(self, place: Point) -> Array:
        """How far it is on foot from `place` to each point."""
        _, rows, columns = self._walks.shape
        walks = self._walks[:, min(max(int(place[1]), 0), rows - 1), min(max(int(place[0]), 0), columns - 1)]
        return np.where(np.isfinite(walks), walks, UNREACHABLE + np.hypot(*(self.positions - place).T))

    def walks_from(self, place: Point) -> Array:
        """The walk to every cell from the point nearest to `place`; the straight line on a map without points."""
        nearest = self.nearest(place)
        if nearest is None:
            rows, columns = np.indices(self._walks.shape[1:])
            return np.hypot(columns - place[0], rows - place[1])
        return self._walks[nearest]

    def ranked(self, place: Point, states: Collection[State] = tuple(State)) -> list[int]:
        """The indices of the points in one of `states`, nearest first."""
        return [index for index in self.distances(place).argsort().tolist() if self.states[index] in states]

    def nearest(self, place: Point) -> int | None:
        return next(iter(self.ranked(place)), None)

    def nearest_empty(self, place: Point) -> int | None:
        """The nearest point that is empty or unexplored."""
        return next(iter(self.ranked(place, (State.EMPTY, State.UNEXPLORED))), None)

    def nearest_free(self, place: Point) -> int | None:
        """The nearest point where we have no base."""
        return next(iter(self.ranked(place, (State.EMPTY, State.UNEXPLORED, State.THEIRS))), None)

    def _walk(self, start: Point, goal: int, length: float) -> Point:
        """Where one stands after walking `length` cells from `start` towards a point."""
        walks = self._walks[goal]
        row, column = int(start[1]), int(start[0])
        stop = max(walks[row, column] - length, 1)
        while walks[row, column] > stop:
            top, left = max(row - 1, 0), max(column - 1, 0)
            around = walks[top : row + 2, left : column + 2]
            if around.min() >= walks[row, column]:
                break
            down, across = divmod(int(around.argmin()), around.shape[1])
            row, column = top + down, left + across
        return column + 0.5, row + 0.5


def walking_distances(walkable: Array, sources: Array) -> Array:
    """One grid per source. A cell that cannot be stood on reads as the nearest that can, plus the way there."""
    count = int(walkable.sum())
    if not count or not len(sources):
        return np.full((len(sources), *walkable.shape), np.inf, np.float32)
    node = np.full(np.add(walkable.shape, 2), -1)
    node[1:-1, 1:-1][walkable] = np.arange(count)
    row, column = np.nonzero(node >= 0)
    edges = []
    for dy, dx in ((0, 1), (1, 0), (1, 1), (1, -1)):
        there = node[row + dy, column + dx]
        open_ = np.flatnonzero((there >= 0) & (node[row + dy, column] >= 0) & (node[row, column + dx] >= 0))
        edges.append((np.full(len(open_), np.hypot(dx, dy)), open_, there[open_]))
    lengths, starts, ends = map(np.concatenate, zip(*edges, strict=True))
    graph = coo_array((lengths, (starts.astype(np.int32), ends.astype(np.int32))), shape=(count, count))
    off, (near_row, near_column) = distance_transform_edt(~walkable, return_indices=True)
    nearest = node[near_row + 1, near_column + 1]
    walks = dijkstra(graph, directed=False, indices=nearest[sources[:, 1].astype(int), sources[:, 0].astype(int)])
    return walks.astype(np.float32)[:, nearest] + 2 * off.astype(np.float32)
