"""What one player knows of the map: the fog, and snapshots of what stood there when they last looked."""

from dataclasses import dataclass

import numpy as np
from s2clientprotocol import raw_pb2

from gamedata import traits
from gamedata.tables import Array, select
from gamedata.units import TYPES
from maps.terrain import LOWEST_Z, VISIBLE, Z_PER_BYTE, stamp
from sim import state
from sim.game import Game
from sim.kernel import entries
from sim.kernel.report import NEUTRAL_OWNER
from sim.kernel.report_private import Viewer
from sim.kernel.wire import Page
from sim.rules import RULES
from sim.state import Record

FIRST_PAGE = 1 << 16  # bytes


@dataclass(frozen=True)
class Snapshot:
    real_tag: int
    was_seen: bool  # a map's resources and rocks are shown from the start, but not all block its pathing grid yet
    kind: int
    place: tuple[float, float]
    written: bytes  # as an ObservationRaw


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
        self._alias_table = np.zeros((game.worlds.units.shape[1], 2), np.int64)
        self._counts = np.zeros(len(self._alias_table), np.int64)
        self._page = np.zeros(FIRST_PAGE, np.uint8)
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
        self._alias_table[unit["slot"]] = tag, alias
        raw = raw_pb2.ObservationRaw()
        message = raw.units.add(display_type=raw_pb2.Snapshot, tag=alias, unit_type=kind, owner=owner or NEUTRAL_OWNER)
        message.alliance, message.cloak = raw_pb2.Enemy if owner else raw_pb2.Neutral, raw_pb2.CloakedUnknown
        message.pos.x, message.pos.y, message.pos.z = (
            x,
            y,
            self.game.ground.height[int(y), int(x)] * Z_PER_BYTE + LOWEST_Z,
        )
        message.radius, message.build_progress = TYPES["radius"][kind], built
        self.snapshots[alias], self._written = Snapshot(tag, was_seen, kind, (x, y), raw.SerializeToString()), None

    def _forget(self, tag: int) -> None:
        del self.snapshots[self.aliases.pop(tag)]
        self._alias_table[self._alias_table[:, 0] == tag] = 0
        self._outdated.discard(tag)
        self._written = self._pathing = None

    def written_units(self, sees_glimpses: bool) -> bytes:
        """With the snapshots, as an ObservationRaw."""
        game, page = self.game, Page(self._page, np.zeros(1, np.int64))
        if self._written is None:
            self._written = b"".join(one.written for one in self.snapshots.values())
        x, y = map(float, game.cameras[self.owner])
        viewer = Viewer(self.owner, sees_glimpses, x, y, self.visibility, self._alias_table, self._counts)
        entries.report(game.worlds, game.ground, RULES, page, viewer)
        if page.end[0] < len(page.data):
            return self._written + page.data[: page.end[0]].tobytes()
        self._page = np.zeros(2 * page.end[0], np.uint8)
        return self.written_units(sees_glimpses)

    def real_tag(self, tag: int) -> int | None:
        """The unit that the player means by a tag, or None if they cannot know it by that tag now."""
        if tag in self.snapshots:
            return self.snapshots[tag].real_tag
        unit = self.game.find(tag)
        return tag if unit is not None and unit["seen"] >> self.owner & 1 else None

    def pathing(self) -> Array:
        """The pathing grid, with only the footprints that the player knew of at their last observation."""
        if self._pathing is None:
            board, unseen = self.game.board, np.zeros_like(self.creep)
            self._pathing = board.terrain.walkable.copy()
            for kind, x, y in self._in_view[["type", "x", "y"]].tolist():
                stamp(self._pathing, kind, x, y, False, walking=True)
            for one in self.snapshots.values():
                if one.was_seen:
                    stamp(self._pathing, one.kind, *one.place, False, walking=True)
                elif not TYPES["traits"][one.kind] & traits.RESOURCE:
                    stamp(unseen, one.kind, *one.place, True)
            if board.under_rocks is not None:
                self._pathing &= ~(unseen & board.under_rocks)
        return self._pathing
