"""Buys things from one budget. Whoever asks first is served first, and may have money put by."""

from collections.abc import Awaitable, Callable

from gamedata import traits
from gamedata.recipes import ADDON_OFFSET, How, Recipe
from gamedata.units import TYPES
from macro.crew import Crew
from macro.ledger import Ledger
from macro.placement import Placement
from macro.stock import REFITS, Stock
from maps.terrain import Point
from world.knowledge import Knowledge
from world.outbox import Outbox
from world.units import distance_to

Confirm = Callable[[int, Point], Awaitable[bool]]  # asks the game whether an ability can build at a place
SITE_TRIES = 3
LOOPS_PER_CELL = 20  # a builder is given over three times what it needs, for detours
SPARE_LOOPS = 400


class Shop:
    def __init__(self, knowledge: Knowledge, crew: Crew, confirm: Confirm) -> None:
        self.knowledge, self.crew, self.confirm = knowledge, crew, confirm
        self.placement, self.ledger = Placement(knowledge), Ledger()
        self.open(Outbox())

    def open(self, outbox: Outbox) -> None:
        """Takes stock at the start of a step."""
        for entry in self.ledger.reconcile(self.knowledge.frame):
            if entry.place:
                self.placement.ban(entry.place)
            if entry.shown and entry.recipe.how is How.BUILD:
                self.crew.recall(entry.maker)
        self.outbox, self.stock = outbox, Stock(self.knowledge.frame, self.ledger)

    async def buy(self, recipe: Recipe, save: bool = True, near: Point | None = None) -> bool:
        """Orders one if it can. With `save`, what it lacks only the money for is saved for."""
        stock = self.stock
        if not stock.is_unlocked(recipe) or (recipe.supply and recipe.supply > stock.supply_left):
            return False
        if recipe.how is How.BUILD:
            return await self._build(recipe, save, near)
        for maker in stock.makers(recipe):
            x, y = stock.places[maker]
            place = (x + ADDON_OFFSET[0], y + ADDON_OFFSET[1]) if recipe.how is How.ADDON else None
            if place and not self.placement.is_free_for_addon(place):
                continue
            if not stock.affords(recipe, save):
                return False
            if recipe.how in REFITS and stock.queued[maker]:
                stock.set_aside(recipe, maker)
                return False
            self.outbox.give(maker, recipe.ability)
            self._record(recipe, maker, place, 0)
            return True
        return False

    def _record(self, recipe: Recipe, maker: int, place: Point | None, walk_loops: int) -> None:
        self.ledger.add(recipe, maker, self.knowledge.frame.loop, place, walk_loops)
        self.stock.book(recipe, maker)

    async def _build(self, recipe: Recipe, save: bool, near: Point | None) -> bool:
        kind, bits = recipe.product, TYPES["traits"][recipe.product]
        planned = [(entry.recipe.product, entry.place) for entry in self.ledger.entries if entry.place]
        # Bases and geysers run out, and nothing is saved for one that has nowhere to go.
        if bits & (traits.HALL | traits.REFINERY) and not self.placement.site_for(kind, planned):
            return False
        for _ in range(SITE_TRIES if self.stock.affords(recipe, save) else 0):
            if (place := self.placement.site_for(kind, planned, near)) is None:
                return False
            if bits & traits.REFINERY or await self.confirm(recipe.ability, place):
                return self._send_builder(recipe, place)
            self.placement.ban(place)
        return False

    def _send_builder(self, recipe: Recipe, place: Point) -> bool:
        if (builder := self.crew.hire(place, self.outbox)) is None:
            return False
        target = 0
        if TYPES["traits"][recipe.product] & traits.REFINERY:
            geysers = self.knowledge.having(self.knowledge.frame.neutral, traits.GEYSER)
            target = geysers["tag"][distance_to(geysers, place).argmin()]
        self.outbox.give(builder, recipe.ability, target, place)
        walk = distance_to(self.knowledge.workers, place)[self.knowledge.workers["tag"] == builder][0]
        self._record(recipe, builder, place, SPARE_LOOPS + int(LOOPS_PER_CELL * walk))
        return True
