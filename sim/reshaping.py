"""Footprints that spells change: buildings lift, land, root, sink into the ground, or are summoned."""

import numpy as np
from s2clientprotocol import error_pb2 as error

from gamedata import traits
from gamedata.abilities import SPELLS
from gamedata.recipes import TAKES_ADDON, beside, generic
from gamedata.tables import type_id
from gamedata.units import TYPES, counts_as, name_of
from sim import state
from sim.match import Match
from sim.state import Record

# What each spell that is aimed at a site puts there, by ability id.
SITED = {
    ability: kind
    for spell in SPELLS
    for kind in (spell.mode.value or max((one.summons.value for one in spell.effects), default=0),)
    if TYPES["width"][kind] and spell.aim.name == "POINT"
    for ability in (generic(spell.id.value), spell.id.value)
}


def reshape(match: Match, unit: Record) -> None:
    """A change that has no room is undone, and so is a summons."""
    owner, kind, former = int(unit["owner"]), int(unit["type"]), int(unit["former"])
    result = error.Success
    if TYPES["width"][kind] and not unit["stamped"]:
        result = match.sites.check(owner, kind, unit["x"], unit["y"], ignoring=unit["slot"])
    elif TYPES["traits"][former] & traits.WALKABLE and match.sites.is_occupied(owner, kind, unit["x"], unit["y"]):
        result = error.CantLandLocationInvalid
    if result != error.Success:
        ability = next(spell.id.value for spell in SPELLS if kind in (spell.mode.value, SITED.get(spell.id.value)))
        match.news[owner].errors.append((int(unit["tag"]), ability, result))
        unit["type"], unit["state"] = former or kind, state.ALIVE if former else state.FREE
    unit["stamped"] = TYPES["width"][unit["type"]] > 0
    if not unit["stamped"]:
        match.part_with_addon(unit)
    elif unit["type"] in TAKES_ADDON:
        _adopt_addon(match, unit)
    match.restamp()


def _adopt_addon(match: Match, building: Record) -> None:
    units = match.units
    x, y = beside((building["x"], building["y"]))
    there = (units["x"] == x) & (units["y"] == y)
    there &= (units["state"] == state.ALIVE) & (units["owner"] == building["owner"])
    for slot in np.flatnonzero(there & (units["traits"] & traits.ADDON != 0)):
        plain = counts_as(int(units["type"][slot]))[-1]
        units["type"][slot] = type_id(name_of(int(building["type"])) + name_of(plain))
        building["partner"] = units["tag"][slot]
