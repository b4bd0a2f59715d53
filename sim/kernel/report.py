"""The units of a player's observation, hiding all that the game hides."""

from math import atan2, pi

from s2clientprotocol import raw_pb2
from sc2.ids.unit_typeid import UnitTypeId

from gamedata import traits
from maps.terrain import LOWEST_Z, VISIBLE, Z_PER_BYTE
from sim import state
from sim.jit import inlined, kernel
from sim.kernel.report_private import RAW_UNIT as F
from sim.kernel.report_private import Viewer, count_crews, put_point, put_private
from sim.kernel.space import length, slot_of
from sim.kernel.wire import Page, begin, fields_of, finish, put, put_float
from sim.state import Record, World

NEUTRAL_OWNER = 16
FLYING_HEIGHT = 3.75
BUILDING_FACING = 3.9253
SCREEN_X, SCREEN_Y = 12, 9  # half its width and height
RADAR_RADIUS = 22
SENSOR_TOWER = UnitTypeId.SENSORTOWER.value
UNITS = fields_of(raw_pb2.ObservationRaw).units


@kernel
def _begin_unit(w: World, page: Page, me: int, shown: int, kind: int, owner: int, x: float, y: float, up: float) -> int:
    start = begin(page, UNITS)
    put(page, F.display_type, shown)
    put(page, F.alliance, raw_pb2.Self if owner == me else raw_pb2.Enemy if owner else raw_pb2.Neutral)
    put(page, F.unit_type, kind)
    put(page, F.owner, owner or NEUTRAL_OWNER)
    put_point(page, F.pos, x, y, w.ground.height[int(y), int(x)] * Z_PER_BYTE + LOWEST_Z + up)
    return start


@inlined
def _put_buffs(w: World, page: Page, u: Record) -> None:
    remain = most = max(u.expires_at - w.clock.loop, 0)
    for index in range(len(w.rules.buffs) if u.buffs else 0):
        if u.buffs >> index & 1:
            put(page, F.buff_ids, w.rules.buffs[index].id)
            if u.buff_left[index] > remain:
                remain, most = u.buff_left[index], w.rules.buffs[index].loops
    if u.cargo:
        talents = w.rules.talents[u.type]
        put(page, F.buff_ids, talents.gas_buff if u.carries_gas else talents.mineral_buff)
    put(page, F.buff_duration_remain, remain)
    put(page, F.buff_duration_max, most)


@inlined
def _put_condition(w: World, page: Page, u: Record) -> None:
    """What anyone sees who can target the unit."""
    kind, geyser = w.rules.types[u.type], slot_of(w.units, u.partner) if u.traits & traits.REFINERY else -1
    put_float(page, F.health, u.life)
    put_float(page, F.health_max, u.life_max)
    put_float(page, F.shield, u.shield)
    put_float(page, F.shield_max, kind.shields)
    put_float(page, F.energy, u.energy)
    put_float(page, F.energy_max, kind.energy)
    put_float(page, F.detect_range, kind.sight if u.traits & traits.DETECTOR else 0.0)
    put_float(page, F.radar_range, RADAR_RADIUS if u.type == SENSOR_TOWER else 0.0)
    if u.traits & (traits.RESOURCE | traits.REFINERY):
        field = F.mineral_contents if u.traits & traits.MINERALS else F.vespene_contents
        put(page, field, w.units[geyser].contents if geyser >= 0 else u.contents)
    put(page, F.is_active, u.orders > 0)
    put(page, F.is_burrowed, u.traits & traits.BURROWED != 0)
    put(page, F.is_powered, u.traits & traits.NEEDS_POWER != 0 and not u.unpowered)
    put(page, F.attack_upgrade_level, u.attack_level)
    put(page, F.armor_upgrade_level, u.armor_level)
    put(page, F.shield_upgrade_level, u.shield_level)
    _put_buffs(w, page, u)


@inlined
def _put_unit(w: World, page: Page, viewer: Viewer, u: Record) -> None:
    """One that is not seen is glimpsed: it attacks from high ground, and cannot be targeted."""
    me, flying = viewer.owner, u.traits & traits.FLYING != 0
    seen = u.seen >> me & 1 != 0
    plain = u.detected >> me & 1 != 0 or (viewer.sees_glimpses and not seen)
    shown = raw_pb2.Visible if plain else raw_pb2.Hidden if seen else raw_pb2.Snapshot
    start = _begin_unit(w, page, me, shown, u.type, u.owner, u.x, u.y, FLYING_HEIGHT * flying)
    put(page, F.tag, u.tag)
    put_float(page, F.facing, BUILDING_FACING if u.stamped and u.owner else atan2(u.facing_y, u.facing_x) % (2 * pi))
    put_float(page, F.radius, u.radius)
    put_float(page, F.build_progress, u.built)
    put(page, F.is_flying, flying)
    put(page, F.is_on_screen, abs(u.x - viewer.camera_x) < SCREEN_X and abs(u.y - viewer.camera_y) < SCREEN_Y)
    if u.traits & (traits.CLOAKED | traits.BURROWED) and seen:
        put(
            page,
            F.cloak,
            raw_pb2.CloakedAllied if u.owner == me else raw_pb2.CloakedDetected if plain else raw_pb2.Cloaked,
        )
    elif plain:
        put(page, F.cloak, raw_pb2.NotCloaked)
    if plain:
        _put_condition(w, page, u)
    if u.owner == me:
        put_private(w, page, viewer, u)
    finish(page, start)


@inlined
def _put_placeholders(w: World, page: Page, u: Record) -> None:
    for place in range(u.orders):
        order = w.orders[u.slot, place]
        if order.does == state.BUILD:
            start = _begin_unit(w, page, u.owner, raw_pb2.Placeholder, order.product, u.owner, order.x, order.y, 0.0)
            put_float(page, F.radius, w.rules.types[order.product].radius)
            finish(page, start)


@inlined
def _put_blips(w: World, page: Page, viewer: Viewer, tower: Record) -> None:
    """A sensor tower shows where unseen enemies are, and nothing else of them."""
    for slot in range(w.clock.slots):
        u = w.units[slot]
        unseen = u.state == state.ALIVE and u.owner == 3 - tower.owner and not u.seen >> tower.owner & 1
        shows = unseen and not u.stamped and not u.traits & (traits.CLOAKED | traits.BURROWED)
        if shows and viewer.counts[slot] == 0 and length(u.x - tower.x, u.y - tower.y) < RADAR_RADIUS:
            viewer.counts[slot] = 1
            start = _begin_unit(w, page, tower.owner, raw_pb2.Hidden, 0, u.owner, u.x, u.y, 0.0)
            put(page, F.is_blip, True)
            finish(page, start)


@inlined
def _put_effect(w: World, page: Page, viewer: Viewer, zone: Record) -> None:
    effect = w.rules.effects[zone.effect]
    if effect.shown_as and (zone.owner == viewer.owner or viewer.visibility[int(zone.y), int(zone.x)] == VISIBLE):
        start = _begin_unit(w, page, viewer.owner, raw_pb2.Visible, effect.shown_as, zone.owner, zone.x, zone.y, 0.0)
        ends = zone.due + zone.left * effect.period
        put(page, F.tag, state.EFFECT_TAG | (ends << 14 | zone.source >> state.SLOT_SHIFT & state.SLOT_MASK))
        put_float(page, F.radius, effect.radius)
        put_float(page, F.build_progress, 1.0)
        finish(page, start)


@kernel
def put_units(w: World, page: Page, viewer: Viewer) -> None:
    """As an ObservationRaw."""
    count_crews(w, viewer)
    for slot in range(w.clock.slots):
        u = w.units[slot]
        if u.state == state.ALIVE and (
            u.seen >> viewer.owner & 1 or (u.glimpsed_until > w.clock.loop and not u.stamped)
        ):
            _put_unit(w, page, viewer, u)
        if u.state == state.ALIVE and u.owner == viewer.owner:
            _put_placeholders(w, page, u)
            if u.type == SENSOR_TOWER and u.built >= 1:
                _put_blips(w, page, viewer, u)
    for index in range(w.clock.zones):
        _put_effect(w, page, viewer, w.zones[index])
