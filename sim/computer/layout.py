"""Where the computer puts its buildings."""

import numpy as np
from s2clientprotocol import error_pb2 as error

from gamedata import traits
from gamedata.recipes import TAKES_ADDON
from gamedata.units import TYPES
from maps.atlas import UNREACHABLE, Atlas
from maps.points import find_points
from maps.terrain import Point, window
from sim import state
from sim.computer.survey import Survey, spots
from sim.game import Game
from sim.ground import NARROW
from sim.kernel.harvest import MINING_RADIUS
from sim.sites import snap

TRIES = 40


class Layout:
    def __init__(self, game: Game, owner: int, rng: np.random.Generator) -> None:
        self.game, self.owner, self.rng = game, owner, rng
        board = game.board
        self.atlas = Atlas(find_points(board.terrain, board.resources), game.ground.room >= NARROW)
        self.kept_clear = np.zeros_like(board.terrain.walkable)
        for point in self.atlas.points:
            self.kept_clear[window(*point.position, 7, 7)] = True
            for resource in np.vstack([point.minerals, point.geysers]):
                x, y = (resource + point.position) / 2
                self.kept_clear[window(x, y, 4, 4)] = True

    def site_for(self, kind: int, survey: Survey, pending: list[Point]) -> Point | None:
        """`pending` are the sites that workers are on their way to."""
        bits = TYPES["traits"][kind]
        if bits & traits.HALL:
            return self._expansion(kind, pending)
        if bits & traits.REFINERY:
            return self._geyser(survey, pending)
        anchors = (
            survey.structures[TYPES["power"][survey.structures["type"]] > 0]
            if bits & traits.NEEDS_POWER
            else survey.halls
        )
        anchors = spots(anchors[anchors["built"] >= 1])
        for attempt in range(TRIES if len(anchors) else 0):
            far = self.rng.uniform(3, 6.5) if bits & traits.NEEDS_POWER else self.rng.uniform(6, 10 + attempt / 3)
            spot = self.rng.choice(anchors) + far * np.exp(2j * np.pi * self.rng.random())
            x, y = snap(kind, spot.real, spot.imag)
            if self._has_elbow_room(kind, x, y, pending) and self._is_legal(kind, (x, y)):
                if kind in TAKES_ADDON:
                    self.kept_clear[window(x + 3, y - 0.5, 5, 4)] = True
                return x, y
        return None

    def _is_legal(self, kind: int, place: Point) -> bool:
        return self.game.sites.check(self.owner, kind, *place, known_only=True) == error.Success

    def _has_elbow_room(self, kind: int, x: float, y: float, pending: list[Point]) -> bool:
        """A free lane all round, so that nothing is ever walled in."""
        size, addon = int(TYPES["width"][kind]), 2 * (kind in TAKES_ADDON)
        lane = 1 if TYPES["traits"][kind] & (traits.NEEDS_CREEP | traits.NEEDS_POWER) else 2
        around = window(x + addon / 2, y, size + addon + 2 * lane, size + 2 * lane)
        free = self.game.board.terrain.buildable[around] & ~self.game.sites.covered[around]
        apart = all(max(abs(x - other_x), abs(y - other_y)) > 7 for other_x, other_y in pending)
        in_the_way = self.kept_clear[window(x + addon / 2, y, size + addon, size)].any()
        return bool(apart and free.size and free.all() and not in_the_way)

    def _expansion(self, kind: int, pending: list[Point]) -> Point | None:
        home = self.game.starts[self.owner]
        distances = self.atlas.distances(home)
        places = (
            self.atlas.points[index].position for index in self.atlas.ranked(home) if distances[index] < UNREACHABLE
        )
        return next((place for place in places if place not in pending and self._is_legal(kind, place)), None)

    def _geyser(self, survey: Survey, pending: list[Point]) -> Point | None:
        units = self.game.units
        geysers = units[
            (units["traits"] & traits.GEYSER != 0) & (units["state"] == state.ALIVE) & (units["contents"] > 0)
        ]
        for hall in spots(survey.halls[survey.halls["built"] >= 1]):
            for place in geysers[["x", "y"]][abs(spots(geysers) - hall) < MINING_RADIUS].tolist():
                if place not in pending and self.game.sites.geyser_at(*place) >= 0:
                    return place
        return None
