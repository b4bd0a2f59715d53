"""Looks after the base: energy, abandoned building sites, and workers who must fight."""

import numpy as np

from gamedata import traits
from gamedata.abilities import MULE, SCAN, SCAN_RADIUS
from gamedata.recipes import BY_ABILITY, How
from gamedata.tables import select
from gamedata.units import RACES
from macro.crew import Crew
from macro.ledger import LATEST_ECHO
from world.knowledge import BASE_RADIUS, Knowledge
from world.orders import ATTACK, SMART
from world.outbox import Outbox
from world.units import centre, distance_to, distances

MILITIA_RADIUS = 12  # round a town hall
VALUE_PER_MILITIAMAN = 28
LEAST_MILITIA_LIFE = 12
RESUME_EVERY = 120  # loops


class Upkeep:
    def __init__(self, knowledge: Knowledge, crew: Crew) -> None:
        self.knowledge, self.crew = knowledge, crew
        self.militia: set[int] = set()
        self._next_cast = self._next_scan = self._next_resume = 0

    def use_energy(self, outbox: Outbox) -> None:
        """Scans for cloaked enemies that our army could shoot; otherwise MULEs, keeping a scan once cloak is known."""
        knowledge, frame = self.knowledge, self.knowledge.frame
        structures = knowledge.structures
        orbitals = select(structures, (structures["type"] == MULE.caster.value) & (structures["energy"] >= MULE.energy))
        if not len(orbitals) or frame.loop < self._next_cast:
            return
        fullest = orbitals["tag"][orbitals["energy"].argmax()]
        cloaked = select(frame.enemy, frame.enemy["cloaked"] & knowledge.is_armed(frame.enemy))
        cloaked = select(cloaked, (distances(cloaked, knowledge.army) < SCAN_RADIUS / 2).sum(axis=1) >= 3)
        halls = select(knowledge.halls, knowledge.halls["built"] >= 1)
        near = distances(halls, knowledge.minerals) < BASE_RADIUS
        if len(cloaked) and frame.loop >= self._next_scan:
            outbox.give(fullest, SCAN.id.value, place=centre(cloaked[:1]))
            self._next_scan = frame.loop + SCAN.loops
        elif near.any() and (orbitals["energy"] // MULE.energy).sum() > knowledge.memory.saw_cloak:
            fields = knowledge.minerals["tag"][near[near.sum(axis=1).argmax()]]
            outbox.give(fullest, MULE.id.value, fields[frame.loop // 8 % len(fields)])
        else:
            return
        self._next_cast = frame.loop + LATEST_ECHO

    def resume_sites(self, outbox: Outbox) -> None:
        """A Terran building whose worker has died needs another."""
        knowledge, frame = self.knowledge, self.knowledge.frame
        if knowledge.race != RACES["Terran"] or frame.loop < self._next_resume:
            return
        sites = knowledge.lacking(select(knowledge.structures, knowledge.structures["built"] < 1), traits.ADDON)
        jobs = [job for job in frame.jobs if BY_ABILITY[job.ability].how is How.BUILD]
        builders = select(frame.own, np.isin(frame.own["tag"], np.array([job.maker for job in jobs], np.uint64)))
        for tag, x, y, radius in sites[["tag", "x", "y", "radius"]].tolist():
            manned = any(job.target == tag or abs(job.x - x) + abs(job.y - y) < 1 for job in jobs)
            manned |= bool(
                (distance_to(builders, (x, y)) < radius + 1).any() or (knowledge.workers["target"] == tag).any()
            )
            safe = not (distance_to(knowledge.foes, (x, y)) < 8).any()
            if safe and not manned and (worker := self.crew.hire((x, y), outbox)):
                outbox.give(worker, SMART, tag)
                self._next_resume = frame.loop + RESUME_EVERY

    def raise_militia(self, outbox: Outbox) -> None:
        """Workers take on ground raiders at a town hall that the army there cannot, unless it is hopeless."""
        knowledge = self.knowledge
        raiders = select(knowledge.intruders, ~knowledge.intruders["flying"] & ~knowledge.intruders["hidden"])
        raiders = select(raiders, distances(raiders, knowledge.halls).min(axis=1, initial=np.inf) < MILITIA_RADIUS)
        workers, fit = knowledge.workers, set()
        if len(raiders):
            lone_scout = len(raiders) == 1 and len(knowledge.having(raiders, traits.WORKER)) == 1
            guards = select(knowledge.army, distance_to(knowledge.army, centre(raiders)) < 2 * MILITIA_RADIUS)
            needed = int(np.ceil((knowledge.worth(raiders) - knowledge.worth(guards)) / VALUE_PER_MILITIAMAN))
            needed = min(needed, 1) if lone_scout else needed
            far = distances(workers, raiders).min(axis=1)
            able = (far < 1.5 * MILITIA_RADIUS) & (workers["life"] + workers["shield"] > LEAST_MILITIA_LIFE)
            if 0 < needed < 2.2 * able.sum():
                fit = set(workers["tag"][able].tolist())
                while len(self.militia & fit) < needed and (tag := self.crew.borrow(centre(raiders), outbox, fit)):
                    self.militia.add(tag)
        for tag in self.militia - fit:
            self.crew.give_back(tag)
        self.militia &= fit
        for tag, order, x, y, aim_x, aim_y in workers[["tag", "order", "x", "y", "target_x", "target_y"]].tolist():
            if tag in self.militia:
                aim = raiders[["x", "y"]][distance_to(raiders, (x, y)).argmin()].item()
                if order != ATTACK or np.hypot(aim[0] - aim_x, aim[1] - aim_y) > 2:
                    outbox.give(tag, ATTACK, place=aim)
