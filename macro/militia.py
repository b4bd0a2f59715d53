"""Workers who must fight."""

import numpy as np

from gamedata import traits
from gamedata.tables import select
from macro.crew import Crew
from world.knowledge import Knowledge
from world.orders import ATTACK
from world.outbox import Outbox
from world.units import centre, distance_to, distances

MILITIA_RADIUS = 12  # round a town hall
VALUE_PER_MILITIAMAN = 28
LEAST_MILITIA_LIFE = 12


class Militia:
    def __init__(self, knowledge: Knowledge, crew: Crew) -> None:
        self.knowledge, self.crew = knowledge, crew
        self.members: set[int] = set()

    def step(self, outbox: Outbox) -> None:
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
                while len(self.members & fit) < needed and (tag := self.crew.borrow(centre(raiders), outbox, fit)):
                    self.members.add(tag)
        for tag in self.members - fit:
            self.crew.give_back(tag)
        self.members &= fit
        for tag, order, x, y, aim_x, aim_y in workers[["tag", "order", "x", "y", "target_x", "target_y"]].tolist():
            if tag in self.members:
                aim = raiders[["x", "y"]][distance_to(raiders, (x, y)).argmin()].item()
                if order != ATTACK or np.hypot(aim[0] - aim_x, aim[1] - aim_y) > 2:
                    outbox.give(tag, ATTACK, place=aim)
