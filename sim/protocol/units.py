"""The units of a player's observation, hiding all that the game hides."""

from typing import Any

import numpy as np
from s2clientprotocol import raw_pb2
from sc2.ids.buff_id import BuffId
from sc2.ids.unit_typeid import UnitTypeId as U

from gamedata import traits
from gamedata.abilities.buffs import BUFFS
from gamedata.abilities.spell import Aim
from gamedata.tables import Array, select
from gamedata.units import RACES, TYPE_COUNT, TYPES
from sim import state
from sim.economy import MINING_RADIUS
from sim.protocol import wire
from sim.protocol.sight import NEUTRAL_OWNER, Sight, ground_z
from sim.rules import EFFECTS, HARVESTS, RULES

FLYING_HEIGHT = 3.75
BUILDING_FACING = 3.9253
SCREEN = (12, 9)  # half its width and height
RADAR_RADIUS = 22
_CARRIED = np.zeros((4, 2), int)  # by race: minerals, gas
_CARRIED[:, 0] = BuffId.CARRYMINERALFIELDMINERALS.value
for _race, _suffix in (("Terran", ""), ("Protoss", "PROTOSS"), ("Zerg", "ZERG")):
    _CARRIED[RACES[_race], 1] = BuffId[f"CARRYHARVESTABLEVESPENEGEYSERGAS{_suffix}"].value
_BUFF_IDS = np.array([buff.id.value for buff in BUFFS])
_RETURNS = np.zeros(TYPE_COUNT, int)
_RETURNS[list(HARVESTS)] = [back.value for _, back in HARVESTS.values()]
_SHOWS_COOLDOWN = ~np.isin(np.arange(TYPE_COUNT), [U.CARRIER.value, U.ORACLE.value, U.BATTLECRUISER.value])
_AIMED = RULES.abilities["aim"] != Aim.NONE
_SHOWN_AS = np.array([effect.shown_as.value for effect in EFFECTS])
_FACTS = {name: TYPES[name].copy() for name in ("shields", "energy", "sight", "holds", "radius", "race", "traits")}


def _has(units: Array, bits: int) -> Array:
    return units["traits"] & bits != 0


def _write(count: int, columns: dict[str, Any]) -> bytes:
    return wire.write(raw_pb2.ObservationRaw.DESCRIPTOR, "units", count, columns) if count else b""


def write_units(sight: Sight, marks_glimpses_visible: bool) -> bytes:
    """As an ObservationRaw. A glimpse is of an attacker on high ground, which cannot be targeted."""
    game, owner = sight.game, sight.owner
    alive, seen = game.units["state"] == state.ALIVE, game.units["seen"] >> owner & 1 != 0
    glimpsed = (game.units["glimpsed_until"] > game.loop) & ~game.units["stamped"]
    units = select(game.units, alive & (seen | glimpsed))
    own, unseen = units["owner"] == owner, units["seen"] >> owner & 1 == 0
    plain = (units["detected"] >> owner & 1 != 0) | (unseen & marks_glimpses_visible)
    hidden = np.where(unseen, raw_pb2.Snapshot, raw_pb2.Hidden)
    facing = np.arctan2(units["facing_y"], units["facing_x"]) % (2 * np.pi)
    camera = game.cameras[owner]
    columns = _identity(sight, units, units["type"], units["x"], units["y"]) | {
        "display_type": np.where(plain, raw_pb2.Visible, hidden),
        "tag": units["tag"],
        "facing": np.where(units["stamped"] & (units["owner"] != 0), BUILDING_FACING, facing),
        "radius": units["radius"],
        "build_progress": units["built"],
        "cloak": _cloak(units, own, plain, unseen),
        "is_on_screen": (abs(units["x"] - camera[0]) < SCREEN[0]) & (abs(units["y"] - camera[1]) < SCREEN[1]),
        "is_flying": _has(units, traits.FLYING),
    }
    columns["pos"]["z"] += FLYING_HEIGHT * columns["is_flying"]
    columns |= _condition(sight, units, plain) | _private(sight, units, own)
    return _write(len(units), columns) + _placeholders(sight) + _effects_as_units(sight) + _blips(sight)


def _identity(sight: Sight, things: Array, kind: Array, x: Array, y: Array) -> dict[str, Any]:
    owner = things["owner"]
    return {
        "alliance": np.where(owner == sight.owner, raw_pb2.Self, np.where(owner, raw_pb2.Enemy, raw_pb2.Neutral)),
        "unit_type": kind,
        "owner": np.where(owner, owner, NEUTRAL_OWNER),
        "pos": {"x": x, "y": y, "z": ground_z(sight.game, x, y)},
    }


def _cloak(units: Array, own: Array, plain: Array, unseen: Array) -> Array:
    veiled = np.where(own, raw_pb2.CloakedAllied, np.where(plain, raw_pb2.CloakedDetected, raw_pb2.Cloaked))
    cloak = np.where(_has(units, traits.CLOAKED | traits.BURROWED), veiled, raw_pb2.NotCloaked)
    return np.where(unseen & ~plain, raw_pb2.CloakedUnknown, cloak)


def _condition(sight: Sight, units: Array, plain: Array) -> dict[str, Any]:
    """What anyone sees who can target the unit."""
    game, kind, pumps = sight.game, units["type"], _has(units, traits.REFINERY)
    geysers = game.units["contents"][(units["partner"] >> state.SLOT_SHIFT & state.SLOT_MASK) * pumps]
    shown = {
        "health": units["life"],
        "health_max": units["life_max"],
        "shield": units["shield"],
        "shield_max": _FACTS["shields"][kind],
        "energy": units["energy"],
        "energy_max": _FACTS["energy"][kind],
        "mineral_contents": units["contents"] * _has(units, traits.MINERALS),
        "vespene_contents": units["contents"] * _has(units, traits.GEYSER)
        + geysers * (pumps & (units["partner"] != 0)),
        "is_active": units["orders"] > 0,
        "is_burrowed": _has(units, traits.BURROWED),
        "is_powered": _has(units, traits.NEEDS_POWER) & ~units["unpowered"],
        "detect_range": _FACTS["sight"][kind] * _has(units, traits.DETECTOR),
        "radar_range": (kind == U.SENSORTOWER.value) * np.float32(RADAR_RADIUS),
        "attack_upgrade_level": units["attack_level"],
        "armor_upgrade_level": units["armor_level"],
        "shield_upgrade_level": units["shield_level"],
    }
    return (shown if plain.all() else {name: column * plain for name, column in shown.items()}) | _buffs(
        sight, units, plain
    )


def _buffs(sight: Sight, units: Array, plain: Array) -> dict[str, Any]:
    bearers = np.flatnonzero(((units["buffs"] != 0) | (units["cargo"] > 0)) & plain)
    buffed = select(units, bearers)
    worn = buffed["buffs"][:, None] >> np.arange(len(BUFFS)) & 1
    carried = _CARRIED[_FACTS["race"][buffed["type"]], buffed["carries_gas"].astype(int)] * (buffed["cargo"] > 0)
    ids = np.column_stack([worn * _BUFF_IDS, carried])
    left = np.maximum(buffed["buff_left"] * worn, 0)
    remain, most = np.maximum(units["expires_at"] - sight.game.loop, 0) * plain, np.zeros(len(units), int)
    remain[bearers] = np.maximum(remain[bearers], left.max(axis=1))
    most[bearers] = RULES.buffs["loops"][left.argmax(axis=1)] * left.any(axis=1)
    return {
        "buff_ids": wire.Repeated(bearers[np.nonzero(ids)[0]], ids[ids != 0]),
        "buff_duration_remain": remain,
        "buff_duration_max": np.maximum(most, remain),
    }


def _private(sight: Sight, units: Array, own: Array) -> dict[str, Any]:
    """What only its owner sees."""
    game, kind = sight.game, units["type"]
    partner = units["partner"] >> state.SLOT_SHIFT & state.SLOT_MASK
    has_addon = (game.units["tag"][partner] == units["partner"]) & (game.units["traits"][partner] & traits.ADDON != 0)
    has_addon &= (game.units["built"][partner] >= 1) & (game.units["state"][partner] == state.ALIVE)
    rallied, which = np.nonzero((units["rally_x"] > 0) & own[:, None])
    point = {axis: units[f"rally_{axis}"][rallied, which] for axis in "xy"}
    return _miners(sight, units, own) | {
        "orders": _orders(sight, units, own),
        "is_hallucination": own & _has(units, traits.ILLUSION),
        "weapon_cooldown": np.maximum(units["cooldown"], 0) * (own & _SHOWS_COOLDOWN[kind]),
        "engaged_target_tag": units["victim"] * own,
        "add_on_tag": units["partner"] * (own & has_addon),
        "rally_targets": wire.Repeated(
            rallied, {"point": point, "tag": sight.known_tags(units["rally"][rallied, which])}
        ),
        "cargo_space_taken": units["load"] * own,
        "cargo_space_max": np.maximum(_FACTS["holds"][kind].astype(int), units["load"]) * own * (game.loop > 0),
        "passengers": _passengers(sight, units),
    }


def _orders(sight: Sight, units: Array, own: Array) -> wire.Repeated:
    queues = sight.game.orders
    which, place = np.nonzero(np.arange(units["orders"].max(initial=0)) < (units["orders"] * own)[:, None])
    orders = select(queues.ravel(), units["slot"][which].astype(int) * queues.shape[1] + place)
    does = orders["does"]
    returning, making = (does == state.GATHER) & (orders["phase"] == state.STARTED), does == state.PRODUCE
    on_a_site = (does >= state.BUILD) & (_FACTS["traits"][orders["product"]] & traits.REFINERY == 0)
    target = np.where(returning, units["partner"][which], orders["target"]) * ~(making | on_a_site)
    placed = (target == 0) & np.where(does >= state.BUILD, ~making, _AIMED[orders["row"]] & (does != state.GATHER))
    columns = {
        "ability_id": np.where(returning, _RETURNS[units["type"][which]], orders["ability"]),
        "target_unit_tag": sight.known_tags(target),
        "target_world_space_pos": {"x": orders["x"] * placed, "y": orders["y"] * placed},
        "progress": orders["progress"] / np.maximum(orders["loops"], 1) * making,
    }
    return wire.Repeated(which, columns)


def _passengers(sight: Sight, units: Array) -> wire.Repeated:
    everyone = sight.game.units
    riders = select(
        everyone, (everyone["berth"] != 0) & (everyone["state"] == state.INSIDE) & (everyone["owner"] == sight.owner)
    )
    networked = _has(units, traits.NYDUS)[:, None] & (_FACTS["traits"][riders["berth"]] & traits.NYDUS != 0)
    carriers, rider = np.nonzero(
        (units["tag"][:, None] == riders["carrier"]) | (networked & (units["owner"] == sight.owner)[:, None])
    )
    riders = select(riders, rider)
    names = {
        "tag": "tag",
        "health": "life",
        "health_max": "life_max",
        "shield": "shield",
        "energy": "energy",
        "unit_type": "type",
    }
    most = {"shield_max": _FACTS["shields"][riders["type"]], "energy_max": _FACTS["energy"][riders["type"]]}
    return wire.Repeated(carriers, {theirs: riders[ours] for theirs, ours in names.items()} | most)


def _miners(sight: Sight, units: Array, own: Array) -> dict[str, Array]:
    """The assigned and the ideal number of workers of each finished town hall and refinery."""
    game, everyone = sight.game, sight.game.units
    first = game.orders[: len(everyone), 0]
    working = (everyone["owner"] == sight.owner) & (everyone["traits"] & traits.WORKER != 0) & (everyone["orders"] > 0)
    working &= (first["does"] == state.GATHER) & (everyone["state"] != state.FREE) & (first["target"] != 0)
    crews = np.bincount(first["target"][working] >> state.SLOT_SHIFT & state.SLOT_MASK, minlength=len(everyone))
    ready = own & (units["built"] >= 1)
    pumps, halls = ready & _has(units, traits.REFINERY), np.flatnonzero(ready & _has(units, traits.HALL))
    has_gas = everyone["contents"][units["partner"] >> state.SLOT_SHIFT & state.SLOT_MASK] > 0
    assigned, ideal = crews[units["slot"]] * pumps, 3 * (pumps & has_gas & (units["partner"] != 0))
    fields = np.flatnonzero(_has(everyone, traits.MINERALS) & (everyone["state"] == state.ALIVE))
    near = np.hypot(*(units[axis][halls, None] - everyone[axis][fields] for axis in "xy")) < MINING_RADIUS
    assigned[halls], ideal[halls] = near @ crews[fields], 2 * near.sum(axis=1)
    return {"assigned_harvesters": assigned, "ideal_harvesters": ideal}


def _placeholders(sight: Sight) -> bytes:
    game = sight.game
    mine = np.flatnonzero((game.units["owner"] == sight.owner) & _has(game.units, traits.WORKER))
    which, place = np.nonzero(game.orders["does"][mine] == state.BUILD)
    current = place < game.units["orders"][mine[which]]
    if not current.any():
        return b""
    builders, sites = game.units[mine[which[current]]], game.orders[mine[which[current]], place[current]]
    columns = _identity(sight, builders, sites["product"], sites["x"], sites["y"])
    columns |= {"display_type": np.full(len(sites), raw_pb2.Placeholder), "radius": _FACTS["radius"][sites["product"]]}
    return _write(len(sites), columns)


def _effects_as_units(sight: Sight) -> bytes:
    zones = sight.zones_in_view()
    if not len(zones := zones[_SHOWN_AS[zones["effect"]] != 0]):
        return b""
    columns = _identity(sight, zones, _SHOWN_AS[zones["effect"]], zones["x"], zones["y"])
    ends = zones["due"] + zones["left"] * RULES.effects["period"][zones["effect"]]
    columns["tag"] = state.EFFECT_TAG | (zones["source"] + (ends.astype(np.int64) << 8)) & 0xFFFFFFFF
    columns |= {
        "display_type": np.full(len(zones), raw_pb2.Visible),
        "radius": RULES.effects["radius"][zones["effect"]],
    }
    return _write(len(zones), columns | {"build_progress": np.ones(len(zones))})


def _blips(sight: Sight) -> bytes:
    """A sensor tower shows where unseen enemies are, and nothing else of them."""
    units = sight.game.units
    towers = (units["type"] == U.SENSORTOWER.value) & (units["owner"] == sight.owner)
    if not (towers := towers & (units["state"] == state.ALIVE) & (units["built"] >= 1)).any():
        return b""
    foes = (
        (units["owner"] == 3 - sight.owner) & (units["state"] == state.ALIVE) & (units["seen"] >> sight.owner & 1 == 0)
    )
    foes &= ~_has(units, traits.CLOAKED | traits.BURROWED) & ~units["stamped"]
    foes &= (np.hypot(*(units[axis][:, None] - units[axis][towers] for axis in "xy")) < RADAR_RADIUS).any(axis=1)
    blips = select(units, foes)
    columns = _identity(sight, blips, np.zeros(len(blips), int), blips["x"], blips["y"])
    return _write(len(blips), columns | {"display_type": np.full(len(blips), raw_pb2.Hidden), "is_blip": foes[foes]})
