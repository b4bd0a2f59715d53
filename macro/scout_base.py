"""Scout Base: a worker finds the enemy and looks round its bases, and later tours the strategic points."""

from math import dist

import numpy as np

from macro.crew import Crew
from macro.plan import Plan
from maps.atlas import UNREACHABLE, State
from maps.terrain import Point
from world.frame import at
from world.knowledge import Knowledge
from world.orders import MOVE
from world.outbox import Outbox

REST_LOOPS = 2000  # between tours
TOUR_LOOPS = 2400
STALE_LOOPS = 4000  # a point unseen for this long is worth a visit
LAP_RADIUS, LAP_STOPS = 11, 6  # round the enemy's main
STOP_LOOPS = 260  # after which a stop that has not been reached is left out
LEAST_HEALTH = 22
LAST_LOOK = 3500  # the loop until which the first scout waits by the enemy's natural


class ScoutBase:
    def __init__(self, knowledge: Knowledge, plan: Plan, crew: Crew) -> None:
        self.knowledge, self.plan, self.crew = knowledge, plan, crew
        self.scout = 0
        self._next_tour = self._tour_ends = self._stop_ends = 0
        self._first_tour = True
        self._lap: list[Point] | None = None

    def step(self, outbox: Outbox, is_safe: bool) -> None:
        knowledge, frame = self.knowledge, self.knowledge.frame
        if not self.scout:
            due = frame.loop >= self._next_tour and frame.supply >= self.plan.scout_supply and is_safe
            goal = self._goal(knowledge.home) if due and len(knowledge.workers) > 10 else None
            if not (goal and (worker := self.crew.borrow(goal, outbox))):
                return
            self.scout, self._tour_ends = worker, frame.loop + TOUR_LOOPS * max(len(knowledge.unexplored_starts()), 1)
        scout = next(iter(knowledge.workers[knowledge.workers["tag"] == self.scout]), None)
        is_fit = scout is not None and scout["life"] + scout["shield"] > LEAST_HEALTH and frame.loop < self._tour_ends
        if scout is None or not (goal := (is_fit and self._goal(scout[["x", "y"]].item())) or None):
            self.crew.give_back(self.scout)
            self.scout, self._next_tour, self._first_tour = 0, frame.loop + REST_LOOPS, False
        elif scout["order"] != MOVE or dist(scout[["target_x", "target_y"]].item(), goal) > 1:
            outbox.give(self.scout, MOVE, place=goal)

    def _goal(self, place: Point) -> Point | None:
        knowledge, atlas = self.knowledge, self.knowledge.atlas
        starts = knowledge.unexplored_starts()
        if self._first_tour and knowledge.enemy_home and knowledge.enemy_home in starts:
            # Their natural is on the way, and a rush shows by the base that is missing there.
            natural = knowledge.enemy_natural
            if (
                natural is not None
                and knowledge.point_seen_at[natural] < 0
                and atlas.distances(place)[natural] < UNREACHABLE
            ):
                return atlas.points[natural].position
        if starts and knowledge.enemy_home in (None, *starts):
            if self._first_tour or not knowledge.enemy_home:
                return knowledge.enemy_home or starts[0]
        elif self._first_tour and knowledge.enemy_home:
            return self._look_round(place, knowledge.enemy_home)
        walks, seen_at = atlas.distances(place), knowledge.point_seen_at
        for index in atlas.ranked(place, (State.UNEXPLORED, State.EMPTY)):
            if walks[index] < UNREACHABLE and (
                seen_at[index] < 0 or knowledge.frame.loop > seen_at[index] + STALE_LOOPS
            ):
                return atlas.points[index].position
        return None

    def _look_round(self, place: Point, main: Point) -> Point | None:
        """A lap of their main shows what they build, and their natural whether they expand."""
        knowledge, loop = self.knowledge, self.knowledge.frame.loop
        if self._lap is None:
            turns = np.angle(complex(*place) - complex(*main)) + np.arange(1, LAP_STOPS) * 2 * np.pi / LAP_STOPS
            x, y = main[0] + LAP_RADIUS * np.cos(turns), main[1] + LAP_RADIUS * np.sin(turns)
            near = at(knowledge.open_ground, x, y) & (at(knowledge.atlas.walks_from(main), x, y) < 2 * LAP_RADIUS)
            self._lap, self._stop_ends = list(zip(x[near].tolist(), y[near].tolist(), strict=True)), loop + STOP_LOOPS
        if self._lap and (dist(place, self._lap[0]) < 3 or loop > self._stop_ends):
            self._lap, self._stop_ends = self._lap[1:], loop + STOP_LOOPS
        natural = knowledge.enemy_natural
        if self._lap or natural is None or loop > LAST_LOOK or knowledge.atlas.states[natural] is State.THEIRS:
            return next(iter(self._lap), None)
        return knowledge.atlas.points[natural].position
