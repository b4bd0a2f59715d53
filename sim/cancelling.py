"""Cancelling: a job in a queue is refunded in full, and a building or a morph by three quarters."""

from s2clientprotocol import error_pb2 as error
from sc2.ids.ability_id import AbilityId as A

from gamedata import traits
from gamedata.recipes import BY_ABILITY, How, generic, recipe_of
from gamedata.units import KITS, RACES, TYPES
from sim import state
from sim.match import Match
from sim.rules import RULES
from sim.state import Record

REFUND = 0.75
_GENERIC = (A.CANCEL.value, A.CANCEL_LAST.value, A.HALT.value)
CANCELS = {one.value for one in A if generic(one.value) in _GENERIC}


def cancel_ability(match: Match, unit: Record) -> int:
    """The id under which the unit can cancel what it is doing, or 0."""
    order = match.orders[unit["slot"], 0]
    does = order["does"] if unit["orders"] else state.STOP
    if unit["built"] < 1 and unit["stamped"]:
        return A.CANCEL_BUILDINPROGRESS.value
    if does == state.PRODUCE:
        queued = BY_ABILITY[order["ability"]].how not in (How.MORPH, How.ADDON)
        return A.CANCEL_QUEUE5.value if queued else A.CANCEL.value
    if does == state.CAST and not RULES.abilities["steady"][order["row"]]:
        return A.CANCEL.value
    return A.HALT_TERRANBUILD.value if does == state.CONSTRUCT else 0


def order_cancel(match: Match, unit: Record, ability: int) -> int:
    if generic(cancel_ability(match, unit)) != generic(ability) or not match.can_post:
        return error.NotSupported
    match.post(unit, False, does=state.CANCEL)
    return error.Success


def cancel(match: Match, unit: Record) -> None:
    """Once the order has arrived."""
    ability = cancel_ability(match, unit)
    if not ability or unit["state"] != state.ALIVE:
        return
    if unit["built"] < 1:
        _abandon_site(match, unit)
        return
    place = unit["orders"] - 1 if generic(ability) == A.CANCEL_LAST.value else 0
    order = match.orders[unit["slot"], place].copy()
    match.drop_order(unit, place)
    if order["does"] != state.PRODUCE:
        return
    recipe = BY_ABILITY[order["ability"]]
    if recipe.how is How.ADDON and (addon := match.find(int(unit["partner"]))) is not None:
        _abandon_site(match, addon)
        return
    share = REFUND if recipe.how is How.MORPH else 1
    match.pay(unit["owner"], -int(recipe.minerals * share), -int(recipe.gas * share))
    if unit["type"] == recipe.via:
        unit["type"], unit["state"] = recipe.maker, state.DEAD if recipe.how is How.HATCH else state.ALIVE
        match.settle()


def _abandon_site(match: Match, site: Record) -> None:
    site["state"], kind = state.DEAD, int(site["type"])
    recipe = recipe_of(kind)
    if recipe is None:
        return
    match.pay(site["owner"], -int(recipe.minerals * REFUND), -int(recipe.gas * REFUND))
    if recipe.how is How.BUILD and TYPES["race"][kind] == RACES["Zerg"] and not match.is_full:
        match.spawn(KITS[RACES["Zerg"]].worker, site["owner"], site["x"], site["y"])
    if site["traits"] & traits.ADDON:
        for slot in match.of(site["owner"]):
            if match.units["partner"][slot] == site["tag"] and match.orders["product"][slot, 0] == kind:
                match.units["orders"][slot] = 0
