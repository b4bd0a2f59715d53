"""The facts that hold in one game: our tables, overruled by whatever that game's ResponseData says."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from s2clientprotocol import data_pb2, sc2api_pb2

from gamedata import traits
from gamedata.recipes import RECIPES, How, Recipe, price
from gamedata.tables import LOOPS_PER_GAME_SECOND, Array
from gamedata.units import AIR, GROUND, NEUTRALS, ROWS, TYPES, WEAPONS, values

_LAYERS = {data_pb2.Weapon.Ground: [GROUND], data_pb2.Weapon.Air: [AIR], data_pb2.Weapon.Any: [GROUND, AIR]}


@dataclass(frozen=True, eq=False)
class Catalog:
    types: Array = field(default_factory=lambda: TYPES)
    weapons: Array = field(default_factory=lambda: WEAPONS)
    recipes: dict[str, Recipe] = field(default_factory=lambda: RECIPES)

    @cached_property
    def trainers(self) -> set[int]:
        return {recipe.maker for recipe in self.recipes.values() if recipe.how is How.TRAIN}

    @classmethod
    def of_game(cls, data: sc2api_pb2.ResponseData) -> "Catalog":
        """`data` must already be in python-sc2's ids."""
        types, weapons = TYPES.copy(), WEAPONS.copy()
        for unit in data.units:
            if unit.unit_id in ROWS or (unit.available and unit.unit_id not in NEUTRALS):
                _overrule(types[unit.unit_id], weapons[unit.unit_id], unit)
        types["value"] = values(types)
        upgrades = {upgrade.upgrade_id: upgrade for upgrade in data.upgrades if upgrade.research_time}
        recipes = {}
        for name, recipe in RECIPES.items():
            if recipe.how is not How.RESEARCH:
                minerals, gas, supply, _ = price(types, recipe.how, recipe.product, recipe.maker, recipe.surcharge)
                recipes[name] = replace(recipe, minerals=minerals, gas=gas, supply=supply)
            elif upgrade := upgrades.get(recipe.product):
                recipes[name] = replace(recipe, minerals=upgrade.mineral_cost, gas=upgrade.vespene_cost)
        return cls(types, weapons, recipes)


def _overrule(row: Array, arms: Array, unit: data_pb2.UnitTypeData) -> None:
    row["minerals"], row["gas"] = unit.mineral_cost, unit.vespene_cost
    row["supply"], row["provides"] = unit.food_required, unit.food_provided
    row["armor"], row["sight"] = unit.armor, unit.sight_range
    row["speed"] = unit.movement_speed / LOOPS_PER_GAME_SECOND
    attributes = sum(1 << attribute for attribute in set(unit.attributes))
    row["traits"] = row["traits"] & ~traits.ATTRIBUTES | attributes
    for listed in unit.weapons:
        for layer in _LAYERS[listed.type]:
            weapon = arms[layer]
            weapon["damage"], weapon["attacks"], weapon["range"] = listed.damage, listed.attacks, listed.range
            weapon["period"] = listed.speed * LOOPS_PER_GAME_SECOND
            bonus = listed.damage_bonus[0] if listed.damage_bonus else None
            weapon["bonus"], weapon["bonus_against"] = (bonus.bonus, 1 << bonus.attribute) if bonus else (0, 0)
