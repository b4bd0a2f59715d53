"""Which spell is each unit type's first and second ability, and who can cast it now."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from sc2.ids.ability_id import AbilityId

from combat.fight import CONTACT, Fight, pick
from gamedata import traits
from gamedata.abilities import terran, zerg
from gamedata.abilities.spell import Spell, Way
from gamedata.recipes import generic
from gamedata.tables import Array
from gamedata.units import TYPE_COUNT

FIRST, SECOND = 0, 1
SPARE_LIFE = 10  # what a unit must have left after a spell that costs life
HEAL_RADIUS = 8


class Aim(Enum):
    SELF = auto()
    WEAKEST_ALLY = auto()


@dataclass(frozen=True)
class Use:
    spell: Spell
    slot: int
    aim: Aim = Aim.SELF
    within: float = np.inf  # only a unit this close to an enemy casts it
    to_travel: bool = False  # cast by itself when the fight is over


USES = (
    Use(terran.MARINE_STIMPACK, FIRST, within=9),
    Use(terran.MARAUDER_STIMPACK, FIRST, within=10),
    Use(terran.SIEGE, FIRST, within=CONTACT + 1),
    Use(terran.UNSIEGE, SECOND, to_travel=True),
    Use(terran.LAND, FIRST),
    Use(terran.TAKE_OFF, SECOND, to_travel=True),
    Use(terran.BURY_MINE, FIRST, within=9),
    Use(terran.RAISE_MINE, SECOND, to_travel=True),
    Use(zerg.BURY_LURKER, FIRST, within=CONTACT),
    Use(zerg.RAISE_LURKER, SECOND, to_travel=True),
    Use(terran.BOOST, FIRST),
    Use(terran.HEAL, SECOND, Aim.WEAKEST_ALLY),
)


def _table() -> Array:
    columns = [("id", "i4"), ("upgrade", "i4"), ("buff", "i8"), ("energy", "f4"), ("life", "f4"), ("within", "f4")]
    table = np.zeros((2, TYPE_COUNT), [*columns, *((name, "?") for name in ("timed", "mode", "on_ally", "travel"))])
    for use in USES:
        spell = use.spell
        table[use.slot, spell.caster.value] = (
            *(
                generic(spell.id.value),
                spell.upgrade.value,
                spell.buff.bit if spell.buff else 0,
                spell.energy * (spell.way is Way.CAST),
            ),
            *(spell.life and spell.life + SPARE_LIFE, use.within, spell.cooldown > 0, spell.mode.value != 0),
            *(use.aim is Aim.WEAKEST_ALLY, use.to_travel),
        )
    return table


TABLE = _table()  # (slot, type)
_HAS_SPELL = TABLE["id"] != 0
IS_MEDIC = TABLE["on_ally"][FIRST] | TABLE["on_ally"][SECOND]
TRAVEL_SPELL = (TABLE["id"] * TABLE["travel"]).max(axis=0)
_IS_MODE = np.isin(np.arange(max(one.value for one in AbilityId) + 1), TABLE["id"][TABLE["mode"]])


def changing_mode(units: Array) -> Array:
    return _IS_MODE.take(units["order"])


def wounded(fight: Fight) -> Array:
    """The units that a medic could heal."""
    own = fight.own
    flesh = fight.matchups.traits[own["type"]] & traits.BIOLOGICAL != 0
    return flesh & ~own["flying"] & (own["life"] < own["life_max"])


def casts(fight: Fight, slot: int) -> tuple[Array, Array]:
    """For each unit, the ability that it can cast now (or 0) and the tag of its target (or 0)."""
    own = fight.own
    target = np.zeros(own.shape, np.uint64)
    if not _HAS_SPELL[slot].take(own["type"]).any():
        return np.zeros(own.shape, np.int32), target
    use = TABLE[slot].take(own["type"])
    ready = (use["id"] != 0) & (fight.nearest_gap <= use["within"]) & (own["buffs"] & use["buff"] == 0)
    ready &= (own["energy"] >= use["energy"]) & (own["life"] > use["life"]) & ~(use["timed"] & (own["ready_in"] > 0))
    ready &= ((use["upgrade"] == 0) | np.take_along_axis(fight.upgrades, use["upgrade"], axis=1)) & ~changing_mode(own)
    if (medics := ready & use["on_ally"]).any():
        # The first medic takes the weakest ally, the second the next, so that no two share one.
        need = np.where(wounded(fight), own["life"] / np.maximum(fight.matchups.value[own["type"]], 1), np.inf)
        patient = pick(need.argsort(axis=1, kind="stable"), np.maximum(medics.cumsum(axis=1) - 1, 0))
        near = np.linalg.norm(pick(fight.own_places, patient) - fight.own_places, axis=2) < HEAL_RADIUS
        ready &= ~medics | (np.isfinite(pick(need, patient)) & near & (own["energy"] >= 1))
        target = pick(own["tag"], patient) * medics
    return use["id"] * ready, target
