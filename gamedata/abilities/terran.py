"""Terran spells and changes of mode."""

from dataclasses import replace

from sc2.ids.ability_id import AbilityId as A
from sc2.ids.effect_id import EffectId as E
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up

from gamedata import traits as t
from gamedata.abilities import buffs as b
from gamedata.abilities.spell import (
    ANYWHERE,
    FOE,
    FOES,
    FRIEND,
    ON_GROUND,
    UNITS,
    Aim,
    Effect,
    On,
    Spell,
    Trigger,
    Way,
    Whom,
    mode,
    switch,
    transport,
)

SCAN_RADIUS, SCAN_LOOPS = 13, 197
ZONE_RADIUS = 5  # of a Liberator
NUKE_LOOPS = 320

MARINE_STIMPACK = Spell(A.EFFECT_STIM_MARINE, U.MARINE, (Effect(buff=b.STIM),), life=10, upgrade=Up.STIMPACK)
MARAUDER_STIMPACK = Spell(
    A.EFFECT_STIM_MARAUDER, U.MARAUDER, (Effect(buff=b.MARAUDER_STIM),), life=20, upgrade=Up.STIMPACK
)
BOOST = Spell(A.EFFECT_MEDIVACIGNITEAFTERBURNERS, U.MEDIVAC, (Effect(buff=b.AFTERBURNERS),), cooldown=320)
_FLESH = Whom(FRIEND, t.BIOLOGICAL, t.STRUCTURE | t.FLYING)
HEAL = Spell(
    A.MEDIVACHEAL_HEAL,
    U.MEDIVAC,
    (),
    Aim.UNIT,
    whom=_FLESH,
    range=4,
    energy=1 / 3,
    way=Way.HEAL,
    rate=9 / 16,
    trigger=Trigger.AUTO,
)
REPAIR = Spell(
    A.EFFECT_REPAIR_SCV,
    U.SCV,
    (),
    Aim.UNIT,
    whom=Whom(FRIEND, t.MECHANICAL),
    range=0.3,
    way=Way.REPAIR,
    trigger=Trigger.AUTO,
    dormant=True,
)
SIEGE = mode(A.SIEGEMODE_SIEGEMODE, U.SIEGETANK, U.SIEGETANKSIEGED, 69)
UNSIEGE = mode(A.UNSIEGE_UNSIEGE, U.SIEGETANKSIEGED, U.SIEGETANK, 61)
LAND = mode(A.MORPH_VIKINGASSAULTMODE, U.VIKINGFIGHTER, U.VIKINGASSAULT, 42)
TAKE_OFF = mode(A.MORPH_VIKINGFIGHTERMODE, U.VIKINGASSAULT, U.VIKINGFIGHTER, 42)
BURY_MINE = mode(A.BURROWDOWN_WIDOWMINE, U.WIDOWMINE, U.WIDOWMINEBURROWED, 52)
RAISE_MINE = mode(A.BURROWUP_WIDOWMINE, U.WIDOWMINEBURROWED, U.WIDOWMINE, 20)
DEFEND = mode(A.MORPH_LIBERATORAGMODE, U.LIBERATOR, U.LIBERATORAG, 65, aim=Aim.POINT, range=5)
STAND_DOWN = mode(A.MORPH_LIBERATORAAMODE, U.LIBERATORAG, U.LIBERATOR, 33)

MULE = Spell(
    A.CALLDOWNMULE_CALLDOWNMULE,
    U.ORBITALCOMMAND,
    (Effect(On.PLACE, delay=64, summons=U.MULE, lasts=1440),),
    Aim.EITHER,
    range=ANYWHERE,
    energy=50,
    needs_sight=True,
)
_SWEEP = Effect(On.PLACE, delay=SCAN_LOOPS, shown=E.SCANNERSWEEP, sight=SCAN_RADIUS, detects=True)
SCAN = Spell(A.SCANNERSWEEP_SCAN, U.ORBITALCOMMAND, (_SWEEP,), Aim.POINT, range=ANYWHERE, energy=50)
_DEPOTS = Whom(FRIEND, t.DEPOT, t.EXTRA_SUPPLY)
_SUPPLIES = Effect(On.TARGET, delay=64, buff=b.SUPPLIED, heals=400)

_GRENADE = Effect(On.PLACE, radius=1, whom=ON_GROUND, delay=32, shown_as=U.KD8CHARGE, damage=5, push=0.9)
GRENADE = Spell(A.KD8CHARGE_KD8CHARGE, U.REAPER, (_GRENADE,), Aim.EITHER, range=5, cooldown=320)
SNIPE = Spell(
    A.EFFECT_GHOSTSNIPE,
    U.GHOST,
    (Effect(On.TARGET, damage=130, bonus=40, bonus_against=t.PSIONIC),),
    Aim.UNIT,
    whom=Whom(FOE, t.BIOLOGICAL, t.STRUCTURE),
    range=10,
    energy=50,
    loops=32,
    fragile=True,
)
_PULSE = Effect(On.PLACE, radius=1.5, delay=5, shields=100, energy=-100, buff=b.DECLOAKED)
EMP = Spell(A.EMP_EMP, U.GHOST, (_PULSE,), Aim.POINT, range=10, energy=75)
_WARHEAD = Effect(
    On.PLACE,
    radius=8,
    delay=NUKE_LOOPS,
    channelled=True,
    shown=E.NUKEPERSISTENT,
    damage=300,
    bonus=200,
    bonus_against=t.STRUCTURE,
    fades=True,
)
NUKE = Spell(
    A.TACNUKESTRIKE_NUKECALLDOWN,
    U.GHOST,
    (_WARHEAD,),
    Aim.POINT,
    range=12,
    holds=NUKE_LOOPS + 1,
    requires=(U.GHOSTACADEMY,),
    ammo=True,
)
CLOAK_GHOST, DECLOAK_GHOST = switch(
    A.BEHAVIOR_CLOAKON_GHOST, A.BEHAVIOR_CLOAKOFF_GHOST, U.GHOST, b.GHOST_CLOAK, energy=25, upgrade=Up.PERSONALCLOAKING
)
CLOAK_BANSHEE, DECLOAK_BANSHEE = switch(
    A.BEHAVIOR_CLOAKON_BANSHEE,
    A.BEHAVIOR_CLOAKOFF_BANSHEE,
    U.BANSHEE,
    b.BANSHEE_CLOAK,
    energy=25,
    upgrade=Up.BANSHEECLOAK,
)
YAMATO = Spell(
    A.YAMATO_YAMATOGUN,
    U.BATTLECRUISER,
    (Effect(On.TARGET, delay=8, damage=240),),
    Aim.UNIT,
    range=10,
    cooldown=1600,
    loops=48,
    upgrade=Up.BATTLECRUISERENABLESPECIALIZATIONS,
)
JUMP = Spell(
    A.EFFECT_TACTICALJUMP,
    U.BATTLECRUISER,
    (Effect(buff=b.JUMPING), Effect(On.PLACE, blink=ANYWHERE)),
    Aim.POINT,
    range=ANYWHERE,
    cooldown=1600,
    loops=22,
    steady=True,
)
_VOLLEYS = Effect(On.TARGET, delay=8, ticks=20, period=16, leash=15, damage=20, buff=b.LOCKED_ON, boon=b.LOCKING)
LOCK_ON = Spell(
    A.LOCKON_LOCKON, U.CYCLONE, (_VOLLEYS,), Aim.UNIT, whom=Whom(FOE), range=7, cooldown=96, trigger=Trigger.AUTO
)
# The target takes both: 125 damage, and 35 more to shields.
_MINE_BLAST = (
    Effect(On.TARGET, radius=1.5, whom=UNITS, delay=24, leash=6, damage=40, shields=25),
    Effect(On.TARGET, delay=24, leash=6, damage=85, shields=10),
    Effect(delay=24, leash=6, buff=b.SPENT),
)
DETONATE = Spell(
    A.WIDOWMINEATTACK_WIDOWMINEATTACK,
    U.WIDOWMINEBURROWED,
    _MINE_BLAST,
    Aim.UNIT,
    whom=FOES,
    range=5,
    cooldown=640,
    trigger=Trigger.AUTO,
)
TURRET = Spell(
    A.BUILDAUTOTURRET_AUTOTURRET,
    U.RAVEN,
    (Effect(On.PLACE, summons=U.AUTOTURRET, lasts=176, rises=16),),
    Aim.POINT,
    range=2,
    energy=50,
)
MATRIX = Spell(
    A.EFFECT_INTERFERENCEMATRIX,
    U.RAVEN,
    (Effect(On.TARGET, delay=5, buff=b.SCRAMBLED),),
    Aim.UNIT,
    whom=Whom(FOE, t.MECHANICAL | t.PSIONIC, t.STRUCTURE),
    range=9,
    energy=75,
    upgrade=Up.INTERFERENCEMATRIX,
)
_SHREDDER = Effect(On.TARGET, radius=2.88, whom=UNITS, delay=10, buff=b.SHREDDED)
ANTI_ARMOR = Spell(A.EFFECT_ANTIARMORMISSILE, U.RAVEN, (_SHREDDER,), Aim.UNIT, whom=UNITS, range=10, energy=75)

_LIFTERS = ("COMMANDCENTER", "ORBITALCOMMAND", "BARRACKS", "FACTORY", "STARPORT")
SPELLS = (
    *(one for one in list(globals().values()) if isinstance(one, Spell)),
    *(mode(A[f"LIFT_{name}"], U[name], U[f"{name}FLYING"], 32) for name in _LIFTERS),
    *(mode(A[f"LAND_{name}"], U[f"{name}FLYING"], U[name], 48, aim=Aim.POINT) for name in _LIFTERS),
    mode(A.MORPH_SUPPLYDEPOT_LOWER, U.SUPPLYDEPOT, U.SUPPLYDEPOTLOWERED, 21),
    mode(A.MORPH_SUPPLYDEPOT_RAISE, U.SUPPLYDEPOTLOWERED, U.SUPPLYDEPOT, 21),
    mode(A.MORPH_HELLBAT, U.HELLION, U.HELLIONTANK, 66, requires=(U.ARMORY,)),
    mode(A.MORPH_HELLION, U.HELLIONTANK, U.HELLION, 66, requires=(U.ARMORY,)),
    mode(A.MORPH_THORHIGHIMPACTMODE, U.THOR, U.THORAP, 42),
    mode(A.MORPH_THOREXPLOSIVEMODE, U.THORAP, U.THOR, 42),
    *switch(A.BEHAVIOR_HOLDFIREON_GHOST, A.BEHAVIOR_HOLDFIREOFF_GHOST, U.GHOST, b.GHOST_HOLDING),
    *transport(A.LOAD_MEDIVAC, A.UNLOADALLAT_MEDIVAC, U.MEDIVAC, Aim.EITHER, 1, 16),
    *transport(A.LOAD_BUNKER, A.UNLOADALL_BUNKER, U.BUNKER, Aim.NONE, 0.3, 0, t.BIOLOGICAL),
    *(
        spell
        for hall in (U.COMMANDCENTER, U.COMMANDCENTERFLYING, U.PLANETARYFORTRESS)
        for spell in transport(A.LOADALL_COMMANDCENTER, A.UNLOADALL_COMMANDCENTER, hall, Aim.NONE, 0.3, 0, t.WORKER)
    ),
    *(
        Spell(A.SALVAGEEFFECT_SALVAGE, kind, (Effect(vanishes=True, refund=0.75),), loops=80, fragile=True)
        for kind in (U.BUNKER, U.SENSORTOWER)
    ),
    Spell(A.SUPPLYDROP_SUPPLYDROP, U.ORBITALCOMMAND, (_SUPPLIES,), Aim.UNIT, whom=_DEPOTS, range=ANYWHERE, energy=50),
    replace(REPAIR, id=A.EFFECT_REPAIR_MULE, caster=U.MULE),
    Spell(
        A.NULL_NULL,
        U.MARAUDER,
        (Effect(On.TARGET, buff=b.CONCUSSED),),
        whom=Whom(barring=t.MASSIVE | t.STRUCTURE),
        trigger=Trigger.HIT,
        upgrade=Up.PUNISHERGRENADES,
    ),
)
