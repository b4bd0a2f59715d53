"""One observation, as arrays. Nothing here is kept from frame to frame but tags and positions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from s2clientprotocol import raw_pb2, sc2api_pb2
from sc2.ids.ability_id import AbilityId
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId

from gamedata.abilities import SPELLS
from gamedata.abilities.buffs import BUFFS
from gamedata.recipes import BY_ABILITY, generic
from gamedata.tables import FIRST_HONEST_BUILD, Array
from maps.terrain import VISIBLE, unpack
from world.orders import GATHER, MOVE, RETURN
from world.units import UNIT

NEUTRAL = np.dtype([("tag", "u8"), ("type", "i4"), ("x", "f4"), ("y", "f4")], align=True)
# The radius of each effect that is worth stepping out of, and whether it hurts its owner's units too.
HAZARDS = {
    EffectId.PSISTORMPERSISTENT.value: (1.5, True),
    EffectId.RAVAGERCORROSIVEBILECP.value: (0.5, True),
    EffectId.NUKEPERSISTENT.value: (8.0, True),
    EffectId.BLINDINGCLOUDCP.value: (2.0, False),
}
NOVA, NOVA_RADIUS = UnitTypeId.DISRUPTORPHASED.value, 2.5  # a Disruptor's ball, with room for its flight
_NOT_UNITS = {effect.shown_as.value for spell in SPELLS for effect in spell.effects} - {0}
_GENERIC = {ability.value: generic(ability.value) for ability in AbilityId}
_CLOAKED, _VISIBLE = raw_pb2.Cloaked, raw_pb2.Visible
_BUFF_BITS = {buff.id.value: buff.bit for buff in BUFFS}


class Job(NamedTuple):
    """An order that makes something."""

    maker: int
    ability: int
    progress: float
    target: int
    x: float
    y: float


@dataclass(frozen=True)
class Frame:
    loop: int
    minerals: int
    gas: int
    supply: int
    cap: int
    own: Array  # UNIT
    enemy: Array  # UNIT, with the snapshots of buildings
    neutral: Array  # NEUTRAL
    jobs: list[Job]
    upgrades: frozenset[int]
    deaths: frozenset[int]
    visible: Array
    creep: Array
    hazards: Array  # (n, 3): x, y, radius
    killed: float  # value, so far
    lost: float

    @classmethod
    def read(cls, observation: sc2api_pb2.Observation, base_build: int) -> "Frame":
        raw, common = observation.raw_data, observation.player_common
        own, enemy, neutral, jobs = [], [], [], list[Job]()
        for unit in raw.units:
            alliance = unit.alliance
            if alliance == raw_pb2.Neutral:
                place = unit.pos
                neutral.append((unit.tag, unit.unit_type, place.x, place.y))
            elif unit.is_blip or unit.is_hallucination or unit.unit_type in _NOT_UNITS:
                continue
            elif alliance == raw_pb2.Enemy:
                enemy.append(_row(unit, jobs))
            elif alliance == raw_pb2.Self and unit.display_type != raw_pb2.Placeholder:
                own.append(_row(unit, jobs))
        visible, ours, foes = unpack(raw.map_state.visibility) == VISIBLE, np.array(own, UNIT), np.array(enemy, UNIT)
        if base_build < FIRST_HONEST_BUILD:
            foes["hidden"] |= ~at(visible, foes["x"], foes["y"])
        hazards = [
            (place.x, place.y, HAZARDS[effect.effect_id][0])
            for effect in raw.effects
            if effect.effect_id in HAZARDS and (HAZARDS[effect.effect_id][1] or effect.alliance != raw_pb2.Self)
            for place in effect.pos
        ]
        hazards += [
            (x, y, NOVA_RADIUS) for side in (ours, foes) for x, y in side[["x", "y"]][side["type"] == NOVA].tolist()
        ]
        killed, lost = killed_and_lost(observation)
        return cls(
            *(observation.game_loop, common.minerals, common.vespene, common.food_used, common.food_cap),
            *(ours, foes, np.array(neutral, NEUTRAL)),
            jobs=jobs,
            upgrades=frozenset(raw.player.upgrade_ids),
            deaths=frozenset(raw.event.dead_units),
            visible=visible,
            creep=unpack(raw.map_state.creep),
            hazards=np.array(hazards, np.float32).reshape(-1, 3),
            killed=killed,
            lost=lost,
        )


def killed_and_lost(observation: sc2api_pb2.Observation) -> tuple[float, float]:
    score = observation.score.score_details
    lost = sum(amount for resource in (score.lost_minerals, score.lost_vespene) for _, amount in resource.ListFields())
    return score.killed_value_units + score.killed_value_structures, lost


def at(grid: Array, x: Array, y: Array) -> Array:
    """The cells under some places; one off the map reads as the nearest edge."""
    return grid.take(np.ravel_multi_index((y.astype(int), x.astype(int)), grid.shape, mode="clip"))


def _row(unit: raw_pb2.Unit, jobs: list[Job]) -> tuple[float, ...]:
    """In the order of UNIT's fields. Adds the unit's jobs to `jobs`."""
    tag, place, orders = unit.tag, unit.pos, unit.orders
    order = target = buffs = 0
    target_x = target_y = 0.0
    if count := len(orders):
        for index, one in enumerate(orders):
            ability, aim = one.ability_id, one.target_world_space_pos
            # A worker that is speed mining is at work, whatever its first order.
            if index == 0 or (index == 1 and order == MOVE and _GENERIC[ability] in (GATHER, RETURN)):
                order, target, target_x, target_y = _GENERIC[ability], one.target_unit_tag, aim.x, aim.y
            if ability in BY_ABILITY:
                jobs.append(Job(tag, ability, one.progress, one.target_unit_tag, aim.x, aim.y))
    if buff_ids := unit.buff_ids:
        for buff in buff_ids:
            buffs |= _BUFF_BITS.get(buff, 0)
    cloaked = unit.cloak == _CLOAKED
    return (
        tag, target, unit.add_on_tag, buffs,
        place.x, place.y, unit.facing, unit.radius, unit.health, unit.health_max, unit.shield, unit.energy,
        unit.build_progress, 0, unit.weapon_cooldown, target_x, target_y,
        unit.unit_type, unit.vespene_contents, order, count, unit.cargo_space_taken,
        unit.attack_upgrade_level, unit.armor_upgrade_level,
        unit.is_flying, cloaked or unit.display_type != _VISIBLE, cloaked,
    )  # fmt: skip
