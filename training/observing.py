"""Shows each side of a batch of battles what an observation would, and what the game would answer if asked."""

from math import atan2
from typing import NamedTuple

import numpy as np
from s2clientprotocol import error_pb2 as error

from combat.spellbook import HIDDEN, MOST_HIDDEN
from gamedata import traits
from gamedata.abilities import SPELLS
from gamedata.abilities.buffs import BUFFS
from gamedata.tables import Array
from gamedata.units import TYPE_COUNT, WEAPONS
from sim import state
from sim.battles import Battles
from sim.jit import entry, inlined
from sim.kernel.casting import readiness
from sim.kernel.entries import world_of
from sim.kernel.stats import true_owner
from sim.kernel.vision import in_view
from sim.rules import EFFECTS
from sim.state import Ground, Record, Rules, World, Worlds
from world.frame import HAZARDS, NOVA, NOVA_RADIUS
from world.units import UNIT

MOST_HAZARDS = 12  # that a side is shown in one battle


class Facts(NamedTuple):
    """What the bot looks for."""

    asked: Array  # (type, n): the engine's rows for the spells that it asks about, or -1
    hazards: Array  # (effect, 2): the radius to keep out of, if it is ours and if it is theirs
    dangers: Array  # by type: likewise
    armed: Array
    buffs: int  # the bits of those that an observation lists


class Sights(NamedTuple):
    """Each has (side, battle) in front."""

    own: Array  # the units that take orders
    enemy: Array
    hazards: Array
    centres: Array  # of a side's own lasting units
    counts: Array  # (side, battle, 3): of `own`, `enemy` and `hazards`


def _facts() -> Facts:
    asked, dangers = np.full((TYPE_COUNT, MOST_HIDDEN), -1), np.zeros(TYPE_COUNT)
    for kind, spells in HIDDEN.items():
        asked[kind, : len(spells)] = [SPELLS.index(spell) for spell in spells]
    dangers[NOVA] = NOVA_RADIUS
    shown = [HAZARDS.get(effect.shown.value, (0, False)) for effect in EFFECTS]
    hazards = np.array([(radius * hurts_own, radius) for radius, hurts_own in shown])
    return Facts(
        asked, hazards, dangers, WEAPONS["damage"].max(axis=1) > 0, sum(buff.bit for buff in BUFFS if buff.id.value)
    )


_FACTS = _facts()


@inlined
def _show(shown: Record, u: Record, plain: bool, facts: Facts) -> None:
    shown.tag, shown.type, shown.x, shown.y, shown.radius = u.tag, u.type, u.x, u.y, u.radius
    shown.facing, shown.flying, shown.hidden = atan2(u.facing_y, u.facing_x), u.traits & traits.FLYING != 0, not plain
    if plain:
        shown.life, shown.life_max, shown.shield, shown.energy = u.life, u.life_max, u.shield, u.energy
        shown.attack_level, shown.armor_level, shown.buffs = u.attack_level, u.armor_level, u.buffs & facts.buffs


@inlined
def _show_own(w: World, shown: Record, u: Record, facts: Facts) -> None:
    _show(shown, u, True, facts)
    shown.cooldown = max(u.cooldown, 0) * w.rules.talents[u.type].shows_cooldown
    if u.orders:
        order = w.orders[u.slot, 0]
        shown.order, shown.target = w.rules.abilities[order.row].generic, order.target
        shown.target_x, shown.target_y = order.x, order.y
    for bit in range(facts.asked.shape[1]):
        row = facts.asked[u.type, bit]
        if row >= 0 and readiness(w, u, w.rules.abilities[row]) != error.Success:
            shown.unready |= 1 << bit


@inlined
def _warn(w: World, hazards: Array, counts: Array, owner: int, side: int, x: float, y: float, radius: float) -> None:
    if radius and counts[2] < MOST_HAZARDS and (owner == side or in_view(w, side, x, y)):
        hazards[counts[2], 0], hazards[counts[2], 1], hazards[counts[2], 2] = x, y, radius
        counts[2] += 1


@entry
def _fill(worlds: Worlds, ground: Ground, rules: Rules, facts: Facts, sights: Sights) -> None:
    for b in range(len(worlds.units)):
        w = world_of(worlds, b, ground, rules)
        for side in range(1, 3):
            counts, hazards = sights.counts[side - 1, b], sights.hazards[side - 1, b]
            for slot in range(w.clock.slots):
                u = w.units[slot]
                if u.state != state.ALIVE or u.owner == state.NEUTRAL:
                    continue
                if u.traits & traits.DECOY:
                    _warn(w, hazards, counts, u.owner, side, u.x, u.y, facts.dangers[u.type])
                elif u.owner == side and not (u.expires_at or u.traits & traits.ESCORT):
                    _show_own(w, sights.own[side - 1, b, counts[0]], u, facts)
                    counts[0] += 1
                    sights.centres[side - 1, b] += (complex(u.x, u.y) - sights.centres[side - 1, b]) / counts[0]
                elif u.owner != side and not u.traits & traits.INVULNERABLE:
                    plain, seen = u.detected >> side & 1 != 0, u.seen >> side & 1 != 0
                    if plain or (facts.armed[u.type] and (seen or u.glimpsed_until > w.clock.loop)):
                        shown = sights.enemy[side - 1, b, counts[1]]
                        _show(shown, u, plain, facts)
                        shown.cloaked = seen and not plain
                        counts[1] += 1
            for index in range(w.clock.zones):
                zone = w.zones[index]
                radius = facts.hazards[zone.effect, int(zone.owner != side)]
                _warn(w, hazards, counts, zone.owner, side, zone.x, zone.y, radius)


@entry
def _add_up(worlds: Worlds, types: Array, stock: Array) -> None:
    for b in range(len(worlds.units)):
        for slot in range(worlds.clock[b, 0].slots):
            u = worlds.units[b, slot]
            if u.state == state.ALIVE and u.owner != state.NEUTRAL:
                kind, side = types[u.type], true_owner(u) - 1
                stock[0, b, side] += kind.value
                stock[1, b, side] += kind.value * (1 - (u.life + u.shield) / (u.life_max + kind.shields))
                stock[2, b, u.owner - 1] += 1


def take_stock(battles: Battles) -> Array:
    """(3, battle, side): the value of the living, the part of it that their wounds stand for, and their number."""
    stock = np.zeros((3, len(battles), 2))
    _add_up(battles.worlds, battles.rules.types, stock)
    return stock


def observe(battles: Battles) -> Sights:
    worlds, shape, most = battles.worlds, (2, len(battles)), int(take_stock(battles)[2].max(initial=1))
    own, enemy = np.zeros((2, *shape, most), UNIT)
    hazards, centres = np.zeros((*shape, MOST_HAZARDS, 3), np.float32), np.zeros(shape, np.complex64)
    sights = Sights(own, enemy, hazards, centres, np.zeros((*shape, 3), np.int64))
    _fill(worlds, battles.ground, battles.rules, _FACTS, sights)
    return sights
