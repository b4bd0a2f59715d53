"""Taking orders: checking them as the game does, and delivering them after the order delay."""

from s2clientprotocol import error_pb2 as error

from gamedata import traits
from gamedata.tables import Array
from sim import state
from sim.jit import inlined, kernel
from sim.kernel.lives import add_buff, begin_order, drop_orders, refund
from sim.kernel.space import exists, slot_of
from sim.kernel.spells import can_heal, pay_for
from sim.kernel.vision import can_target
from sim.kernel.weapons import layer_against
from sim.state import SLOT_MASK, SLOT_SHIFT, Record, World

NOWHERE = -1.0  # the x of an order that has no place


@inlined
def _find(w: World, u: Record, ability: int) -> int:
    """The unit's row for an ability, asked for by its specific or its generic id; or -1."""
    for place in range(w.rules.repertoire.shape[1]):
        row = w.rules.repertoire[u.type, place]
        if row < 0 or ability in (w.rules.abilities[row].id, w.rules.abilities[row].generic):
            return row
    return -1


@kernel
def row_that(abilities: Array, repertoire: Array, u: Record, does: int) -> int:
    for place in range(repertoire.shape[1]):
        row = repertoire[u.type, place]
        if row < 0 or abilities[row].does == does:
            return row
    return -1


@inlined
def _right_click(w: World, u: Record, slot: int) -> int:
    """The row of what a right click on this slot, or on the ground, means."""
    abilities, repertoire = w.rules.abilities, w.rules.repertoire
    row = row_that(abilities, repertoire, u, state.RALLY)
    if row < 0 and slot >= 0:
        if w.units[slot].traits & (traits.MINERALS | traits.REFINERY) and w.units[slot].owner != 3 - u.owner:
            row = row_that(abilities, repertoire, u, state.GATHER)
        elif w.units[slot].owner == 3 - u.owner:
            row = row_that(abilities, repertoire, u, state.ATTACK)
    return row if row >= 0 else row_that(abilities, repertoire, u, state.MOVE)


@inlined
def _check_caster(w: World, u: Record, ability: Record) -> int:
    if u.built < 1 and ability.does != state.RALLY:
        return error.NotSupported
    if ability.upgrade and not w.players[u.owner].upgrades[ability.upgrade]:
        return error.NotSupported
    if u.energy < ability.energy:
        return error.NotEnoughEnergy
    if u.life <= ability.life:
        return error.NotEnoughLife
    if ability.cooldown and w.clock.loop < u.ready_at:
        return error.Cooldown
    return error.Error if ability.does == state.RETURN and u.cargo == 0 else error.Success


@inlined
def _check_target(w: World, u: Record, ability: Record, target: Record) -> int:
    does = ability.does
    if does == state.GATHER:
        pumps = target.traits & traits.REFINERY and target.owner == u.owner and u.traits & traits.WORKER
        if target.traits & traits.GEYSER:
            return error.MustBuildRefineryFirst
        return error.Success if pumps or target.traits & traits.MINERALS else error.MustTargetResources
    # What does not move can be targeted where it was last seen; the protocol layer checks that it ever was.
    if not (can_target(target, u.owner) or target.stamped):
        return error.MustTargetVisibleUnit
    if does == state.ATTACK and u.armed:
        if target.traits & traits.RESOURCE or target.slot == u.slot:
            return error.CantTargetThatUnit
        if layer_against(w.rules.weapons, u, target) < 0:
            return error.CantTargetAirUnits if target.traits & traits.FLYING else error.CantTargetGroundUnits
    if does == state.HEAL and not can_heal(u, target):
        return error.RequiresHealTarget
    if does == state.BUFF_TARGET and not (target.traits & ability.target_traits and target.owner == u.owner):
        return error.CantTargetThatUnit
    return error.Success


@inlined
def _check_form(does: int, has_unit: bool, has_place: bool) -> int:
    if does in (state.GATHER, state.HEAL, state.BUFF_TARGET):
        return error.Success if has_unit else error.MustTargetUnit
    aimed = does in (state.MOVE, state.ATTACK, state.RALLY, state.SUMMON, state.SCAN)
    return error.Success if aimed == (has_unit or has_place) else error.Error


@kernel
def command(w: World, u: Record, ability_id: int, target: int, x: float, y: float, queued: bool) -> int:
    """Checks an order that costs no resources, posts it, and returns the protocol's result."""
    row, slot = _find(w, u, ability_id), slot_of(w.units, target)
    if row >= 0 and w.rules.abilities[row].does == state.SMART:
        row = _right_click(w, u, slot)
    if row < 0:
        return error.NotSupported
    if target and slot < 0:
        return error.Error
    ability, bounds = w.rules.abilities[row], w.ground.bounds
    result = _check_caster(w, u, ability)
    if result == error.Success:
        result = _check_form(ability.does, slot >= 0, x != NOWHERE)
    if result == error.Success and slot >= 0:
        result = _check_target(w, u, ability, w.units[slot])
        x, y = w.units[slot].x, w.units[slot].y
    if result == error.Success and (w.clock.letters == len(w.letters) or (queued and u.orders == w.orders.shape[1])):
        result = error.QueueIsFull
    if result == error.Success:
        letter = w.letters[w.clock.letters]
        w.clock.letters += 1
        letter.tag, letter.due, letter.queued = u.tag, w.clock.loop + w.clock.delay, queued
        order = letter.order
        order.ability, order.row, order.does, order.target, order.phase = ability.id, row, ability.does, target, 0
        order.x, order.y = min(max(x, bounds[0] + 0.5), bounds[2] - 0.5), min(max(y, bounds[1] + 0.5), bounds[3] - 0.5)
        order.progress = order.loops = order.supply = order.minerals = order.gas = 0
    return result


@inlined
def _orders_kept(w: World, u: Record, order: Record) -> int:
    """How many of its orders a unit keeps when it gets a new one that is not queued."""
    if u.orders == 0:
        return 0
    current = w.orders[u.slot, 0]
    if u.traits & traits.STRUCTURE and (current.does == state.PRODUCE or order.does == state.PRODUCE):
        return u.orders if current.does != state.ATTACK else 0
    return int(current.does in (state.MODE, state.PRODUCE) or u.state == state.INSIDE)


@inlined
def _open(w: World, u: Record, letter: Record) -> None:
    order, loop = letter.order, w.clock.loop
    if order.does == state.RALLY:
        u.rally, u.rally_x, u.rally_y = order.target, order.x, order.y
        return
    if order.does == state.BUFF_SELF:
        if pay_for(u, w.rules.abilities[order.row], loop):
            add_buff(w.rules.buffs, u, w.rules.abilities[order.row].buff, loop)
        return
    if order.does == state.RETURN:
        mining = u.orders > 0 and w.orders[u.slot, 0].does == state.GATHER
        order.does, order.phase, order.target = state.GATHER, state.STARTED, w.orders[u.slot, 0].target * mining
        order.x, order.y = w.orders[u.slot, 0].x, w.orders[u.slot, 0].y
    place = u.orders
    if u.traits & traits.STRUCTURE and order.does >= state.BUFF_TARGET and order.does < state.BUILD:
        place = 0  # a building casts at once, whatever it is making
    elif not letter.queued:
        place = _orders_kept(w, u, order)
        drop_orders(w.orders, w.players[u.owner], u, place)
    if u.orders == w.orders.shape[1]:
        refund(w.players[u.owner], order)
        return
    for later in range(u.orders, place, -1):
        w.orders[u.slot, later] = w.orders[u.slot, later - 1]
    w.orders[u.slot, place] = order
    u.orders += 1
    if place == 0:
        begin_order(u, loop)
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
        elif u.tag == letter.tag and exists(u):
            _open(w, u, letter)
        else:
            refund(w.players[u.owner], letter.order)
    w.clock.letters = waiting
