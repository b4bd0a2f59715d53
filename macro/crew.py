"""Who each worker belongs to: a post where it mines, or whoever has hired it.

A post is the position of a town hall or refinery, since the tags of mineral fields change with the fog.
"""

from gamedata import traits
from macro.ledger import LATEST_ECHO
from maps.terrain import Point
from world.knowledge import Knowledge
from world.orders import GATHER, RETURN
from world.outbox import Outbox
from world.units import distance_to

UNSEEN_LOOPS = 150  # a worker in a refinery is missing from the observation, but not for this long
DISGRACE_LOOPS = 2000  # a builder that never arrived may be trapped, so it is not picked again soon
# What makes a worker a worse choice for an errand, in cells of walking.
CARRYING, ON_GAS, DISGRACED = 6, 40, 200


class Crew:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.posts: dict[int, Point] = {}
        self.lent: set[int] = set()  # to the scout or the militia, until they are given back
        self.returning: set[int] = set()  # to be sent back to work, whatever they are doing
        self._seen_at: dict[int, int] = {}
        self._busy_until: dict[int, int] = {}  # an order may take this long to show
        self._disgraced_until: dict[int, int] = {}

    def __len__(self) -> int:
        """With those inside refineries."""
        return len(self._seen_at)

    def call_roll(self) -> None:
        frame = self.knowledge.frame
        self._seen_at |= dict.fromkeys(self.knowledge.workers["tag"].tolist(), frame.loop)
        for tag in [tag for tag, seen in self._seen_at.items() if frame.loop > seen + UNSEEN_LOOPS]:
            for register in (self._seen_at, self.posts, self._busy_until, self._disgraced_until):
                register.pop(tag, None)
            self.returning.discard(tag)

    def is_free(self, tag: int, outbox: Outbox) -> bool:
        waiting = self.knowledge.frame.loop <= self._busy_until.get(tag, -1)
        return not (waiting or tag in self.lent or tag in outbox.taken)

    def assign(self, tag: int, post: Point | None) -> None:
        """Notes that a worker has just been given an order."""
        self._busy_until[tag] = self.knowledge.frame.loop + LATEST_ECHO
        self.returning.discard(tag)
        self.posts.pop(tag, None)
        if post:
            self.posts[tag] = post

    def hire(self, place: Point, outbox: Outbox, among: set[int] | None = None) -> int | None:
        """The handiest free worker for an errand there."""
        knowledge, costs = self.knowledge, {}
        refineries = set(knowledge.having(knowledge.structures, traits.REFINERY)[["x", "y"]].tolist())
        walks = distance_to(knowledge.workers, place).tolist()
        for (tag, order), far in zip(knowledge.workers[["tag", "order"]].tolist(), walks, strict=True):
            if order in (0, GATHER, RETURN) and self.is_free(tag, outbox) and (among is None or tag in among):
                costs[tag] = far + CARRYING * (order == RETURN) + ON_GAS * (self.posts.get(tag) in refineries)
                costs[tag] += DISGRACED * (knowledge.frame.loop < self._disgraced_until.get(tag, 0))
        if not costs:
            return None
        tag = min(costs, key=costs.__getitem__)
        self.assign(tag, None)
        return tag

    def borrow(self, place: Point, outbox: Outbox, among: set[int] | None = None) -> int | None:
        """Hires a worker until `give_back`."""
        if tag := self.hire(place, outbox, among):
            self.lent.add(tag)
        return tag

    def give_back(self, tag: int) -> None:
        self.lent.discard(tag)
        self.returning.add(tag)

    def recall(self, tag: int) -> None:
        """Takes a worker off an errand that it is not getting done."""
        self._disgraced_until[tag] = self.knowledge.frame.loop + DISGRACE_LOOPS
        self.returning.add(tag)
