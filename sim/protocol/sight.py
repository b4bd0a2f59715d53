"""What one player knows of the map: the fog, and snapshots of what stood there when they last looked."""

from dataclasses import dataclass

import numpy as np
from s2clientprotocol import raw_pb2

from gamedata.tables import Array, select
from gamedata.units import TYPES
from maps.terrain import VISIBLE, stamp
from sim import state
from sim.game import Game
from sim.state import Record

NEUTRAL_OWNER = 16


@dataclass(frozen=True)
class Snapshot:
    real_tag: int
    blocks: bool  # a map's resources and rocks are shown from the start, but do not block its pathing grid yet
    kind: int
    place: tuple[float, float]
    written: bytes  # as an ObservationRaw


def ground_z(game: Game, x: Array, y: Array) -> Array:
    return game.ground.height[y.astype(int), x.astype(int)] / 255 * 32 - 16


def _is_ward(unit: Record) -> bool:
    """Tumours and stasis wards hide themselves, and leave no snapshot."""
    return bool(unit["owner"] and not TYPES["value"][unit["type"]])


class Sight:
    def __init__(self, game: Game, owner: int) -> None:
        self.game, self.owner = game, owner
        self.visibility = np.zeros(game.ground.height.shape, np.uint8)
        self.creep = np.zeros_like(game.ground.creep)  # as it was last seen
        self.snapshots: dict[int, Snapshot] = {}  # by their own tag, which is not the unit's
        self.aliases: dict[int, int] = {}  # from a unit's tag to its snapshot's
        self._in_view = game.units[:0].copy()  # all footprints, the player's own too
        self._outdated: set[int] = set()  # the units of snapshots that no longer stand there
        self._stamps = game.sites.stamps
        self._taken = 0
        self._written: bytes | None = None
        self._pathing: Array | None = None
        for slot in game.of(state.NEUTRAL):
            self._remember(game.units[slot], False)
        self.update()

    def update(self) -> None:
        game, units = self.game, self.game.units
        game.paint(self.visibility, self.owner)
        if game.ground.creep.any() or self.creep.any():
            self.creep ^= (self.creep ^ game.ground.creep) & (self.visibility == VISIBLE)
        standing = (units["state"] == state.ALIVE) & units["stamped"]
        before, self._in_view = self._in_view, select(units, standing & (units["seen"] >> self.owner & 1 != 0))
        if self._stamps != game.sites.stamps or not np.array_equal(before["tag"], self._in_view["tag"]):
            self._stamps, self._pathing = game.sites.stamps, None
            self._swap_snapshots(before)
            there = dict(zip(units["tag"][standing].tolist(), units[["x", "y"]][standing].tolist(), strict=True))
            self._outdated = {one.real_tag for one in self.snapshots.values() if there.get(one.real_tag) != one.place}
        for tag in list(self._outdated):
            x, y = self.snapshots[self.aliases[tag]].place
            if self.visibility[int(y), int(x)] == VISIBLE:
                self._forget(tag)

    def _swap_snapshots(self, before: Array) -> None:
        """What has gone out of view leaves one, and what has come into view loses its own."""
        now = set(self._in_view["tag"].tolist())
        accounted_for = now | {*self.game.news[self.owner].deaths}
        for index, tag in enumerate(before["tag"].tolist()):
            unit = before[index]
            if tag not in accounted_for and unit["owner"] != self.owner and not _is_ward(unit):
                self._remember(unit, True)
        for tag in now & self.aliases.keys():
            self._forget(tag)

    def _remember(self, unit: Record, was_seen: bool) -> None:
        tag, kind, owner, x, y, built = unit[["tag", "type", "owner", "x", "y", "built"]].item()
        self._taken += 1
        alias = self.aliases[tag] = state.SNAPSHOT_TAG + (self._taken << state.SLOT_SHIFT) + 1
        raw = raw_pb2.ObservationRaw()
        message = raw.units.add(display_type=raw_pb2.Snapshot, tag=alias, unit_type=kind, owner=owner or NEUTRAL_OWNER)
        message.alliance, message.cloak = raw_pb2.Enemy if owner else raw_pb2.Neutral, raw_pb2.CloakedUnknown
        message.pos.x, message.pos.y, message.pos.z = x, y, ground_z(self.game, np.array(x), np.array(y))
        message.radius, message.build_progress = TYPES["radius"][kind], built
        self.snapshots[alias], self._written = Snapshot(tag, was_seen, kind, (x, y), raw.SerializeToString()), None

    def _forget(self, tag: int) -> None:
        del self.snapshots[self.aliases.pop(tag)]
        self._outdated.discard(tag)
        self._written = self._pathing = None

    def written_snapshots(self) -> bytes:
        if self._written is None:
            self._written = b"".join(one.written for one in self.snapshots.values())
        return self._written

    def known_tags(self, tags: Array) -> Array:
        """The tags by which the player knows these units."""
        return np.array([self.aliases.get(tag, tag) for tag in tags.tolist()], np.int64)

    def real_tag(self, tag: int) -> int | None:
        """The unit that the player means by a tag, or None if they cannot know it by that tag now."""
        if tag in self.snapshots:
            return self.snapshots[tag].real_tag
        unit = self.game.find(tag)
        return tag if unit is not None and unit["seen"] >> self.owner & 1 else None

    def zones_in_view(self) -> Array:
        zones = self.game.zones
        lit = self.visibility[zones["y"].astype(int), zones["x"].astype(int)] == VISIBLE
        return select(zones, lit | (zones["owner"] == self.owner))

    def pathing(self) -> Array:
        """The pathing grid, with only the footprints that the player knew of at their last observation."""
        if self._pathing is None:
            remembered = [(one.kind, *one.place) for one in self.snapshots.values() if one.blocks]
            self._pathing = self.game.board.terrain.walkable.copy()
            for kind, x, y in self._in_view[["type", "x", "y"]].tolist() + remembered:
                stamp(self._pathing, kind, x, y, False, walking=True)
        return self._pathing
