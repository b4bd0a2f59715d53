"""Build Base: supply, workers, expansions, and what the enemy calls for."""

from collections import Counter

from gamedata import traits
from gamedata.recipes import How
from gamedata.tables import select, type_id
from gamedata.units import name_of
from macro.doctrine import DOCTRINES, GUARDS
from macro.mining import places_for_workers
from macro.plan import SUPPLY_LIMIT
from macro.shop import Shop
from maps.terrain import Point
from world.knowledge import BASE_RADIUS, Knowledge
from world.units import distance_to, distances

SPARE_WORKERS = 5  # ready for the next base, and for errands
OVERFLOW_MINERALS = 450
OVERFLOW_SUPPLY = 40
AIR_SCARE = 300  # the value of enemy fliers that calls for towers
DETECTORS = 2


class BuildBase:
    def __init__(self, knowledge: Knowledge, shop: Shop) -> None:
        self.knowledge, self.shop = knowledge, shop
        self.recipes, self.doctrine = knowledge.catalog.recipes, DOCTRINES[knowledge.race]
        kit = knowledge.kit
        self.worker, self.hall, self.supply, self.refinery = (
            self.recipes[name_of(kind)] for kind in (kit.worker, kit.hall, kit.supply, kit.refinery)
        )
        self._appetite = {type_id(name): supply for name, supply in self.doctrine.appetite.items()}

    async def keep_a_base(self) -> None:
        if not self.shop.stock.count(self.hall):
            await self.shop.buy(self.hall)

    async def keep_supplied(self) -> None:
        """Looks ahead by what can be trained while more supply is on its way."""
        frame, stock, structures = self.knowledge.frame, self.shop.stock, self.knowledge.structures
        provides = self.knowledge.catalog.types["provides"]
        soon = (structures["built"] < 1) & ((structures["type"] == self.supply.product) | (structures["built"] > 0.7))
        cap = frame.cap + provides[structures["type"][soon]].sum()
        appetite = sum(supply * stock.nearly_finished[kind] for kind, supply in self._appetite.items())
        # No more can be trained than is mined.
        appetite = max(min(appetite, 0.42 * len(self.knowledge.workers) + stock.minerals / 100 - 3), 2)
        for _ in range(2):
            coming = cap + stock.coming(self.supply) * provides[self.supply.product]
            if not (coming < SUPPLY_LIMIT and coming - frame.supply < appetite and await self.shop.buy(self.supply)):
                break

    async def keep_powered(self) -> None:
        structures, types = self.knowledge.structures, self.knowledge.catalog.types
        if len(needy := self.knowledge.having(structures, traits.NEEDS_POWER)):
            dark = ~(distances(needy, structures) < types["power"][structures["type"]]).any(axis=1)
            for place in needy[["x", "y"]][dark][:1].tolist():
                await self.shop.power_up(traits.NEEDS_POWER, place)

    async def make_workers(self, most: int) -> None:
        shop = self.shop
        if self.doctrine.hall_upgrade and len(self.knowledge.workers) >= 12:
            await shop.buy(self.recipes[self.doctrine.hall_upgrade])
        wanted = min(places_for_workers(self.knowledge) + SPARE_WORKERS, most)
        while len(shop.crew) + shop.stock.coming(self.worker) < wanted and await shop.buy(self.worker):
            pass

    async def hold_rush(self, post: Point) -> None:
        """What shoots goes up at the `post`."""
        wanted: Counter[str] = Counter()
        for recipe in map(self.recipes.__getitem__, self.doctrine.defence):
            wanted[recipe.name] += recipe.count
            if self.shop.stock.count(recipe) < wanted[recipe.name]:
                await self.shop.buy(recipe, near=post if recipe.product in GUARDS else None)

    def _is_expanding(self) -> bool:
        return len(self.knowledge.bases) < len(self.knowledge.halls) + self.shop.stock.coming(self.hall)

    async def expand(self, is_wanted: bool) -> None:
        """Beyond the plan: when it is wanted, or the bases run dry."""
        knowledge = self.knowledge
        running_dry = places_for_workers(knowledge) < len(knowledge.workers) - SPARE_WORKERS - 2
        if (is_wanted or running_dry) and not self._is_expanding():
            await self.shop.buy(self.hall)

    async def guard_against_cloak_and_air(self) -> None:
        knowledge, memory, shop = self.knowledge, self.knowledge.memory, self.shop
        if memory.expects_cloak and shop.stock.count(detector := self.recipes[self.doctrine.detector]) < DETECTORS:
            await shop.obtain(detector)
        if memory.expects_cloak or memory.expects_air or memory.army_value(traits.FLYING) > AIR_SCARE:
            recipe = self.recipes[self.doctrine.tower]
            towers = select(knowledge.structures, knowledge.structures["type"] == recipe.product)
            for hall in knowledge.bases[["x", "y"]].tolist():
                if not shop.stock.coming(recipe) and not (distance_to(towers, hall) < BASE_RADIUS + 3).any():
                    await shop.obtain(recipe, near=hall)

    async def spend_surplus(self, may_expand: bool) -> None:
        shop, stock, structures = self.shop, self.shop.stock, self.knowledge.structures
        if stock.minerals < OVERFLOW_MINERALS or self.knowledge.frame.supply < OVERFLOW_SUPPLY:
            return
        if self.knowledge.frame.gas < OVERFLOW_MINERALS / 3 and not stock.coming(self.refinery):
            await shop.buy(self.refinery, save=False)
        for recipe in map(self.recipes.__getitem__, self.doctrine.overflow):
            rising = ((structures["type"] == recipe.product) & (structures["built"] < 1)).sum() + stock.coming(recipe)
            if recipe.how is How.ADDON or (rising < 2 and stock.count(recipe) < self.doctrine.most_overflow):
                await shop.buy(recipe, save=False)
        if may_expand and stock.minerals > 2 * OVERFLOW_MINERALS and not self._is_expanding():
            await shop.buy(self.hall, save=False)
