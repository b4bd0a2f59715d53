"""Spells, mode changes and the buffs that they leave. Times are in loops."""

from dataclasses import dataclass
from enum import Enum, auto

from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId as B
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from gamedata import traits


class Effect(Enum):
    BUFF_SELF = auto()
    BUFF_TARGET = auto()
    MODE = auto()
    HEAL = auto()
    SUMMON = auto()
    SCAN = auto()


@dataclass(frozen=True)
class Buff:
    id: B
    loops: int
    speed: float = 1
    attack_rate: float = 1
    work_rate: float = 1

    @property
    def bit(self) -> int:
        """Its bit in a unit's `buffs`."""
        return 1 << BUFFS.index(self)


@dataclass(frozen=True)
class Spell:
    id: A
    caster: U
    effect: Effect
    buff: Buff | None = None
    product: U = U.NOTAUNIT  # the mode taken or the unit summoned
    loops: int = 0  # how long the change takes or the summons lasts
    energy: float = 0
    life: float = 0
    cooldown: int = 0
    range: float = 0
    upgrade: UpgradeId = UpgradeId.NULL
    target_traits: int = 0


STIM = Buff(B.STIMPACK, 240, speed=1.5, attack_rate=1.5)
MARAUDER_STIM = Buff(B.STIMPACKMARAUDER, 240, speed=1.5, attack_rate=1.5)
AFTERBURNERS = Buff(B.MEDIVACSPEEDBOOST, 128, speed=1.7)
CONCUSSED = Buff(B.SLOW, 24, speed=0.5)
CHRONO = Buff(B.CHRONOBOOSTENERGYCOST, 448, work_rate=1.5)
INJECTED = Buff(B.QUEENSPAWNLARVATIMER, 640)
BUFFS = (STIM, MARAUDER_STIM, AFTERBURNERS, CONCUSSED, CHRONO, INJECTED)

ANYWHERE = 500
MARINE_STIMPACK = Spell(A.EFFECT_STIM_MARINE, U.MARINE, Effect.BUFF_SELF, STIM, life=10, upgrade=UpgradeId.STIMPACK)
MARAUDER_STIMPACK = Spell(
    A.EFFECT_STIM_MARAUDER, U.MARAUDER, Effect.BUFF_SELF, MARAUDER_STIM, life=20, upgrade=UpgradeId.STIMPACK
)
BOOST = Spell(A.EFFECT_MEDIVACIGNITEAFTERBURNERS, U.MEDIVAC, Effect.BUFF_SELF, AFTERBURNERS, cooldown=320)
HEAL = Spell(A.MEDIVACHEAL_HEAL, U.MEDIVAC, Effect.HEAL, range=4, target_traits=traits.BIOLOGICAL)
SIEGE = Spell(A.SIEGEMODE_SIEGEMODE, U.SIEGETANK, Effect.MODE, product=U.SIEGETANKSIEGED, loops=69)
UNSIEGE = Spell(A.UNSIEGE_UNSIEGE, U.SIEGETANKSIEGED, Effect.MODE, product=U.SIEGETANK, loops=61)
LAND = Spell(A.MORPH_VIKINGASSAULTMODE, U.VIKINGFIGHTER, Effect.MODE, product=U.VIKINGASSAULT, loops=42)
TAKE_OFF = Spell(A.MORPH_VIKINGFIGHTERMODE, U.VIKINGASSAULT, Effect.MODE, product=U.VIKINGFIGHTER, loops=42)
MULE = Spell(
    A.CALLDOWNMULE_CALLDOWNMULE, U.ORBITALCOMMAND, Effect.SUMMON, product=U.MULE, loops=1440, energy=50, range=ANYWHERE
)
SCAN = Spell(A.SCANNERSWEEP_SCAN, U.ORBITALCOMMAND, Effect.SCAN, loops=197, energy=50, range=ANYWHERE)
CHRONO_BOOST = Spell(
    A.EFFECT_CHRONOBOOSTENERGYCOST,
    U.NEXUS,
    Effect.BUFF_TARGET,
    CHRONO,
    energy=50,
    range=ANYWHERE,
    target_traits=traits.STRUCTURE,
)
INJECT = Spell(
    A.EFFECT_INJECTLARVA, U.QUEEN, Effect.BUFF_TARGET, INJECTED, energy=25, range=0.1, target_traits=traits.HALL
)
SPELLS = (
    *(MARINE_STIMPACK, MARAUDER_STIMPACK, BOOST, HEAL, SIEGE, UNSIEGE, LAND, TAKE_OFF, MULE, SCAN),
    *(CHRONO_BOOST, INJECT),
)
SCAN_RADIUS = 13
