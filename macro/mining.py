"""Keeps free workers on minerals and gas, spread over the bases."""

from collections import Counter
from dataclasses import dataclass
from math import dist

import numpy as np

from gamedata import traits
from gamedata.tables import Array, select
from macro.crew import Crew
from maps.terrain import Point
from world.knowledge import BASE_RADIUS, Knowledge
from world.orders import GATHER, RETURN
from world.outbox import Outbox
from world.units import distance_to, distances, is_within

PER_FIELD, PER_REFINERY = 2, 3
LEAST_ON_MINERALS = 8
GAS_GLUT, LEAST_GLUT = 6, 130  # more gas than minerals by this much a worker, and refineries are left to one worker
BEARABLE = 120  # the value of raiders that workers do not run from
CROWDED = 1.6  # times what a base can use, beyond which workers walk to fields with no base
NEARLY_BUILT = 0.92  # of a town hall, at which workers set out for it


@dataclass
class Post:
    place: Point
    sources: Array  # mineral fields, or one refinery
    wanted: int
    is_gas: bool
    staff: int = 0

    @property
    def short(self) -> int:
        return self.wanted - self.staff


def _refineries(knowledge: Knowledge) -> Array:
    refineries = knowledge.having(knowledge.structures, traits.REFINERY)
    return select(refineries, (refineries["built"] >= 1) & (refineries["contents"] > 0))


def places_for_workers(knowledge: Knowledge) -> int:
    """How many workers our bases can use, counting those still being built."""
    fields = (distances(knowledge.minerals, knowledge.halls).min(axis=1, initial=np.inf) < BASE_RADIUS).sum()
    return int(PER_FIELD * fields + PER_REFINERY * len(_refineries(knowledge)))


class Mining:
    def __init__(self, knowledge: Knowledge, crew: Crew) -> None:
        self.knowledge, self.crew = knowledge, crew
        self._glut = False

    def step(self, outbox: Outbox) -> None:
        posts = self._posts()
        idle, movable = self._inspect(posts, outbox)
        for place, staff in Counter(self.crew.posts.values()).items():
            posts[place].staff = staff
        safe = [post for post in posts.values() if not self._is_overrun(post)]
        if any(not post.is_gas for post in safe):
            idle |= self._refugees(posts, safe, outbox)
        if not idle and (giver := _giver([posts[place] for place in movable], safe)):
            idle[movable[giver.place]] = giver.place
            giver.staff -= 1
        for tag, place in idle.items():
            self._send(tag, _best_post(safe, place) or _best_post([*posts.values()], place), outbox)

    def _is_overrun(self, post: Post) -> bool:
        """By more than the army there, if there is one, can keep off the workers."""
        knowledge = self.knowledge
        if not len(raiders := knowledge.lacking(knowledge.intruders, traits.WORKER)):
            return False
        raiders = select(raiders, knowledge.is_armed(raiders) & (distance_to(raiders, post.place) < BASE_RADIUS + 1))
        guards = select(knowledge.army, distance_to(knowledge.army, post.place) < BASE_RADIUS + 3)
        return knowledge.worth(raiders) > knowledge.worth(guards) + BEARABLE

    def _refugees(self, posts: dict[Point, Post], safe: list[Post], outbox: Outbox) -> dict[int, Point]:
        overrun = posts.keys() - {post.place for post in safe}
        return {tag: at for tag, at in self.crew.posts.items() if at in overrun and self.crew.is_free(tag, outbox)}

    def _posts(self) -> dict[Point, Post]:
        knowledge, frame = self.knowledge, self.knowledge.frame
        halls, refineries = select(knowledge.halls, knowledge.halls["built"] > NEARLY_BUILT), _refineries(knowledge)
        posts = {}
        for place, near in zip(
            halls[["x", "y"]].tolist(), distances(halls, knowledge.minerals) < BASE_RADIUS, strict=True
        ):
            if len(fields := select(knowledge.minerals, near)):
                posts[place] = Post(place, fields, PER_FIELD * len(fields), is_gas=False)
        self._glut = frame.gas > frame.minerals + max(GAS_GLUT * len(self.crew), LEAST_GLUT) / (1 + self._glut)
        spare = max(len(self.crew) - LEAST_ON_MINERALS, 0)
        refineries = select(refineries, distances(refineries, halls).min(axis=1, initial=np.inf) < BASE_RADIUS)
        for index, place in enumerate(refineries[["x", "y"]].tolist()):
            posts[place] = Post(
                place, refineries[index : index + 1], min(1 if self._glut else PER_REFINERY, spare), True
            )
            spare -= posts[place].wanted
        return posts

    def _inspect(self, posts: dict[Point, Post], outbox: Outbox) -> tuple[dict[int, Point], dict[Point, int]]:
        """Notes who works where. Returns where each worker without a post stands, and one whom each post could give."""
        crew, idle, movable = self.crew, {}, {}
        crew.posts = {tag: place for tag, place in crew.posts.items() if place in posts}
        post_of = {tag: post.place for post in posts.values() for tag in post.sources["tag"].tolist()}
        staff = Counter(crew.posts.values())
        has_room = any(staff[post.place] < post.wanted for post in posts.values() if not post.is_gas)
        for tag, order, target, x, y in self.knowledge.workers[["tag", "order", "target", "x", "y"]].tolist():
            if not crew.is_free(tag, outbox):
                continue
            astray = order == GATHER and target not in post_of and tag not in crew.posts and has_room
            if order == 0 or astray or tag in crew.returning:
                crew.posts.pop(tag, None)
                idle[tag] = x, y
            elif order == GATHER and target in post_of:
                crew.posts[tag] = post_of[target]
                movable[post_of[target]] = tag
            elif order not in (GATHER, RETURN):
                crew.posts.pop(tag, None)
        return idle, movable

    def _send(self, tag: int, post: Post | None, outbox: Outbox) -> None:
        """With no room left, a worker mines the nearest field that has no base, however far that is."""
        knowledge = self.knowledge
        if (not post or post.staff > CROWDED * post.wanted) and not len(knowledge.intruders):
            halls = select(knowledge.halls, knowledge.halls["built"] > NEARLY_BUILT)
            taken = np.concatenate([halls, knowledge.enemy_structures])
            far = select(knowledge.minerals, ~is_within(knowledge.minerals, taken, BASE_RADIUS))
            if len(far) and len(halls):
                outbox.give(
                    tag, GATHER, far["tag"][distances(far, halls).min(axis=1).argsort()[tag % min(5, len(far))]]
                )
                self.crew.assign(tag, None)
                return
        sources, near = (post.sources, post.place) if post else (self.knowledge.minerals, self.knowledge.home)
        if len(sources) and len(self.knowledge.halls):
            ranked = distance_to(sources, near).argsort(kind="stable")
            outbox.give(tag, GATHER, sources["tag"][ranked[(post.staff if post else tag % 5) % len(ranked)]])
            self.crew.assign(tag, post.place if post else None)
            if post:
                post.staff += 1


def _giver(staffed: list[Post], safe: list[Post]) -> Post | None:
    """The post to take one worker from, if one would do more good elsewhere."""
    thirsty = next((post for post in safe if post.is_gas and post.short > 0), None)
    if thirsty and (bases := [post for post in staffed if not post.is_gas]):
        return min(bases, key=lambda post: dist(post.place, thirsty.place))
    has_room = any(post.short > 0 for post in safe)
    crowded = [
        post
        for post in staffed
        if post.short < 0 and (has_room or post.is_gas or post.staff > CROWDED * post.wanted + 2)
    ]
    return min(crowded, key=lambda post: post.short, default=None)


def _best_post(posts: list[Post], place: Point) -> Post | None:
    """Gas first, then the nearest base with room, then the least crowded base."""
    choices = [post for post in posts if post.short > 0 or not post.is_gas]
    return min(choices, key=lambda post: (not post.is_gas, -min(post.short, 1), dist(post.place, place)), default=None)
