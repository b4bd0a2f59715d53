"""Picking a target, closing in, winding up and firing."""

from sc2.ids.unit_typeid import UnitTypeId

from gamedata import traits, units
from gamedata.abilities.terran import ZONE_RADIUS
from sim import state
from sim.jit import inlined, kernel
from sim.kernel.casting import HIT
from sim.kernel.damage import in_layer
from sim.kernel.lives import bear, die
from sim.kernel.movement import approach, face
from sim.kernel.space import LARGEST_RADIUS, gap, length, random, slot_of, strip
from sim.kernel.vision import can_target, eye_level
from sim.state import Record, World

SCAN_EVERY = 4  # loops
LEAST_SCAN_RANGE, KEEN_SCAN_RANGE = 5, 15
LEAST_RANGE = 0.1
INTERCEPTOR, LAUNCH_LOOPS = UnitTypeId.INTERCEPTOR.value, 4
RANGE_SLOP = 1  # how far a target may get away during the wind-up
LEASH = 14  # how far off an attacker still draws a response
REVEAL_LOOPS = 32
CORNER = 1.3  # how far a building reaches past its radius
FAR = 1e9


@inlined
def _blow(weapon: Record, target: Record) -> float:
    return (weapon.damage + weapon.bonus * (target.traits & weapon.bonus_against != 0) - target.armor) * weapon.attacks


@inlined
def layer_against(w: World, u: Record, target: Record) -> int:
    """Which of its weapons `u` would use, or -1."""
    ground = w.rules.weapons[u.type, units.GROUND].damage > 0 and in_layer(target, units.GROUND)
    air = w.rules.weapons[u.type, units.AIR].damage > 0 and in_layer(target, units.AIR)
    if ground and air:  # a Colossus, which gets the heavier blow
        ground = _blow(w.rules.weapons[u.type, units.GROUND], target) >= _blow(
            w.rules.weapons[u.type, units.AIR], target
        )
    return units.GROUND if ground else units.AIR if air else -1


@inlined
def _can_shoot(w: World, u: Record, target: Record) -> int:
    """The layer of the weapon that it can use on the target now, or -1."""
    if not can_target(target, u.owner) or target.traits & traits.INVULNERABLE:
        return -1
    if u.traits & traits.ZONED and length(target.x - u.aim_x, target.y - u.aim_y) > ZONE_RADIUS + target.radius:
        return -1
    return layer_against(w, u, target)


@inlined
def _priority(u: Record) -> int:
    """Threats first, then other units, then buildings, then eggs."""
    if u.traits & traits.DECOY:
        return 0
    if u.traits & traits.STRUCTURE:
        return 1 if u.built < 1 else 3 if u.armed or (u.load and u.traits & traits.BUNKER) else 1
    return 2 if u.traits & traits.MINOR or (u.traits & traits.WORKER and u.victim == 0) else 3


@inlined
def _appeal(w: World, u: Record, target: Record, chase: float) -> float:
    """How much `u` wants this target, going at most `chase` beyond its range for it; -FAR for not at all."""
    layer = _can_shoot(w, u, target)
    if layer < 0 or target.state != state.ALIVE or target.owner == u.owner:
        return -FAR
    weapon, between = w.rules.weapons[u.type, layer], gap(w, u, target)
    reach = max(weapon.range + u.extra_range, LEAST_RANGE)
    if between > reach + chase or (weapon.min_range > 0 and between < weapon.min_range):
        return -FAR
    kept = 50 if target.tag == u.victim and between <= reach else 0
    return 100 * _priority(target) + kept - between


@kernel
def acquire(w: World, u: Record, may_move: bool) -> int:
    """The slot of what a unit would attack by itself, or -1."""
    best = slot_of(w.units, u.victim)
    if best >= 0 and u.windup > 0:
        return best
    if w.clock.loop < u.scan_at and (best >= 0 or u.victim == 0):
        return best
    u.scan_at = w.clock.loop + SCAN_EVERY
    reach = max(w.rules.weapons[u.type, 0].range, w.rules.weapons[u.type, 1].range) + u.extra_range
    reach = max(reach, LEAST_RANGE)
    chase = max((KEEN_SCAN_RANGE if u.traits & traits.KEEN else LEAST_SCAN_RANGE) - reach, 0.5) if may_move else 0.0
    most = -FAR
    if best >= 0:
        most = _appeal(w, u, w.units[best], chase + 2 * may_move)
    if most < 330:  # anything but a threat that it is already firing at
        reach += chase + u.radius
        for index in range(*strip(w, u.x, reach + LARGEST_RADIUS)):
            near = w.sweep[index]
            dx, dy, touch = near.x - u.x, near.y - u.y, reach + near.radius * CORNER
            if (near.kind >> (3 - u.owner) & 1 != 0) & (dx * dx + dy * dy <= touch * touch):
                appeal = _appeal(w, u, w.units[near.slot], chase)
                if appeal > most:
                    best, most = near.slot, appeal
    attacker = slot_of(w.units, u.attacker)
    if may_move and most < 150 and attacker >= 0:
        if _appeal(w, u, w.units[attacker], LEASH) > -FAR:
            return attacker
        u.attacker = 0
    return best if most > -FAR else -1


@inlined
def _shoot(w: World, u: Record, target: Record, layer: int) -> None:
    shot, far = w.missiles[w.clock.missiles], max(length(target.x - u.x, target.y - u.y), 1e-6)
    w.clock.missiles += 1
    shot.target, shot.source, shot.type, shot.layer, shot.owner = target.tag, u.tag, u.type, layer, u.owner
    shot.x, shot.y, shot.aim_x, shot.aim_y = u.x, u.y, (target.x - u.x) / far, (target.y - u.y) / far
    shot.level, shot.power, shot.vs_armored = u.attack_level, not u.traits & traits.ILLUSION, 0
    index = 0
    while u.buffs >> index:
        shot.vs_armored += w.rules.buffs[index].vs_armored * (u.buffs >> index & 1)
        index += 1
    shot.row = w.rules.talents[u.type].triggers[HIT]
    upgrade = w.rules.abilities[shot.row].upgrade
    if shot.row >= 0 and upgrade and not w.players[u.owner].upgrades[upgrade]:
        shot.row = -1


@inlined
def _launch(w: World, u: Record) -> None:
    u.cooldown = LAUNCH_LOOPS
    slot = bear(w, INTERCEPTOR, u.owner, u.x, u.y, 0) if u.stock > 0 else -1
    if slot >= 0:
        w.units[slot].carrier, u.stock = u.tag, u.stock - 1


@kernel
def _fire(w: World, u: Record, target: Record, layer: int) -> None:
    weapon, clock = w.rules.weapons[u.type, layer], w.clock
    u.cooldown += weapon.period / u.attack_rate + random(clock) * 3 - 1 - weapon.windup
    if weapon.splash == units.BURST:
        die(w, u, state.NEUTRAL)
    elif weapon.splash == units.LAUNCH:
        _launch(w, u)
    elif clock.missiles < len(w.missiles):
        _shoot(w, u, target, layer)
    # Firing gives a unit away. From high ground it is only glimpsed, and cannot be targeted.
    shown = w.units[slot_of(w.units, u.carrier)] if u.berth else u
    if u.traits & traits.FLYING or w.ground.height[int(u.y), int(u.x)] <= eye_level(w, target):
        shown.revealed_until = clock.loop + REVEAL_LOOPS
    else:
        shown.glimpsed_until = clock.loop + REVEAL_LOOPS


@kernel
def engage(w: World, u: Record, target: Record, may_move: bool) -> bool:
    """One loop of attacking. Returns False if the target cannot be attacked."""
    layer = _can_shoot(w, u, target)
    if layer < 0:
        u.victim = u.windup = 0
        return False
    if u.victim != target.tag:
        u.victim, u.windup = target.tag, 0
    weapon, between = w.rules.weapons[u.type, layer], gap(w, u, target)
    if between > max(weapon.range + u.extra_range, LEAST_RANGE) + (RANGE_SLOP if u.windup > 0 else 0):
        u.windup = 0
        if may_move:
            approach(w, u, target)
        return may_move
    if weapon.min_range > 0 and between < weapon.min_range:
        u.windup = 0
        return False
    u.planted = True
    if u.traits & traits.DISARMED:
        u.windup = 0
        return True
    if u.windup > 0:
        u.windup -= 1
    else:
        far = max(length(target.x - u.x, target.y - u.y), 1e-6)
        turn = (
            0.0
            if u.traits & (traits.TURRET | traits.FIRES_MOVING) or u.berth or far < 0.01
            else w.rules.types[u.type].turn
        )
        if not face(u, turn, (target.x - u.x) / far, (target.y - u.y) / far) or u.cooldown > 0:
            return True
        u.windup = weapon.windup
    if u.windup <= 0:
        _fire(w, u, target, layer)
    return True
