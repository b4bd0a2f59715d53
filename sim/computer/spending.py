"""What the computer buys. It follows its level's curves, even when it could afford more."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from s2clientprotocol import error_pb2 as error

from gamedata import traits
from gamedata.recipes import BY_ABILITY, RECIPES, UNIT_RECIPES, How, Recipe
from gamedata.tables import LOOPS_PER_SECOND
from gamedata.units import KITS, TYPES, counts_as
from sim import purchases, state
from sim.computer.builds import Build
from sim.computer.layout import Layout
from sim.computer.levels import Level
from sim.computer.survey import Survey, spots, worth
from sim.game import Game
from sim.kernel.harvest import MINING_RADIUS

WORKER_LEAD, ARMY_LEAD = 18, 26  # seconds between ordering and having
OPENING = 240  # seconds during which every level builds at the same pace
SMALL_ARMY = 300  # below this value it comes first, and a cheaper unit will do if the next in the mix does not fit
LEAST_ARMY = 0.9  # the share of its curve that the army gets before any building
SURPLUS = 400  # minerals, with which an army that is behind gets more to be made in
QUEEN = RECIPES["Queen"]  # bought as a step of the build, yet part of the army
_SHORT = (error.NotEnoughMinerals, error.NotEnoughVespene)


def _worth(recipe: Recipe) -> float:
    return float(TYPES["value"][recipe.product]) * recipe.count


class Spending:
    """One round of purchases, most urgent first. What it cannot afford yet, it saves for."""

    def __init__(self, game: Game, owner: int, layout: Layout, survey: Survey) -> None:
        self.game, self.owner, self.layout, self.survey = game, owner, layout, survey
        self.player, self.kit = game.players[owner], KITS[game.races[owner]]
        self.saved = np.zeros(2)
        self.finished = game.finished_types(owner)
        self.have: Counter[int] = Counter()  # with what has been ordered
        for kind, count in Counter(survey.own["type"].tolist()).items():
            self.have.update(dict.fromkeys(counts_as(kind), count))
        slots, orders = game.pending(owner)
        paid = (orders["does"] == state.BUILD) | (orders["does"] == state.PRODUCE)
        self.busy = set(slots[paid | (orders["does"] == state.CONSTRUCT)].tolist())
        self.ordered = [BY_ABILITY[ability] for ability in orders["ability"][paid].tolist()]
        for recipe in self.ordered:
            if recipe.how not in (How.RESEARCH, How.ADDON):
                self.have[recipe.product] += recipe.count
        self.sites = orders[["x", "y"]][orders["does"] == state.BUILD].tolist()

    def spend(self, level: Level, build: Build, wave_value: float) -> None:
        seconds, kit = self.survey.seconds, self.kit
        self._supply()

        def target(at: float) -> float:
            return max(level.army_at(at), wave_value)

        if target(seconds) < SMALL_ARMY:
            self._army(build, target)
        starts = (start - build.head_start * (start < OPENING) for start in level.expansions)
        if self.have[kit.hall] < 1 + sum(seconds >= start for start in starts) + self._mined_out():
            self._buy(UNIT_RECIPES[kit.hall])
        for _ in range(round(level.workers_at(seconds + WORKER_LEAD)) - self.have[kit.worker]):
            if not self._buy(UNIT_RECIPES[kit.worker]):
                break
        paced = min(seconds, OPENING) + max(seconds - OPENING, 0) * level.pace
        due = Counter(recipe for second, recipe in build.steps if second <= paced)
        missing = [recipe for recipe, count in due.items() if self._count(recipe) < count]
        # What the army is made with comes before the last of it, and upgrades and defences after.
        self._army(build, lambda at: target(at) * LEAST_ARMY)
        for recipe in missing:
            if build.feeds_army(recipe):
                self._buy(recipe)
        behind = self._army(build, target)
        for recipe in missing:
            if not build.feeds_army(recipe):
                self._buy(recipe)
        rising = self.survey.structures["built"] < 1
        if behind and seconds > OPENING and self.player["minerals"] - self.saved[0] > SURPLUS and rising.sum() < 3:
            self._buy(build.factory)

    def _count(self, recipe: Recipe) -> int:
        if recipe.how is How.RESEARCH:
            return int(self.player["upgrades"][recipe.product] or recipe in self.ordered)
        return self.have[recipe.product]

    def _mined_out(self) -> int:
        units = self.game.units
        fields = spots(units[["x", "y"]][(units["traits"] & traits.MINERALS != 0) & (units["state"] == state.ALIVE)])
        return int(((abs(spots(self.survey.halls)[:, None] - fields) < MINING_RADIUS).sum(axis=1) < 3).sum())

    def _supply(self) -> None:
        own, recipe = self.survey.own, UNIT_RECIPES[self.kit.supply]
        soon = (own["built"] >= 1) | (own["type"] == recipe.product)
        cap = TYPES["provides"][own["type"][soon]].sum() + 8 * self.ordered.count(recipe)
        if cap < 200 and cap - self.player["supply"] < self.player["supply"] / 6:
            self._buy(recipe)

    def _army(self, build: Build, target: Callable[[float], float]) -> bool:
        """Buys what fits under the target as it will be when that unit is done. Returns whether it is well short."""
        value, now = worth(self.survey.army), self.survey.seconds
        queens = sum(recipe is QUEEN and second <= now + ARMY_LEAD for second, recipe in build.steps)
        value += _worth(QUEEN) * max(queens - self.have[QUEEN.product], 0)
        value += sum(_worth(one) for one in self.ordered if one in build.mix or one is QUEEN)
        known = {*self.finished, *(+self.have if value < SMALL_ARMY else ())}
        choices = {recipe for recipe in build.mix if known.issuperset((recipe.maker, *recipe.requires))}
        while choices:
            recipe = min(
                choices,
                key=lambda one: (
                    (self.have[one.product] + 0.5) * TYPES["value"][one.product] / build.mix[one],
                    one.name,
                ),
            )
            price = recipe.minerals + recipe.gas
            if recipe.how is How.TRAIN and not self.finished.issuperset(recipe.requires):
                return False  # a small army waits for its second kind of unit
            if value + price > target(now + recipe.loops / LOOPS_PER_SECOND):
                choices -= {recipe} if value < SMALL_ARMY else choices
            elif self._buy(recipe):
                value += price
            else:
                choices.remove(recipe)
        return value < 0.85 * target(now + ARMY_LEAD)

    def _buy(self, recipe: Recipe) -> bool:
        game, own = self.game, self.survey.own
        if not self.finished.issuperset((recipe.maker, *recipe.requires)):
            return False
        bank = np.array([self.player["minerals"], self.player["gas"]])
        price = np.array([recipe.minerals, recipe.gas])
        kinds = [kind for kind in np.unique(own["type"]).tolist() if recipe.maker in counts_as(kind)]
        makers = own["slot"][np.isin(own["type"], kinds)].tolist()
        for slot in (slot for slot in makers if slot not in self.busy):
            if recipe not in purchases.on_card(game, game.units[slot]):
                continue
            result = purchases.check(game, game.units[slot], recipe)
            if result in _SHORT or (result == error.Success and ((bank - self.saved < price) & (price > 0)).any()):
                # It does not sit on minerals for something that is waiting for gas.
                self.saved += price * (bank[1] - self.saved[1] >= recipe.gas, True)
                return False
            if result == error.Success and self._order(slot, recipe):
                self.have[recipe.product] += recipe.count * (recipe.how is not How.RESEARCH)
                self.ordered.append(recipe)
                return True
            if recipe.how is How.BUILD or result == error.NotEnoughFood:
                break
        return False

    def _order(self, slot: int, recipe: Recipe) -> bool:
        game, place, target = self.game, None, 0
        if recipe.how is How.BUILD:
            if (place := self.layout.site_for(recipe.product, self.survey, self.sites)) is None:
                return False
            workers = self.survey.workers[~np.isin(self.survey.workers["slot"], list(self.busy))]
            slot = int(workers["slot"][(abs(spots(workers) - complex(*place)) + 99 * workers["carries_gas"]).argmin()])
            if TYPES["traits"][recipe.product] & traits.REFINERY:
                target = int(game.units["tag"][game.sites.geyser_at(*place)])
            self.sites.append(place)
        self.busy.add(slot)
        return purchases.buy(game, game.units[slot], recipe, target, place, False) == error.Success
