"""What one player knows of the map: the fog, and snapshots of what stood there when they last looked."""

from dataclasses import dataclass

import numpy as np
from s2clientprotocol import raw_pb2

from gamedata import traits
from gamedata.tables import Array
from gamedata.units import TYPES
from maps.terrain import stamp
from sim import state
from sim.game import Game
from sim.kernel.vision import paint_visibility

VISIBLE = 2
NEUTRAL_OWNER = 16


@dataclass(frozen=True)
class Snapshot:
    real_tag: int
    was_seen: bool  # a map's resources and rocks are shown from the start, but do not block its pathing grid yet
    message: raw_pb2.Unit


def ground_z(game: Game, x: Array, y: Array) -> Array:
    return game.ground.height[y.astype(int), x.astype(int)] / 255 * 32 - 16


class Sight:
    def __init__(self, game: Game, owner: int) -> None:
        self.game, self.owner = game, owner
        self.visibility = np.zeros(game.ground.height.shape, np.uint8)
        self.snapshots: dict[int, Snapshot] = {}  # by their own tag, which is not the unit's
        self.aliases: dict[int, int] = {}  # from a unit's tag to its snapshot's
        self.version = 0  # rises whenever the snapshots change
        self._in_view: dict[int, tuple[int, int, float, float, float]] = {}  # type, owner, x, y, built
        self._taken = 0
        self._pathing: tuple[tuple[int, frozenset[int]], Array] | None = None
        for tag, *look in game.units[["tag", "type", "owner", "x", "y", "built"]][game.of(state.NEUTRAL)].tolist():
            self._remember(tag, False, *look)
        self.update()

    def update(self) -> None:
        game, units = self.game, self.game.units
        paint_visibility(self.visibility, game.ground.height, TYPES, units, game.worlds.scans[0], self.owner, game.loop)
        if game.players["sees_all"][self.owner]:
            self.visibility[:] = VISIBLE
        shown = (units["state"] == state.ALIVE) & units["stamped"] & (units["seen"] >> self.owner & 1 != 0)
        shown &= units["owner"] != self.owner
        columns = (units[name][shown].tolist() for name in ("type", "owner", "x", "y", "built"))
        in_view = dict(zip(units["tag"][shown].tolist(), zip(*columns, strict=True), strict=True))
        for tag in self._in_view.keys() - in_view.keys() - {*game.news[self.owner].deaths}:
            self._remember(tag, True, *self._in_view[tag])
        self._in_view = in_view
        # A snapshot goes when its unit is seen again, or when the ground is seen without it.
        living = set(units["tag"][(units["state"] == state.ALIVE) & units["stamped"]].tolist())
        for tag in (self.aliases.keys() & in_view.keys()) | (self.aliases.keys() - living):
            place = self.snapshots[self.aliases[tag]].message.pos
            if tag in in_view or self.visibility[int(place.y), int(place.x)] == VISIBLE:
                del self.snapshots[self.aliases.pop(tag)]
                self.version += 1

    def _remember(self, tag: int, was_seen: bool, kind: int, owner: int, x: float, y: float, built: float) -> None:
        self._taken += 1
        self.version += 1
        alias = self.aliases[tag] = state.SNAPSHOT_TAG + (self._taken << state.SLOT_SHIFT) + 1
        message = raw_pb2.Unit(display_type=raw_pb2.Snapshot, tag=alias, unit_type=kind, owner=owner or NEUTRAL_OWNER)
        message.alliance, message.cloak = raw_pb2.Enemy if owner else raw_pb2.Neutral, raw_pb2.CloakedUnknown
        message.pos.x, message.pos.y, message.pos.z = x, y, ground_z(self.game, np.array(x), np.array(y))
        message.radius, message.build_progress = TYPES["radius"][kind], built
        self.snapshots[alias] = Snapshot(tag, was_seen, message)

    def real_tag(self, tag: int) -> int | None:
        """The unit that the player means by a tag, or None if they cannot know it by that tag now."""
        if tag in self.snapshots:
            return self.snapshots[tag].real_tag
        unit = self.game.find(tag)
        return tag if unit is not None and unit["seen"] >> self.owner & 1 else None

    def pathing(self) -> Array:
        """The pathing grid, with only the footprints that the player knows of."""
        game, units = self.game, self.game.units
        shown = (units["state"] == state.ALIVE) & units["stamped"] & (units["seen"] >> self.owner & 1 != 0)
        key = self.version, frozenset(units["tag"][shown].tolist())
        if self._pathing is None or self._pathing[0] != key:
            known = [one.message for one in self.snapshots.values() if one.was_seen]
            things = units[["type", "x", "y"]][shown].tolist() + [
                (one.unit_type, one.pos.x, one.pos.y) for one in known
            ]
            grid = game.board.terrain.walkable.copy()
            for kind, x, y in things:
                if not TYPES["traits"][kind] & traits.WALKABLE:
                    stamp(grid, kind, x, y, False)
            self._pathing = key, grid
        return self._pathing[1]
