"""What a shot does when it lands: shields, armour, bonuses and splash."""

from gamedata import traits, units
from gamedata.abilities import BUFFS, CONCUSSED
from sim import state
from sim.jit import inlined, kernel
from sim.kernel.lives import add_buff
from sim.kernel.space import LARGEST_RADIUS, PLAYERS, length, slot_of, strip
from sim.state import Record, World

LEAST_DAMAGE = 0.5
SLOWED = BUFFS.index(CONCUSSED)
HELP_RADIUS = 4
LINE_OVERSHOOT = 1.5  # cells that a flame reaches past the weapon's range
SWEEP_HALF_WIDTH = 1.25


@inlined
def in_layer(u: Record, layer: int) -> bool:
    if layer == units.AIR:
        return u.traits & (traits.FLYING | traits.TALL) != 0
    return u.traits & traits.FLYING == 0


@kernel
def _hurt(w: World, shot: Record, u: Record, share: float) -> None:
    weapon = w.rules.weapons[shot.type, shot.layer]
    damage = weapon.damage + weapon.per_level * shot.level
    if u.traits & weapon.bonus_against:
        damage += weapon.bonus + weapon.bonus_per_level * shot.level
    armor = u.armor + u.armor_level if u.built >= 1 else 0
    if weapon.vs_structure and u.traits & traits.STRUCTURE:
        damage, armor = weapon.vs_structure, 0
    for _ in range(int(weapon.attacks)):
        left = damage * share
        if u.shield > 0:
            left = max(left - u.shield_level, LEAST_DAMAGE)
            absorbed = min(left, u.shield)
            u.shield -= absorbed
            u.life -= max(left - absorbed - armor, 0)
        else:
            u.life -= max(left - armor, LEAST_DAMAGE)
    u.hurt_at = w.clock.loop
    if shot.slows and not u.traits & (traits.MASSIVE | traits.STRUCTURE):
        add_buff(w.rules.buffs, u, SLOWED, w.clock.loop)
    if u.life <= 0:
        u.state = state.DEAD
        w.clock.calling = True
        if u.owner == 3 - shot.owner:
            killer, value = w.players[shot.owner], w.rules.types[u.type].value
            killer.killed_structures += value * (u.traits & traits.STRUCTURE != 0)
            killer.killed_units += value * (u.traits & traits.STRUCTURE == 0)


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
def _splash(w: World, shot: Record, target: Record) -> None:
    weapon = w.rules.weapons[shot.type, shot.layer]
    victims = PLAYERS if weapon.splash == units.BLAST else 1 << (3 - shot.owner)
    reach = LARGEST_RADIUS + (weapon.range + LINE_OVERSHOOT if weapon.splash == units.LINE else 3)
    for index in range(*strip(w, target.x, reach)):
        u = w.units[w.sweep[index].slot]
        if w.sweep[index].kind & victims and u.state == state.ALIVE and u.slot != target.slot:
            far = _splash_distance(weapon, shot, target.x, target.y, u) if in_layer(u, shot.layer) else 1e9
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
    splash = w.rules.weapons[shot.type, shot.layer].splash
    if target.owner == 3 - shot.owner and w.clock.loop > target.hurt_at + 8:
        _call_for_help(w, target, shot.source)
    _hurt(w, shot, target, 1.0)
    if splash == units.BOUNCE:
        _bounce(w, shot, target)
    elif splash != units.SINGLE:
        _splash(w, shot, target)


@kernel
def fly_missiles(w: World) -> None:
    """Missiles follow their target, and are wasted if it dies first. An instant shot lands in the loop it is fired."""
    flying = 0
    for index in range(w.clock.missiles):
        shot = w.missiles[index]
        slot = slot_of(w.units, shot.target)
        if slot < 0:
            continue
        target, speed = w.units[slot], w.rules.weapons[shot.type, shot.layer].missile
        far = length(target.x - shot.x, target.y - shot.y)
        if speed == 0 or far <= speed + target.radius:
            _land(w, shot, target)
        else:
            shot.x += (target.x - shot.x) / far * speed
            shot.y += (target.y - shot.y) / far * speed
            w.missiles[flying] = shot
            flying += 1
    w.clock.missiles = flying
