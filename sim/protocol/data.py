"""ResponseData: the engine always serves its own 5.0.14 facts."""

from functools import cache

import numpy as np
from s2clientprotocol import data_pb2, sc2api_pb2
from sc2.ids.ability_id import AbilityId
from sc2.ids.buff_id import BuffId
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from gamedata import traits
from gamedata.abilities import SCAN_RADIUS, SPELLS
from gamedata.recipes import BY_ABILITY, RESEARCHES, UNIT_RECIPES, How, generic
from gamedata.tables import LOOPS_PER_GAME_SECOND, type_id
from gamedata.units import AIR, GROUND, NEUTRALS, ROWS, TYPES, WEAPONS, name_of
from sim import state
from sim.rules import RULES

_Aim = data_pb2.AbilityData
_AIMS = dict.fromkeys((state.MOVE, state.ATTACK, state.SMART, state.RALLY, state.SUMMON), _Aim.PointOrUnit)
_AIMS |= dict.fromkeys((state.GATHER, state.HEAL, state.BUFF_TARGET), _Aim.Unit) | {state.SCAN: _Aim.Point}
_NO_TARGET = _Aim.Target.Value("None")


@cache
def game_data() -> sc2api_pb2.ResponseData:
    data = sc2api_pb2.ResponseData()
    _add_abilities(data)
    for kind in sorted({*ROWS, *NEUTRALS}):
        _describe_unit(data.units.add(), kind)
    for upgrade in UpgradeId:
        entry = data.upgrades.add(upgrade_id=upgrade.value, name=upgrade.name)
        if recipe := RESEARCHES.get(upgrade.value):
            entry.name, entry.mineral_cost, entry.vespene_cost = recipe.name, recipe.minerals, recipe.gas
            entry.research_time, entry.ability_id = recipe.loops, recipe.ability
    for buff in BuffId:
        data.buffs.add(buff_id=buff.value, name=buff.name)
    for effect in EffectId:
        data.effects.add(
            effect_id=effect.value, name=effect.name, radius=SCAN_RADIUS * (effect is EffectId.SCANNERSWEEP)
        )
    return data


def _add_abilities(data: sc2api_pb2.ResponseData) -> None:
    """All of the library's, so that a bot can name any; those that the engine lacks are not `available`."""
    known = {}
    for row in RULES.abilities:
        known[row["id"]] = known[row["generic"]] = {
            "target": _AIMS.get(row["does"], _NO_TARGET),
            "cast_range": row["range"],
        }
    for ability, recipe in BY_ABILITY.items():
        facts = {"target": _NO_TARGET}
        if recipe.how is How.BUILD:
            aim = _Aim.Unit if TYPES["traits"][recipe.product] & traits.REFINERY else _Aim.Point
            facts = {"target": aim, "is_building": True, "footprint_radius": TYPES["width"][recipe.product] / 2}
        elif recipe.how is How.ADDON:
            facts = {"target": _Aim.PointOrNone, "is_building": True, "footprint_radius": 3.5}
        known[ability] = known[generic(ability)] = facts
    for member in AbilityId:
        ability, name = member.value, member.name.title()
        link, _, button = name.partition("_")
        entry = data.abilities.add(ability_id=ability, link_name=link, button_name=button or link, friendly_name=name)
        entry.MergeFrom(_Aim(available=ability in known, **known.get(ability, {})))
        if generic(ability) != ability:
            entry.remaps_to_ability_id = generic(ability)


def _describe_unit(entry: data_pb2.UnitTypeData, kind: int) -> None:
    facts = TYPES[kind]
    entry.unit_id, entry.name, entry.available, entry.race = kind, name_of(kind), True, facts["race"]
    entry.mineral_cost, entry.vespene_cost = int(facts["minerals"]), int(facts["gas"])
    entry.food_required, entry.food_provided = facts["supply"], facts["provides"]
    entry.armor, entry.sight_range = facts["armor"], facts["sight"]
    entry.movement_speed = facts["speed"] * LOOPS_PER_GAME_SECOND
    entry.attributes.extend(bit for bit in range(1, 11) if facts["traits"] >> bit & 1)
    entry.has_minerals = bool(facts["traits"] & traits.MINERALS)
    entry.has_vespene = bool(facts["traits"] & traits.GEYSER)
    if facts["base"] != kind:
        entry.unit_alias = facts["base"]
    entry.tech_alias.extend(map(type_id, ROWS.get(kind, {}).get("counts_as", "").split()))
    for spell in SPELLS:
        if spell.product.value == kind:
            entry.ability_id = spell.id.value
    if recipe := UNIT_RECIPES.get(kind):
        entry.ability_id, entry.build_time = recipe.ability, recipe.loops
        entry.require_attached = recipe.needs_tech_lab and not recipe.requires
        entry.tech_requirement = next(iter(recipe.requires), UnitTypeId.TECHLAB.value * recipe.needs_tech_lab)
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
