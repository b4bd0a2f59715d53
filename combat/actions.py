"""The six actions: which are legal for each group, and the orders that they come to."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from combat import abilities
from combat.fight import DECISION_LOOPS, FAR, STRIDE, Fight, pick, pick_pair
from gamedata.abilities.buffs import MARAUDER_STIM, STIM
from gamedata.tables import Array
from world.orders import ATTACK, MOVE, no_orders, put

NO_ACTION = -1  # of a group that is not in contact
SLACK = 0.5  # cells that a unit will walk for a better target
FOCUS_ROUNDS = 6
TURNING = 6  # loops that a step back loses to the order delay and to turning round
LOYALTY = 2.0  # cells by which a nearly dead enemy counts as closer
ESCORT_RADIUS = 3
_STIMS = STIM.bit | MARAUDER_STIM.bit


class Action(IntEnum):
    ATTACK_WEAK = 0
    ATTACK_CLOSE = 1
    RETREAT = 2
    FIRST_ABILITY = 3
    SECOND_ABILITY = 4
    GROUP_CHANGE = 5


@dataclass(frozen=True)
class Options:
    legal: Array  # (battle, group, action)
    casts: tuple[tuple[Array, Array], ...]  # per ability slot, as `abilities.casts` gives them


def options(fight: Fight) -> Options:
    casts = tuple(abilities.casts(fight, slot) for slot in (abilities.FIRST, abilities.SECOND))
    able = (fight.has_prey, fight.alive, fight.mobile, casts[0][0] != 0, casts[1][0] != 0, fight.alive)
    legal = fight.groups[1].astype(np.float32) @ np.stack(able, axis=-1).astype(np.float32) > 0
    return Options(legal & fight.in_contact[..., None], casts)


def carry_out(fight: Fight, choices: Options, actions: Array) -> Array:
    """One order per unit, for one action per group."""
    action = fight.for_members(actions + 1) - 1
    orders = no_orders(fight.own)
    if (marching := (action == NO_ACTION) & fight.alive).any():
        march(fight, orders, marching)
    weak, close = action == Action.ATTACK_WEAK, action == Action.ATTACK_CLOSE
    # An idle unit with nothing in range has no standing orders to be left on.
    stranded = (action >= Action.FIRST_ABILITY) & (fight.own["order"] == 0) & (fight.prey_shortfall > 0)
    advance(fight, orders, weak | close | stranded)
    in_reach = fight.prey_shortfall <= SLACK * fight.mobile
    if (weak & in_reach).any():
        put(orders, weak & in_reach, ATTACK, pick(fight.enemy["tag"], _weakest(fight, weak & in_reach)))
    if (close & in_reach).any():
        put(orders, close & in_reach, ATTACK, pick(fight.enemy["tag"], _closest(fight)))
    stepping_back = close & in_reach & (fight.own["cooldown"] > TURNING + 1) & (fight.range_edge > SLACK)
    stepping_back &= fight.threat_margin < fight.range_edge - SLACK
    if stepping_back.any():
        put(orders, stepping_back & fight.mobile, MOVE, place=_step_back(fight))
    fleeing = (action == Action.RETREAT) & fight.mobile
    for slot, (ability, target) in enumerate(choices.casts):
        put(orders, (action == Action.FIRST_ABILITY + slot) & (ability != 0), ability, target)
    if (fleeing := fleeing | (fight.in_hazard & fight.mobile)).any():
        put(orders, fleeing, MOVE, place=fight.escape[0])
    orders["ability"][~fight.alive | abilities.changing_mode(fight.own)] = 0
    return orders


def march(fight: Fight, orders: Array, who: Array) -> None:
    """Packs up, and attack-moves to the goal. Fliers stay with the ground army, if there is one."""
    own = fight.own
    put(orders, who & fight.mobile, ATTACK, place=fight.goal[:, None, :])
    grounded = (fight.alive & ~own["flying"]).any(axis=1, keepdims=True)
    way = fight.goal[:, None, :] - fight.heart
    ahead = fight.heart + way * np.minimum(ESCORT_RADIUS / (np.linalg.norm(way, axis=2, keepdims=True) + 1e-6), 1)
    put(orders, who & own["flying"] & grounded, ATTACK, place=ahead)
    packing = abilities.TRAVEL_SPELL[own["type"]]
    put(orders, who & (packing != 0), packing)


def advance(fight: Fight, orders: Array, who: Array) -> None:
    """Attack-moves at the closest enemy that each unit can hurt. Those with none stay with the army."""
    place = np.where(fight.has_prey[..., None], pick(fight.enemy_places, fight.prey), fight.heart)
    put(orders, who & fight.mobile, ATTACK, place=place)


def _closest(fight: Fight) -> Array:
    """Among enemies that are about as close, the hurt one: switching for every small difference spreads the damage."""
    enemy = fight.enemy
    full = np.maximum(enemy["life_max"] + fight.matchups.shields[enemy["type"]], 1)
    hurt = np.clip(1 - (enemy["life"] + enemy["shield"]) / full, 0, 1)
    return (fight.shortfall - (fight.shortfall <= 0) * (LOYALTY * np.sqrt(hurt))[:, None, :]).argmin(axis=2)


def _step_back(fight: Fight) -> Array:
    """Only as far as a unit gets while it reloads. It then stops and fires by itself, between two decisions."""
    own = fight.own
    speed = fight.matchups.speed[own["type"]] * np.where(own["buffs"] & _STIMS, STIM.speed, 1)
    share = np.minimum(speed * (own["cooldown"] - TURNING) / STRIDE, 1)
    return fight.own_places + (fight.escape[0] - fight.own_places) * share[..., None]


def _weakest(fight: Fight, who: Array) -> Array:
    """Each shooter takes the weakest enemy in its reach that the shooters before it will not already kill."""
    tables, own, enemy = fight.matchups, fight.own, fight.enemy
    none = np.float32(FAR * FAR)
    rank = np.where(fight.shortfall <= (SLACK * fight.mobile)[..., None], fight.weakness[:, None, :], none)
    left = enemy["life"] + enemy["shield"]
    chosen = best = rank.argmin(axis=2)
    # Those still reloading add no damage before the next decision, so they simply take the weakest.
    waiting = who & (own["cooldown"] < DECISION_LOOPS)
    earlier = np.tri(own.shape[1], k=-1, dtype=bool)
    cells = np.arange(len(own))[:, None] * enemy.shape[1]
    for _ in range(FOCUS_ROUNDS):
        pair = pick_pair(fight.outgoing, best)
        upgraded = tables.per_level[pair] * own["attack_level"] - tables.attacks[pair] * pick(
            enemy["armor_level"], best
        )
        shot = ((tables.volley[pair] + upgraded) * waiting).astype(np.float32)
        before = (((best[:, :, None] == best[:, None, :]) & earlier) @ shot[..., None])[..., 0]
        needed = waiting & (before < pick(left, best))
        chosen = np.where(needed, best, chosen)
        left = left - np.bincount((cells + best).ravel(), (shot * needed).ravel(), left.size).reshape(left.shape)
        waiting &= ~needed
        if not waiting.any():
            break
        rank = np.maximum(rank, ((left <= 0) * none)[:, None, :])
        best = rank.argmin(axis=2)
        waiting &= pick_pair(rank, best) < none
    return np.where(waiting, fight.prey, chosen)
