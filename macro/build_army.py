"""Build Army: trains whatever is furthest below its share of the plan's mix."""

from gamedata import traits
from macro.doctrine import DOCTRINES
from macro.plan import Plan
from macro.shop import Shop
from world.knowledge import Knowledge

ANTI_AIR_PER_VALUE = 0.6  # spent on anti-air, for each unit of value that the enemy has in the air
MOST_ANTI_AIR = 14
HUNTERS = 3  # fliers to find buildings that ground units cannot
LEEWAY = 1.35  # how far above its share a unit that costs gas may go


async def build_army(knowledge: Knowledge, plan: Plan, shop: Shop, hunting: bool) -> None:
    recipes = knowledge.catalog.recipes
    if DOCTRINES[knowledge.race].anti_air:
        recipe = recipes[DOCTRINES[knowledge.race].anti_air]
        aloft = knowledge.memory.army_value(traits.FLYING | traits.TALL)
        wanted = min(ANTI_AIR_PER_VALUE * aloft // (recipe.minerals + recipe.gas), MOST_ANTI_AIR)
        while shop.stock.count(recipe) < max(
            wanted, HUNTERS * hunting, knowledge.frame.supply > 120
        ) and await shop.buy(recipe):
            pass
    shares = {recipes[name]: share for name, share in plan.mix}
    choices = [recipe for recipe in shares if shop.stock.is_unlocked(recipe)]
    while choices:
        values = {recipe: shop.stock.count(recipe) * (recipe.minerals + recipe.gas) for recipe in shares}
        recipe = min(choices, key=lambda one: values[one] / shares[one])
        # Units that cost only minerals fill whatever room is left.
        wanted_now = not recipe.gas or values[recipe] <= LEEWAY * shares[recipe] * sum(values.values())
        if not (wanted_now and await shop.buy(recipe)):
            choices.remove(recipe)
