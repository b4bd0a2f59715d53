"""Buys things from one budget. Whoever asks first is served first, and may have money put by."""

from collections import Counter
from collections.abc import Awaitable, Callable

import numpy as np

from gamedata import traits
from gamedata.recipes import ADDON_OFFSET, BY_ABILITY, REACTOR, TECH_LAB, How, Recipe
from gamedata.units import TYPES, counts_as
from macro.crew import Crew
from macro.ledger import Ledger
from macro.placement import Placement
from maps.terrain import Point
from world.knowledge import Knowledge
from world.outbox import Outbox
from world.units import distance_to

Confirm = Callable[[int, Point], Awaitable[bool]]  # asks the game whether an ability can build at a place
QUEUE_AHEAD = 12  # loops before a job ends at which the next is ordered, so that nothing stands idle
SITE_TRIES = 3
LOOPS_PER_CELL = 20  # a builder is given over three times what it needs, for detours
SPARE_LOOPS = 400


class Shop:
    def __init__(self, knowledge: Knowledge, crew: Crew, confirm: Confirm) -> None:
        self.knowledge, self.crew, self.confirm = knowledge, crew, confirm
        self.placement, self.ledger = Placement(knowledge), Ledger()

    def open(self, outbox: Outbox) -> None:
        """Takes stock at the start of a step."""
        frame = self.knowledge.frame
        self.outbox = outbox
        for entry in self.ledger.reconcile(frame):
            self.placement.ban(entry.place or (0, 0))
            if entry.shown:
                self.crew.recall(entry.maker)
        self.minerals, self.gas, self.supply_left = frame.minerals, frame.gas, float(frame.cap - frame.supply)
        self.finished: set[int] = set()
        self._owned: Counter[int] = Counter()
        self._tags_by_type: dict[int, list[int]] = {}
        self._types: dict[int, int] = {}  # of what is finished, by tag
        for tag, kind, built in frame.own[["tag", "type", "built"]].tolist():
            for alias in counts_as(kind):
                self._owned[alias] += 1
            if built >= 1:
                self._types[tag] = kind
                self._tags_by_type.setdefault(kind, []).append(tag)
        self.finished.update(*map(counts_as, self._tags_by_type))
        self._ordered: Counter[str] = Counter()
        self._load: Counter[int] = Counter()  # jobs that will keep each maker busy
        self._queued: Counter[int] = Counter()  # all of its jobs
        for job in frame.jobs:
            recipe = BY_ABILITY[job.ability]
            self._queued[job.maker] += 1
            self._load[job.maker] += recipe.how is not How.TRAIN or (1 - job.progress) * recipe.loops > QUEUE_AHEAD
            self._ordered[recipe.name] += recipe.how not in (How.BUILD, How.ADDON)
        for entry in self.ledger.entries:
            self._ordered[entry.recipe.name] += 1
            if not entry.shown:
                self._charge(entry.recipe, entry.maker)
        self._held: set[int] = set()  # makers that are to finish their queue and take nothing new

    def _charge(self, recipe: Recipe, maker: int) -> None:
        self.minerals, self.gas = self.minerals - recipe.minerals, self.gas - recipe.gas
        self.supply_left -= recipe.supply
        self._load[maker] += 2 if recipe.how is not How.TRAIN else 1
        self._queued[maker] += 1

    def coming(self, recipe: Recipe) -> int:
        """How many have been ordered and do not exist yet."""
        return self._ordered[recipe.name] * recipe.count

    def count(self, recipe: Recipe) -> int:
        """How many we have, begun or ordered."""
        if recipe.how is How.RESEARCH:
            return (recipe.product in self.knowledge.frame.upgrades) + self.coming(recipe)
        return self._owned[recipe.product] + self.coming(recipe)

    def is_unlocked(self, recipe: Recipe) -> bool:
        has_buildings = recipe.maker in self.finished and self.finished.issuperset(recipe.requires)
        return has_buildings and (not recipe.after or recipe.after in self.knowledge.frame.upgrades)

    def _affords(self, recipe: Recipe, save: bool) -> bool:
        """Minerals are put by only once the gas is there, or they would lie idle."""
        has_gas = not recipe.gas or self.gas >= recipe.gas
        if self.minerals >= recipe.minerals and has_gas:
            return True
        if save:
            self.minerals, self.gas = self.minerals - recipe.minerals * has_gas, self.gas - recipe.gas
        return False

    async def buy(self, recipe: Recipe, save: bool = True, near: Point | None = None) -> bool:
        """Orders one if it can. With `save`, what it lacks only the money for is saved for."""
        if not self.is_unlocked(recipe) or (recipe.supply and recipe.supply > self.supply_left):
            return False
        if recipe.how is How.BUILD:
            return await self._build(recipe, save, near)
        maker = self._maker(recipe)
        if maker is None or not self._affords(recipe, save):
            return False
        place = None
        if recipe.how in (How.ADDON, How.MORPH) and self._queued[maker]:
            self._held.add(maker)
            self._charge(recipe, maker)
            return False
        if recipe.how is How.ADDON:
            place = self._place_of(maker)
        self.outbox.give(maker, recipe.ability)
        self._record(recipe, maker, place)
        return True

    def _record(self, recipe: Recipe, maker: int, place: Point | None, walk_loops: int = 0) -> None:
        self.ledger.add(recipe, maker, self.knowledge.frame.loop, place, walk_loops)
        self._ordered[recipe.name] += 1
        self._charge(recipe, maker)

    def _row(self, tag: int) -> np.void:
        own = self.knowledge.frame.own
        return own[(own["tag"] == tag).argmax()]

    def _place_of(self, tag: int) -> Point:
        row = self._row(tag)
        return float(row["x"]), float(row["y"])

    def _maker(self, recipe: Recipe) -> int | None:
        exact = recipe.how in (How.MORPH, How.ADDON)
        kinds = [
            kind
            for kind in self._tags_by_type
            if kind == recipe.maker or (not exact and recipe.maker in counts_as(kind))
        ]
        tags = [tag for kind in kinds for tag in self._tags_by_type[kind] if self._load[tag] < 2 or exact]
        for tag in sorted(tags, key=self._queued.__getitem__):
            row = self._row(tag)
            if tag in self._held or row["flying"]:
                continue
            addon = counts_as(self._types.get(int(row["addon"]), 0))
            if exact:
                if self._is_bare(tag, recipe):
                    return tag
            elif self._load[tag] <= (REACTOR in addon) and (TECH_LAB in addon or not recipe.needs_tech_lab):
                return tag
        return None

    def _is_bare(self, tag: int, recipe: Recipe) -> bool:
        """Whether a building has no add-on or upgrade yet, nor one coming."""
        frame, (x, y) = self.knowledge.frame, self._place_of(tag)
        theirs = [BY_ABILITY[job.ability] for job in frame.jobs if job.maker == tag]
        theirs += [entry.recipe for entry in self.ledger.entries if entry.maker == tag]
        if any(one.how in (How.ADDON, How.MORPH) for one in theirs):
            return False
        beside = distance_to(self.knowledge.structures, (x + ADDON_OFFSET[0], y + ADDON_OFFSET[1])) < 1
        return recipe.how is How.MORPH or (self.placement.has_addon_room(x, y) and not beside.any())

    async def _build(self, recipe: Recipe, save: bool, near: Point | None) -> bool:
        planned = [(entry.recipe.product, entry.place) for entry in self.ledger.entries if entry.place]
        # Bases and geysers run out, and nothing is saved for one that has nowhere to go.
        scarce = TYPES["traits"][recipe.product] & (traits.HALL | traits.REFINERY)
        if (scarce and not self.placement.site_for(recipe.product, planned)) or not self._affords(recipe, save):
            return False
        for _ in range(SITE_TRIES):
            place = self.placement.site_for(recipe.product, planned, near)
            if place is None:
                return False
            on_geyser = TYPES["traits"][recipe.product] & traits.REFINERY
            if not (on_geyser or await self.confirm(recipe.ability, place)):
                self.placement.ban(place)
                continue
            if (builder := self.crew.hire(place, self.outbox)) is None:
                return False
            geysers = self.knowledge.having(self.knowledge.frame.neutral, traits.GEYSER)
            target = geysers["tag"][distance_to(geysers, place).argmin()] if on_geyser else 0
            self.outbox.give(builder, recipe.ability, target, place)
            far = np.hypot(*np.subtract(self._place_of(builder), place))
            self._record(recipe, builder, place, SPARE_LOOPS + int(LOOPS_PER_CELL * far))
            return True
        return False
