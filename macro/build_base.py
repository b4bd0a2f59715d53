"""Build Base: supply, workers, the plan's buildings and upgrades, and expansions."""

from collections import Counter

from gamedata import traits
from gamedata.recipes import TAKES_ADDON, How, Recipe
from gamedata.tables import select
from gamedata.units import name_of
from macro.doctrine import DOCTRINES
from macro.mining import places_for_workers
from macro.plan import Plan
from macro.shop import Shop
from world.knowledge import BASE_RADIUS, Knowledge
from world.units import distance_to

SUPPLY_LIMIT = 200
SPARE_WORKERS = 5  # ready for the next base, and for errands
OVERFLOW_MINERALS = 450
MOST_FACTORIES = 13  # buildings that take an add-on
AIR_SCARE = 400  # the value of enemy fliers that calls for detectors, which shoot up


class BuildBase:
    def __init__(self, knowledge: Knowledge, plan: Plan, shop: Shop) -> None:
        self.knowledge, self.plan, self.shop = knowledge, plan, shop
        self.recipes, self.doctrine = knowledge.catalog.recipes, DOCTRINES[knowledge.race]
        kit = knowledge.kit
        self.worker, self.hall, self.supply = (
            self.recipes[name_of(kind)] for kind in (kit.worker, kit.hall, kit.supply)
        )
        self.highest_supply = 0  # so that losing an army does not unplan what was built

    async def essentials(self) -> None:
        shop = self.shop
        if self._needs_supply():
            await shop.buy(self.supply)
        if self.doctrine.hall_upgrade and len(self.knowledge.workers) >= 12:
            await shop.buy(self.recipes[self.doctrine.hall_upgrade])
        wanted = min(places_for_workers(self.knowledge) + SPARE_WORKERS, self.plan.most_workers)
        while len(shop.crew) + shop.stock.coming(self.worker) < wanted and await shop.buy(self.worker):
            pass

    def _needs_supply(self) -> bool:
        """Looks ahead by what can be trained while a supply building goes up."""
        frame, structures, types = self.knowledge.frame, self.knowledge.structures, self.knowledge.catalog.types
        rising = structures["built"] < 1
        soon = rising & ((structures["type"] == self.supply.product) | (structures["built"] > 0.65))
        cap = frame.cap + types["provides"][structures["type"][soon]].sum()
        cap += self.shop.stock.coming(self.supply) * types["provides"][self.supply.product]
        ready = select(structures, structures["built"] > 0.7)
        halls, addons = (len(self.knowledge.having(ready, bits)) for bits in (traits.HALL, traits.ADDON))
        appetite = 2 * halls + 2.2 * sum(kind in TAKES_ADDON for kind in ready["type"].tolist()) + 1.2 * addons
        return bool(cap < SUPPLY_LIMIT and cap - frame.supply < max(appetite, 2))

    async def follow_plan(self, may_expand: bool) -> None:
        shop = self.shop
        self.highest_supply = max(self.highest_supply, self.knowledge.frame.supply)
        wanted = Counter({self.hall.name: 1})
        for supply, name, _ in self.plan.steps:
            if supply > self.highest_supply:
                break
            wanted[name] += 1
            # An upgrade that this balance version lacks is skipped.
            recipe = self.recipes.get(name)
            if recipe and shop.stock.count(recipe) < wanted[name] and (may_expand or recipe is not self.hall):
                await shop.buy(recipe)
        running_dry = places_for_workers(self.knowledge) < len(self.knowledge.workers) - 2 * SPARE_WORKERS
        if (may_expand and running_dry and not shop.stock.coming(self.hall)) or not shop.stock.count(self.hall):
            await shop.buy(self.hall)
        await self._detectors()

    async def _detectors(self) -> None:
        knowledge, memory = self.knowledge, self.knowledge.memory
        if not (self.doctrine.detector and (memory.saw_cloak or memory.army_value(traits.FLYING) > AIR_SCARE)):
            return
        recipe = self.recipes[self.doctrine.detector]
        detectors = select(knowledge.structures, knowledge.structures["type"] == recipe.product)
        for hall in knowledge.halls[["x", "y"]][knowledge.halls["built"] >= 1].tolist():
            if not self.shop.stock.coming(recipe) and not (distance_to(detectors, hall) < BASE_RADIUS + 1).any():
                await self.shop.buy(recipe, save=False, near=hall)

    async def spend_surplus(self) -> None:
        shop, structures = self.shop, self.knowledge.structures
        factories = [built for kind, built in structures[["type", "built"]].tolist() if kind in TAKES_ADDON]
        if shop.stock.minerals < OVERFLOW_MINERALS or self.highest_supply < 40:
            return
        for recipe in map(self.recipes.__getitem__, self.doctrine.overflow):
            if self._has_room_for(recipe, factories):
                await shop.buy(recipe, save=False)

    def _has_room_for(self, recipe: Recipe, factories: list[float]) -> bool:
        rising = sum(built < 1 for built in factories) + self.shop.stock.coming(recipe)
        return recipe.how is How.ADDON or (rising < 2 and len(factories) < MOST_FACTORIES)
