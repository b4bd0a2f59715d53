"""All that the bot knows: the map, the present frame sorted by role, and its memory."""

import numpy as np
from s2clientprotocol import common_pb2, sc2api_pb2

from gamedata import traits
from gamedata.catalog import Catalog
from gamedata.tables import LOOPS_PER_SECOND, Array, select
from gamedata.units import KITS, TYPES
from maps.atlas import Atlas, State
from maps.points import find_points
from maps.terrain import Point, Terrain, stamp
from world.frame import Frame, at
from world.memory import Memory
from world.units import centre, distance_to, is_within, places

BASE_RADIUS = 10  # a town hall's resources lie within this
THREAT_RADIUS = 16  # round each of our buildings
MOB = 4  # enemy workers, which are then no scouts
HOME_BOUND = 2  # a unit that is this many times faster on creep stays there
_SPREADS_CREEP = (TYPES["creep"] > 0) & (TYPES["traits"] & traits.WALKABLE != 0)


def _race_of(units: Array, told: int) -> int:
    """The units settle it where the game says Random."""
    if told in KITS:
        return told
    races = TYPES["race"][units["type"]]
    return int(np.bincount(races[races > 0]).argmax()) if races.any() else common_pb2.Random


class Knowledge:
    def __init__(self, info: sc2api_pb2.ResponseGameInfo, catalog: Catalog, player: int, frame: Frame) -> None:
        races = {one.player_id == player: one.race_actual or one.race_requested for one in info.player_info}
        self.race = _race_of(frame.own, races.get(True, common_pb2.Random))
        self.enemy_race = races.get(False, common_pb2.Random)
        self.catalog, self.kit = catalog, KITS[self.race]
        self._traits = catalog.types["traits"].copy()
        self.terrain = Terrain.from_proto(info.start_raw).without(frame.own).without(frame.enemy).without(frame.neutral)
        self.pathing = self.terrain.walkable  # with what stands on it; the bot keeps this up to date
        halls = self.having(frame.own, traits.HALL)
        self.home: Point = centre(halls[:1] if len(halls) else frame.own) if len(frame.own) else (0.0, 0.0)
        self.enemy_starts: list[Point] = [(start.x, start.y) for start in info.start_raw.start_locations]
        self.open_ground = open_ground = self.terrain.walkable.copy()  # less rocks and resources
        for kind, x, y in self.lacking(frame.neutral, traits.WALKABLE)[["type", "x", "y"]].tolist():
            if TYPES["width"][kind]:
                stamp(open_ground, kind, x, y, False)
        self.atlas = Atlas(find_points(self.terrain, self.having(frame.neutral, traits.RESOURCE)), open_ground)
        self.walks = self.atlas.walks_from(self.home)  # infinite where no path leads
        self.point_seen_at = np.full(len(self.atlas.points), -1)
        self.memory = Memory(catalog.types, frame.visible.shape)
        self.enemy_home: Point | None = None
        self.update(frame)

    def having(self, units: Array, bits: int) -> Array:
        return select(units, self._traits[units["type"]] & bits != 0)

    def lacking(self, units: Array, bits: int) -> Array:
        return select(units, self._traits[units["type"]] & bits == 0)

    def worth(self, units: Array) -> float:
        return float(self.catalog.types["value"][units["type"]].sum())

    def is_armed(self, units: Array) -> Array:
        return self.catalog.weapons["damage"][units["type"]].any(axis=-1)

    def is_mob(self, units: Array) -> bool:
        return len(self.having(units, traits.WORKER)) >= MOB

    @property
    def menaces(self) -> Array:
        """The foes that a builder should keep away from."""
        return self.foes if self.is_mob(self.intruders) else self.lacking(self.foes, traits.WORKER)

    @property
    def seconds(self) -> float:
        return self.frame.loop / LOOPS_PER_SECOND

    def update(self, frame: Frame) -> None:
        self.frame = frame
        self.enemy_race = _race_of(frame.enemy, self.enemy_race)
        own, facts = frame.own, self.catalog.types
        bits = self._traits[own["type"]]
        is_tumor = _SPREADS_CREEP[own["type"]]
        self.tumors, self.structures = select(own, is_tumor), select(own, (bits & traits.STRUCTURE != 0) & ~is_tumor)
        self.halls = self.having(self.structures, traits.HALL)
        self.bases = select(self.halls, self.halls["built"] >= 1)  # the town halls that are finished
        self.workers = select(own, bits & traits.WORKER != 0)
        is_army = (bits & traits.NOT_ARMY == 0) & (
            (facts["provides"][own["type"]] == 0) | (bits & traits.DETECTOR != 0)
        )
        self.army = select(own, is_army & (own["built"] >= 1))
        self.field_army = select(self.army, facts["creep_speed"][self.army["type"]] < HOME_BOUND)
        self.memory.update(frame, self.army)
        self.minerals = self.having(frame.neutral, traits.MINERALS)
        self.enemy_structures = self.having(select(frame.enemy, ~frame.enemy["cloaked"]), traits.STRUCTURE)
        foes = self.lacking(frame.enemy, traits.DECOY)
        harmless = (facts["provides"][foes["type"]] > 0) | (facts["traits"][foes["type"]] & traits.STRUCTURE != 0)
        # What a fight is about: units other than overlords, and the buildings that shoot.
        shoots = self.is_armed(foes) & (foes["built"] >= 1)
        self.foes = select(foes, ~foes["hidden"] & (~harmless | shoots))
        # With those that shoot from under a cloak, or from high ground.
        self.threats = select(foes, np.where(foes["hidden"], ~harmless & shoots, ~harmless | shoots))
        self.towers = select(self.structures, self.is_armed(self.structures) & (self.structures["built"] >= 1))
        near_us = is_within(foes, self.structures, THREAT_RADIUS)
        self.intruders = select(foes, near_us & ~(harmless & foes["flying"]) & ~foes["cloaked"])
        self._update_points()
        self.enemy_home = self.enemy_home or self._find_enemy_home()

    def _find_enemy_home(self) -> Point | None:
        """The start location where they have built, or the only one that is left."""
        halls, left = self.having(self.enemy_structures, traits.HALL), self.unexplored_starts()
        settled = (start for start in self.enemy_starts if distance_to(halls, start).min(initial=np.inf) < 35)
        return next(settled, left[0] if len(left) == 1 else None)

    def _update_points(self) -> None:
        atlas = self.atlas
        self.point_seen_at[at(self.frame.visible, *atlas.positions.T)] = self.frame.loop
        ours, theirs = (
            (np.linalg.norm(atlas.positions[:, None] - places(units), axis=2) < radius).any(axis=1).tolist()
            for units, radius in ((self.halls, 5), (self.enemy_structures, BASE_RADIUS))
        )
        atlas.states = [
            State.OURS if own else State.THEIRS if taken else State.EMPTY if seen >= 0 else State.UNEXPLORED
            for own, taken, seen in zip(ours, theirs, self.point_seen_at.tolist(), strict=True)
        ]

    @property
    def enemy_natural(self) -> int | None:
        """The strategic point that is next to their main."""
        return next(iter(self.atlas.ranked(self.enemy_home)[1:]), None) if self.enemy_home else None

    def unexplored_starts(self) -> list[Point]:
        """Where the enemy may have started and we have not looked, nearest first."""
        found = [(start, self.atlas.nearest(start)) for start in self.enemy_starts]
        walks = self.atlas.distances(self.home)
        unseen = [
            (walks[index], start) for start, index in found if index is not None and self.point_seen_at[index] < 0
        ]
        return [start for _, start in sorted(unseen)]
