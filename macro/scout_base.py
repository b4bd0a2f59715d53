"""Scout Base: a worker finds the enemy, and later tours the strategic points that have gone longest unseen."""

import numpy as np

from macro.crew import Crew
from macro.plan import Plan
from maps.atlas import UNREACHABLE, State
from maps.terrain import Point
from world.knowledge import Knowledge
from world.orders import MOVE
from world.outbox import Outbox

REST_LOOPS = 2700  # between tours
TOUR_LOOPS = 2000
STALE_LOOPS = 4000  # a point unseen for this long is worth a visit


class ScoutBase:
    def __init__(self, knowledge: Knowledge, plan: Plan, crew: Crew) -> None:
        self.knowledge, self.plan, self.crew = knowledge, plan, crew
        self.scout = 0
        self._next_tour = self._tour_ends = 0
        self._first_tour = True

    def step(self, outbox: Outbox) -> None:
        knowledge, frame = self.knowledge, self.knowledge.frame
        if not self.scout:
            due = frame.loop >= self._next_tour and len(knowledge.workers) >= self.plan.scout_supply - 1
            goal = self._goal(knowledge.home) if due else None
            if not (goal and (worker := self.crew.borrow(goal, outbox))):
                return
            self.scout, self._tour_ends = worker, frame.loop + TOUR_LOOPS * max(len(knowledge.unexplored_starts()), 1)
        rows = knowledge.workers[["x", "y", "order", "target_x", "target_y"]][
            knowledge.workers["tag"] == self.scout
        ].tolist()
        goal = self._goal(rows[0][:2]) if rows and frame.loop < self._tour_ends else None
        if goal is None:
            self.crew.give_back(self.scout)
            self.scout, self._next_tour, self._first_tour = 0, frame.loop + REST_LOOPS, False
        elif rows[0][2] != MOVE or not np.allclose(rows[0][3:], goal, atol=1):
            outbox.give(self.scout, MOVE, place=goal)

    def _goal(self, place: Point) -> Point | None:
        knowledge, atlas = self.knowledge, self.knowledge.atlas
        starts = knowledge.unexplored_starts()
        if self._first_tour:
            found = any(
                atlas.states[index] is State.THEIRS
                for index in map(atlas.nearest, knowledge.enemy_starts)
                if index is not None
            )
            return starts[0] if starts and not found else None
        walks, seen_at = atlas.distances(place), knowledge.point_seen_at
        for index in atlas.ranked(place, (State.UNEXPLORED, State.EMPTY)):
            if walks[index] < UNREACHABLE and (
                seen_at[index] < 0 or knowledge.frame.loop > seen_at[index] + STALE_LOOPS
            ):
                return atlas.points[index].position
        return None
