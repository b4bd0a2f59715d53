"""How each unit, building and upgrade is made."""

from dataclasses import dataclass
from enum import Enum

from sc2.dicts.generic_redirect_abilities import GENERIC_REDIRECT_ABILITIES
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from gamedata.tables import Array, number, read_table, type_id
from gamedata.units import RACES, ROWS, TYPES, counts_as

TECH_LAB = UnitTypeId.TECHLAB.value
REACTOR = UnitTypeId.REACTOR.value
UPGRADE_COUNT = max(upgrade.value for upgrade in UpgradeId) + 1
ADDON_OFFSET = (2.5, -0.5)


class How(Enum):
    BUILD = "build"  # a worker puts it on the ground
    ADDON = "addon"
    TRAIN = "train"
    HATCH = "hatch"  # a larva is spent
    MORPH = "morph"  # the maker becomes it
    PLACE = "place"  # it appears where it is ordered, with no worker
    WARP = "warp"  # likewise; `loops` is how long the maker then rests
    STOCK = "stock"  # the maker keeps it
    RESEARCH = "research"


@dataclass(frozen=True)
class Recipe:
    name: str
    how: How
    product: int  # a unit type, or for research an upgrade
    maker: int
    ability: int
    loops: int
    minerals: int
    gas: int
    supply: float = 0
    count: int = 1
    requires: tuple[int, ...] = ()  # finished buildings
    needs_tech_lab: bool = False
    after: int = 0  # an upgrade that comes first
    via: int = 0  # the egg or cocoon that the maker is meanwhile
    surcharge: int = 0  # of minerals and of gas, which the game's data leaves out of its price


@dataclass(frozen=True)
class Boost:
    """What an upgrade adds to a stat of some types. Rates and `hurry` change by that share."""

    upgrade: int
    types: tuple[int, ...]
    stat: str
    amount: float


def generic(ability: int) -> int:
    """The id that bots send for an ability which orders show under this one."""
    specific = AbilityId(ability)
    return GENERIC_REDIRECT_ABILITIES.get(specific, specific).value


def beside(place: tuple[float, float]) -> tuple[float, float]:
    """Where the add-on of a building at this place stands."""
    return place[0] + ADDON_OFFSET[0], place[1] + ADDON_OFFSET[1]


def upgrade_id(name: str) -> int:
    return UpgradeId[name.upper()].value if name else 0


def price(types: Array, how: How, product: int, maker: int, surcharge: int) -> tuple[int, int, float, int]:
    """Minerals, gas, supply and how many are made. The game's prices include a maker that is used up."""
    made, spent = types[product], types[maker]
    count = 2 if how is How.HATCH and made["supply"] == 0.5 else 1
    uses_maker = how is How.MORPH or (how is How.BUILD and made["race"] == RACES["Zerg"])
    minerals, gas, supply = (made[cost] * count - spent[cost] * uses_maker for cost in ("minerals", "gas", "supply"))
    return int(minerals) + surcharge, int(gas) + surcharge, max(float(supply), 0.0), count


def _unit_recipe(row: dict[str, str]) -> Recipe:
    how, product, maker = How(row["how"]), type_id(row["product"]), type_id(row["maker"])
    requires = [type_id(name) for name in row["requires"].split()]
    surcharge = int(number(row["surcharge"]))
    return Recipe(
        "Warp" * (how is How.WARP) + row["product"],
        how,
        product,
        maker,
        AbilityId[row["ability"]].value,
        int(row["loops"]),
        *price(TYPES, how, product, maker, surcharge),
        requires=tuple(kind for kind in requires if kind != TECH_LAB),
        needs_tech_lab=TECH_LAB in requires,
        via=type_id(row["via"]),
        surcharge=surcharge,
    )


def _research(row: dict[str, str]) -> Recipe:
    return Recipe(
        row["name"],
        How.RESEARCH,
        upgrade_id(row["name"]),
        type_id(row["maker"]),
        AbilityId[row["ability"]].value,
        int(row["loops"]),
        int(row["minerals"]),
        int(row["gas"]),
        requires=tuple(type_id(name) for name in row["requires"].split()),
        after=upgrade_id(row["after"]),
    )


def _boost(row: dict[str, str], written: str) -> Boost:
    """`written` is who:stat:amount; `who` lists types or upgrade lines. A type's modes share all but its speed."""
    who, stat, amount = written.split(":")
    race, named = ROWS[type_id(row["maker"])]["race"], set(who.split("/"))
    columns = ("name", "line") if stat == "speed" else ("name", "line", "mode_of")
    types = [kind for kind, unit in ROWS.items() if unit["race"] == race and named & {unit[one] for one in columns}]
    return Boost(upgrade_id(row["name"]), tuple(types), stat, float(amount))


_UPGRADE_ROWS = read_table("upgrades")
RECIPES = {
    recipe.name: recipe for recipe in (*map(_unit_recipe, read_table("recipes")), *map(_research, _UPGRADE_ROWS))
}
UNIT_RECIPES = {one.product: one for one in RECIPES.values() if one.how not in (How.RESEARCH, How.WARP, How.STOCK)}
RESEARCHES = {recipe.product: recipe for recipe in RECIPES.values() if recipe.how is How.RESEARCH}
BY_ABILITY = {recipe.ability: recipe for recipe in RECIPES.values()}
TAKES_ADDON = {recipe.maker for recipe in RECIPES.values() if recipe.how is How.ADDON}
BOOSTS = [_boost(row, written) for row in _UPGRADE_ROWS for written in row["boosts"].split()]


def recipe_of(kind: int) -> Recipe | None:
    """How this type is made, or else the first type that it counts as."""
    return next((UNIT_RECIPES[one] for one in counts_as(kind) if one in UNIT_RECIPES), None)
