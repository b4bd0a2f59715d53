"""What the Q-model knows about a group: its properties and its plight, never a type id."""

from collections.abc import Iterable

import numpy as np

from combat import abilities
from combat.actions import Options
from combat.fight import FAR, Fight, pick, pick_pair
from gamedata import traits
from gamedata.tables import Array
from world.orders import MOVE

Features = dict[str, Array]  # each (battle, group)
MELEE_RANGE = 1.5


def features(fight: Fight, choices: Options) -> Features:
    members = fight.groups[1]
    count = members.sum(axis=2)
    per_unit = _of_units(fight, choices)
    shares = (members / np.maximum(count, 1)[..., None]).astype(np.float32)
    means = shares @ _stack(per_unit.values())
    rows = {name: means[..., index] for index, name in enumerate(per_unit)}
    for name in ("shortfall", "margin", "life_share"):
        rows[f"least_{name}"] = np.where(members, per_unit[name][:, None, :], 12).min(axis=2)
    value = fight.matchups.value[fight.own["type"]]
    rows["count"] = np.log1p(count)
    rows["share_of_army"] = (members @ value[..., None])[..., 0] / np.maximum(value.sum(axis=1, keepdims=True), 1)
    return rows | {name: np.broadcast_to(column[:, None], count.shape) for name, column in _of_armies(fight).items()}


def as_matrix(rows: Features, names: tuple[str, ...]) -> Array:
    return _stack(rows[name] for name in names)


def _stack(columns: Iterable[Array]) -> Array:
    """Along a new last axis. Writing each column in one piece is much faster than interleaving them."""
    listed = list(columns)
    stacked = np.empty((len(listed), *listed[0].shape), np.float32)
    for row, column in zip(stacked, listed, strict=True):
        row[...] = column
    return stacked.transpose(1, 2, 0)


def _of_units(fight: Fight, choices: Options) -> Features:
    own, tables = fight.own, fight.matchups
    kind, health = own["type"], np.maximum(own["life"] + own["shield"], 1)
    threatened = fight.threat_margin < FAR / 2
    threat_kind = pick(fight.enemy["type"], fight.threat)
    rate = tables.damage_rate[pick_pair(fight.outgoing, fight.prey)]
    # Each enemy's fire is spread over those of ours that it nearly reaches.
    exposed = fight.margin < 1
    fire = tables.damage_rate.take(fight.incoming) * exposed
    fire = (fire @ (1 / np.maximum(exposed.sum(axis=1, dtype=np.float32), 1))[..., None])[..., 0]
    return {
        "range": tables.range[kind],
        "speed": tables.speed[kind] * 16,
        "mobile": fight.mobile,
        "flying": own["flying"],
        "splash": tables.splash[kind],
        "medic": abilities.IS_MEDIC[kind],
        "changes_mode": abilities.TABLE["mode"][abilities.FIRST][kind],
        "health": np.log(health),
        "life_share": own["life"] / np.maximum(own["life_max"], 1),
        "energy": np.minimum(own["energy"], 100),
        "buffed": own["buffs"] != 0,
        "cooldown": np.minimum(own["cooldown"], 48),
        "loaded": own["cooldown"] < 3,
        "moving": own["order"] == MOVE,
        "idle": own["order"] == 0,
        "targeting": own["target"] != 0,
        "first_ready": choices.casts[abilities.FIRST][0] != 0,
        "second_ready": choices.casts[abilities.SECOND][0] != 0,
        "nearest_gap": np.minimum(fight.nearest_gap, 16),
        "has_prey": fight.has_prey,
        "in_range": fight.prey_shortfall <= 0,
        "shortfall": np.clip(fight.prey_shortfall, -8, 10),
        "targets": np.log1p(np.count_nonzero(fight.shortfall <= 0.5, axis=2)),
        "kill_rate": np.log1p(
            100 * rate / np.maximum(pick(fight.enemy["life"] + fight.enemy["shield"], fight.prey), 5)
        ),
        "threatened": threatened,
        "under_fire": fight.threat_margin <= 0.5,
        "margin": np.clip(fight.threat_margin, -8, 10),
        "death_rate": np.log1p(100 * fire / health),
        "range_edge": np.clip(fight.range_edge, -8, 8),
        "speed_edge": (tables.speed[kind] - tables.speed[threat_kind]) * 16 * threatened,
        "threat_melee": (tables.range[threat_kind] < MELEE_RANGE) & threatened,
        "threat_splash": tables.splash[threat_kind] & threatened,
        "cornered": fight.escape[1],
        "from_heart": np.minimum(
            abs((fight.own_places - fight.heart).astype(np.float32).view(np.complex64)[..., 0]), 12
        ),
    }


def _of_armies(fight: Fight) -> Features:
    own, enemy, tables = fight.own, fight.enemy, fight.matchups
    own_value, enemy_value = (np.maximum(tables.value[side["type"]], 10) * (side["type"] != 0) for side in (own, enemy))
    own_health, enemy_health = (((side["life"] + side["shield"]) * (side["type"] != 0)).sum(1) for side in (own, enemy))
    own_rate = tables.damage_rate[pick_pair(fight.outgoing, fight.prey)].sum(axis=1)
    victim = fight.margin.argmin(axis=1)[:, None, :]
    enemy_rate = tables.damage_rate[np.take_along_axis(fight.incoming, victim, axis=1)[:, 0]].sum(axis=1)
    enemy_margin = np.take_along_axis(fight.margin, victim, axis=1)[:, 0]
    to_us = fight.heart - fight.enemy_places
    kind = enemy["type"]
    ours = {
        "army_in_range": fight.prey_shortfall <= 0,
        "army_shortfall": np.clip(fight.prey_shortfall, -8, 10) * fight.has_prey,
        "army_moving": own["order"] == MOVE,
        "army_medics": abilities.IS_MEDIC[own["type"]],
        "army_wounded": abilities.wounded(fight),
        "army_sieged": ~fight.mobile,
        "army_levels": own["attack_level"] + own["armor_level"],
    }
    theirs = {
        "enemy_in_range": enemy_margin <= 0,
        "enemy_margin": np.clip(enemy_margin, -8, 10),
        "enemy_range": tables.range[kind],
        "enemy_speed": tables.speed[kind] * 16,
        "enemy_melee": tables.range[kind] < MELEE_RANGE,
        "enemy_splash": tables.splash[kind],
        "enemy_flying": enemy["flying"],
        "enemy_rooted": tables.speed[kind] == 0,
        "enemy_armored": tables.traits[kind] & traits.ARMORED != 0,
        "enemy_life_share": enemy["life"] / np.maximum(enemy["life_max"], 1),
        "enemy_levels": enemy["attack_level"] + enemy["armor_level"],
        "enemy_facing_us": np.cos(enemy["facing"] - np.arctan2(to_us[..., 1], to_us[..., 0])),
    }
    return {
        "army_value": np.log1p(own_value.sum(axis=1)),
        "value_ratio": _log_ratio(own_value.sum(axis=1), enemy_value.sum(axis=1)),
        "strength_ratio": _log_ratio(own_rate * own_health, enemy_rate * enemy_health),
        **_by_value(ours, own_value),
        **_by_value(theirs, enemy_value),
    }


def _log_ratio(ours: Array, theirs: Array) -> Array:
    return np.clip(np.log((ours + 1) / (theirs + 1)), -3, 3)


def _by_value(columns: Features, value: Array) -> Features:
    weights = value / np.maximum(value.sum(axis=1, keepdims=True), 1)
    means = (weights[:, None, :] @ _stack(columns.values()))[:, 0]
    return {name: means[:, index] for index, name in enumerate(columns)}
