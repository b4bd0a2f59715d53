"""What we have at one step: money, units, orders under way, and who is free to make something."""

from collections import Counter, defaultdict

from gamedata.recipes import BY_ABILITY, REACTOR, TECH_LAB, How, Recipe
from gamedata.units import TYPES, counts_as
from macro.ledger import Ledger
from macro.warping import WARP_GATE
from maps.terrain import Point
from world.frame import Frame

QUEUE_AHEAD = 20  # loops before a job ends at which the next is ordered, so that nothing stands idle
REFITS = (How.ADDON, How.MORPH)  # these need a building to themselves, with an empty queue


def _key(recipe: Recipe) -> tuple[bool, int]:
    """A unit is the same whether it is trained or warped in."""
    return recipe.how is How.RESEARCH, recipe.product


class Stock:
    def __init__(self, frame: Frame, ledger: Ledger) -> None:
        self.minerals, self.gas, self.supply_left = frame.minerals, frame.gas, float(frame.cap - frame.supply)
        self.supply_left -= TYPES["supply"][frame.own["type"]].sum() % 1 * 2  # the game rounds a half down
        self.upgrades = frame.upgrades
        self.queued: Counter[int] = Counter()  # jobs, by maker
        self.places: dict[int, Point] = {}  # of what is finished, by tag
        self._load: Counter[int] = Counter()  # the jobs that are not about to end
        self._refitting: set[int] = set()
        self._ordered: Counter[tuple[bool, int]] = Counter()
        self._owned: Counter[int] = Counter()
        self.nearly_finished: Counter[int] = Counter()
        self._finished: defaultdict[int, list[int]] = defaultdict(list)  # tags, under each type that they count as
        self._types: dict[int, int] = {}
        self._addons: dict[int, int] = {}
        for tag, kind, built, x, y, addon in frame.own[["tag", "type", "built", "x", "y", "addon"]].tolist():
            for alias in counts_as(kind):
                self._owned[alias] += 1
                self.nearly_finished[alias] += built > 0.6
                if built >= 1:
                    self._finished[alias].append(tag)
            if built >= 1:
                self._types[tag], self.places[tag], self._addons[tag] = kind, (x, y), addon
        self._aloft = set(
            frame.own["tag"][frame.own["flying"] & (TYPES["width"][TYPES["base"][frame.own["type"]]] > 0)].tolist()
        )
        for job in frame.jobs:
            recipe = BY_ABILITY[job.ability]
            self._occupy(
                job.maker, recipe, recipe.how is not How.TRAIN or (1 - job.progress) * recipe.loops > QUEUE_AHEAD
            )
            # A building that has been begun is in the frame; until then it is in the ledger.
            self._ordered[_key(recipe)] += recipe.how not in (How.BUILD, How.ADDON, How.WARP)
        for entry in ledger.entries:
            if entry.shown:
                self._ordered[_key(entry.recipe)] += 1
            else:
                self.book(entry.recipe, entry.maker)

    def _occupy(self, maker: int, recipe: Recipe, for_long: bool) -> None:
        self.queued[maker] += 1
        self._load[maker] += for_long
        if recipe.how in REFITS:
            self._refitting.add(maker)

    def set_aside(self, recipe: Recipe, maker: int) -> None:
        """Keeps the money and the maker for a recipe."""
        self.minerals, self.gas = self.minerals - recipe.minerals, self.gas - recipe.gas
        self.supply_left -= recipe.supply
        self._occupy(maker, recipe, True)

    def book(self, recipe: Recipe, maker: int) -> None:
        """Counts an order that the frame does not show yet."""
        self.set_aside(recipe, maker)
        self._ordered[_key(recipe)] += 1

    def affords(self, recipe: Recipe, save: bool) -> bool:
        """If not, and `save`, the money is put by: minerals only once the gas is there, or they would lie idle."""
        has_gas = not recipe.gas or self.gas >= recipe.gas
        if self.minerals >= recipe.minerals and has_gas:
            return True
        if save:
            self.minerals, self.gas = self.minerals - recipe.minerals * has_gas, self.gas - recipe.gas
        return False

    def coming(self, recipe: Recipe) -> int:
        """How many have been ordered and do not exist yet."""
        return self._ordered[_key(recipe)] * recipe.count

    def count(self, recipe: Recipe) -> int:
        """How many we have, begun or ordered."""
        have = recipe.product in self.upgrades if recipe.how is How.RESEARCH else self._owned[recipe.product]
        return have + self.coming(recipe)

    def is_unlocked(self, recipe: Recipe) -> bool:
        has_buildings = all(
            self._finished[kind] for kind in (*[recipe.maker] * (recipe.how is not How.HATCH), *recipe.requires)
        )
        return has_buildings and (not recipe.after or recipe.after in self.upgrades)

    def makers(self, recipe: Recipe) -> list[int]:
        """Who could take the recipe, least busy first. For a refit, that may be after finishing its queue."""
        able = []
        for tag in self._finished[recipe.maker]:
            addon = counts_as(self._types.get(self._addons[tag], 0))
            if recipe.how in REFITS:
                fits = self._types[tag] == recipe.maker and not self._addons[tag]
            else:
                fits = self._load[tag] <= (REACTOR in addon) and (TECH_LAB in addon or not recipe.needs_tech_lab)
                fits &= recipe.how is How.WARP or self._types[tag] != WARP_GATE
            if fits and tag not in self._refitting and tag not in self._aloft:
                able.append(tag)
        return sorted(able, key=self.queued.__getitem__)
