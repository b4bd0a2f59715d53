"""Asks the strategy network at each choice point after the opening whether to attack, hold or expand."""

from loguru import logger

from gamedata.choices import CHOICE_LOOPS, COURSES, FIRST_CHOICE, Choice
from gamedata.tables import clock
from world.knowledge import Knowledge
from world.networks import Network
from world.situation import situation_of


class Counsel:
    """Without a network there is never a course, and the plan decides."""

    def __init__(self, knowledge: Knowledge, strategist: Network | None) -> None:
        self.knowledge, self.strategist = knowledge, strategist
        self.course: Choice | None = None
        self._due, self._bases = FIRST_CHOICE, 0

    def consult(self) -> None:
        loop = self.knowledge.frame.loop
        if self.strategist and loop >= self._due:
            self._due, self._bases = loop + CHOICE_LOOPS, len(self.knowledge.halls)
            self.course = self.strategist.choose(situation_of(self.knowledge), COURSES)
            logger.info("{}: the strategy network says {}", clock(loop), self.course.name.lower())

    @property
    def wants_base(self) -> bool:
        return self.course is Choice.EXPAND and len(self.knowledge.halls) <= self._bases
