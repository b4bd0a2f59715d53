"""Casting a spell that has been ordered, and casting by itself."""

from s2clientprotocol import error_pb2 as error

from gamedata import traits
from sim import rules, state
from sim.jit import inlined, kernel
from sim.kernel.casting import UNAIMED, readiness, release, suits
from sim.kernel.movement import approach, walk
from sim.kernel.queue import doing, write_order
from sim.kernel.space import LARGEST_RADIUS, gap, length, slot_of, strip
from sim.kernel.stats import boost
from sim.kernel.vision import can_target
from sim.state import Record, World

ON_THE_SPOT = 0.06  # how near a building must come to where it lands


@inlined
def _begin(w: World, u: Record, order: Record, ability: Record, slot: int) -> bool:
    """One loop of getting in range, and then starting. Returns False if the spell is off."""
    reach = ability.range + boost(w, u.owner, u.type, rules.SPELL_RANGE)
    if slot >= 0 and gap(w, u, w.units[slot]) > reach:
        return approach(w, u, w.units[slot])
    far = length(order.x - u.x, order.y - u.y)
    if slot < 0 and ability.aim != UNAIMED and far > (reach + u.radius if reach else ON_THE_SPOT):
        return walk(w, u, order.x, order.y, reach, 1e9 if reach else far)
    order.phase, u.victim, u.windup = state.STARTED, 0, 0
    order.loops = int(ability.loops * (1 + boost(w, u.owner, u.type, rules.HURRY) * (ability.mode != 0)))
    return ability.caster == u.type and readiness(w, u, ability) == error.Success


@kernel
def cast(w: World, u: Record, order: Record) -> bool:
    """One loop of a spell. Returns whether it is over."""
    ability, slot = w.rules.abilities[order.row], slot_of(w.units, order.target)
    if slot >= 0 and (can_target(w.units[slot], u.owner) or w.units[slot].stamped):
        order.x, order.y = w.units[slot].x, w.units[slot].y
    elif order.target:
        return True
    if order.phase == state.WAITING:
        if not _begin(w, u, order, ability, slot):
            return True
        if order.phase == state.WAITING:
            return False
    if u.traits & traits.SILENCED or (ability.fragile and u.hurt_at >= w.clock.loop - 1 and order.progress > 0):
        return True
    u.planted, windup = True, max(order.loops, 1)
    order.progress += 1
    if order.progress == windup and not release(w, u, order.row, order.target, order.x, order.y):
        return True
    return order.progress >= windup + ability.holds


@inlined
def _pick(w: World, u: Record, ability: Record) -> int:
    """Its victim if that is in range, or else the nearest unit that is worth a spell and not spoken for."""
    best, nearest = -1, ability.range
    for index in range(*strip(w, u.x, ability.range + u.radius + LARGEST_RADIUS)):
        other = w.units[w.sweep[index].slot]
        if w.sweep[index].kind >> (3 - u.owner) & 1 and other.state == state.ALIVE and can_target(other, u.owner):
            harmless = other.traits & traits.DECOY or (other.traits & traits.STRUCTURE and not other.armed)
            far = gap(w, u, other)
            if far <= ability.range and suits(ability, u.owner, other) and other.claimed_until <= w.clock.loop:
                if other.tag == u.victim:
                    return other.slot
                if far <= nearest and not harmless:
                    best, nearest = other.slot, far
    return best


@kernel
def autocast(w: World, u: Record) -> None:
    ability = w.rules.abilities[u.auto]
    if ability.does != state.CAST or readiness(w, u, ability) != error.Success:
        return
    if ability.loops:
        if u.orders == 0:
            write_order(w, w.orders[u.slot, 0], u.auto, 0, u.x, u.y)
            u.orders = 1
    elif ability.aim == UNAIMED:
        release(w, u, u.auto, 0, u.x, u.y)
    elif doing(w, u) not in (state.MOVE, state.CAST, state.BOARD):
        slot = _pick(w, u, ability)
        if slot >= 0:
            target = w.units[slot]
            release(w, u, u.auto, target.tag, target.x, target.y)
            target.claimed_until = w.clock.loop + w.rules.effects[ability.first].delay
