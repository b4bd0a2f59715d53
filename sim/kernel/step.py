"""One loop of the game, and the kernels that Python calls."""

import numpy as np

from gamedata import traits
from gamedata.abilities import HEAL, SPELLS
from gamedata.tables import Array
from sim import state
from sim.handle import by_address
from sim.jit import entry, inlined, kernel, pasted
from sim.kernel.commands import command, deliver
from sim.kernel.damage import fly_missiles
from sim.kernel.harvest import harvest
from sim.kernel.lives import census, end_order, take_stats, upkeep
from sim.kernel.movement import collide, find_footing, travel
from sim.kernel.space import exists, length, random, slot_of, sort_sweep
from sim.kernel.spells import cast, find_patient, heal
from sim.kernel.vision import can_target, update_vision
from sim.kernel.weapons import acquire, engage
from sim.kernel.work import build, produce, rise
from sim.state import Ground, Record, Rules, World, Worlds

VISION_EVERY = 4  # loops
MEDIC, HEAL_ROW = HEAL.caster.value, SPELLS.index(HEAL)
COMMAND = np.dtype(
    [
        *(("target", "i8"), ("x", "f4"), ("y", "f4"), ("battle", "i4"), ("ability", "i4"), ("slot", "i2")),
        *(("result", "i2"), ("queued", "?")),
    ],
    align=True,
)


@inlined
def _fight(w: World, u: Record, slot: int, may_move: bool) -> bool:
    """Attacks or heals this slot, or for -1 whatever the unit picks. Returns whether that kept it busy."""
    may_move = may_move and u.top_speed > 0
    if u.type == MEDIC:
        slot = find_patient(w, u) if slot < 0 else slot
        if slot >= 0:
            return heal(w, u, w.units[slot], w.rules.abilities[HEAL_ROW].range, may_move)
    elif u.armed:
        slot = acquire(w, u, may_move) if slot < 0 else slot
        if slot >= 0:
            return engage(w, u, w.units[slot], may_move)
    u.victim = u.windup = 0
    return False


@inlined
def _go(w: World, u: Record, order: Record) -> bool:
    """One loop of moving, attacking or healing; with no order, of standing guard. Returns whether it is over."""
    does = order.does if u.orders else state.STOP
    slot = -1
    if does != state.STOP and order.target:
        slot = slot_of(w.units, order.target)
        if slot < 0:
            return True
        target = w.units[slot]
        if can_target(target, u.owner):
            order.x, order.y = target.x, target.y
            if does == state.MOVE or not (u.armed or does == state.HEAL):
                if length(target.x - u.x, target.y - u.y) < u.radius + target.radius + 0.5:
                    return False
                does = state.MOVE
        elif target.stamped:
            does = state.MOVE
        else:
            order.target, slot = 0, -1  # lost in the fog: it goes to where the target was
    u.planted = does == state.HOLD
    if does != state.MOVE and not (does == state.STOP and u.traits & traits.WORKER):
        if _fight(w, u, slot, does != state.HOLD):
            return False
        if slot >= 0:
            return True
    if does in (state.STOP, state.HOLD, state.PRODUCE):
        return does == state.STOP
    return u.top_speed == 0 or travel(w, u, order.x, order.y)


@kernel
def _act(w: World, u: Record) -> None:
    order = w.orders[u.slot, 0]
    does = order.does if u.orders else state.STOP
    u.moving = u.planted = over = False
    u.ghost = u.traits & traits.DECOY != 0
    if does == state.PRODUCE:
        produce(w, u)
    if does == state.GATHER:
        over = harvest(w, u, order)
    elif does in (state.BUILD, state.CONSTRUCT):
        over = build(w, u, order)
    elif does in (state.BUFF_TARGET, state.MODE, state.SUMMON, state.SCAN):
        over = cast(w, u, order)
    elif u.top_speed > 0 or u.armed:
        over = _go(w, u, order)
    if over and u.orders:
        end_order(w.orders, u, 0, w.clock.loop)
    if not u.moving:
        u.speed = 0


@inlined
def _tick(w: World) -> None:
    clock = w.clock
    clock.loop += 1
    # The game shuffles its update order, so that nobody always shoots first.
    slot, stride = int(random(clock) * clock.slots), 1 if random(clock) < 0.5 else clock.slots - 1
    for _ in range(clock.slots):
        slot += stride
        slot -= clock.slots if slot >= clock.slots else 0
        u = w.units[slot]
        if u.owner != state.NEUTRAL and exists(u):
            upkeep(w, u)
            if u.built < 1:
                rise(w, u)
            elif exists(u) and not u.unpowered:
                _act(w, u)
    sort_sweep(w.sweep, w.units, clock.slots)
    fly_missiles(w)
    collide(w)
    deliver(w)


@pasted
def _world(worlds: Worlds, b: int, ground: Ground, rules: Rules) -> World:
    return World(
        worlds.units[b],
        worlds.orders[b],
        worlds.letters[b],
        worlds.missiles[b],
        worlds.scans[b],
        worlds.sweep[b],
        worlds.players[b],
        worlds.clock[b, 0],
        ground,
        rules,
    )


@entry
def advance(worlds: Worlds, ground: Ground, rules: Rules, loops: int, stop_when_called: bool) -> None:
    """Plays each world on for `loops`; with 0 it only brings vision and supply up to date."""
    for b in range(len(worlds.units)):
        w = by_address(_world(worlds, b, ground, rules))
        sort_sweep(w.sweep, w.units, w.clock.slots)
        w.clock.calling = False
        for _ in range(max(loops, 1)):
            if loops:
                _tick(w)
            if loops == 0 or w.clock.loop % VISION_EVERY == 0:
                update_vision(w)
            census(w)
            if stop_when_called and w.clock.calling:
                break


@entry
def give(worlds: Worlds, ground: Ground, rules: Rules, commands: Array) -> None:
    """Checks and posts COMMAND records, and fills in their results."""
    for index in range(len(commands)):
        c = commands[index]
        w = by_address(_world(worlds, c.battle, ground, rules))
        c.result = command(w, w.units[c.slot], c.ability, c.target, c.x, c.y, c.queued)


@entry
def settle(units: Array, players: Array, room: Array, rules: Rules) -> None:
    """Gives units (battle, slot) the stats of their type and upgrades, and ground to stand on."""
    for b in range(units.shape[0]):
        for slot in range(units.shape[1]):
            u = units[b, slot]
            if exists(u):
                take_stats(rules.types, rules.weapons, rules.boosts, players[b, u.owner], u)
                find_footing(room, u)
