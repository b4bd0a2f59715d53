"""Checks an order as the game does, and posts it."""

from s2clientprotocol import error_pb2 as error

from gamedata import traits
from gamedata.tables import NOWHERE
from sim import rules, state
from sim.jit import inlined, kernel
from sim.kernel.casting import AT_POINT, AT_UNIT, UNAIMED, readiness, suits
from sim.kernel.mending import is_mending, need_of
from sim.kernel.queue import row_that, write_order
from sim.kernel.space import slot_of
from sim.kernel.stats import boost
from sim.kernel.vision import can_target, in_view
from sim.kernel.weapons import layer_against
from sim.state import Record, World


@inlined
def find_row(w: World, u: Record, ability: int, queued: bool) -> int:
    """The unit's row for an ability, asked for by its specific or its generic id; or -1."""
    talents = w.rules.talents[u.type]
    for place in range(talents.usable if queued else talents.known):
        known = w.rules.abilities[talents.rows[place]]
        if ability == known.id or ability == known.generic:
            return talents.rows[place]
    return -1


@kernel
def has_room(w: World, carrier: Record, rider: Record) -> bool:
    size, holds = w.rules.types[rider.type].cargo, w.rules.types[carrier.type].holds
    holds += boost(w, carrier.owner, carrier.type, rules.HOLDS)
    fits = size <= 2 or not carrier.traits & traits.BUNKER
    return carrier.built >= 1 and fits and 0 < size <= holds - carrier.load


@inlined
def _would_board(w: World, u: Record, target: Record) -> bool:
    row = row_that(w, target, state.LOAD) if target.owner == u.owner and not target.traits & traits.HALL else -1
    return row >= 0 and suits(w.rules.abilities[row], u.owner, u) and has_room(w, target, u)


@inlined
def _click_on(w: World, u: Record, target: Record) -> int:
    """The row of what a right click on a unit means, unless that is to follow it."""
    if target.traits & (traits.MINERALS | traits.REFINERY) and target.owner != 3 - u.owner:
        row = row_that(w, u, state.RALLY_WORKERS if u.traits & traits.HALL else state.GATHER)
        if row >= 0:
            return row
    if target.traits & traits.HALL and target.owner == u.owner and target.built >= 1 and u.cargo:
        return row_that(w, u, state.RETURN)
    if target.owner != u.owner and not target.traits & (traits.RESOURCE | traits.INVULNERABLE):
        return row_that(w, u, state.ATTACK)
    for does in range(state.HEAL, state.UNLOAD):
        row = row_that(w, u, does)
        if row >= 0 and does == state.LOAD and u.top_speed and has_room(w, u, target):
            return row
        if row >= 0 and does != state.LOAD and need_of(w, u, w.rules.abilities[row], target) > 0:
            return row
    return -1


@inlined
def _right_click(w: World, u: Record, slot: int) -> int:
    row = _click_on(w, u, w.units[slot]) if slot >= 0 else -1
    for does in (state.MOVE, state.RALLY, state.RALLY_WORKERS):
        row = row_that(w, u, does) if row < 0 else row
    return row


@inlined
def _check_target(w: World, u: Record, ability: Record, target: Record) -> int:
    does = ability.does
    if does == state.GATHER:
        pumps = target.traits & traits.REFINERY and target.owner == u.owner and u.traits & traits.WORKER
        if target.traits & traits.GEYSER:
            return error.MustBuildRefineryFirst
        return error.Success if pumps or target.traits & traits.MINERALS else error.MustTargetResources
    # What does not move can be targeted where it was last seen; the protocol layer checks that it ever was.
    if not (can_target(target, u.owner) or (target.stamped and not target.traits & traits.BURROWED)):
        return error.MustTargetVisibleUnit
    if does == state.ATTACK and u.armed:
        if target.traits & (traits.RESOURCE | traits.INVULNERABLE) or target.slot == u.slot:
            return error.CantTargetThatUnit
        if layer_against(w, u, target) < 0:
            return error.CantTargetAirUnits if target.traits & traits.FLYING else error.CantTargetGroundUnits
    if is_mending(does):
        return error.Success if need_of(w, u, ability, target) > 0 else error.RequiresHealTarget
    if ability.aim == AT_UNIT:
        itself = target.slot == u.slot and not u.traits & traits.STRUCTURE
        if itself or (target.built < 1 and target.owner == u.owner) or not suits(ability, u.owner, target):
            return error.CantTargetThatUnit
    return error.NotEnoughRoomToLoadUnit if does == state.LOAD and not has_room(w, u, target) else error.Success


@inlined
def _check_form(aim: int, has_unit: bool, has_place: bool) -> int:
    if aim == AT_UNIT:
        return error.Success if has_unit else error.MustTargetUnit
    aimed = has_place if aim == AT_POINT else has_unit or has_place
    return error.Success if aimed == (aim != UNAIMED) else error.Error


@kernel
def command(w: World, u: Record, ability_id: int, target: int, x: float, y: float, queued: bool) -> int:
    """Checks an order that costs no resources, posts it, and returns the protocol's result."""
    row, slot = find_row(w, u, ability_id, queued), slot_of(w.units, target)
    clicked = row >= 0 and w.rules.abilities[row].does == state.SMART
    row = _right_click(w, u, slot) if clicked else row
    if row < 0:
        return error.NotSupported
    if target and slot < 0:
        return error.Error
    ability = w.rules.abilities[row]
    if clicked and ability.does == state.RETURN:
        slot, target, x, y = -1, 0, NOWHERE, NOWHERE
    result = readiness(w, u, ability)
    if result == error.Success:
        result = _check_form(ability.aim, slot >= 0, x != NOWHERE)
    if result == error.Success and slot >= 0:
        result = _check_target(w, u, ability, w.units[slot])
        x, y = w.units[slot].x, w.units[slot].y
    if result == error.Success and ability.needs_sight and not in_view(w, u.owner, x, y):
        result = error.CantSeeBuildLocation
    if result == error.Success and (w.clock.letters == len(w.letters) or (queued and u.orders == w.orders.shape[1])):
        result = error.QueueIsFull
    if result == error.Success:
        letter = w.letters[w.clock.letters]
        w.clock.letters += 1
        letter.tag, letter.owner, letter.due, letter.queued = u.tag, u.owner, w.clock.loop + w.clock.delay, queued
        write_order(w, letter.order, row, target, x, y)
        if clicked and ability.does == state.MOVE and slot >= 0 and _would_board(w, u, w.units[slot]):
            letter.order.does = state.BOARD
    return result
