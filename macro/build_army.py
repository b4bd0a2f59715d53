"""Build Army: the thesis's `choose_unit`. Trains what adds the most against the enemy's army, for its cost."""

import numpy as np

from combat.odds import Odds
from gamedata import traits
from gamedata.recipes import Recipe
from gamedata.tables import select
from gamedata.units import AIR
from macro.doctrine import DOCTRINES
from macro.plan import Plan
from macro.shop import Shop
from world.knowledge import Knowledge

HUNTERS = 3  # fliers to find buildings that ground units cannot
LEEWAY = 1.35  # how far above its share of a fixed mix a unit that costs gas may go
MOST_OVER_SHARE = 2.2  # and any unit in a learned one: the model knows little of armies that are all of one kind
LEAST_SEEN = 500  # of the enemy's army, to learn from
ANTI_AIR_SHARE = 0.15  # that the doctrine's answer to air is given in the mix, once the enemy has an air force
SHORT_OF_GAS = 100  # below which units that cost none fill in
PLENTY = 350  # minerals, with which any unit is better than none


def ranked(odds: Odds, own: np.ndarray, enemy: np.ndarray, shares: dict[Recipe, float]) -> list[tuple[Recipe, bool]]:
    """The best first, each with whether it is wanted. Without an `enemy` to go by, that is by the plan's shares."""
    recipes = list(shares)
    over = own[odds.armies.columns[[one.product for one in recipes]]] / max(own.sum(), 1)
    over /= np.array(list(shares.values())) / sum(shares.values())
    if enemy.sum() < LEAST_SEEN:
        return [
            (recipes[index], not recipes[index].gas or over[index] <= LEEWAY) for index in over.argsort(kind="stable")
        ]
    gains = odds.gains(own, enemy, [one.product for one in recipes]) - 9 * (over > MOST_OVER_SHARE)
    return [(recipes[index], gains[index] >= np.median(gains) or over[index] < 0.5) for index in (-gains).argsort()]


class BuildArmy:
    def __init__(self, knowledge: Knowledge, plan: Plan, shop: Shop, odds: Odds) -> None:
        self.knowledge, self.plan, self.shop, self.odds = knowledge, plan, shop, odds
        self.recipes, self.doctrine = knowledge.catalog.recipes, DOCTRINES[knowledge.race]

    async def answer(self, hunting: bool) -> None:
        """Goes beyond the plan, with the buildings that that takes."""
        knowledge, army = self.knowledge, self.knowledge.army
        shoots_up = select(army, knowledge.catalog.weapons["damage"][army["type"], AIR] > 0)
        if knowledge.memory.army_value(traits.FLYING) > max(knowledge.worth(shoots_up), 200):
            await self.shop.obtain(self.recipes[self.doctrine.anti_air])
        if hunting and self.shop.stock.count(hunter := self.recipes[self.doctrine.hunter]) < HUNTERS:
            await self.shop.obtain(hunter)

    async def train(self) -> None:
        knowledge, stock, armies = self.knowledge, self.shop.stock, self.odds.armies
        shares = {self.recipes[name]: share for name, share in self.plan.mix}
        if knowledge.memory.army_value(traits.FLYING | traits.TALL) > LEAST_SEEN:
            shares.setdefault(self.recipes[self.doctrine.anti_air], ANTI_AIR_SHARE)
        shares = {recipe: share for recipe, share in shares.items() if stock.is_unlocked(recipe)}
        enemy = armies.of(knowledge.memory.fighters["type"]) * self.plan.learns_mix
        choices = {recipe for recipe in shares if self.shop.could_start(recipe)}
        while choices:
            own = armies.of(np.repeat([one.product for one in shares], [stock.count(one) for one in shares]))
            for recipe, wanted in ranked(self.odds, own, enemy, shares):
                fills_in = stock.minerals > PLENTY or (not recipe.gas and stock.gas < SHORT_OF_GAS)
                if recipe in choices and (wanted or fills_in) and await self.shop.buy(recipe, save=wanted):
                    break
                choices.discard(recipe)
