"""One loop of the game."""

from gamedata import traits
from sim import state
from sim.jit import inlined, kernel
from sim.kernel.cargo import board, escort, load, ride, unload
from sim.kernel.damage import fly_missiles
from sim.kernel.effects import run_zones
from sim.kernel.harvest import harvest
from sim.kernel.letters import deliver
from sim.kernel.lives import rise, upkeep
from sim.kernel.mending import find_patient, is_mending, mend
from sim.kernel.movement import collide, find_footing, travel
from sim.kernel.queue import begin_order, doing, end_order
from sim.kernel.space import exists, length, random, slot_of, sort_sweep
from sim.kernel.spells import autocast, cast
from sim.kernel.vision import can_target
from sim.kernel.weapons import acquire, engage
from sim.kernel.work import build, produce
from sim.state import Record, World

AUTOCAST_EVERY = 4  # loops


@kernel
def _fend(w: World, u: Record, may_move: bool, fights: bool) -> bool:
    """Mends or attacks whatever the unit picks. Returns whether that kept it busy."""
    if u.auto >= 0 and is_mending(w.rules.abilities[u.auto].does):
        slot = find_patient(w, u, w.rules.abilities[u.auto])
        if slot >= 0:
            return mend(w, u, w.rules.abilities[u.auto], w.units[slot], may_move)
    if fights and u.armed and not u.traits & traits.HOLDS_FIRE:
        slot = acquire(w, u, may_move)
        if slot >= 0:
            return engage(w, u, w.units[slot], may_move)
    u.victim = u.windup = 0
    return False


@inlined
def _pursue(w: World, u: Record, order: Record) -> bool:
    """One loop of attacking, mending or following a unit. Returns whether it is over."""
    slot = slot_of(w.units, order.target)
    if slot < 0:
        return True
    target = w.units[slot]
    if can_target(target, u.owner):
        order.x, order.y = target.x, target.y
        if is_mending(order.does):
            return not mend(w, u, w.rules.abilities[order.row], target, u.top_speed > 0)
        if order.does == state.ATTACK and u.armed:
            return not engage(w, u, target, u.top_speed > 0)
        if length(target.x - u.x, target.y - u.y) < u.radius + target.radius + 0.5:
            return False
    elif not target.stamped:
        order.target = 0  # lost in the fog: it goes to where the target was
    return u.top_speed == 0 or travel(w, u, order.x, order.y)


@inlined
def _go(w: World, u: Record, order: Record, does: int) -> bool:
    """One loop of moving or attack-moving; with no order, of standing guard. Returns whether it is over."""
    if does == state.PATROL and order.phase == state.WAITING:
        order.phase, order.from_x, order.from_y = state.STARTED, u.x, u.y
    u.planted = does == state.HOLD
    if does != state.MOVE or u.traits & traits.FIRES_MOVING:
        may_move = does != state.HOLD and does != state.MOVE and u.top_speed > 0
        if _fend(w, u, may_move, does != state.STOP or not u.traits & traits.WORKER) and does != state.MOVE:
            return does == state.STOP
    if does in (state.STOP, state.HOLD):
        return does == state.STOP
    over = u.top_speed == 0 or travel(w, u, order.x, order.y)
    if over and does == state.PATROL and u.orders == 1 and u.top_speed > 0:
        order.x, order.y, order.from_x, order.from_y = order.from_x, order.from_y, order.x, order.y
        begin_order(w, u)
        return False
    return over


@inlined
def _obey(w: World, u: Record) -> bool:
    """One loop of the unit's first order. Returns whether that is over."""
    order, does = w.orders[u.slot, 0], doing(w, u)
    if does <= state.PATROL or is_mending(does):
        if does >= state.MOVE and order.target:
            return _pursue(w, u, order)
        return (u.top_speed > 0 or u.armed or u.auto >= 0 or u.orders > 0) and _go(w, u, order, does)
    if does == state.GATHER:
        return harvest(w, u, order)
    if does == state.PRODUCE:
        produce(w, u)
        if u.armed and u.traits & traits.STRUCTURE:
            _fend(w, u, False, True)
        return False
    if does == state.CAST:
        return cast(w, u, order)
    if does == state.BOARD:
        return board(w, u, order)
    if does == state.LOAD:
        return load(w, u, order)
    return unload(w, u, order) if does == state.UNLOAD else build(w, u, order)


@inlined
def _act(w: World, u: Record) -> None:
    u.moving = u.planted = False
    u.ghost = u.traits & (traits.PHASING | traits.BURROWED) != 0
    if u.auto >= 0 and (w.clock.loop + u.slot) % AUTOCAST_EVERY == 0:
        autocast(w, u)
    if u.berth:
        if ride(w, u):
            _fend(w, u, False, True)
    elif u.traits & traits.ESCORT:
        escort(w, u)
    elif _obey(w, u) and u.orders:
        end_order(w, u)
    if not u.moving:
        u.speed = 0
        if u.traits & (traits.CLIMBS | traits.TALL) == traits.CLIMBS and not u.berth:
            find_footing(w, u, True)


@inlined
def tick(w: World) -> None:
    clock = w.clock
    clock.loop += 1
    # The game shuffles its update order, so that nobody always shoots first.
    slots = clock.slots
    slot, stride = int(random(clock) * slots), 1 if random(clock) < 0.5 else slots - 1
    for _ in range(slots):
        slot += stride
        slot -= slots if slot >= slots else 0
        u = w.units[slot]
        if u.owner != state.NEUTRAL and exists(u):
            upkeep(w, u)
            if u.built < 1 and exists(u):
                rise(w, u)
            elif exists(u) and not u.unpowered:
                _act(w, u)
    sort_sweep(w)
    fly_missiles(w)
    collide(w)
    deliver(w)
    if clock.zones:
        run_zones(w)
