"""A unit's stats, from its type, its owner's upgrades and its buffs."""

from gamedata import traits
from sim import rules
from sim.jit import inlined, kernel
from sim.kernel.movement import find_footing
from sim.kernel.queue import drop_orders
from sim.state import Record, World

ENERGY_PER_LOOP = 0.5625 / 16
BUNKER_RANGE = 1
AUTO = 0  # Trigger.AUTO


@inlined
def true_owner(u: Record) -> int:
    return 3 - u.owner if u.traits & traits.POSSESSED else u.owner


@kernel
def boost(w: World, owner: int, kind: int, stat: int) -> float:
    """What a player's upgrades add to a stat of a type."""
    talents, total = w.rules.talents[kind], 0.0
    for index in range(talents.boosts):
        if talents.stats[index] == stat and w.players[owner].upgrades[talents.upgrades[index]]:
            total += talents.amounts[index]
    return total


@inlined
def _take_upgrades(w: World, u: Record, owner: int) -> None:
    kind = w.rules.types[u.type]
    life_max = kind.life + boost(w, owner, u.type, rules.LIFE)
    if life_max != u.life_max:
        u.life, u.life_max = max(u.life + life_max - u.life_max, 1), life_max
    u.attack_level = boost(w, owner, u.type, rules.ATTACK_LEVEL)
    u.armor_level = boost(w, owner, u.type, rules.ARMOR_LEVEL)
    u.shield_level = boost(w, owner, u.type, rules.SHIELD_LEVEL)
    u.armor = kind.armor + boost(w, owner, u.type, rules.ARMOR)
    u.top_speed = kind.speed + boost(w, owner, u.type, rules.SPEED)
    u.creep_speed = kind.creep_speed + boost(w, owner, u.type, rules.CREEP_SPEED)
    u.extra_range = boost(w, owner, u.type, rules.RANGE)
    u.attack_rate = 1 + boost(w, owner, u.type, rules.ATTACK_RATE)
    u.energy_rate = ENERGY_PER_LOOP * (1 + boost(w, owner, u.type, rules.ENERGY_RATE))


@inlined
def _take_buffs(w: World, u: Record) -> None:
    gives = 0
    for index in range(len(w.rules.buffs)):
        if u.buffs >> index & 1:
            buff = w.rules.buffs[index]
            u.top_speed *= buff.speed
            u.attack_rate *= buff.attack_rate
            u.work_rate *= buff.work_rate
            u.energy_rate += buff.energy_rate
            u.traits &= ~buff.takes
            gives |= buff.gives
    u.traits |= gives


@kernel
def take_stats(w: World, u: Record) -> None:
    """Brings a unit up to date, after any change of type, upgrades, buffs or ground."""
    kind, owner = w.rules.types[u.type], true_owner(u)
    u.traits, u.radius, u.work_rate = kind.traits, kind.radius, 1
    _take_upgrades(w, u, owner)
    _take_buffs(w, u)
    if true_owner(u) != owner:
        drop_orders(w, u, 0)
        u.owner, u.victim = 3 - u.owner, 0
    if u.traits & traits.ROOTED:
        u.top_speed = 0
    if u.berth:
        u.extra_range += BUNKER_RANGE + w.rules.types[u.berth].radius - u.radius
    if u.traits & traits.BLINDED:
        u.extra_range = -99
    armed = w.rules.weapons[u.type, 0].damage + w.rules.weapons[u.type, 1].damage > 0
    u.armed = armed and not u.traits & traits.UNARMED
    u.auto = w.rules.talents[u.type].triggers[AUTO]
    if u.auto >= 0:
        ability = w.rules.abilities[u.auto]
        if ability.dormant != u.toggled or (ability.upgrade and not w.players[u.owner].upgrades[ability.upgrade]):
            u.auto = -1
    if kind.width == 0 and not u.berth:
        find_footing(w, u, False)


@kernel
def add_buff(w: World, u: Record, buff: int) -> None:
    """A buff that is there already starts afresh, and does not stack."""
    u.buff_left[buff] = w.rules.buffs[buff].loops
    u.barrier = max(u.barrier, w.rules.buffs[buff].absorbs)
    if not u.buffs >> buff & 1:
        u.buffs |= 1 << buff
        take_stats(w, u)


@kernel
def end_buff(w: World, u: Record, buff: int) -> None:
    u.buffs &= ~(1 << buff)
    if w.rules.buffs[buff].absorbs:
        u.barrier = 0
    take_stats(w, u)
