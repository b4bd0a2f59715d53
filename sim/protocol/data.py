"""ResponseData: the engine always serves its own 5.0.14 facts."""

from functools import cache
from typing import Any

import numpy as np
from s2clientprotocol import data_pb2, sc2api_pb2
from sc2.ids.ability_id import AbilityId
from sc2.ids.buff_id import BuffId
from sc2.ids.effect_id import EffectId
from sc2.ids.upgrade_id import UpgradeId

from gamedata import traits
from gamedata.abilities import SPELLS
from gamedata.abilities.spell import Aim
from gamedata.recipes import BY_ABILITY, RESEARCHES, TECH_LAB, UNIT_RECIPES, How, generic
from gamedata.tables import LOOPS_PER_GAME_SECOND, number, read_table, type_id
from gamedata.units import AIR, GROUND, NEUTRALS, ROWS, TYPES, WEAPONS, name_of
from sim.cancelling import CANCELS
from sim.ordering import MERGE
from sim.protocol.observation import EFFECT_RADII
from sim.reshaping import SITED
from sim.rules import RULES

_Ability = data_pb2.AbilityData
_EFFECT_UNITS = {type_id(name): name for name in ("ForceField", "KD8Charge", "ParasiticBombDummy")}
# The game says that these are made by another ability than the one ordered, and bots count what is pending by it.
_LISTED_AS = dict.fromkeys(("Changeling", "Archon", "MULE", "AdeptPhaseShift"), ("NULL_NULL", 0)) | {
    "TechLab": ("TECHLABMORPH_TECHLABMORPH", 2),
    "Reactor": ("REACTORMORPH_REACTORMORPH", 2),
    "Baneling": ("MORPHZERGLINGTOBANELING_BANELING", 320),
    "AutoTurret": ("RAVENBUILD_AUTOTURRET", 16),
    "CreepTumorBurrowed": ("BURROWCREEPTUMORDOWN_BURROWDOWN", 19),
    "LocustMP": ("SPAWNINFESTEDTERRAN_LOCUSTMP", 0),
    "LocustMPFlying": ("LOCUSTMPMORPHTOAIR_LOCUSTMPFLYINGSWOOP", 8),
    "DisruptorPhased": ("PURIFICATIONNOVAMORPH_PURIFICATIONNOVA", 0),
    "LiberatorAG": ("LIBERATORMORPHTOAG_LIBERATORAGMODE", 65),
}


@cache
def _abilities() -> dict[int, dict[str, Any]]:
    """Those that the engine has, with their fields of AbilityData."""
    known: dict[int, dict[str, Any]] = {ability: {"target": Aim.NONE} for ability in (*CANCELS, MERGE)}
    for ability, general, aim in RULES.abilities[["id", "generic", "aim"]].tolist():
        known[ability] = known[general] = {"target": aim}
    for ability, kind in SITED.items():
        if TYPES["traits"][kind] & traits.WALKABLE:  # the game gives no footprint for landing, rooting or a turret
            known[ability] = known[ability] | {"is_building": True, "footprint_radius": TYPES["width"][kind] / 2}
    for ability, recipe in BY_ABILITY.items():
        facts: dict[str, Any] = {"target": Aim.POINT if recipe.how is How.WARP else Aim.NONE}
        if recipe.how in (How.BUILD, How.PLACE):
            aim = Aim.UNIT if TYPES["traits"][recipe.product] & traits.REFINERY else Aim.POINT
            facts = {"target": aim, "is_building": True, "footprint_radius": TYPES["width"][recipe.product] / 2}
        elif recipe.how is How.ADDON:
            facts = {"target": _Ability.PointOrNone, "is_building": True, "footprint_radius": 3.5}
        known[ability] = known[generic(ability)] = facts
    del known[AbilityId.NULL_NULL.value]
    return known


def aim_of(ability: int) -> int:
    return _abilities()[ability]["target"]


@cache
def game_data() -> sc2api_pb2.ResponseData:
    data = sc2api_pb2.ResponseData()
    _add_abilities(data)
    for kind in sorted({*ROWS, *NEUTRALS, *_EFFECT_UNITS}):
        _describe_unit(data.units.add(), kind)
    for upgrade in UpgradeId:
        entry = data.upgrades.add(upgrade_id=upgrade.value, name=upgrade.name)
        if recipe := RESEARCHES.get(upgrade.value):
            entry.name, entry.mineral_cost, entry.vespene_cost = recipe.name, recipe.minerals, recipe.gas
            entry.research_time, entry.ability_id = recipe.loops, recipe.ability
    for buff in BuffId:
        data.buffs.add(buff_id=buff.value, name=buff.name)
    for effect in EffectId:
        data.effects.add(effect_id=effect.value, name=effect.name, radius=EFFECT_RADII.get(effect, 0))
    return data


def _add_abilities(data: sc2api_pb2.ResponseData) -> None:
    """All of the library's, so that a bot can name any; those that the engine lacks are not `available`."""
    known, names = _abilities(), {row.pop("ability"): row for row in read_table("ability_names")}
    for member in AbilityId:
        ability, name = member.value, member.name.title()
        link, _, button = name.partition("_")
        entry = data.abilities.add(ability_id=ability, available=ability in known, **known.get(ability, {}))
        listed = names.get(member.name, {"link_name": link, "button_name": button or link, "friendly_name": name})
        entry.MergeFrom(_Ability(**listed | {"cast_range": number(listed.get("cast_range", ""))}))
        if generic(ability) != ability:
            entry.remaps_to_ability_id = generic(ability)


def _describe_unit(entry: data_pb2.UnitTypeData, kind: int) -> None:
    facts = TYPES[kind]
    entry.unit_id, entry.available, entry.race = kind, True, facts["race"]
    entry.name = _EFFECT_UNITS.get(kind) or name_of(kind)
    entry.mineral_cost, entry.vespene_cost = int(facts["minerals"]), int(facts["gas"])
    entry.food_required, entry.food_provided = facts["supply"], facts["provides"]
    entry.armor, entry.sight_range = facts["armor"], facts["sight"]
    entry.movement_speed = facts["speed"] * LOOPS_PER_GAME_SECOND
    entry.attributes.extend(bit for bit in range(1, 11) if facts["traits"] >> bit & 1)
    entry.has_minerals = bool(facts["traits"] & traits.MINERALS)
    entry.has_vespene = bool(facts["traits"] & (traits.GEYSER | traits.REFINERY))
    if facts["base"] != kind:
        entry.unit_alias = facts["base"]
    entry.tech_alias.extend(map(type_id, ROWS.get(kind, {}).get("counts_as", "").split()))
    if entry.name.startswith("Viking"):
        entry.tech_alias.append(type_id("Viking"))
    entry.cargo_size = int(facts["cargo"])
    for spell in SPELLS:
        if spell.mode.value == kind:
            entry.ability_id, entry.build_time = spell.id.value, spell.loops
        for effect in (one for one in spell.effects if one.summons.value == kind and not one.buff):
            entry.ability_id, entry.build_time = spell.id.value, effect.rises
    if recipe := UNIT_RECIPES.get(kind):
        entry.ability_id, entry.build_time = recipe.ability, recipe.loops
        entry.require_attached = recipe.needs_tech_lab and not recipe.requires
        # Of several requirements, the game lists none.
        needs = [*recipe.requires, *[TECH_LAB] * recipe.needs_tech_lab, *[recipe.maker] * (recipe.how is How.PLACE)]
        entry.tech_requirement = needs[0] if len(needs) == 1 and not facts["traits"] & traits.HEROIC else 0
    if entry.name in _LISTED_AS:
        entry.ability_id, entry.build_time = AbilityId[_LISTED_AS[entry.name][0]].value, _LISTED_AS[entry.name][1]
    both = WEAPONS[kind, GROUND] == WEAPONS[kind, AIR]
    for layer, hits in (
        [(GROUND, data_pb2.Weapon.Any)] if both else [(AIR, data_pb2.Weapon.Air), (GROUND, data_pb2.Weapon.Ground)]
    ):
        weapon = WEAPONS[kind, layer]
        if weapon["damage"] and not weapon["unlisted"]:
            listed = entry.weapons.add(type=hits, damage=weapon["damage"], attacks=int(weapon["attacks"]))
            listed.range, listed.speed = weapon["range"], weapon["period"] / LOOPS_PER_GAME_SECOND
            if weapon["bonus"]:
                listed.damage_bonus.add(attribute=int(np.log2(weapon["bonus_against"])), bonus=weapon["bonus"])
