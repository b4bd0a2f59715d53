"""Workers who must fight."""

import numpy as np

from gamedata import traits
from gamedata.tables import Array, select
from macro.crew import Crew
from world.knowledge import Knowledge
from world.orders import ATTACK, GATHER
from world.outbox import Outbox
from world.units import centre, distance_to, distances, is_within

MILITIA_RADIUS = 10  # round a town hall
SITE_RADIUS = 22  # likewise, for buildings that the enemy puts up there
VALUE_PER_MILITIAMAN = 20
HOPELESS = 50  # the value of raiders, for each worker, beyond which the workers run instead
LEAST_MILITIA_LIFE = 6
AT_THE_HALL = 6  # cells, at which a mob of workers is fought
OUTNUMBERED = 1.5  # our workers for each of a mob, with which they go out to it
PER_TOWER, PER_OTHER = 5, 3  # workers that tear down a site before it is finished
TOWER_REACH = 10
SHADOW_SECONDS = 180  # until which an enemy worker is followed all round the base, to see what it builds
LONG_RANGE = 3  # cells


class Militia:
    def __init__(self, knowledge: Knowledge, crew: Crew) -> None:
        self.knowledge, self.crew = knowledge, crew
        self.members: set[int] = set()

    def step(self, outbox: Outbox) -> None:
        """Workers take on ground raiders at a town hall that the army there cannot, unless it is hopeless."""
        knowledge, workers = self.knowledge, self.knowledge.workers
        if not (len(knowledge.intruders) or self.members):
            return
        if knowledge.is_mob(knowledge.intruders):
            self._call_home()
        (raiders, sites), fit = self._enemies(), set[int]()
        if (needed := self._needed(raiders, sites)) > 0:
            targets = np.concatenate([raiders, sites])
            reach = SITE_RADIUS + MILITIA_RADIUS if len(sites) or knowledge.is_mob(raiders) else 1.5 * MILITIA_RADIUS
            able = is_within(workers, targets, reach) & (workers["life"] + workers["shield"] > LEAST_MILITIA_LIFE)
            if knowledge.worth(knowledge.lacking(raiders, traits.WORKER)) <= HOPELESS * able.sum():
                fit = set(workers["tag"][able].tolist())
                while len(self.members & fit) < needed and (tag := self.crew.borrow(centre(targets), outbox, fit)):
                    self.members.add(tag)
                fit = set(sorted(self.members & fit)[: needed + 2])
        for tag in self.members - fit:
            self.crew.give_back(tag)
        self.members &= fit
        self._attack(raiders, sites, outbox)

    def _call_home(self) -> None:
        """Builders that a mob is about to catch alone."""
        knowledge, workers = self.knowledge, self.knowledge.workers
        alone = ~is_within(workers, knowledge.halls, MILITIA_RADIUS) & is_within(workers, knowledge.intruders, 8)
        self.crew.returning.update(set(workers["tag"][alone & (workers["order"] != GATHER)].tolist()) - self.members)

    def _enemies(self) -> tuple[Array, Array]:
        """Units, and unfinished buildings that no finished tower covers."""
        knowledge = self.knowledge
        halls = knowledge.bases
        seen = select(knowledge.intruders, ~knowledge.intruders["flying"] & ~knowledge.intruders["hidden"])
        units, buildings = knowledge.lacking(seen, traits.STRUCTURE), knowledge.having(seen, traits.STRUCTURE)
        towers = knowledge.having(knowledge.threats, traits.STRUCTURE)
        sites = select(buildings, is_within(buildings, halls, SITE_RADIUS) & ~is_within(buildings, towers, TOWER_REACH))
        near = is_within(units, halls, MILITIA_RADIUS) | is_within(units, sites, MILITIA_RADIUS)
        if knowledge.seconds < SHADOW_SECONDS and len(knowledge.having(units, traits.WORKER)) == len(units):
            near |= is_within(units, halls, SITE_RADIUS) & (not knowledge.is_mob(units))
        if knowledge.is_mob(units):
            # Our workers fight best where they stand together, and go out only once they are many more.
            miners = select(knowledge.workers, is_within(knowledge.workers, halls, MILITIA_RADIUS))
            has_come = is_within(units, halls, AT_THE_HALL).any() or is_within(units, miners, 2).any()
            is_time = has_come or len(miners) > OUTNUMBERED * len(units)
            near = (is_within(units, halls, SITE_RADIUS) & is_time) | (near & bool(len(sites)))
        armed = knowledge.is_armed(sites)
        sites = select(sites, armed) if armed.any() else knowledge.lacking(sites, traits.REFINERY)
        return select(units, near & ~is_within(units, towers, TOWER_REACH)), sites

    def _needed(self, raiders: Array, sites: Array) -> int:
        knowledge, everyone = self.knowledge, np.concatenate([raiders, sites])
        if not len(everyone):
            return 0
        guards = knowledge.worth(select(knowledge.army, distance_to(knowledge.army, centre(everyone)) < SITE_RADIUS))
        wreckers = np.where(knowledge.is_armed(sites), PER_TOWER, PER_OTHER).sum()
        if len(raiders) == len(knowledge.having(raiders, traits.WORKER)) == 1:
            return int(max(wreckers - guards / 40, 0)) + (not guards) + 2 * bool(len(sites))
        # Workers cannot catch what shoots and runs; they only shield an army that is there to fight it.
        shooters = knowledge.catalog.weapons["range"][raiders["type"]].max(axis=1) > LONG_RANGE
        if len(raiders) and shooters.all() and not guards and not is_within(raiders, knowledge.workers, 3).any():
            return 0
        return int(wreckers + np.ceil((1.2 * knowledge.worth(raiders) - guards) / VALUE_PER_MILITIAMAN))

    def _attack(self, raiders: Array, sites: Array, outbox: Outbox) -> None:
        workers = self.knowledge.workers
        members = select(workers, np.array([tag in self.members for tag in workers["tag"].tolist()], bool))
        members = select(members, members["tag"].argsort())
        spare = len(members) - min(3 * len(raiders), len(members) // 2)
        wreckers = min(spare, PER_TOWER * len(sites) + 4) if len(sites) else 0
        sites = select(sites, (-sites["built"]).argsort())
        for index, (tag, target) in enumerate(members[["tag", "target"]][:wreckers].tolist()):
            if (site := sites["tag"][index // PER_TOWER % len(sites)]) != target:
                outbox.give(tag, ATTACK, site)
        if len(fighters := members[wreckers:]) and len(raiders):
            aims = raiders[["x", "y"]][distances(fighters, raiders).argmin(axis=1)].tolist()
            for (tag, order, x, y), aim in zip(
                fighters[["tag", "order", "target_x", "target_y"]].tolist(), aims, strict=True
            ):
                if order != ATTACK or np.hypot(aim[0] - x, aim[1] - y) > 2:
                    outbox.give(tag, ATTACK, place=aim)
