"""Queens inject and lay tumours, and tumours spread creep towards the enemy."""

import numpy as np

from gamedata.abilities.buffs import INJECTED
from gamedata.abilities.zerg import INJECT, SPREAD, TUMOR
from gamedata.recipes import generic
from gamedata.tables import Array, Row, select
from macro.placement import Placement
from maps.terrain import Point
from world.knowledge import Knowledge
from world.orders import MOVE
from world.outbox import Outbox
from world.units import distance_to, is_within

CALLED = 24  # cells within which intruders take a queen from her work
MOST_TUMORS = 24
SPACING = 6  # cells between tumours
TUMOR_REST, TRIES = 320, 3  # loops before a tumour is told to spread, and between its tries
_CASTS = (generic(INJECT.id.value), generic(TUMOR.id.value))


class Queens:
    def __init__(self, knowledge: Knowledge, placement: Placement) -> None:
        self.knowledge, self.placement = knowledge, placement
        self._tumors: dict[int, tuple[int, int]] = {}  # by tag: when to try next, and how many tries are left

    def step(self, front: Point, outbox: Outbox) -> None:
        """Each town hall has the nearest queen, and the others wait at the `front`."""
        knowledge = self.knowledge
        queens = select(knowledge.army, knowledge.army["type"] == INJECT.caster.value)
        if len(queens):
            queens = select(queens, ~is_within(queens, knowledge.intruders, CALLED) | (len(knowledge.intruders) < 2))
            queens = select(queens, ~is_within(queens, knowledge.foes, 8))
            outbox.taken.update(queens["tag"].tolist())
            for hall in knowledge.bases:
                if len(queens):
                    nearest = distance_to(queens, hall[["x", "y"]].item()).argmin()
                    self._inject(queens[nearest], hall, outbox)
                    queens = select(queens, np.arange(len(queens)) != nearest)
            for queen in queens:
                self._lay(queen, front, outbox)
        self._spread(outbox)

    def _inject(self, queen: Row, hall: Row, outbox: Outbox) -> None:
        place = hall[["x", "y"]].item()
        if queen["order"] in _CASTS:
            return
        if queen["energy"] >= INJECT.energy and not hall["buffs"] & INJECTED.bit:
            outbox.give(queen["tag"], INJECT.id.value, hall["tag"])
        elif queen["energy"] >= 3 * INJECT.energy and not len(self.knowledge.tumors):
            self._lay(queen, place, outbox)
        elif not queen["order"] and distance_to(queen, place) > 7:
            outbox.give(queen["tag"], MOVE, place=place)

    def _lay(self, queen: Row, post: Point, outbox: Outbox) -> None:
        if queen["order"] in _CASTS or self.knowledge.frame.loop % 32 >= 16:
            return
        if queen["energy"] >= TUMOR.energy and (site := self._site(queen[["x", "y"]].item(), 14)):
            outbox.give(queen["tag"], TUMOR.id.value, place=site)
        elif not queen["order"] and distance_to(queen, post) > 7:
            outbox.give(queen["tag"], MOVE, place=post)

    def _spread(self, outbox: Outbox) -> None:
        """An observation does not show whether a tumour has spread, so each is told a few times."""
        loop, tumors = self.knowledge.frame.loop, self.knowledge.tumors
        rows = tumors[["tag", "x", "y"]][tumors["type"] == SPREAD.caster.value].tolist()
        self._tumors = {tag: self._tumors.get(tag, (loop + TUMOR_REST, TRIES)) for tag, _, _ in rows}
        for tag, x, y in rows:
            due, tries = self._tumors[tag]
            if tries and loop >= due:
                site = self._site((x, y), SPREAD.range - 1)
                self._tumors[tag] = loop + TUMOR_REST, tries - 1
                if site:
                    outbox.give(tag, SPREAD.id.value, place=site)
                return

    def _site(self, start: Point, reach: float) -> Point | None:
        """On creep in sight, clear of other tumours and of where bases go, and as far from home as can be."""
        knowledge, frame = self.knowledge, self.knowledge.frame
        if len(knowledge.tumors) >= MOST_TUMORS:
            return None
        free: Array = frame.creep & frame.visible & knowledge.pathing & knowledge.terrain.buildable
        rows, columns = np.nonzero(free & ~self.placement.hall_sites & ~self.placement.mining_ground)
        spots = columns + 0.5 + 1j * (rows + 0.5)
        fit = np.flatnonzero(abs(spots - complex(*start)) < reach)
        others = knowledge.tumors["x"] + 1j * knowledge.tumors["y"]
        fit = fit[abs(spots[fit, None] - others).min(axis=1, initial=99) > SPACING]
        if not len(fit):
            return None
        to_enemy = knowledge.atlas.walks_from(knowledge.enemy_home or knowledge.home)
        best = spots[fit[to_enemy[rows[fit], columns[fit]].argmin()]]
        return float(best.real), float(best.imag)
