"""Effects under way: what keeps one going, and what it does each time that it lands."""

from sc2.ids.ability_id import AbilityId

from gamedata import traits
from sim import rules, state
from sim.jit import inlined, kernel
from sim.kernel.casting import ON_MINION, ON_TARGET, UNAIMED, suits
from sim.kernel.checks import command
from sim.kernel.damage import wound
from sim.kernel.lives import bear, die, vanish
from sim.kernel.movement import room_needed, shift
from sim.kernel.paths import fits
from sim.kernel.queue import call_python, doing, pay
from sim.kernel.space import LARGEST_RADIUS, length, random, slot_of, strip
from sim.kernel.stats import add_buff, boost, end_buff, take_stats
from sim.kernel.vision import can_target, eye_level, in_view
from sim.state import Record, World

ATTACK, SMART = AbilityId.ATTACK.value, AbilityId.SMART.value
BLINK_STEP = 0.25
LONGEST_BLINK = 10  # anything longer is a jump, which needs no sight


@kernel
def _put(w: World, u: Record, x: float, y: float) -> None:
    bounds = w.ground.bounds
    u.x, u.y = min(max(x, bounds[0]), bounds[2] - 0.01), min(max(y, bounds[1]), bounds[3] - 0.01)
    u.steer_at = u.windup = u.speed = 0
    take_stats(w, u)


@inlined
def _blink(w: World, u: Record, x: float, y: float, most: float) -> None:
    """It falls short of ground where it cannot stand, and of high ground that its owner does not see."""
    far = max(length(x - u.x, y - u.y), 1e-6)
    dx, dy, far = (x - u.x) / far, (y - u.y) / far, min(far, most)
    while far > 0 and most < LONGEST_BLINK:
        x, y = u.x + dx * far, u.y + dy * far
        if fits(w.ground.room, x, y, room_needed(u)) and (
            w.ground.height[int(y), int(x)] <= eye_level(w, u) or in_view(w, u.owner, x, y)
        ):
            break
        far -= BLINK_STEP
    _put(w, u, u.x + dx * max(far, 0), u.y + dy * max(far, 0))


@inlined
def _become(w: World, u: Record, zone: Record, kind: int) -> None:
    u.former, u.type, u.aim_x, u.aim_y, u.victim, u.windup = u.type, kind, zone.aim_x, zone.aim_y, 0, 0
    if w.rules.types[kind].width:
        u.x, u.y = zone.aim_x, zone.aim_y
    take_stats(w, u)
    if u.traits & traits.STRUCTURE or w.rules.types[kind].power + w.rules.types[u.former].power:
        u.reshaped = True
        call_python(w, u)


@inlined
def _summon(w: World, zone: Record, effect: Record, caster: int) -> None:
    scatter = 0.0 if w.rules.types[effect.summons].width else 0.2 * effect.count
    for _ in range(effect.count):
        x, y = zone.x + (random(w.clock) - 0.5) * scatter, zone.y + (random(w.clock) - 0.5) * scatter
        slot = bear(w, effect.summons, zone.owner, x, y, effect.rises)
        if slot < 0:
            return
        minion = w.units[slot]
        minion.expires_at = w.clock.loop + effect.lasts if effect.lasts else 0
        if caster >= 0:
            w.units[caster].minion = minion.tag
        if effect.buff >= 0:
            add_buff(w, minion, effect.buff)
        if minion.traits & traits.STRUCTURE:
            minion.reshaped = True
            call_python(w, minion)
        elif not effect.rises and (zone.aimed or w.rules.abilities[zone.row].aim != UNAIMED):
            command(w, minion, SMART if zone.aimed else ATTACK, zone.aimed, zone.aim_x, zone.aim_y, False)


@inlined
def _harm(w: World, zone: Record, effect: Record, u: Record, far: float) -> None:
    damage = effect.damage + effect.bonus * (u.traits & effect.bonus_against != 0)
    if effect.damage:
        damage += boost(w, zone.owner, zone.type, rules.SPELL_DAMAGE)
    if effect.fades:
        damage *= 1 if far <= effect.radius / 2 else 0.5 if far <= effect.radius * 0.75 else 0.25
    energy = min(max(u.energy + effect.energy, 0), w.rules.types[u.type].energy)
    damage += (u.energy - energy) * effect.burn + min(effect.shields, u.shield)
    u.energy, u.life = energy, min(u.life + effect.heals, u.life_max)
    if damage > 0:
        wound(w, u, zone.owner, damage, 0, 0)
        if u.life <= 0:
            die(w, u, zone.owner)


@kernel
def _touch(w: World, zone: Record, effect: Record, u: Record, caster: int) -> None:
    dx, dy = u.x - zone.x + 1e-3, u.y - zone.y
    far = length(dx, dy)
    _harm(w, zone, effect, u, far - u.radius)
    if u.state != state.ALIVE:
        return
    if effect.buff >= 0 and u.owner != state.NEUTRAL:
        add_buff(w, u, effect.buff)
    if effect.ends >= 0:
        end_buff(w, u, effect.ends)
    if effect.push and u.traits & traits.MASSIVE:
        zone.left *= not effect.crushable
    elif effect.push and not u.traits & traits.BURROWED:
        push = min(effect.push, effect.radius + u.radius - far) if effect.crushable else effect.push
        shift(w, u, dx / far * push, dy / far * push)
    if effect.pulls and caster >= 0:
        puller = w.units[caster]
        if effect.radius == 0:
            dx, dy = u.x - puller.x + 1e-3, u.y - puller.y
        beside = (puller.radius + u.radius + 0.5) / length(dx, dy)
        _put(w, u, puller.x + dx * beside, puller.y + dy * beside)
    if effect.becomes:
        _become(w, u, zone, effect.becomes)
    u.brood += effect.restocks
    u.stock += effect.restocks
    if effect.vanishes:
        kind = w.rules.types[u.type]
        pay(w.players[u.owner], -int(kind.minerals * effect.refund), -int(kind.gas * effect.refund))
        vanish(w, u)


@inlined
def _land(w: World, zone: Record, effect: Record, caster: int, target: int) -> None:
    if effect.summons:
        _summon(w, zone, effect, caster)
    elif effect.blink:
        if caster >= 0:
            _blink(w, w.units[caster], zone.x, zone.y, effect.blink)
    elif effect.radius:
        for index in range(*strip(w, zone.x, effect.radius + LARGEST_RADIUS)):
            u = w.units[w.sweep[index].slot]
            inside = length(u.x - zone.x, u.y - zone.y) <= effect.radius + u.radius
            if inside and u.state == state.ALIVE and suits(effect, zone.owner, u):
                _touch(w, zone, effect, u, caster)
    elif target >= 0:
        _touch(w, zone, effect, w.units[target], caster)


@inlined
def _is_tethered(w: World, zone: Record, effect: Record, caster: int) -> bool:
    if caster < 0:
        return False
    u = w.units[caster]
    if u.type != zone.type or u.owner != zone.owner or u.traits & traits.SILENCED:
        return False
    if effect.channelled and (doing(w, u) != state.CAST or w.orders[caster, 0].row != zone.row):
        return False
    aimed = slot_of(w.units, zone.aimed)
    if effect.leash and aimed >= 0:
        prey = w.units[aimed]
        near = length(prey.x - u.x, prey.y - u.y) - u.radius - prey.radius <= effect.leash
        return near and can_target(prey, zone.owner)
    return True


@inlined
def _run(w: World, zone: Record) -> bool:
    """One loop of an effect. Returns whether it goes on."""
    effect, caster = w.rules.effects[zone.effect], slot_of(w.units, zone.source)
    if effect.on == ON_MINION and zone.target == 0:
        zone.target = w.units[caster].minion if caster >= 0 and w.units[caster].minion else -1
    target = slot_of(w.units, zone.target)
    if target >= 0:
        zone.x, zone.y = w.units[target].x, w.units[target].y
    lost = target < 0 and zone.target != 0 and not (effect.radius and effect.on == ON_TARGET and not effect.leash)
    if effect.leash or effect.channelled:
        ability = w.rules.abilities[zone.row]
        lost = lost or not _is_tethered(w, zone, effect, caster)
        if caster >= 0 and effect.leash and ability.cooldown and not ability.shared and zone.effect == ability.first:
            # Its cooldown runs from when it ends, and not at all if it never landed.
            rest = ability.cooldown if zone.landed or not lost else 0
            w.units[caster].ready_at[ability.timer] = w.clock.loop + rest
            if lost and not zone.landed:
                _abandon(w, zone)
    if lost:
        return False
    if effect.boon >= 0:
        add_buff(w, w.units[caster], effect.boon)
    if w.clock.loop >= zone.due:
        zone.due, zone.left, zone.landed = zone.due + effect.period, zone.left - 1, True
        _land(w, zone, effect, caster, target)
    return zone.left > 0


@inlined
def _abandon(w: World, first: Record) -> None:
    """A spell whose first effect has lost its hold ends with it."""
    for index in range(w.clock.zones):
        if w.zones[index].source == first.source and w.zones[index].row == first.row:
            w.zones[index].left = 0


@kernel
def run_zones(w: World) -> None:
    index = kept = 0
    while index < w.clock.zones:  # one effect can set off another
        if w.zones[index].left > 0 and _run(w, w.zones[index]):
            w.zones[kept] = w.zones[index]
            kept += 1
        index += 1
    w.clock.zones = kept
