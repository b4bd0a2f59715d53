"""Keeps workers on minerals and gas, spread over the bases, and lends them out.

A worker's post is the position of a town hall or refinery, since tags of mineral fields change with the fog.
"""

from collections import Counter

import numpy as np

from gamedata import traits
from gamedata.tables import Array, select
from macro.ledger import LATEST_ECHO
from maps.terrain import Point
from world.knowledge import BASE_RADIUS, Knowledge
from world.orders import GATHER, RETURN
from world.outbox import Outbox
from world.units import distance_to, distances

PER_FIELD, PER_REFINERY = 2, 3
UNSEEN_LOOPS = 150  # a worker in a refinery is missing from the observation, but not for this long
LEAST_ON_MINERALS = 8
GAS_GLUT = 700  # more gas than minerals by this much, and refineries are left to one worker
DISGRACE_LOOPS = 2000  # a builder that never arrived may be trapped, so it is not picked again soon


class Mining:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.posts: dict[int, Point] = {}
        self.lent: set[int] = set()  # to the scout or the militia, who give them back
        self._seen_at: dict[int, int] = {}
        self._ordered_at: dict[int, int] = {}
        self._disgraced_at: dict[int, int] = {}
        self._recalled: set[int] = set()
        self._glut = False

    def hire(self, place: Point | Array, outbox: Outbox, among: set[int] | None = None) -> int | None:
        """The nearest free worker, for choice one that is neither on gas nor carrying."""
        workers, loop = self.knowledge.workers, self.knowledge.frame.loop
        refineries = set(self._refineries()[["x", "y"]].tolist())
        costs = {}
        for tag, order, far in zip(
            workers["tag"].tolist(), workers["order"].tolist(), distance_to(workers, place).tolist(), strict=True
        ):
            if order in (0, GATHER, RETURN) and self._is_free(tag, outbox) and (among is None or tag in among):
                disgraced = loop < self._disgraced_at.get(tag, -DISGRACE_LOOPS) + DISGRACE_LOOPS
                costs[tag] = far + 6 * (order == RETURN) + 40 * (self.posts.get(tag) in refineries) + 200 * disgraced
        if not costs:
            return None
        tag = min(costs, key=costs.__getitem__)
        self.posts.pop(tag, None)
        self._ordered_at[tag] = loop
        outbox.taken.add(tag)
        return tag

    def recall(self, tag: int) -> None:
        """Takes a worker off an errand that it is not getting done."""
        self._disgraced_at[tag] = self.knowledge.frame.loop
        self._recalled.add(tag)

    def give_back(self, tag: int) -> None:
        self.lent.discard(tag)
        self._recalled.add(tag)

    def _is_free(self, tag: int, outbox: Outbox) -> bool:
        waiting = self.knowledge.frame.loop <= self._ordered_at.get(tag, -LATEST_ECHO - 1) + LATEST_ECHO
        return not (waiting or tag in self.lent or tag in outbox.taken)

    def _refineries(self) -> Array:
        refineries = self.knowledge.having(self.knowledge.structures, traits.REFINERY)
        return select(refineries, (refineries["built"] >= 1) & (refineries["contents"] > 0))

    def places_for_workers(self) -> int:
        """How many workers our bases can use, counting those still being built."""
        knowledge = self.knowledge
        fields = (distances(knowledge.minerals, knowledge.halls).min(axis=1, initial=np.inf) < BASE_RADIUS).sum()
        return int(PER_FIELD * fields + PER_REFINERY * len(self._refineries()))

    def step(self, outbox: Outbox) -> None:
        knowledge, frame = self.knowledge, self.knowledge.frame
        halls = select(knowledge.halls, knowledge.halls["built"] > 0.92)
        near = distances(halls, knowledge.minerals) < BASE_RADIUS
        bases = zip(halls[["x", "y"]].tolist(), near, strict=True)
        sources = {place: select(knowledge.minerals, fields) for place, fields in bases if fields.any()}
        wanted = {place: PER_FIELD * len(fields) for place, fields in sources.items()}
        self._glut = frame.gas > frame.minerals + (0 if self._glut else GAS_GLUT)
        refineries, spare = self._refineries(), len(self._seen_at) - LEAST_ON_MINERALS
        for index in np.flatnonzero(distances(refineries, halls).min(axis=1, initial=np.inf) < BASE_RADIUS):
            place = refineries[["x", "y"]][index].item()
            sources[place], wanted[place] = (
                refineries[index : index + 1],
                min(1 if self._glut else PER_REFINERY, max(spare, 0)),
            )
            spare -= wanted[place]
        idle = self._take_register(sources, outbox)
        staff = Counter(self.posts.values())
        gas = set(refineries[["x", "y"]].tolist())
        fighters = knowledge.lacking(knowledge.intruders, traits.WORKER)
        safe = [place for place in sources if not (distance_to(fighters, place) < BASE_RADIUS).any()] or list(sources)

        def urge(place: Point) -> float:
            """Positive where a worker is missing; gas comes first, and is never overstaffed."""
            short = wanted[place] - staff[place]
            return short * 100 if place in gas else short

        movable = (tag for tag in knowledge.workers["tag"][knowledge.workers["order"] == GATHER].tolist())
        movable_by_post = {self.posts[tag]: tag for tag in movable if tag in self.posts and self._is_free(tag, outbox)}
        if safe and movable_by_post and not idle:
            giver, taker = min(movable_by_post, key=urge), max(safe, key=urge)
            if taker in gas and urge(taker) > 0:
                minerals = [post for post in movable_by_post if post not in gas]
                giver = min(minerals, key=lambda post: np.hypot(*np.subtract(post, taker)), default=giver)
            if (urge(giver) < 0 and (urge(taker) > 0 or giver in gas)) or (urge(taker) >= 100 and giver not in gas):
                idle.append(movable_by_post[giver])
                staff[giver] -= 1
        for tag in idle:
            here = knowledge.workers[["x", "y"]][knowledge.workers["tag"] == tag].item()
            choices = [place for place in safe if urge(place) > 0] or [place for place in safe if place not in gas]
            post = max(
                choices,
                key=lambda place: (
                    max(urge(place), 1) // 100 * 100 + min(urge(place), 0) * 20 - np.hypot(*np.subtract(place, here))
                ),
                default=None,
            )
            self._send(tag, post, sources[post] if post else knowledge.minerals, staff[post] if post else 0, outbox)
            staff[post or here] += 1

    def _take_register(self, sources: dict[Point, Array], outbox: Outbox) -> list[int]:
        """Notes who works where, and returns those who need a post."""
        workers, loop = self.knowledge.workers, self.knowledge.frame.loop
        self._seen_at |= dict.fromkeys(workers["tag"].tolist(), loop)
        for tag in [tag for tag, seen in self._seen_at.items() if loop > seen + UNSEEN_LOOPS]:
            for register in (self._seen_at, self.posts, self._ordered_at, self._disgraced_at):
                register.pop(tag, None)
        self.posts = {tag: post for tag, post in self.posts.items() if post in sources}
        post_of = {tag: place for place, source in sources.items() for tag in source["tag"].tolist()}
        idle = []
        for tag, order, target in workers[["tag", "order", "target"]].tolist():
            if not self._is_free(tag, outbox):
                continue
            astray = order == GATHER and target not in post_of and tag not in self.posts and bool(sources)
            if order == 0 or astray or tag in self._recalled:
                self.posts.pop(tag, None)
                self._recalled.discard(tag)
                idle.append(tag)
            elif order == GATHER and target in post_of:
                self.posts[tag] = post_of[target]
            elif order not in (GATHER, RETURN):
                self.posts.pop(tag, None)
        return idle

    def _send(self, tag: int, post: Point | None, sources: Array, turn: int, outbox: Outbox) -> None:
        """With no post left, a worker mines the field nearest to home, however far that is."""
        if len(sources) and len(self.knowledge.halls):
            ranked = distance_to(sources, post or self.knowledge.home).argsort(kind="stable")
            outbox.give(tag, GATHER, sources["tag"][ranked[turn % len(ranked)]])
            self._ordered_at[tag] = self.knowledge.frame.loop
            if post:
                self.posts[tag] = post
