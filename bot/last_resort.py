"""Orders for units whose manager has failed. They need only the observation: anything else may be at fault."""

from math import dist

from s2clientprotocol import raw_pb2, sc2api_pb2

from gamedata import traits
from gamedata.units import TYPES
from maps.terrain import Point
from world.orders import ATTACK, GATHER
from world.outbox import Outbox

NEAR = 30  # cells
ARMY_SUPPLY = 40  # from which the army goes looking for the enemy


def _place(unit: raw_pb2.Unit) -> Point:
    return unit.pos.x, unit.pos.y


def _units(observation: sc2api_pb2.Observation, alliance: int, having: int = 0, lacking: int = 0) -> list[raw_pb2.Unit]:
    units = (
        (unit, TYPES["traits"][unit.unit_type]) for unit in observation.raw_data.units if unit.alliance == alliance
    )
    return [unit for unit, bits in units if bits & having == having and not bits & lacking]


def keep_fighting(observation: sc2api_pb2.Observation, info: sc2api_pb2.ResponseGameInfo, outbox: Outbox) -> None:
    """The army attack-moves at enemies that are near it or our buildings, and once it is large, at the rest."""
    ours = _units(observation, raw_pb2.Self, lacking=traits.NOT_ARMY)
    army = [unit for unit in ours if not TYPES["provides"][unit.unit_type]]
    posts = [_place(unit) for unit in (*army[::8], *_units(observation, raw_pb2.Self, traits.HALL))]
    enemies = [_place(unit) for unit in _units(observation, raw_pb2.Enemy, lacking=traits.DECOY)]
    goals = [place for place in enemies if any(dist(place, post) < NEAR for post in posts)]
    if not goals and observation.player_common.food_army >= ARMY_SUPPLY:
        goals = enemies or [(start.x, start.y) for start in info.start_raw.start_locations]
    for unit in army:
        if goals and unit.tag not in outbox.taken and not unit.weapon_cooldown:
            outbox.give(unit.tag, ATTACK, place=min(goals, key=lambda goal: dist(goal, _place(unit))))


def keep_mining(observation: sc2api_pb2.Observation, outbox: Outbox) -> None:
    fields = _units(observation, raw_pb2.Neutral, traits.MINERALS)
    for unit in _units(observation, raw_pb2.Self, traits.WORKER):
        if fields and not unit.orders and unit.tag not in outbox.taken:
            outbox.give(unit.tag, GATHER, min(fields, key=lambda field: dist(_place(field), _place(unit))).tag)
