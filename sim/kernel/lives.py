"""Being born, what happens to a unit by itself, and dying."""

from gamedata import traits, units
from gamedata.abilities.protoss import FIRST_INTERCEPTORS, MOST_INTERCEPTORS
from sim import state
from sim.jit import inlined, kernel
from sim.kernel.casting import DEATH, trigger
from sim.kernel.queue import call_python, drop_orders
from sim.kernel.space import exists, slot_of
from sim.kernel.stats import end_buff, take_stats, true_owner
from sim.state import Record, World

SHIELD_PER_LOOP = 2 / 16
SHIELD_DELAY = 160  # loops without a hit
BURN_PER_LOOP = 3 / 22.4  # a Terran building below a third of its life
WITHER_PER_LOOP = 3 / 16  # a Zerg building off creep
FIRST_LIFE = 0.1  # the share of its life that a building starts with
TERRAN = 1
RECYCLE_MASK = (1 << state.SLOT_SHIFT) - 1
DROPPED_SUPPLY, MOST_SUPPLY = 8, 200


@inlined
def _free_slot(w: World) -> int:
    for slot in range(w.clock.slots):
        if w.units[slot].state == state.FREE or (w.units[slot].state == state.DEAD and not w.clock.attended):
            return slot
    if w.clock.slots == len(w.units):
        return -1
    w.clock.slots += 1
    return w.clock.slots - 1


@kernel
def bear(w: World, kind: int, owner: int, x: float, y: float, rises: float) -> int:
    """The slot of a new unit that takes `rises` loops to be finished, or -1 if there is no room."""
    slot, bounds, facts = _free_slot(w), w.ground.bounds, w.rules.types[kind]
    if slot < 0:
        return slot
    used = (w.units[slot].tag + 1) & RECYCLE_MASK
    w.units[slot] = w.rules.blank[0]
    u = w.units[slot]
    u.slot, u.tag, u.type, u.owner = slot, state.LIVE_TAG | slot << state.SLOT_SHIFT | used, kind, owner
    u.x, u.y, u.shield, u.energy, u.contents = x, y, facts.shields, facts.energy_start, facts.contents
    if owner != state.NEUTRAL:
        u.x, u.y = min(max(x, bounds[0]), bounds[2] - 0.01), min(max(y, bounds[1]), bounds[3] - 0.01)
        u.seen = u.detected = 1 << owner
    if w.rules.weapons[kind, 0].splash == units.LAUNCH:
        u.brood = u.stock = FIRST_INTERCEPTORS if w.clock.attended else MOST_INTERCEPTORS
    take_stats(w, u)
    if rises:
        u.built, u.timer, u.life, u.shield = 0, 1 / rises, u.life * FIRST_LIFE, u.shield * FIRST_LIFE
    return slot


@kernel
def vanish(w: World, u: Record) -> None:
    """Ends a unit. It counts as lost only if it has no life left."""
    drop_orders(w, u, 0)
    u.state, w.clock.calling = state.DEAD, True
    carrier = slot_of(w.units, u.carrier)
    if carrier >= 0 and u.traits & traits.ESCORT:
        w.units[carrier].brood -= 1


@kernel
def die(w: World, u: Record, killer: int) -> None:
    u.life = 0
    vanish(w, u)
    if killer == 3 - true_owner(u) and not u.traits & traits.ILLUSION:
        player, value = w.players[killer], w.rules.types[u.type].value
        player.killed_structures += value * (u.traits & traits.STRUCTURE != 0)
        player.killed_units += value * (u.traits & traits.STRUCTURE == 0)
    trigger(w, u, DEATH)
    base = w.rules.types[u.type].base
    if w.rules.weapons[base, 0].splash == units.BURST and w.clock.missiles < len(w.missiles) and not u.berth:
        shot = w.missiles[w.clock.missiles]
        shot.target, shot.source, shot.type, shot.layer, shot.owner, shot.row = u.victim, u.tag, base, 0, u.owner, -1
        shot.x, shot.y, shot.level, shot.power, shot.vs_armored = u.x, u.y, u.attack_level, 1, 0
        w.clock.missiles += 1


@kernel
def _wear_buffs(w: World, u: Record) -> None:
    index = 0
    while u.buffs >> index:
        if u.buffs >> index & 1:
            buff = w.rules.buffs[index]
            if u.buff_left[index] == 0 or (buff.energy_rate < 0 and u.energy <= 0):
                end_buff(w, u, index)
            elif u.buff_left[index] > 0:
                u.buff_left[index] -= 1
                if buff.life_rate < 0:
                    absorbed = min(-buff.life_rate, u.shield)
                    u.shield, u.life, u.hurt_at = u.shield - absorbed, u.life + buff.life_rate + absorbed, w.clock.loop
                else:
                    u.life = min(u.life + buff.life_rate, u.life_max)
        index += 1
    if u.life <= 0:
        die(w, u, 3 - true_owner(u))
    if u.work_rate > 1 and w.clock.loop & 1 and u.traits & traits.NEEDS_POWER:
        u.ready_at[0] -= 1  # chrono boost shortens a warp gate's rest


@inlined
def upkeep(w: World, u: Record) -> None:
    kind, loop = w.rules.types[u.type], w.clock.loop
    if u.buffs:
        _wear_buffs(w, u)
    if u.cooldown > 0:
        u.cooldown -= 1
    if u.built < 1 or u.state == state.DEAD:
        return
    u.life = min(u.life + kind.regen, u.life_max)
    if u.traits & traits.CASTER:
        u.energy = min(max(u.energy + u.energy_rate, 0), kind.energy)
    if u.traits & traits.SHIELDED and loop > u.hurt_at + SHIELD_DELAY:
        u.shield = min(u.shield + SHIELD_PER_LOOP, kind.shields)
    if u.traits & traits.STRUCTURE:
        u.life -= BURN_PER_LOOP * (kind.race == TERRAN and u.life < u.life_max / 3)
        if u.stamped and u.traits & traits.NEEDS_CREEP and not w.ground.creep[int(u.y), int(u.x)]:
            u.life -= WITHER_PER_LOOP + kind.regen
        if u.life <= 0:
            die(w, u, 3 - u.owner)
    if 0 < u.expires_at <= loop:
        vanish(w, u)


@inlined
def rise(w: World, u: Record) -> None:
    """One loop of being built or warped in, which adds the share `timer`. A Terran building needs its worker."""
    kind = w.rules.types[u.type]
    if kind.race == TERRAN and not u.traits & (traits.ADDON | traits.SUMMONED) and u.busy_until < w.clock.loop:
        return
    u.built += u.timer
    u.life = min(u.life + u.life_max * (1 - FIRST_LIFE) * u.timer * 1.001, u.life_max)
    u.shield = min(u.shield + kind.shields * (1 - FIRST_LIFE) * u.timer * 1.001, kind.shields)
    if u.built >= 1 - u.timer / 2:
        u.built, u.timer, u.finished = 1, 0, True
        call_python(w, u)


@inlined
def census(w: World) -> None:
    """Counts each player's supply, its lasting units, and the buildings that keep it in the game."""
    for owner in range(1, 3):
        player = w.players[owner]
        player.supply = player.cap = player.units = player.structures = 0
    for slot in range(w.clock.slots):
        u = w.units[slot]
        if u.owner == state.NEUTRAL or not exists(u) or u.expires_at or u.traits & traits.ESCORT:
            continue
        player, kind = w.players[true_owner(u)], w.rules.types[u.type]
        player.supply += kind.supply
        player.structures += u.traits & traits.STRUCTURE != 0 and kind.value > 0
        player.units += 1
        if u.built >= 1:
            provides = kind.provides + DROPPED_SUPPLY * (u.traits & traits.EXTRA_SUPPLY != 0)
            player.cap = min(player.cap + provides, MOST_SUPPLY)
        for place in range(min(u.orders, 2)):
            if w.orders[slot, place].phase != state.WAITING:
                player.supply += w.orders[slot, place].supply
