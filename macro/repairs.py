"""Buildings in trouble: workers repair them, and a site that is about to fall is cancelled."""

from gamedata.abilities.terran import REPAIR
from gamedata.recipes import generic
from gamedata.tables import select
from macro.crew import Crew
from macro.wall import Wall
from world.knowledge import Knowledge
from world.orders import CANCEL
from world.outbox import Outbox
from world.units import distance_to, is_within

MEND = generic(REPAIR.id.value)
DANGER = 9  # cells
FALLING = 0.08  # of a site's full life
BURNING = 0.6  # of its life, below which any building is worth the trip
UNDER_FIRE = 4  # workers for the wall, a bunker or a tower while it is attacked


class Repairs:
    def __init__(self, knowledge: Knowledge, crew: Crew, wall: Wall) -> None:
        self.knowledge, self.crew, self.wall = knowledge, crew, wall
        self.jobs: dict[int, int] = {}  # by worker: the building

    def step(self, outbox: Outbox) -> None:
        knowledge, structures = self.knowledge, self.knowledge.structures
        hurt = select(structures, structures["life"] < 0.97 * structures["life_max"] * structures["built"])
        if not (len(hurt) or self.jobs):
            return
        attacked, wanted = is_within(hurt, knowledge.menaces, DANGER), {}
        # Against a mob of workers, every one of ours is needed at home.
        can_repair = (
            knowledge.kit.worker == REPAIR.caster.value
            and knowledge.frame.minerals > 5
            and not knowledge.is_mob(knowledge.intruders)
        )
        for building, is_attacked in zip(hurt, attacked.tolist(), strict=True):
            tag, share, place = (
                int(building["tag"]),
                building["life"] / building["life_max"],
                building[["x", "y"]].item(),
            )
            if building["built"] < 1:
                if is_attacked and share < FALLING:
                    outbox.give(tag, CANCEL)
            elif can_repair:
                is_vital = bool(knowledge.is_armed(building) or self.wall.ground[int(place[1]), int(place[0])])
                wanted[tag] = place, (UNDER_FIRE * is_vital if is_attacked else int(is_vital or share < BURNING))
        self._staff({tag: job for tag, job in wanted.items() if job[1]}, outbox)

    def _staff(self, wanted: dict[int, tuple[tuple[float, float], int]], outbox: Outbox) -> None:
        workers = self.knowledge.workers
        orders = dict(workers[["tag", "order"]].tolist())
        for worker in [one for one, building in self.jobs.items() if building not in wanted or one not in orders]:
            self.crew.give_back(worker)
            del self.jobs[worker]
        for building, (place, count) in wanted.items():
            near = set(workers["tag"][distance_to(workers, place) < 35].tolist())
            for _ in range(count - list(self.jobs.values()).count(building)):
                if len(self.jobs) < len(workers) / 3 and (tag := self.crew.borrow(place, outbox, near)):
                    self.jobs[tag] = building
        for worker, building in self.jobs.items():
            if orders[worker] != MEND:
                outbox.give(worker, MEND, building)
