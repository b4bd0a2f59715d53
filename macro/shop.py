"""Buys things from one budget. Whoever asks first is served first, and may have money put by."""

from collections.abc import Awaitable, Callable

from gamedata import traits
from gamedata.recipes import RESEARCHES, How, Recipe, beside, recipe_of
from gamedata.units import TYPES, name_of
from macro.crew import Crew
from macro.ledger import LATEST_ECHO, Ledger
from macro.placement import Placement
from macro.stock import REFITS, Stock
from macro.warping import Warping
from maps.terrain import Point
from world.knowledge import Knowledge
from world.orders import MOVE
from world.outbox import Outbox
from world.units import distance_to

Confirm = Callable[[int, Point], Awaitable[bool]]  # asks the game whether an ability can build at a place
SITE_TRIES = 3
LOOPS_PER_CELL = 20  # a builder is given over three times what it needs, for detours
SPARE_LOOPS = 400
MINED_PER_CELL = 0.22  # by one worker, while a builder walks a cell
OPENING_SUPPLY = 40  # until which every builder sets out ahead of its money; later only that of a town hall
NO_SITE_LOOPS = 48  # before looking again for a site that was not found


class Shop:
    def __init__(self, knowledge: Knowledge, crew: Crew, placement: Placement, confirm: Confirm) -> None:
        self.knowledge, self.crew, self.placement, self.confirm = knowledge, crew, placement, confirm
        self.ledger, self.warping = Ledger(), Warping(knowledge)
        self._ahead: dict[int, tuple[int, int]] = {}  # by product: the builder who has set out, and when it was needed
        self._siteless: dict[tuple[int, Point | None], int] = {}  # until which loop
        self._power_due = 0
        self.open(Outbox())

    def open(self, outbox: Outbox) -> None:
        """Takes stock at the start of a step."""
        frame = self.knowledge.frame
        for entry in self.ledger.reconcile(frame):
            if entry.place:
                self.placement.ban(entry.place)
            if entry.shown and entry.recipe.how is How.BUILD:
                self.crew.recall(entry.maker)
            self.warping.resting.pop(entry.maker, None)
        for kind in [kind for kind, (_, needed) in self._ahead.items() if frame.loop > needed + 4 * LATEST_ECHO]:
            self.crew.give_back(self._ahead.pop(kind)[0])
        self.outbox, self.stock = outbox, Stock(frame, self.ledger)

    async def obtain(self, recipe: Recipe, near: Point | None = None) -> bool:
        """Buys one, or else the first thing that is missing for it."""
        recipes, stock = self.knowledge.catalog.recipes, self.stock
        if stock.is_unlocked(recipe) and not recipe.needs_tech_lab:
            return await self.buy(recipe, near=near)
        needs = [recipe_of(kind) for kind in (recipe.maker, *recipe.requires)]
        needs += [recipes.get(f"{name_of(recipe.maker)}TechLab")] * recipe.needs_tech_lab + [
            RESEARCHES.get(recipe.after)
        ]
        for need in needs:
            if need and need.name in recipes and need.product != self.knowledge.kit.worker and not stock.count(need):
                await self.obtain(recipes[need.name])
                return False
        return await self.buy(recipe, near=near)

    def _makers(self, recipe: Recipe) -> list[int]:
        makers = self.stock.makers(recipe)
        return list(filter(self.warping.is_ready, makers)) if recipe.how is How.WARP else makers

    def could_start(self, recipe: Recipe) -> bool:
        """Given the money."""
        return recipe.supply <= self.stock.supply_left and bool(self._makers(self.warping.instead_of(recipe)))

    async def buy(self, recipe: Recipe, save: bool = True, near: Point | None = None) -> bool:
        """Orders one if it can. With `save`, what it lacks only the money for is saved for."""
        stock, recipe = self.stock, self.warping.instead_of(recipe)
        if not stock.is_unlocked(recipe) or (recipe.supply and recipe.supply > stock.supply_left):
            return False
        if recipe.how is How.BUILD:
            return await self._build(recipe, save, near)
        for maker in self._makers(recipe):
            place = beside(stock.places[maker]) if recipe.how is How.ADDON else None
            if place and not self.placement.is_free_for_addon(place):
                continue
            if not stock.affords(recipe, save):
                return False
            if recipe.how in REFITS and stock.queued[maker]:
                stock.set_aside(recipe, maker)
                return False
            if recipe.how is How.WARP:
                return self._warp(recipe, maker)
            self.outbox.give(maker, recipe.ability)
            self._record(recipe, maker, place, 0)
            return True
        return False

    def _record(self, recipe: Recipe, maker: int, place: Point | None, walk_loops: int) -> None:
        self.ledger.add(recipe, maker, self.knowledge.frame.loop, place, walk_loops)
        self.stock.book(recipe, maker)

    def _warp(self, recipe: Recipe, gate: int) -> bool:
        if place := self.warping.spot(
            [*self.placement.banned, *(one.place for one in self.ledger.entries if one.place)]
        ):
            self.outbox.give(gate, recipe.ability, place=place)
            self.warping.resting[gate] = self.knowledge.frame.loop + recipe.loops + 4
            self._record(recipe, gate, place, 0)
        return bool(place)

    def _site_for(self, kind: int, near: Point | None) -> Point | None:
        loop = self.knowledge.frame.loop
        if loop < self._siteless.get((kind, near), 0):
            return None
        planned = [
            (one.recipe.product, one.place)
            for one in self.ledger.entries
            if one.place and one.recipe.how is not How.WARP
        ]
        if (place := self.placement.site_for(kind, planned, near)) is None:
            self._siteless[kind, near] = loop + NO_SITE_LOOPS
        return place

    async def _build(self, recipe: Recipe, save: bool, near: Point | None) -> bool:
        kind, bits, stock = recipe.product, TYPES["traits"][recipe.product], self.stock
        # Bases and geysers run out, and nothing is saved for one that has nowhere to go.
        if bits & (traits.HALL | traits.REFINERY) and not self._site_for(kind, None):
            return False
        if not stock.affords(recipe, save):
            if save and stock.gas >= 0 and (bits & traits.HALL or self.knowledge.frame.supply < OPENING_SUPPLY):
                self._send_ahead(kind, near)
            return False
        for _ in range(SITE_TRIES):
            if (place := self._site_for(kind, near)) is None:
                await self.power_up(bits, near)
                return False
            if bits & traits.REFINERY or await self.confirm(recipe.ability, place):
                return self._send_builder(recipe, place)
            self.placement.ban(place)
        return False

    async def power_up(self, bits: int, near: Point | None) -> None:
        """For a building that no pylon reaches, or that has no site for want of one."""
        knowledge, loop = self.knowledge, self.knowledge.frame.loop
        pylon = knowledge.catalog.recipes[name_of(knowledge.kit.supply)]
        if bits & traits.NEEDS_POWER and loop > self._power_due:
            self.placement.wants_power = not near
            pylons = knowledge.structures["built"][knowledge.structures["type"] == pylon.product]
            if (near or (pylons >= 1).any()) and await self.buy(pylon, near=near):
                self._power_due = loop + pylon.loops + SPARE_LOOPS // 2
            self.placement.wants_power = False

    def _send_ahead(self, kind: int, near: Point | None) -> None:
        """So that the builder arrives with the money, of which the stock now shows what is lacking."""
        knowledge, workers, loop = self.knowledge, self.knowledge.workers, self.knowledge.frame.loop
        if kind in self._ahead:
            self._ahead[kind] = self._ahead[kind][0], loop
        elif (
            not self._ahead
            and -self.stock.minerals < 30 * MINED_PER_CELL * len(workers)
            and (place := self._site_for(kind, near))
        ):
            walk = knowledge.walks[int(place[1]), int(place[0])] - 4
            in_time = -self.stock.minerals < min(walk, 40) * MINED_PER_CELL * len(workers) * 0.7
            if in_time and (builder := self.crew.borrow(place, self.outbox)):
                self.outbox.give(builder, MOVE, place=place)
                self._ahead[kind] = builder, loop

    def _send_builder(self, recipe: Recipe, place: Point) -> bool:
        workers, (builder, _) = self.knowledge.workers, self._ahead.pop(recipe.product, (0, 0))
        self.crew.lent.discard(builder)
        if builder in workers["tag"].tolist():
            self.crew.assign(builder, None)
        elif not (builder := self.crew.hire(place, self.outbox) or 0):
            return False
        target = 0
        if TYPES["traits"][recipe.product] & traits.REFINERY:
            geysers = self.knowledge.having(self.knowledge.frame.neutral, traits.GEYSER)
            target = geysers["tag"][distance_to(geysers, place).argmin()]
        self.outbox.give(builder, recipe.ability, target, place)
        walk = distance_to(workers, place)[workers["tag"] == builder][0]
        self._record(recipe, builder, place, SPARE_LOOPS + int(LOOPS_PER_CELL * walk))
        return True
