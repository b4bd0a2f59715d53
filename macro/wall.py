"""The wall at the main's ramp: where its buildings go, and opening and shutting it."""

import numpy as np
from sc2.ids.ability_id import AbilityId

from gamedata import traits
from gamedata.recipes import TAKES_ADDON, beside
from gamedata.tables import select, type_id
from gamedata.units import TYPES
from macro.doctrine import DOCTRINES
from maps.ramps import DOOR, find_ramp, find_wall
from maps.terrain import Point, fits, window
from world.knowledge import Knowledge
from world.orders import MOVE
from world.outbox import Outbox
from world.units import distance_to

LOWER, RAISE = AbilityId.MORPH_SUPPLYDEPOT_LOWER.value, AbilityId.MORPH_SUPPLYDEPOT_RAISE.value
HOLD, RALLY = AbilityId.HOLDPOSITION.value, AbilityId.RALLY_UNITS.value
SHUT_WITHIN = 11  # cells from the wall to an enemy on foot
BEHIND = 5  # cells from the wall to where the army waits
DOORKEEPERS = [type_id("Zealot"), type_id("Adept")]
MELEE = 1.5  # the range of an enemy that a doorkeeper can stop


class Wall:
    """With no `sites` where the ramp cannot be walled, or the race has no wall."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge, terrain = knowledge, knowledge.terrain
        to_enemy = knowledge.atlas.walks_from(next(iter(knowledge.enemy_starts), knowledge.home))
        self.ramp = find_ramp(terrain, knowledge.home, to_enemy)
        self.inside = self.ramp.inside(BEHIND) if self.ramp else None
        self.sites: list[tuple[int, Point]] = []
        self.door: Point | None = None
        self.ground = np.zeros_like(terrain.walkable)  # that is kept free for it
        self._rallied: set[int] = set()
        kinds = list(map(type_id, DOCTRINES[knowledge.race].wall))
        if self.ramp and kinds:
            sizes = tuple(int(TYPES["width"][kind]) or DOOR for kind in kinds)
            places = find_wall(self.ramp, knowledge.open_ground, sizes, not TAKES_ADDON.isdisjoint(kinds))
            for kind, size, place in zip(kinds, sizes, places or (), strict=False):
                self._reserve(kind, size, place)
            if self.door:
                self._power()

    def _reserve(self, kind: int, size: int, place: Point) -> None:
        self.ground[window(*place, size, size)] = True
        if kind in TAKES_ADDON:  # where it has no room for one, that ground is the wall's already
            self.ground[window(*beside(place), 2, 2)] = True
        if kind:
            self.sites.append((kind, place))
        else:
            self.door = place

    def _power(self) -> None:
        """A pylon that reaches the whole wall, as far from the ramp as it can be."""
        assert self.ramp
        pylon, free = self.knowledge.kit.supply, self.ramp.main & self.knowledge.open_ground
        spots = np.argwhere(fits(free, 2, 2) & fits(~self.ground, 2, 2, 1)) @ [1j, 1] + 1 + 1j
        for _, place in self.sites:
            spots = spots[abs(spots - complex(*place)) < TYPES["power"][pylon] - 0.3]
        if len(spots):
            best = spots[abs(spots - complex(*self.ramp.top)).argmax()]
            self._reserve(pylon, 2, (float(best.real), float(best.imag)))
        else:
            self.sites, self.door, self.ground[:] = [], None, False

    def keep(self, is_manned: bool, outbox: Outbox) -> None:
        """Depots are down unless enemies come, and what the wall's buildings make comes out on the inside."""
        knowledge = self.knowledge
        if not (self.sites and self.ramp):
            return
        foes = select(
            knowledge.foes, ~knowledge.foes["flying"] & (distance_to(knowledge.foes, self.ramp.top) < SHUT_WITHIN)
        )
        # An army that is to stay inside would be drawn out by what it sees below.
        is_shut = bool(len(foes)) or (
            is_manned and len(knowledge.lacking(knowledge.intruders, traits.WORKER | traits.FLYING)) > 1
        )
        near = select(knowledge.structures, distance_to(knowledge.structures, self.ramp.top) < BEHIND)
        for tag, kind, built, order in near[["tag", "type", "built", "order"]].tolist():
            bits = TYPES["traits"][kind]
            if built >= 1 and bits & traits.DEPOT and not order and bool(bits & traits.WALKABLE) == is_shut:
                outbox.give(tag, RAISE if is_shut else LOWER)
            elif built >= 1 and kind in knowledge.catalog.trainers and tag not in self._rallied:
                self._rallied.add(tag)
                outbox.give(tag, RALLY, place=self.inside)
        if self.door and len(near) >= 2 and is_manned:
            self._hold_the_door(self.door, outbox)

    def _hold_the_door(self, door: Point, outbox: Outbox) -> None:
        """Against a melee army that is stronger than ours, unless it is inside already."""
        knowledge, army, fighters = self.knowledge, self.knowledge.army, self.knowledge.memory.fighters
        melee = select(fighters, knowledge.catalog.weapons["range"][fighters["type"]].max(axis=1) < MELEE)
        expected = knowledge.worth(melee) > 0.6 * knowledge.worth(army) or knowledge.worth(army) < 250
        keepers = select(army, np.isin(army["type"], DOORKEEPERS) & (distance_to(army, door) < 25))
        inside = (distance_to(knowledge.intruders, knowledge.home) < 12).sum() > 2
        if expected and len(keepers) and not inside and (len(melee) or knowledge.enemy_race != knowledge.race):
            keeper = keepers[distance_to(keepers, door).argmin()]
            if keeper["order"] not in (MOVE, HOLD) or (keeper["order"] == HOLD and distance_to(keeper, door) > 0.5):
                outbox.give_chain(keeper["tag"], (MOVE, 0, door), (HOLD, 0, None))
            outbox.taken.add(int(keeper["tag"]))
