"""Delivers orders after the order delay."""

from gamedata import traits
from sim import state
from sim.jit import inlined, kernel
from sim.kernel.casting import UNAIMED, release
from sim.kernel.queue import begin_order, call_python, doing, drop_orders, pay
from sim.kernel.space import exists, length
from sim.state import SLOT_MASK, SLOT_SHIFT, Record, World


@inlined
def _orders_kept(w: World, u: Record, order: Record) -> int:
    """How many of its orders a unit keeps when it gets a new one that is not queued."""
    does, current = doing(w, u), w.orders[u.slot, 0]
    if u.traits & traits.STRUCTURE and (does == state.PRODUCE or order.does == state.PRODUCE):
        return u.orders if does != state.ATTACK else 0
    ability = w.rules.abilities[current.row]
    steady = does == state.CAST and ability.steady and (current.phase == state.STARTED or ability.aim == UNAIMED)
    return int(steady or does == state.PRODUCE or (u.orders > 0 and u.state == state.INSIDE))


@inlined
def _acts_at_once(w: World, u: Record, letter: Record) -> bool:
    """Some orders leave the queue as it is. Returns whether this was one."""
    order = letter.order
    if order.does in (state.RALLY, state.RALLY_WORKERS):
        which = order.does - state.RALLY
        u.rally[which], u.rally_x[which], u.rally_y[which] = order.target, order.x, order.y
        return True
    if order.does == state.CANCEL:
        u.cancels += 1
        call_python(w, u)
        return True
    ability = w.rules.abilities[order.row]
    if order.does != state.CAST or ability.loops or ability.holds:
        return False
    if u.traits & traits.STRUCTURE:
        if ability.aim == UNAIMED or length(order.x - u.x, order.y - u.y) <= ability.range + u.radius:
            release(w, u, order.row, order.target, order.x, order.y)
        return True
    if ability.aim == UNAIMED and not (letter.queued and u.orders):
        release(w, u, order.row, 0, u.x, u.y)
        return True
    return False


@inlined
def _open(w: World, u: Record, letter: Record) -> None:
    order = letter.order
    if _acts_at_once(w, u, letter):
        return
    if order.does == state.RETURN:
        mining = doing(w, u) == state.GATHER
        order.does, order.phase, order.target = state.GATHER, state.STARTED, w.orders[u.slot, 0].target * mining
        order.x, order.y = w.orders[u.slot, 0].x, w.orders[u.slot, 0].y
    if not letter.queued:
        drop_orders(w, u, _orders_kept(w, u, order))
    if u.orders == w.orders.shape[1]:
        pay(w.players[u.owner], -order.minerals, -order.gas)
        return
    w.orders[u.slot, u.orders] = order
    u.orders += 1
    if u.orders == 1:
        begin_order(w, u)
        u.attacker = 0
        if order.does != state.ATTACK:
            u.victim = u.windup = 0


@kernel
def deliver(w: World) -> None:
    waiting = 0
    for index in range(w.clock.letters):
        letter = w.letters[index]
        u = w.units[(letter.tag >> SLOT_SHIFT) & SLOT_MASK]
        if letter.due > w.clock.loop:
            w.letters[waiting] = letter
            waiting += 1
        elif u.tag == letter.tag and exists(u) and not u.berth:
            _open(w, u, letter)
        else:
            pay(w.players[letter.owner], -letter.order.minerals, -letter.order.gas)
    w.clock.letters = waiting
