"""Orders that cost resources: checked as the game checks them, and paid for on ordering."""

import numpy as np
from s2clientprotocol import error_pb2 as error

from gamedata import traits
from gamedata.recipes import ADDON_OFFSET, REACTOR, RECIPES, TECH_LAB, How, Recipe, generic
from gamedata.units import TYPES, counts_as
from sim import state
from sim.match import Match
from sim.sites import snap
from sim.state import Record

QUEUE, QUEUE_WITH_REACTOR = 5, 8
_BY_ID: dict[int, list[Recipe]] = {}
for _recipe in RECIPES.values():
    for _ability in {_recipe.ability, generic(_recipe.ability)}:
        _BY_ID.setdefault(_ability, []).append(_recipe)


def is_purchase(ability: int) -> bool:
    return ability in _BY_ID


def can_make(match: Match, unit: Record, recipe: Recipe) -> bool:
    """Whether the recipe is on this unit's command card at all."""
    kind = int(unit["type"])
    if recipe.how is How.RESEARCH:
        upgrades = match.players["upgrades"][unit["owner"]]
        if upgrades[recipe.product] or (recipe.after and not upgrades[recipe.after]):
            return False
    return unit["built"] >= 1 and recipe.maker in (counts_as(kind) if recipe.how is not How.MORPH else (kind,))


def recipe_for(match: Match, unit: Record, ability: int) -> Recipe | None:
    """A generic id can mean several, such as each level of an upgrade."""
    return next((recipe for recipe in _BY_ID[ability] if can_make(match, unit, recipe)), None)


def addon_of(match: Match, unit: Record) -> tuple[int, ...]:
    """What its finished add-on counts as."""
    addon = match.find(int(unit["partner"]))
    finished = addon is not None and addon["traits"] & traits.ADDON and addon["built"] >= 1
    return counts_as(int(addon["type"])) if addon is not None and finished else ()


def check(match: Match, unit: Record, recipe: Recipe) -> int:
    """The result of ordering a recipe that `can_make` allows, wherever it is to stand."""
    owner = unit["owner"]
    player = match.players[owner]
    if not match.finished_types(owner).issuperset(recipe.requires) or unit["unpowered"]:
        return error.NotSupported
    if recipe.needs_tech_lab and TECH_LAB not in addon_of(match, unit):
        return error.NotSupported
    slots, orders = match.pending(owner)
    if recipe.how is How.RESEARCH and (orders["ability"] == recipe.ability).any():
        return error.NotSupported
    jobs = orders[(slots == unit["slot"]) & (orders["does"] == state.PRODUCE)]
    if recipe.how in (How.MORPH, How.HATCH, How.ADDON) and len(jobs):
        return error.CantQueueThatOrder
    if recipe.how is How.ADDON and match.find(int(unit["partner"])) is not None:
        return error.NotSupported
    if len(jobs) >= (QUEUE_WITH_REACTOR if REACTOR in addon_of(match, unit) else QUEUE):
        return error.QueueIsFull
    if player["minerals"] < recipe.minerals:
        return error.NotEnoughMinerals
    if player["gas"] < recipe.gas:
        return error.NotEnoughVespene
    letters = match.worlds.letters[0, : match.clock["letters"]]
    promised = letters["order"]["supply"][np.isin(letters["tag"], match.units["tag"][slots])].sum()
    if recipe.supply and player["supply"] + promised + recipe.supply > player["cap"]:
        return error.NotEnoughFood
    return error.QueueIsFull if match.clock["letters"] == match.worlds.letters.shape[1] else error.Success


def buy(
    match: Match, unit: Record, recipe: Recipe, target: int, place: tuple[float, float] | None, queued: bool
) -> int:
    if (result := check(match, unit, recipe)) != error.Success:
        return result
    x, y = unit["x"], unit["y"]
    if recipe.how is How.BUILD:
        geyser = match.find(target)
        on_geyser = bool(TYPES["traits"][recipe.product] & traits.REFINERY)
        if on_geyser and geyser is not None:
            x, y = geyser["x"], geyser["y"]
        elif place and not on_geyser:
            x, y = snap(recipe.product, *place)
        else:
            return error.MustTargetUnit if on_geyser else error.Error
    elif recipe.how is How.ADDON and (place is None or np.allclose(place, (x, y))):
        x, y = x + ADDON_OFFSET[0], y + ADDON_OFFSET[1]
    elif place or target:
        return error.Error
    if recipe.how in (How.BUILD, How.ADDON):
        result = match.sites.check(unit["owner"], recipe.product, x, y, known_only=True)
        if result != error.Success:
            return result
    match.pay(unit["owner"], recipe.minerals, recipe.gas)
    does = state.BUILD if recipe.how is How.BUILD else state.PRODUCE
    # An egg or an add-on appears at once, and takes its time from there.
    loops = 0 if recipe.via or recipe.how is How.ADDON else recipe.loops
    letter = match.worlds.letters[0, match.clock["letters"]]
    letter["tag"], letter["due"], letter["queued"] = unit["tag"], match.loop + match.clock["delay"], queued
    order = {"target": target, "x": x, "y": y, "loops": loops, "supply": recipe.supply, "ability": recipe.ability}
    order |= {"row": recipe.product, "minerals": recipe.minerals, "gas": recipe.gas, "does": does}
    letter["order"] = tuple(order.get(name, 0) for name in state.ORDER.names or ())
    match.clock["letters"] += 1
    return error.Success
