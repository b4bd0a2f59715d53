"""What has been ordered and has not begun. It keeps things from being ordered twice, and notices when they fail."""

from dataclasses import dataclass

from gamedata.recipes import How, Recipe
from maps.terrain import Point
from world.frame import Frame, Job
from world.units import distance_to

LATEST_ECHO = 30  # loops within which an order shows up, even in realtime


@dataclass
class Entry:
    recipe: Recipe
    maker: int
    loop: int
    deadline: int  # for a building to be begun
    place: Point | None = None
    shown: bool = False  # the game has taken the order, and the money

    def is_shown_by(self, job: Job, now: int) -> bool:
        """An older job of the same kind is no sign of this one."""
        fresh = self.recipe.how is How.BUILD or job.progress * self.recipe.loops <= 2 * (now - self.loop)
        return job.maker == self.maker and job.ability == self.recipe.ability and fresh


class Ledger:
    def __init__(self) -> None:
        self.entries: list[Entry] = []

    def add(self, recipe: Recipe, maker: int, loop: int, place: Point | None = None, walk_loops: int = 0) -> None:
        self.entries.append(Entry(recipe, maker, loop, loop + LATEST_ECHO + walk_loops, place))

    def reconcile(self, frame: Frame) -> list[Entry]:
        """Forgets what has begun, and returns what never will."""
        kept, failed = [], []
        for entry in self.entries:
            was_shown, entry.shown = entry.shown, any(entry.is_shown_by(job, frame.loop) for job in frame.jobs)
            if entry.place is None:
                begun = entry.shown
            else:
                begun = bool(((distance_to(frame.own, entry.place) < 1) & (frame.own["built"] < 1)).any())
            lost = not entry.shown and (was_shown or frame.loop > entry.loop + LATEST_ECHO)
            if not begun and (lost or frame.loop > entry.deadline):
                failed.append(entry)
            elif not begun:
                kept.append(entry)
        self.entries = kept
        return failed
