"""Transports, bunkers and the nydus network, and the escorts that a Carrier holds."""

from sc2.ids.ability_id import AbilityId

from gamedata import traits
from sim import state
from sim.ground import NARROW
from sim.jit import inlined, kernel
from sim.kernel.casting import UNAIMED, suits
from sim.kernel.checks import command, has_room
from sim.kernel.lives import die, vanish
from sim.kernel.movement import approach, travel
from sim.kernel.paths import fits
from sim.kernel.queue import begin_order, doing, drop_orders, row_that, write_order
from sim.kernel.space import gap, length, random, slot_of
from sim.kernel.stats import take_stats
from sim.kernel.weapons import engage
from sim.state import Record, World

SMART = AbilityId.SMART.value
CALL_RADIUS = 8  # of a town hall that loads its workers
ESCORT_LEASH = 14


@kernel
def board(w: World, u: Record, order: Record) -> bool:
    """One loop of going aboard. Returns whether that is over."""
    slot = slot_of(w.units, order.target)
    if slot < 0:
        return True
    carrier = w.units[slot]
    row = row_that(w, carrier, state.LOAD)
    if row < 0 or not has_room(w, carrier, u) or not suits(w.rules.abilities[row], carrier.owner, u):
        return True
    if gap(w, u, carrier) > w.rules.abilities[row].range:
        approach(w, u, carrier)
        return False
    carrier.load += w.rules.types[u.type].cargo
    u.state, u.carrier, u.berth, u.victim, u.windup = state.INSIDE, carrier.tag, carrier.type, 0, 0
    drop_orders(w, u, 0)
    take_stats(w, u)
    return False


@kernel
def load(w: World, u: Record, order: Record) -> bool:
    """Calls its target aboard and goes to meet it; with no target, calls all who are near."""
    ability, slot = w.rules.abilities[order.row], slot_of(w.units, order.target)
    if order.phase == state.WAITING:
        order.phase, called = state.STARTED, 0
        for other in range(w.clock.slots):
            rider = w.units[other]
            near = ability.aim == UNAIMED and gap(w, u, rider) < CALL_RADIUS and called < w.rules.types[u.type].holds
            if (other == slot or near) and rider.state == state.ALIVE and suits(ability, u.owner, rider):
                row = row_that(w, rider, state.MOVE)
                if row >= 0:
                    drop_orders(w, rider, 0)
                    write_order(w, w.orders[other, 0], row, u.tag, u.x, u.y)
                    w.orders[other, 0].does, rider.orders, called = state.BOARD, 1, called + 1
                    begin_order(w, rider)
    return slot < 0 or doing(w, w.units[slot]) != state.BOARD or not approach(w, u, w.units[slot])


@kernel
def _set_down(w: World, u: Record, x: float, y: float) -> None:
    u.state, u.carrier, u.berth, u.victim, u.windup = state.ALIVE, 0, 0, 0, 0
    bounds = w.ground.bounds
    u.x = min(max(x + (random(w.clock) - 0.5) * 0.2, bounds[0]), bounds[2] - 0.01)
    u.y = min(max(y + (random(w.clock) - 0.5) * 0.2, bounds[1]), bounds[3] - 0.01)
    take_stats(w, u)


@inlined
def _next_passenger(w: World, u: Record) -> int:
    for slot in range(w.clock.slots):
        rider = w.units[slot]
        if rider.state == state.INSIDE and rider.berth and rider.owner == u.owner:
            networked = u.traits & w.rules.types[rider.berth].traits & traits.NYDUS
            if networked or rider.carrier == u.tag:
                return slot
    return -1


@kernel
def unload(w: World, u: Record, order: Record) -> bool:
    """One loop of flying to the place and letting passengers out. Returns whether it is over."""
    ability, slot = w.rules.abilities[order.row], slot_of(w.units, order.target)
    if slot >= 0:
        order.x, order.y = w.units[slot].x, w.units[slot].y
    if order.phase == state.WAITING and u.top_speed and ability.aim != UNAIMED and not travel(w, u, order.x, order.y):
        return False
    order.phase, order.progress = state.STARTED, order.progress - 1
    if order.progress > 0:
        return False
    slot = _next_passenger(w, u)
    if slot < 0 or (u.traits & traits.FLYING and not fits(w.ground.room, u.x, u.y, NARROW)):
        return True
    rider, order.progress = w.units[slot], ability.loops
    holder = slot_of(w.units, rider.carrier)
    if holder >= 0:
        w.units[holder].load -= w.rules.types[rider.type].cargo
    rallied = u.rally_x[0] > 0
    dx, dy = (u.rally_x[0] - u.x, u.rally_y[0] - u.y) if rallied else (0.0, -1.0)
    out = w.rules.types[u.type].width / 2 / max(length(dx, dy), 1e-3)
    _set_down(w, rider, u.x + dx * out, u.y + dy * out)
    if rallied:
        command(w, rider, SMART, u.rally[0], u.rally_x[0], u.rally_y[0], False)
    return _next_passenger(w, u) < 0


@inlined
def _other_nydus(w: World, u: Record) -> int:
    for slot in range(w.clock.slots):
        other = w.units[slot]
        if other.state == state.ALIVE and other.owner == u.owner and other.traits & traits.NYDUS and other.built >= 1:
            return slot
    return -1


@kernel
def ride(w: World, u: Record) -> bool:
    """One loop as a passenger, who outlives only a building on the ground. Returns whether it can shoot."""
    slot, berth = slot_of(w.units, u.carrier), w.rules.types[u.berth].traits
    if slot < 0 and berth & traits.NYDUS:
        slot = _other_nydus(w, u)
        if slot >= 0:
            u.carrier = w.units[slot].tag
            w.units[slot].load += w.rules.types[u.type].cargo
    if slot >= 0:
        carrier = w.units[slot]
        u.x, u.y, u.berth, u.seen = carrier.x, carrier.y, carrier.type, 1 << u.owner
        return berth & traits.BUNKER != 0
    if berth & (traits.FLYING | traits.NYDUS):
        die(w, u, 3 - u.owner)
    else:
        _set_down(w, u, u.x, u.y)
    return False


@kernel
def escort(w: World, u: Record) -> None:
    """One loop of attacking what its carrier attacks, or of flying home."""
    slot = slot_of(w.units, u.carrier)
    if slot < 0:
        vanish(w, u)
        return
    carrier = w.units[slot]
    prey = slot_of(w.units, carrier.victim or u.victim)
    if prey >= 0 and gap(w, carrier, w.units[prey]) < ESCORT_LEASH and engage(w, u, w.units[prey], True):
        return
    u.victim = 0
    approach(w, u, carrier)
    if gap(w, u, carrier) < 0:
        u.state = state.FREE
        carrier.stock += 1
