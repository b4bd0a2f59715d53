"""A unit's stats, buffs and regeneration, its orders coming to an end, and its death."""

from gamedata import traits
from gamedata.tables import Array
from sim import rules, state
from sim.jit import inlined, kernel
from sim.state import Record, World

ENERGY_PER_LOOP = 0.5625 / 16
SHIELD_PER_LOOP = 2 / 16
SHIELD_DELAY = 160  # loops without a hit
BURN_PER_LOOP = 3 / 22.4  # a Terran building below a third of its life
TERRAN = 1


@kernel
def take_stats(types: Array, weapons: Array, boosts: Array, player: Record, u: Record) -> None:
    """Brings a unit up to date with its type and its owner's upgrades."""
    kind, missing = types[u.type], u.life_max - u.life
    u.traits, u.radius, u.life_max, u.armor, u.top_speed = kind.traits, kind.radius, kind.life, kind.armor, kind.speed
    u.attack_level = u.armor_level = u.shield_level = 0
    u.extra_range, u.attack_rate, u.slows = 0, 1, False
    u.armed = weapons[u.type, 0].damage + weapons[u.type, 1].damage > 0
    if kind.traits & traits.DECOY:
        u.top_speed, u.ghost = 0, True
    for index in range(len(boosts)):
        boost = boosts[index]
        if boost.type == u.type and player.upgrades[boost.upgrade]:
            u.attack_level += boost.stat == rules.ATTACK_LEVEL
            u.armor_level += boost.stat == rules.ARMOR_LEVEL
            u.shield_level += boost.stat == rules.SHIELD_LEVEL
            u.slows |= boost.stat == rules.SLOWS
            u.life_max += boost.amount * (boost.stat == rules.LIFE)
            u.armor += boost.amount * (boost.stat == rules.ARMOR)
            u.extra_range += boost.amount * (boost.stat == rules.RANGE)
            u.top_speed *= boost.amount if boost.stat == rules.SPEED else 1
            u.attack_rate *= boost.amount if boost.stat == rules.ATTACK_RATE else 1
    u.life = max(u.life_max - missing, 1)


@inlined
def add_buff(buffs: Array, u: Record, buff: int, loop: int) -> None:
    u.buffs |= 1 << buff
    u.buff_until[buff] = loop + buffs[buff].loops


@inlined
def _wear_buffs(buffs: Array, u: Record, loop: int) -> None:
    u.haste = u.fury = u.work_rate = 1
    for index in range(len(buffs)):
        if u.buffs >> index & 1:
            if loop > u.buff_until[index]:
                u.buffs &= ~(1 << index)
            else:
                u.haste *= buffs[index].speed
                u.fury *= buffs[index].attack_rate
                u.work_rate *= buffs[index].work_rate


@inlined
def upkeep(w: World, u: Record) -> None:
    kind, loop = w.rules.types[u.type], w.clock.loop
    if u.buffs:
        _wear_buffs(w.rules.buffs, u, loop)
    if u.cooldown > 0:
        u.cooldown -= 1
    if u.built < 1:
        return
    u.life = min(u.life + kind.regen, u.life_max)
    u.energy = min(u.energy + ENERGY_PER_LOOP, kind.energy)
    if loop > u.hurt_at + SHIELD_DELAY:
        u.shield = min(u.shield + SHIELD_PER_LOOP, kind.shields)
    if u.traits & traits.STRUCTURE and kind.race == TERRAN and u.life < u.life_max / 3:
        u.life -= BURN_PER_LOOP
    if u.life <= 0 or 0 < u.expires_at <= loop:
        u.state = state.DEAD
        w.clock.calling = True


@inlined
def call_python(clock: Record, u: Record) -> None:
    """Ends the run after this loop, so that the economy can see to the unit."""
    u.called = clock.calling = True


@inlined
def begin_order(u: Record, loop: int) -> None:
    u.steer_at = u.scan_at = u.stuck = 0
    u.mark_x, u.mark_y, u.mark_at = u.x, u.y, loop + 16
    u.timer = 0


@kernel
def end_order(orders: Array, u: Record, place: int, loop: int) -> None:
    for later in range(place + 1, u.orders):
        orders[u.slot, later - 1] = orders[u.slot, later]
    u.orders -= 1
    begin_order(u, loop)


@inlined
def refund(player: Record, order: Record) -> None:
    player.minerals += order.minerals
    player.gas += order.gas
    player.spent_minerals -= order.minerals
    player.spent_gas -= order.gas


@kernel
def drop_orders(orders: Array, player: Record, u: Record, keep: int) -> None:
    """A building that was never started is refunded in full."""
    for place in range(keep, u.orders):
        if orders[u.slot, place].does == state.BUILD:
            refund(player, orders[u.slot, place])
    u.orders = keep


@inlined
def census(w: World) -> None:
    """Counts each player's supply, units and buildings."""
    for owner in range(1, 3):
        player = w.players[owner]
        player.supply = player.cap = player.units = player.structures = 0
    for slot in range(w.clock.slots):
        u = w.units[slot]
        if u.owner != state.NEUTRAL and (u.state == state.ALIVE or u.state == state.INSIDE):
            player, kind = w.players[u.owner], w.rules.types[u.type]
            player.supply += kind.supply
            player.structures += u.traits & traits.STRUCTURE != 0
            player.units += 1
            if u.built >= 1:
                player.cap = min(player.cap + kind.provides, 200)
            for place in range(min(u.orders, 2)):
                if w.orders[slot, place].phase != state.WAITING:
                    player.supply += w.orders[slot, place].supply
