"""Follows a plan's steps, and logs when each began."""

from collections import Counter

from loguru import logger

from gamedata import traits
from gamedata.recipes import How, Recipe
from gamedata.tables import LOOPS_PER_SECOND, clock
from gamedata.units import TYPES, name_of
from macro.doctrine import GUARDS
from macro.plan import Plan, Step
from macro.shop import Shop
from maps.terrain import Point
from world.knowledge import Knowledge


def _is_kept(recipe: Recipe) -> bool:
    """Buildings, upgrades and queens are replaced when they are lost. A step for other units is done once."""
    return (
        recipe.how is How.RESEARCH or bool(TYPES["traits"][recipe.product] & traits.STRUCTURE) or recipe.name == "Queen"
    )


class BuildOrder:
    def __init__(self, knowledge: Knowledge, plan: Plan, shop: Shop) -> None:
        self.knowledge, self.plan, self.shop = knowledge, plan, shop
        self.highest_supply = 0  # so that losing an army does not unplan what was built
        self.began: set[int] = set()  # steps, by index
        self._steps: list[tuple[int, Step, Recipe, int]] = []  # with how many there are to be by then
        counts = Counter(map(name_of, knowledge.frame.own["type"].tolist()))
        for index, step in enumerate(plan.steps):
            # An upgrade that this balance version lacks is skipped.
            if recipe := knowledge.catalog.recipes.get(step.name):
                counts[step.name] += recipe.count
                self._steps.append((index, step, recipe, counts[step.name]))

    @property
    def next_step(self) -> Step | None:
        return next((step for index, step, *_ in self._steps if index not in self.began), None)

    async def follow(self, may_expand: bool, front: Point, only: How | None = None) -> None:
        shop, frame = self.shop, self.knowledge.frame
        self.highest_supply = max(self.highest_supply, frame.supply)
        for index, step, recipe, wanted in self._steps:
            if step.supply > self.highest_supply:
                break
            if only not in (None, recipe.how) or (index in self.began and not _is_kept(recipe)):
                continue
            is_hall = recipe.product == self.knowledge.kit.hall and recipe.how is How.BUILD
            done = shop.stock.count(recipe) >= wanted or (
                (may_expand or not is_hall) and await shop.obtain(recipe, front if recipe.product in GUARDS else None)
            )
            if done and index not in self.began:
                self.began.add(index)
                self._log(step)

    def _log(self, step: Step) -> None:
        frame = self.knowledge.frame
        time = f", {clock(step.seconds * LOOPS_PER_SECOND + 1)}" if step.seconds is not None else ""
        logger.log(
            "DEBUG" if step.seconds is None else "INFO",
            "{} at supply {}, {} (planned: {}{})",
            step.name,
            frame.supply,
            clock(frame.loop),
            step.supply,
            time,
        )
