"""Orders that cost resources: checked as the game checks them, and paid for on ordering."""

from functools import cache

import numpy as np
from s2clientprotocol import error_pb2 as error
from sc2.ids.ability_id import AbilityId

from gamedata import traits
from gamedata.recipes import ADDON_OFFSET, REACTOR, RECIPES, TECH_LAB, How, Recipe, beside, generic
from gamedata.units import TYPES, counts_as
from maps.terrain import Point
from sim import state
from sim.match import Match
from sim.sites import snap
from sim.state import Record

QUEUE, QUEUE_WITH_REACTOR = 5, 8
SITED = (How.BUILD, How.ADDON, How.PLACE, How.WARP)
_MORPHS = {recipe.ability for recipe in RECIPES.values() if recipe.how is How.MORPH}
_ONE_AT_A_TIME = (How.MORPH, How.HATCH, How.ADDON, How.WARP, How.PLACE, How.STOCK)
_IDS = {ability for recipe in RECIPES.values() for ability in (recipe.ability, generic(recipe.ability))}


def is_purchase(ability: int) -> bool:
    return ability in _IDS


@cache
def _recipes_of(kind: int) -> tuple[Recipe, ...]:
    """A mode makes nothing, except that a flying building can land for an add-on. An Orbital is no mode."""
    base = int(TYPES["base"][kind])
    makers = counts_as(kind) if base == kind and kind not in _RETOOLED else (kind,)
    own = [one for one in RECIPES.values() if one.maker in (makers if one.how is not How.MORPH else (kind,))]
    return (*own, *(one for one in RECIPES.values() if one.how is How.ADDON and one.maker == base != kind))


_RETOOLED = {recipe.maker for recipe in RECIPES.values() if recipe.how is How.WARP}


def on_card(match: Match, unit: Record) -> list[Recipe]:
    """The recipes that are on a unit's command card at all."""
    upgrades = match.players["upgrades"][unit["owner"]]
    return [
        recipe
        for recipe in (_recipes_of(int(unit["type"])) if unit["built"] >= 1 and not unit["expires_at"] else ())
        if recipe.how is not How.RESEARCH
        or not (upgrades[recipe.product] or (recipe.after and not upgrades[recipe.after]))
    ]


def addon_of(match: Match, unit: Record) -> tuple[int, ...]:
    """What its finished add-on counts as."""
    addon = match.find(int(unit["partner"]))
    finished = addon is not None and addon["traits"] & traits.ADDON and addon["built"] >= 1
    return counts_as(int(addon["type"])) if addon is not None and finished else ()


def _is_unlocked(match: Match, unit: Record, recipe: Recipe) -> bool:
    finished, orders = match.finished_types(unit["owner"]), match.pending(unit["owner"])[1]
    if not finished.issuperset(recipe.requires) or unit["unpowered"] or unit["traits"] & traits.SILENCED:
        return False
    if recipe.how is How.RESEARCH:
        return recipe.ability not in orders["ability"]
    if TYPES["traits"][recipe.product] & traits.HEROIC:
        return recipe.product not in finished and recipe.ability not in orders["ability"]
    if recipe.how is How.ADDON:
        return match.find(int(unit["partner"])) is None
    return (TECH_LAB in addon_of(match, unit) or not recipe.needs_tech_lab) and not unit["stock"]


def check(match: Match, unit: Record, recipe: Recipe) -> int:
    """The result of ordering a recipe that is `on_card`, wherever it is to stand."""
    player, letters = match.players[unit["owner"]], match.letters
    if not _is_unlocked(match, unit, recipe):
        return error.NotSupported
    slots, orders = match.pending(unit["owner"])
    jobs = orders["does"][slots == unit["slot"]].tolist()
    transforming = unit["stamped"] and unit["orders"] and match.orders["does"][unit["slot"], 0] == state.CAST
    if transforming or (recipe.how in _ONE_AT_A_TIME and state.PRODUCE in jobs):
        return error.CantQueueThatOrder
    if unit["traits"] & traits.HALL and not _MORPHS.isdisjoint(orders["ability"][slots == unit["slot"]].tolist()):
        return error.CantQueueThatOrder
    if jobs.count(state.PRODUCE) >= (QUEUE_WITH_REACTOR if REACTOR in addon_of(match, unit) else QUEUE):
        return error.QueueIsFull
    if recipe.how in (How.WARP, How.PLACE) and unit["ready_at"][0] > match.loop:
        return error.Cooldown
    if player["minerals"] < recipe.minerals:
        return error.NotEnoughMinerals
    if player["gas"] < recipe.gas:
        return error.NotEnoughVespene
    promised = letters["order"]["supply"][letters["owner"] == unit["owner"]].sum()
    if recipe.supply and player["supply"] + promised + recipe.supply > player["cap"]:
        return error.NotEnoughFood
    return error.Success if match.can_post else error.QueueIsFull


def check_site(match: Match, owner: int, recipe: Recipe, x: float, y: float, known_only: bool = True) -> int:
    """For a recipe that is SITED."""
    if not match.is_on_map((x, y)):
        return error.CantBuildLocationInvalid
    if recipe.how in (How.WARP, How.PLACE) and not match.sees(owner, (x, y)):
        return error.CantSeeBuildLocation
    if recipe.how is How.WARP:
        return match.sites.check_warp(owner, recipe.product, x, y)
    return match.sites.check(owner, recipe.product, x, y, known_only)


def order(match: Match, unit: Record, ability: int, target: int, place: Point | None, queued: bool) -> int:
    """A generic id can mean several recipes, such as each level of an upgrade."""
    recipe = next((one for one in on_card(match, unit) if ability in (one.ability, generic(one.ability))), None)
    return buy(match, unit, recipe, target, place, queued) if recipe else error.NotSupported


def _site_of(match: Match, unit: Record, recipe: Recipe, target: int, place: Point | None) -> Point | None:
    """Where the product is to be, or None if the order is not aimed as it must be."""
    if recipe.how is How.ADDON:
        stand = snap(recipe.maker, *place) if place else (unit["x"], unit["y"])
        return beside(stand) if not unit["stamped"] or np.allclose(stand, (unit["x"], unit["y"])) else None
    if recipe.how not in SITED:
        return None if place or target else (unit["x"], unit["y"])
    if TYPES["traits"][recipe.product] & traits.REFINERY:
        geyser = match.find(target)
        return None if geyser is None else (geyser["x"], geyser["y"])
    return snap(recipe.product, *place) if place and recipe.how is not How.WARP else place


def buy(match: Match, unit: Record, recipe: Recipe, target: int, place: Point | None, queued: bool) -> int:
    if (result := check(match, unit, recipe)) != error.Success:
        return result
    if (site := _site_of(match, unit, recipe, target, place)) is None:
        pumps = recipe.how is How.BUILD and TYPES["traits"][recipe.product] & traits.REFINERY
        return error.MustTargetUnit if pumps else error.Error
    if recipe.how in SITED and (result := check_site(match, unit["owner"], recipe, *site)) != error.Success:
        return result
    if recipe.how is How.ADDON and not unit["stamped"]:
        x, y = site[0] - ADDON_OFFSET[0], site[1] - ADDON_OFFSET[1]
        if (result := match.sites.check(unit["owner"], recipe.maker, x, y, True)) != error.Success:
            return result
        result, queued = match.tell([unit["slot"]], AbilityId.LAND.value, 0, x, y, queued).item(), True
        if result != error.Success or not match.can_post:
            return error.QueueIsFull
    match.pay(unit["owner"], recipe.minerals, recipe.gas)
    match.post(
        unit,
        queued,
        does=state.BUILD if recipe.how is How.BUILD else state.PRODUCE,
        ability=recipe.ability,
        product=recipe.product,
        target=target,
        x=site[0],
        y=site[1],
        # An egg, an add-on or a warp-in appears at once, and takes its time from there.
        loops=0 if recipe.via or recipe.how in SITED else recipe.loops,
        supply=recipe.supply,
        minerals=recipe.minerals,
        gas=recipe.gas,
    )
    return error.Success
