"""Recognises the early attacks that a plan must give way to."""

from enum import Enum

import numpy as np
from loguru import logger

from gamedata import traits
from gamedata.recipes import RECIPES
from gamedata.tables import LOOPS_PER_SECOND, clock, select, type_id
from gamedata.units import RACES
from maps.atlas import State
from world.knowledge import MOB, Knowledge
from world.units import distance_to

POOL, ZERGLING = type_id("SpawningPool"), type_id("Zergling")
_PRODUCERS = [type_id(name) for name in ("Barracks", "Gateway")]
_FOOTHOLDS = [type_id(name) for name in ("Pylon", "PhotonCannon", "Bunker", "SpineCrawler")]
# In seconds.
EARLY_POOL, EARLY_ZERGLINGS = 62, 150  # begun by then, on one base; seen by then
FIRST_PRODUCER = 75  # by which any standard opening has begun one in its main
LATEST_NATURAL, LATEST_HATCHERY = 150, 85
FALSE_ALARM, LAST_RUSH, ALL_CLEAR = 180, 240, 390
NEAR_HOME = 42  # cells
SAFE_ARMY = 900  # a rush has been held once our army is worth this, and more than theirs


class Rush(Enum):
    WORKERS = "a worker rush"
    POOL = "an early pool"
    PROXY = "a proxy"
    CANNONS = "a cannon rush"
    HIDDEN = "something that was not in their main"
    NO_HATCHERY = "zerglings before an expansion"
    ONE_BASE = "an attack from one base"


_HINTS = {Rush.HIDDEN, Rush.NO_HATCHERY}  # a slow opponent looks the same


class Rushes:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.seen: set[Rush] = set()
        self.active = False  # the plan gives way
        self._pool_begun = np.inf  # at the latest
        self._main_seen_for = 0  # steps

    @property
    def is_wary(self) -> bool:
        """Defences go up, whether or not the plan goes on."""
        return self.active or (
            bool(self.seen & _HINTS) and self.knowledge.seconds < LAST_RUSH and self.enemy_bases() < 2
        )

    def update(self) -> None:
        knowledge = self.knowledge
        if knowledge.seconds < LAST_RUSH:
            for rush in (one for one, shows in self._signs().items() if shows and one not in self.seen):
                logger.info("{}: expecting {}", clock(knowledge.frame.loop), rush.value)
                self.seen.add(rush)
                self.active |= rush not in _HINTS
        if self.active:
            ours, theirs = knowledge.worth(knowledge.army), knowledge.memory.army_value()
            is_over = self.enemy_bases() > 1 or self.seen <= {Rush.WORKERS, Rush.CANNONS, Rush.HIDDEN}
            is_over |= (
                knowledge.seconds > FALSE_ALARM
                and theirs < 100
                and not knowledge.frame.killed
                and Rush.PROXY not in self.seen
            )
            calm = (
                is_over and ours >= theirs and not (distance_to(knowledge.intruders, knowledge.home) < NEAR_HOME).any()
            )
            self.active = knowledge.seconds < ALL_CLEAR and not (calm or ours > max(SAFE_ARMY, 1.3 * theirs))

    def enemy_bases(self) -> int:
        """One of their halls that is not at a start location counts as the second."""
        halls = self.knowledge.having(self.knowledge.enemy_structures, traits.HALL)
        starts = [distance_to(halls, start) > 12 for start in self.knowledge.enemy_starts]
        return 1 + int(np.all(starts, axis=0).sum()) if starts else 1

    def _signs(self) -> dict[Rush, bool]:
        knowledge, seconds = self.knowledge, self.knowledge.seconds
        enemy, buildings = knowledge.frame.enemy, knowledge.enemy_structures
        if not len(enemy):
            return {}
        kinds, workers = buildings["type"], knowledge.having(enemy, traits.WORKER)
        pools = select(buildings, (kinds == POOL) & ~buildings["hidden"])
        begun = seconds - pools["built"] * RECIPES["SpawningPool"].loops / LOOPS_PER_SECOND
        self._pool_begun = begun.min(initial=self._pool_begun)
        from_them = np.min([distance_to(buildings, start) for start in knowledge.enemy_starts or [(-99, -99)]], axis=0)
        producers, near_us = np.isin(kinds, _PRODUCERS), distance_to(buildings, knowledge.home) < NEAR_HOME
        self._main_seen_for += seconds > FIRST_PRODUCER and self._is_in_their_main()
        bare = self._main_seen_for > 40 and not producers.any() and knowledge.enemy_race != RACES["Zerg"]
        return {
            Rush.WORKERS: (distance_to(workers, knowledge.home) < NEAR_HOME).sum() > MOB,
            Rush.POOL: (self._pool_begun < EARLY_POOL and self._lacks_natural(EARLY_POOL))
            or (seconds < EARLY_ZERGLINGS and (enemy["type"] == ZERGLING).sum() > 3),
            Rush.CANNONS: (np.isin(kinds, _FOOTHOLDS) & near_us).any(),
            Rush.PROXY: (producers & (from_them > NEAR_HOME)).any(),
            Rush.HIDDEN: bare and len(buildings) > 1 and self.enemy_bases() < 2,
            Rush.ONE_BASE: producers.sum() >= 3 and self._lacks_natural(LATEST_NATURAL),
            Rush.NO_HATCHERY: self._pool_begun < LATEST_HATCHERY and self._lacks_natural(LATEST_HATCHERY),
        }

    def _is_in_their_main(self) -> bool:
        knowledge, main = self.knowledge, self.knowledge.enemy_home
        return bool(main and (distance_to(knowledge.workers, main) < 15).any())

    def _lacks_natural(self, since: float) -> bool:
        knowledge, natural = self.knowledge, self.knowledge.enemy_natural
        if natural is None or self.enemy_bases() > 1:
            return False
        return (
            knowledge.point_seen_at[natural] > since * LOOPS_PER_SECOND
            and knowledge.atlas.states[natural] is State.EMPTY
        )
