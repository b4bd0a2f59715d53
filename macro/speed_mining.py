"""Speed mining. A worker brakes before a mineral field or a town hall, but not before the end of a move that has
another order behind it."""

from collections import Counter

import numpy as np

from gamedata.tables import select
from macro.crew import Crew
from macro.mining import PER_FIELD
from world.knowledge import BASE_RADIUS, Knowledge
from world.orders import GATHER, MOVE, RETURN, SMART
from world.outbox import Outbox
from world.units import distances, is_within

MOST_WORKERS = 44  # beyond which income is no longer what holds the bot back, and the orders only cost time
WINDOW = (1.5, 4.5)  # cells left to walk; nearer, it is braking already
FIELD_EDGE = (1.0, 0.5)  # half a field's width and height


class SpeedMining:
    def __init__(self, knowledge: Knowledge, crew: Crew) -> None:
        self.knowledge, self.crew = knowledge, crew
        self._fields: dict[int, int] = {}  # by worker: its own

    def step(self, outbox: Outbox) -> None:
        knowledge, halls = self.knowledge, self.knowledge.bases
        if len(knowledge.workers) > MOST_WORKERS or len(knowledge.intruders) > 1 or not len(halls):
            return
        near = select(knowledge.minerals, is_within(knowledge.minerals, halls, BASE_RADIUS))
        fields = {tag: complex(x, y) for tag, x, y in near[["tag", "x", "y"]].tolist()}
        homes = halls[["tag", "x", "y", "radius"]][distances(knowledge.workers, halls).argmin(axis=1)].tolist()
        rows = knowledge.workers[["tag", "order", "orders", "target", "x", "y", "radius"]].tolist()
        working = {row[0] for row in rows if row[1] in (GATHER, RETURN)}
        self._fields = {tag: field for tag, field in self._fields.items() if tag in working and field in fields}
        crews = Counter(self._fields.values())
        for (tag, order, orders, target, x, y, radius), (hall, *place, width) in zip(rows, homes, strict=True):
            here, home = complex(x, y), complex(*place)
            if tag not in self._fields and order == GATHER and target in fields:
                room = [one for one, at in fields.items() if crews[one] < PER_FIELD and abs(at - home) < BASE_RADIUS]
                if room and abs(fields[target] - home) < BASE_RADIUS:
                    self._fields[tag] = min(room, key=lambda one: (one != target, abs(fields[one] - home)))
                    crews[self._fields[tag]] += 1
            if not (field := self._fields.get(tag)) or not self.crew.is_free(tag, outbox):
                continue
            if order == GATHER and target != field:
                # The game moves a worker that has to wait to another field, which costs more than the wait.
                if abs(fields.get(target, 0) - home) < BASE_RADIUS and self.crew.posts.get(tag) == tuple(place):
                    outbox.give(tag, GATHER, field)
                else:
                    del self._fields[tag]
                continue
            if order == RETURN:
                edge, rest = home + _along(here - home, width + radius), [(SMART, hall, None), (GATHER, field, None)]
            else:
                nearest = fields[field] + complex(
                    *np.clip(_parts(here - fields[field]), np.negative(FIELD_EDGE), FIELD_EDGE)
                )
                edge, rest = nearest + _along(here - nearest, radius), [(GATHER, field, None)]
            if orders == 1 and WINDOW[0] < abs(edge - here) < WINDOW[1]:
                outbox.give_chain(tag, (MOVE, 0, _parts(edge)), *rest)


def _along(way: complex, length: float) -> complex:
    return way * length / max(abs(way), 1e-6)


def _parts(place: complex) -> tuple[float, float]:
    return place.real, place.imag
