"""What a shot does when it lands: shields, armour, bonuses and splash."""

from gamedata import traits, units
from sim import rules, state
from sim.jit import inlined, kernel
from sim.kernel.casting import HURT, let_loose, suits, trigger
from sim.kernel.lives import die
from sim.kernel.space import LARGEST_RADIUS, PLAYERS, length, slot_of, strip
from sim.kernel.stats import boost
from sim.state import Record, World

LEAST_DAMAGE = 0.5
MELEE_RANGE = 1
STRUCTURE_DAMAGE_PER_LEVEL = 1 / 16  # as a share
HELP_RADIUS = 4
LINE_OVERSHOOT = 1.5  # cells that a flame reaches past the weapon's range
SWEEP_HALF_WIDTH = 1.25


@inlined
def in_layer(u: Record, layer: int) -> bool:
    if layer == units.AIR:
        return u.traits & (traits.FLYING | traits.TALL) != 0
    return u.traits & traits.FLYING == 0


@kernel
def wound(w: World, u: Record, by: int, damage: float, armor: float, shield_armor: float) -> None:
    """One blow. The caller sees to a death."""
    if u.traits & traits.INVULNERABLE:
        return
    u.hurt_at = w.clock.loop
    trigger(w, u, HURT)
    damage *= 2 if u.traits & traits.ILLUSION else 1
    barred = min(damage, u.barrier)
    u.barrier -= barred
    if barred == damage:
        return
    absorbed, damage = 0.0, damage - barred
    if u.shield > 0:
        damage = max(damage - shield_armor, LEAST_DAMAGE)
        absorbed = min(damage, u.shield)
        damage = min(max(damage - absorbed - armor, 0), u.life)
    else:
        damage = min(max(damage - armor, LEAST_DAMAGE), u.life)
    u.shield -= absorbed
    u.life -= damage
    w.players[by].dealt_life += damage
    w.players[by].dealt_shields += absorbed
    w.players[u.owner].taken_life += damage
    w.players[u.owner].taken_shields += absorbed


@inlined
def _damage_of(w: World, shot: Record, u: Record) -> float:
    weapon = w.rules.weapons[shot.type, shot.layer]
    damage = weapon.damage + weapon.per_level * shot.level + shot.vs_armored * (u.traits & traits.ARMORED != 0)
    if u.traits & weapon.bonus_against:
        damage += weapon.bonus + weapon.bonus_per_level * shot.level
    if u.traits & traits.LIGHT and weapon.splash:
        damage += boost(w, shot.owner, shot.type, rules.VS_LIGHT)
    if u.traits & traits.STRUCTURE:
        damage += boost(w, shot.owner, shot.type, rules.VS_STRUCTURE)
    return damage


@kernel
def _hurt(w: World, shot: Record, u: Record, share: float) -> None:
    weapon = w.rules.weapons[shot.type, shot.layer]
    damage, guard, armor = _damage_of(w, shot, u), 0.0, u.armor + u.armor_level if u.built >= 1 else 0.0
    if weapon.vs_structure and u.traits & traits.STRUCTURE:
        damage, armor = weapon.vs_structure * (1 + shot.level * STRUCTURE_DAMAGE_PER_LEVEL), 0.0
    index = 0
    while u.buffs >> index:
        if u.buffs >> index & 1:
            buff = w.rules.buffs[index]
            guard += buff.armor
            damage -= buff.ranged_armor * (weapon.range > MELEE_RANGE)
            damage *= buff.from_air if w.rules.types[shot.type].traits & traits.FLYING else 1
        index += 1
    for _ in range(int(weapon.attacks * shot.power)):
        wound(w, u, shot.owner, damage * share, armor + guard, u.shield_level + guard)
    if u.life <= 0:
        die(w, u, shot.owner)


@inlined
def _call_for_help(w: World, u: Record, attacker: int) -> None:
    for index in range(*strip(w, u.x, HELP_RADIUS + u.radius)):
        near = w.sweep[index]
        if near.kind >> u.owner & 1 and abs(near.y - u.y) < HELP_RADIUS + u.radius:
            w.units[near.slot].attacker = attacker


@inlined
def _splash_distance(weapon: Record, shot: Record, x: float, y: float, u: Record) -> float:
    """From a unit's edge to the shape that a shot at (x, y) covers."""
    if weapon.splash == units.BURST:
        return length(u.x - shot.x, u.y - shot.y) - u.radius
    if weapon.splash in (units.RING, units.BLAST):
        return length(u.x - x, u.y - y) - u.radius
    along = (u.x - shot.x) * shot.aim_x + (u.y - shot.y) * shot.aim_y
    across = abs((u.x - shot.x) * shot.aim_y - (u.y - shot.y) * shot.aim_x)
    if weapon.splash == units.LINE:
        return length(max(-along, along - weapon.range - LINE_OVERSHOOT, 0.0), across) - u.radius
    if weapon.splash == units.SWEEP:
        return length(along - length(x - shot.x, y - shot.y), max(across - SWEEP_HALF_WIDTH, 0.0)) - u.radius
    return length(along, across) - u.radius - 0.6 if across < along else 1e9


@inlined
def _splash(w: World, shot: Record, x: float, y: float) -> None:
    weapon = w.rules.weapons[shot.type, shot.layer]
    victims = PLAYERS if weapon.splash == units.BLAST else 1 << (3 - shot.owner)
    reach = LARGEST_RADIUS + (weapon.range + LINE_OVERSHOOT if weapon.splash == units.LINE else 3)
    for index in range(*strip(w, x, reach)):
        u = w.units[w.sweep[index].slot]
        if w.sweep[index].kind & victims and u.state == state.ALIVE and u.tag != shot.target:
            far = _splash_distance(weapon, shot, x, y, u) if in_layer(u, shot.layer) else 1e9
            for ring in range(units.MOST_RINGS):
                if weapon.ring_share[ring] and far <= weapon.ring_radius[ring]:
                    _hurt(w, shot, u, weapon.ring_share[ring])
                    break


@inlined
def _bounce(w: World, shot: Record, target: Record) -> None:
    weapon, last = w.rules.weapons[shot.type, shot.layer], target
    for ring in range(units.MOST_RINGS):
        best, nearest = -1, weapon.ring_radius[ring]
        for index in range(*strip(w, last.x, nearest)):
            u = w.units[w.sweep[index].slot]
            far = length(u.x - last.x, u.y - last.y)
            fresh = u.slot != last.slot and u.slot != target.slot
            if u.state == state.ALIVE and u.owner == 3 - shot.owner and fresh and far < nearest:
                best, nearest = u.slot, far
        if best < 0:
            return
        last = w.units[best]
        _hurt(w, shot, last, weapon.ring_share[ring])


@inlined
def _land(w: World, shot: Record, target: Record) -> None:
    if target.owner == 3 - shot.owner and w.clock.loop > target.hurt_at + 8:
        _call_for_help(w, target, shot.source)
    _hurt(w, shot, target, 1.0)
    if shot.row >= 0 and suits(w.rules.abilities[shot.row], shot.owner, target):
        let_loose(w, shot.row, shot.owner, shot.type, shot.source, target.tag, target.x, target.y)
    if w.rules.weapons[shot.type, shot.layer].splash == units.BOUNCE:
        _bounce(w, shot, target)


@inlined
def _fly(w: World, shot: Record) -> bool:
    """One loop of a shot. Returns whether it is still in the air."""
    weapon, slot = w.rules.weapons[shot.type, shot.layer], slot_of(w.units, shot.target)
    x, y = shot.x, shot.y
    if slot >= 0:
        target = w.units[slot]
        x, y, far = target.x, target.y, length(target.x - x, target.y - y)
        if weapon.missile and far > weapon.missile + target.radius:
            shot.x += (x - shot.x) / far * weapon.missile
            shot.y += (y - shot.y) / far * weapon.missile
            return True
        if weapon.splash != units.BURST or far - target.radius <= weapon.ring_radius[0]:
            _land(w, shot, target)
    if (slot >= 0 or weapon.splash == units.BURST) and units.SINGLE < weapon.splash < units.BOUNCE:
        _splash(w, shot, x, y)
    return False


@kernel
def fly_missiles(w: World) -> None:
    """Missiles follow their target, and are wasted if it dies first. An instant shot lands in the loop it is fired."""
    index = flying = 0
    while index < w.clock.missiles:  # a baneling that is killed bursts
        if _fly(w, w.missiles[index]):
            w.missiles[flying] = w.missiles[index]
            flying += 1
        index += 1
    w.clock.missiles = flying
