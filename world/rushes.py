"""Recognises the early attacks that a plan must give way to."""

from enum import Enum

import numpy as np
from loguru import logger

from gamedata import traits
from gamedata.recipes import RECIPES
from gamedata.tables import LOOPS_PER_SECOND, clock, select, type_id
from gamedata.units import RACES
from maps.atlas import State
from world.knowledge import Knowledge
from world.units import distance_to

POOL, FORGE, ZERGLING = map(type_id, ("SpawningPool", "Forge", "Zergling"))
_PRODUCERS = [type_id(name) for name in ("Barracks", "Gateway")]
_FOOTHOLDS = [type_id(name) for name in ("Pylon", "PhotonCannon", "Bunker", "SpineCrawler")]
# In seconds.
EARLY_POOL, EARLY_ZERGLINGS = 42, 150  # begun by then; seen by then
FIRST_PRODUCER = 75  # by which any standard opening has begun one in its main
LATEST_NATURAL = 150
LAST_RUSH, ALL_CLEAR = 240, 390
NEAR_HOME = 42  # cells
SAFE_ARMY = 900  # a rush has been held once our army is worth this, and more than theirs


class Rush(Enum):
    WORKERS = "a worker rush"
    POOL = "an early pool"
    PROXY = "a proxy"
    CANNONS = "a cannon rush"
    ONE_BASE = "an attack from one base"


class Rushes:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.seen: set[Rush] = set()
        self.active = False
        self._main_seen_for = 0  # steps

    def update(self) -> None:
        knowledge = self.knowledge
        if knowledge.seconds < LAST_RUSH:
            for rush in (one for one, shows in self._signs().items() if shows and one not in self.seen):
                logger.info("{}: expecting {}", clock(knowledge.frame.loop), rush.value)
                self.seen.add(rush)
                self.active = True
        if self.active:
            held = knowledge.worth(knowledge.army) > max(SAFE_ARMY, 1.3 * knowledge.memory.army_value())
            changed_mind = self._bases() > 1 or (self.seen == {Rush.WORKERS} and not len(knowledge.foes))
            calm = not len(knowledge.intruders) and knowledge.worth(knowledge.army) >= knowledge.memory.army_value()
            self.active = knowledge.seconds < ALL_CLEAR and not (held or (changed_mind and calm))

    def _bases(self) -> int:
        """One of their halls that is not at a start location counts as the second."""
        halls = self.knowledge.having(self.knowledge.enemy_structures, traits.HALL)
        starts = [distance_to(halls, start) > 12 for start in self.knowledge.enemy_starts]
        return 1 + int(np.all(starts, axis=0).sum()) if starts else 1

    def _signs(self) -> dict[Rush, bool]:
        knowledge, seconds = self.knowledge, self.knowledge.seconds
        enemy, buildings = knowledge.frame.enemy, knowledge.enemy_structures
        if not len(enemy):
            return {Rush.ONE_BASE: self._has_no_natural()}
        kinds, workers = buildings["type"], knowledge.having(enemy, traits.WORKER)
        pools = select(buildings, (kinds == POOL) & ~buildings["hidden"])
        begun = seconds - pools["built"] * RECIPES["SpawningPool"].loops / LOOPS_PER_SECOND
        from_them = np.min([distance_to(buildings, start) for start in knowledge.enemy_starts or [(-99, -99)]], axis=0)
        producers, near_us = np.isin(kinds, _PRODUCERS), distance_to(buildings, knowledge.home) < NEAR_HOME
        self._main_seen_for += bool((~buildings["hidden"] & (from_them < 1)).any()) and seconds > FIRST_PRODUCER
        bare = self._main_seen_for > 40 and not producers.any() and knowledge.enemy_race != RACES["Zerg"]
        return {
            Rush.WORKERS: (distance_to(workers, knowledge.home) < NEAR_HOME).sum() >= 5,
            Rush.POOL: (begun < EARLY_POOL).any()
            or (seconds < EARLY_ZERGLINGS and (enemy["type"] == ZERGLING).sum() > 3),
            Rush.CANNONS: (np.isin(kinds, _FOOTHOLDS) & near_us).any() or (bare and FORGE in kinds),
            Rush.PROXY: (producers & (from_them > NEAR_HOME)).any()
            or (bare and FORGE not in kinds and self._bases() < 2),
            Rush.ONE_BASE: self._has_no_natural(),
        }

    def _has_no_natural(self) -> bool:
        """And they have the buildings for an early army, which a slow opponent lacks."""
        knowledge, atlas = self.knowledge, self.knowledge.atlas
        if knowledge.seconds < LATEST_NATURAL or not knowledge.enemy_home or self._bases() > 1:
            return False
        natural = atlas.ranked(knowledge.enemy_home)[1:2]
        looked = any(knowledge.point_seen_at[index] > LATEST_NATURAL * LOOPS_PER_SECOND for index in natural)
        empty = looked and atlas.states[natural[0]] is State.EMPTY
        return bool(empty and np.isin(knowledge.enemy_structures["type"], _PRODUCERS).sum() >= 3)
