"""The facts of `gamedata`, as the tables that the kernels take."""

import numpy as np
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from gamedata.abilities import BUFFS, SPELLS, Spell
from gamedata.recipes import BOOSTS, UNIT_RECIPES, How, generic
from gamedata.tables import Array
from gamedata.units import ROWS, TYPE_COUNT, TYPES, WEAPONS, counts_as
from sim import state

ABILITY = np.dtype(
    [(name, "f4") for name in ("energy", "life", "range")]
    + [(name, "i4") for name in ("loops", "cooldown", "target_traits")]
    + [(name, "i2") for name in ("id", "generic", "product", "upgrade", "does", "buff")],
    align=True,
)
BUFF = np.dtype([("loops", "i4"), ("speed", "f4"), ("attack_rate", "f4"), ("work_rate", "f4")], align=True)
BOOST = np.dtype([("amount", "f4"), ("type", "i2"), ("upgrade", "i2"), ("stat", "i2")], align=True)
STATS = ("attack_level", "armor_level", "shield_level", "life", "armor", "range", "speed", "attack_rate", "slows")
ATTACK_LEVEL, ARMOR_LEVEL, SHIELD_LEVEL, LIFE, ARMOR, RANGE, SPEED, ATTACK_RATE, SLOWS = range(len(STATS))
MOST_ABILITIES = 12

HARVESTS = {
    U.SCV.value: (A.HARVEST_GATHER_SCV, A.HARVEST_RETURN_SCV),
    U.PROBE.value: (A.HARVEST_GATHER_PROBE, A.HARVEST_RETURN_PROBE),
    U.DRONE.value: (A.HARVEST_GATHER_DRONE, A.HARVEST_RETURN_DRONE),
    U.MULE.value: (A.HARVEST_GATHER_MULE, A.HARVEST_RETURN_MULE),
}
_HALL_RALLIES = {
    U.COMMANDCENTER.value: A.RALLY_COMMANDCENTER,
    U.NEXUS.value: A.RALLY_NEXUS,
    U.HATCHERY.value: A.RALLY_HATCHERY_WORKERS,
}
_TRAINERS = {recipe.maker for recipe in UNIT_RECIPES.values() if recipe.how is How.TRAIN}
_COCOONS = {recipe.via for recipe in UNIT_RECIPES.values()} | {U.LARVA.value}

# The types whose way of fighting the engine has. The others' rows are there for the bot, in the real game.
SIMULATED = frozenset(
    {*UNIT_RECIPES, *_COCOONS, *(spell.product.value for spell in SPELLS), U.ARCHON.value, U.GHOST.value} - {0}
)


def _plain_orders(kind: int) -> list[tuple[A, int]]:
    """What a type can be told besides its spells and recipes."""
    armed = WEAPONS["damage"][kind].any()
    orders = []
    if TYPES["speed"][kind] and kind not in _COCOONS:
        orders += [(A.MOVE_MOVE, state.MOVE), (A.HOLDPOSITION_HOLD, state.HOLD)]
        orders += [] if armed else [(A.SCAN_MOVE, state.ATTACK)]
    if armed:
        orders += [(A.ATTACK_ATTACK, state.ATTACK)]
    if orders:
        orders += [(A.STOP_STOP, state.STOP)]
    if kind in HARVESTS:
        orders += zip(HARVESTS[kind], (state.GATHER, state.RETURN), strict=True)
    for trainer in _TRAINERS.intersection(counts_as(kind)):
        orders += [(_HALL_RALLIES.get(trainer, A.RALLY_BUILDING), state.RALLY)]
    return [*orders, (A.SMART, state.SMART)] if orders else []


def _ability_row(ability: A, does: int, spell: Spell | None = None) -> Array:
    row = np.zeros(1, ABILITY)
    row["id"], row["generic"], row["does"] = ability.value, generic(ability.value), does
    if spell:
        for name in ("energy", "life", "range", "loops", "cooldown", "target_traits"):
            row[name] = getattr(spell, name)
        row["product"], row["upgrade"] = spell.product.value, spell.upgrade.value
        row["buff"] = BUFFS.index(spell.buff) if spell.buff else 0
    return row


def _rules() -> state.Rules:
    plain = {kind: _plain_orders(kind) for kind in ROWS}
    shared = list(dict.fromkeys(order for orders in plain.values() for order in orders))
    rows = [_ability_row(spell.id, getattr(state, spell.effect.name), spell) for spell in SPELLS]
    rows += [_ability_row(*order) for order in shared]
    repertoire = np.full((TYPE_COUNT, MOST_ABILITIES), -1, np.int16)
    for kind, orders in plain.items():
        own = [len(SPELLS) + shared.index(order) for order in orders]
        own += [index for index, spell in enumerate(SPELLS) if spell.caster.value == kind]
        repertoire[kind, : len(own)] = own
    buffs = np.array([(buff.loops, buff.speed, buff.attack_rate, buff.work_rate) for buff in BUFFS], BUFF)
    boosts = [(boost.amount, kind, boost.upgrade, STATS.index(boost.stat)) for boost in BOOSTS for kind in boost.types]
    return state.Rules(TYPES, WEAPONS, np.concatenate(rows), repertoire, buffs, np.array(boosts, BOOST))


RULES = _rules()
