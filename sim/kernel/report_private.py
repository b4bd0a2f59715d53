"""What only a unit's owner sees of it."""

from typing import NamedTuple

from s2clientprotocol import common_pb2, raw_pb2

from gamedata import traits
from gamedata.tables import Array
from sim import rules, state
from sim.jit import inlined, kernel
from sim.kernel.casting import UNAIMED
from sim.kernel.harvest import MINING_RADIUS
from sim.kernel.queue import doing
from sim.kernel.space import exists, length, slot_of
from sim.kernel.stats import boost
from sim.kernel.wire import Page, begin, fields_of, finish, put, put_float
from sim.state import SLOT_MASK, SLOT_SHIFT, Record, World

RAW_UNIT, ORDER, RALLY = fields_of(raw_pb2.Unit), fields_of(raw_pb2.UnitOrder), fields_of(raw_pb2.RallyTarget)
PASSENGER, POINT = fields_of(raw_pb2.PassengerUnit), fields_of(common_pb2.Point)
PER_PATCH, PER_GEYSER = 2, 3  # workers


class Viewer(NamedTuple):
    owner: int
    sees_glimpses: bool  # as if they were in plain view
    camera_x: float
    camera_y: float
    visibility: Array
    aliases: Array  # (slot, 2): a unit's tag, and the tag of its snapshot
    counts: Array  # room for a number per slot


@kernel
def put_point(page: Page, field: int, x: float, y: float, z: float) -> None:
    start = begin(page, field)
    put_float(page, POINT.x, x)
    put_float(page, POINT.y, y)
    put_float(page, POINT.z, z)
    finish(page, start)


@inlined
def _known_as(viewer: Viewer, tag: int) -> int:
    slot = tag >> SLOT_SHIFT & SLOT_MASK
    return viewer.aliases[slot, 1] if tag and viewer.aliases[slot, 0] == tag else tag


@inlined
def count_crews(w: World, viewer: Viewer) -> None:
    """How many of the viewer's workers gather from each slot."""
    for slot in range(w.clock.slots):
        viewer.counts[slot] = 0
    for slot in range(w.clock.slots):
        u = w.units[slot]
        if exists(u) and u.owner == viewer.owner and u.traits & traits.WORKER and doing(w, u) == state.GATHER:
            source = slot_of(w.units, w.orders[slot, 0].target)
            viewer.counts[max(source, 0)] += source >= 0


@inlined
def _put_miners(w: World, page: Page, viewer: Viewer, u: Record) -> None:
    assigned = ideal = 0
    if u.traits & traits.REFINERY:
        geyser = slot_of(w.units, u.partner)
        assigned, ideal = viewer.counts[u.slot], PER_GEYSER * (geyser >= 0 and w.units[geyser].contents > 0)
    for slot in range(w.clock.slots if u.traits & traits.HALL else 0):
        patch = w.units[slot]
        if patch.traits & traits.MINERALS and exists(patch) and length(patch.x - u.x, patch.y - u.y) < MINING_RADIUS:
            assigned, ideal = assigned + viewer.counts[slot], ideal + PER_PATCH
    put(page, RAW_UNIT.assigned_harvesters, assigned)
    put(page, RAW_UNIT.ideal_harvesters, ideal)


@inlined
def _put_order(w: World, page: Page, viewer: Viewer, u: Record, order: Record) -> None:
    start, does, ability, target = begin(page, RAW_UNIT.orders), order.does, order.ability, order.target
    if does == state.GATHER and order.phase == state.STARTED:
        ability, target = w.rules.talents[u.type].returns, u.partner
    put(page, ORDER.ability_id, ability)
    if does == state.PRODUCE:
        put_float(page, ORDER.progress, order.progress / max(order.loops, 1))
    elif target and (does < state.BUILD or w.rules.types[order.product].traits & traits.REFINERY):
        put(page, ORDER.target_unit_tag, _known_as(viewer, target))
    elif does >= state.BUILD or (does != state.GATHER and w.rules.abilities[order.row].aim != UNAIMED):
        put_point(page, ORDER.target_world_space_pos, order.x, order.y, 0.0)
    finish(page, start)


@inlined
def _put_cargo(w: World, page: Page, u: Record) -> None:
    taken = 0
    for slot in range(w.clock.slots if u.load or u.traits & traits.NYDUS else 0):
        rider = w.units[slot]
        networked = u.traits & w.rules.types[rider.berth].traits & traits.NYDUS
        if rider.state == state.INSIDE and rider.owner == u.owner and (networked or rider.carrier == u.tag):
            start, kind = begin(page, RAW_UNIT.passengers), w.rules.types[rider.type]
            put(page, PASSENGER.tag, rider.tag)
            put(page, PASSENGER.unit_type, rider.type)
            put_float(page, PASSENGER.health, rider.life)
            put_float(page, PASSENGER.health_max, rider.life_max)
            put_float(page, PASSENGER.shield, rider.shield)
            put_float(page, PASSENGER.shield_max, kind.shields)
            put_float(page, PASSENGER.energy, rider.energy)
            put_float(page, PASSENGER.energy_max, kind.energy)
            finish(page, start)
            taken += int(kind.cargo)
    put(page, RAW_UNIT.cargo_space_taken, taken)
    put(page, RAW_UNIT.cargo_space_max, int(w.rules.types[u.type].holds + boost(w, u.owner, u.type, rules.HOLDS)))


@kernel
def put_private(w: World, page: Page, viewer: Viewer, u: Record) -> None:
    for place in range(u.orders):
        _put_order(w, page, viewer, u, w.orders[u.slot, place])
    put_float(page, RAW_UNIT.weapon_cooldown, max(u.cooldown, 0.0) * w.rules.talents[u.type].shows_cooldown)
    put(page, RAW_UNIT.engaged_target_tag, u.victim)
    put(page, RAW_UNIT.is_hallucination, u.traits & traits.ILLUSION != 0)
    addon = slot_of(w.units, u.partner)
    if addon >= 0 and w.units[addon].traits & traits.ADDON and w.units[addon].built >= 1:
        put(page, RAW_UNIT.add_on_tag, u.partner)
    for which in range(2):
        if u.rally_x[which]:
            start = begin(page, RAW_UNIT.rally_targets)
            put_point(page, RALLY.point, u.rally_x[which], u.rally_y[which], 0.0)
            put(page, RALLY.tag, _known_as(viewer, u.rally[which]))
            finish(page, start)
    if u.built >= 1 and u.traits & (traits.HALL | traits.REFINERY):
        _put_miners(w, page, viewer, u)
    if w.rules.types[u.type].holds and w.clock.loop > 0:  # the game's first frame shows no room in a town hall
        _put_cargo(w, page, u)
