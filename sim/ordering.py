"""A player's order to a selection of units: who carries it out, and by which mechanism."""

from collections.abc import Iterable
from math import isfinite

from s2clientprotocol import error_pb2 as error
from sc2.ids.ability_id import AbilityId

from gamedata.abilities import SPELLS
from gamedata.abilities.protoss import MERGERS
from gamedata.abilities.spell import Trigger
from gamedata.recipes import generic
from gamedata.tables import NOWHERE
from maps.terrain import Point
from sim import cancelling, economy, purchases
from sim.match import Match
from sim.reshaping import SITED
from sim.rules import RULES, rows_of
from sim.sites import snap
from sim.state import Record

MERGE = AbilityId.MORPH_ARCHON.value
_CAST_BY_ONE = {ability for one in SPELLS if not one.is_for_all for ability in (one.id.value, generic(one.id.value))}


def _first_success(results: Iterable[int]) -> int:
    """Draws no result after a success. If there is none, the first refusal stands for all."""
    refusals = []
    for result in results:
        if result == error.Success:
            return result
        refusals.append(result)
    return refusals[0]


def order(
    match: Match, owner: int, tags: list[int], ability: int, target: int, place: Point | None, queued: bool
) -> int:
    """Returns the protocol's result, a success if any of the units takes the order."""
    units = [unit for tag in dict.fromkeys(tags) if (unit := match.find(tag)) is not None and not unit["berth"]]
    if not units or (place and not (isfinite(place[0]) and isfinite(place[1]))):
        return error.Error
    if any(unit["owner"] != owner for unit in units):
        return error.YouCantControlThatUnit
    if purchases.is_purchase(ability):
        idlest_first = sorted(units, key=lambda unit: unit["orders"])
        return _first_success(purchases.order(match, unit, ability, target, place, queued) for unit in idlest_first)
    if ability == MERGE:
        return merge(match, units, queued)
    if ability in cancelling.CANCELS and not any(_knows(unit, ability) for unit in units):
        return _first_success(cancelling.order_cancel(match, unit, ability) for unit in units)
    site = match.find(target) if ability == economy.SMART else None
    if site is not None and any(economy.resume_building(match, unit, site, queued) for unit in units):
        return error.Success
    if ability in SITED and place:
        return _first_success(_put_down(match, unit, ability, place, queued) for unit in units)
    x, y = (max(place[0], 0), max(place[1], 0)) if place else (NOWHERE, NOWHERE)
    slots = [unit["slot"] for unit in units]
    if ability in _CAST_BY_ONE:
        return _first_success(match.tell([slot], ability, target, x, y, queued).item() for slot in slots)
    return _first_success(match.tell(slots, ability, target, x, y, queued).tolist())


def _knows(unit: Record, ability: int) -> bool:
    known = RULES.abilities[rows_of(unit["type"])]
    return ability in known["id"] or (ability in known["generic"] and not unit["orders"])


def _put_down(match: Match, unit: Record, ability: int, place: Point, queued: bool) -> int:
    """A spell that needs a site."""
    talents = RULES.talents[unit["type"]]
    usable = RULES.abilities[talents["rows"][: talents["usable"]]]
    specific = usable["id"][(usable["id"] == ability) | (usable["generic"] == ability)].tolist()
    if not specific:
        return error.NotSupported
    x, y = snap(SITED[specific[0]], *place)
    if (
        not unit["top_speed"]
        and not queued
        and abs(complex(x - unit["x"], y - unit["y"])) > usable["range"].max() + 0.5
    ):
        return error.TargetIsOutOfRange if match.ask(unit["slot"], ability)[0] == error.Success else error.NotSupported
    result = match.sites.check(unit["owner"], SITED[specific[0]], x, y, known_only=True, ignoring=unit["slot"])
    return result if result != error.Success else match.tell([unit["slot"]], ability, 0, x, y, queued).item()


def merge(match: Match, units: list[Record], queued: bool) -> int:
    """Each templar walks to the nearest other one."""
    templar, result = [unit for unit in units if unit["type"] in MERGERS], error.NotSupported
    while len(templar) > 1:
        first = templar.pop()
        far = [abs(complex(one["x"] - first["x"], one["y"] - first["y"])) for one in templar]
        second = templar.pop(far.index(min(far)))
        for one, other in ((first, second), (second, first)):
            result = match.tell([one["slot"]], MERGERS[one["type"]].id.value, other["tag"], queued=queued).item()
    return result


def toggle_autocast(match: Match, owner: int, tags: list[int], ability: int) -> int:
    result = error.NotSupported
    for unit in (unit for tag in set(tags) if (unit := match.find(tag)) is not None and unit["owner"] == owner):
        row = RULES.talents["triggers"][unit["type"], Trigger.AUTO]
        if row >= 0 and ability and ability in RULES.abilities[["id", "generic"]][row].tolist():
            unit["toggled"], result = not unit["toggled"], error.Success
    match.settle()
    return result
