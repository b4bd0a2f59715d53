"""Building sites that have lost their worker."""

import numpy as np

from gamedata import traits
from gamedata.recipes import BY_ABILITY, How
from gamedata.tables import Array, select
from gamedata.units import RACES
from macro.crew import Crew
from world.knowledge import Knowledge
from world.orders import CANCEL, SMART
from world.outbox import Outbox
from world.units import distance_to

RESUME_EVERY = 120  # loops
STALLED_LOOPS = 900


class AbandonedSites:
    def __init__(self, knowledge: Knowledge, crew: Crew) -> None:
        self.knowledge, self.crew = knowledge, crew
        self._next_resume = 0
        self._progress: dict[int, tuple[float, int]] = {}  # by site: how far it has come, and since when

    def resume(self, outbox: Outbox) -> None:
        """A Terran building whose worker has died needs another."""
        knowledge, frame = self.knowledge, self.knowledge.frame
        if knowledge.race != RACES["Terran"] or frame.loop < self._next_resume:
            return
        sites = knowledge.lacking(select(knowledge.structures, knowledge.structures["built"] < 1), traits.ADDON)
        self._give_up_stalled(sites, outbox)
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

    def _give_up_stalled(self, sites: Array, outbox: Outbox) -> None:
        """One that no worker gets to would be waited for for ever."""
        loop, before, self._progress = self.knowledge.frame.loop, self._progress, {}
        for tag, built in sites[["tag", "built"]].tolist():
            self._progress[tag] = before[tag] if before.get(tag, (-1,))[0] == built else (built, loop)
            if loop > self._progress[tag][1] + STALLED_LOOPS and not len(self.knowledge.intruders):
                outbox.give(tag, CANCEL)
