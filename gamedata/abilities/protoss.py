"""Protoss spells and changes of mode."""

from sc2.ids.ability_id import AbilityId as A
from sc2.ids.effect_id import EffectId as E
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up

from gamedata import traits as t
from gamedata.abilities import buffs as b
from gamedata.abilities.spell import (
    ANYWHERE,
    FOE,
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

MOST_INTERCEPTORS, FIRST_INTERCEPTORS = 8, 4
_OURS = Whom(FRIEND, barring=t.STRUCTURE)
_THEIRS_ON_GROUND = Whom(FOE, barring=t.FLYING | t.STRUCTURE)


def _recall(radius: float) -> tuple[Effect, ...]:
    return (
        Effect(On.PLACE, radius=radius, whom=_OURS, buff=b.RECALLED),
        Effect(On.PLACE, radius=radius, whom=_OURS, delay=b.RECALLED.loops, pulls=True),
    )


CHRONO_BOOST = Spell(
    A.EFFECT_CHRONOBOOSTENERGYCOST,
    U.NEXUS,
    (Effect(On.TARGET, buff=b.CHRONO),),
    Aim.UNIT,
    whom=Whom(FRIEND, t.STRUCTURE),
    range=ANYWHERE,
    energy=50,
)
RECALL = Spell(
    A.EFFECT_MASSRECALL_NEXUS, U.NEXUS, _recall(2.5), Aim.POINT, range=ANYWHERE, energy=50, cooldown=2912, shared=True
)
ENERGIZE = Spell(
    A.ENERGYRECHARGE_ENERGYRECHARGE,
    U.NEXUS,
    (Effect(On.TARGET, ticks=4, period=8, leash=15, energy=25),),
    Aim.UNIT,
    whom=Whom(FRIEND, t.CASTER, t.HALL),
    range=12,
    energy=50,
    cooldown=1344,
    shared=True,
)
RECHARGE = Spell(
    A.SHIELDBATTERYRECHARGEEX5_SHIELDBATTERYRECHARGE,
    U.SHIELDBATTERY,
    (),
    Aim.UNIT,
    whom=Whom(FRIEND, t.SHIELDED),
    range=6,
    energy=1 / 3,
    way=Way.RECHARGE,
    rate=36 / 16,
    trigger=Trigger.AUTO,
)
CHARGE = Spell(
    A.EFFECT_CHARGE,
    U.ZEALOT,
    (Effect(buff=b.CHARGING),),
    Aim.UNIT,
    whom=Whom(FOE, barring=t.FLYING),
    range=4,
    cooldown=160,
    trigger=Trigger.AUTO,
    upgrade=Up.CHARGE,
)
BLINK, SHADOW_STRIDE = (
    Spell(ability, kind, (Effect(On.PLACE, blink=far),), Aim.POINT, range=ANYWHERE, cooldown=wait, upgrade=upgrade)
    for ability, kind, far, wait, upgrade in (
        (A.EFFECT_BLINK_STALKER, U.STALKER, 8, 160, Up.BLINKTECH),
        (A.EFFECT_SHADOWSTRIDE, U.DARKTEMPLAR, 5, 320, Up.DARKTEMPLARBLINKUPGRADE),
    )
)
_SHADE = (Effect(summons=U.ADEPTPHASESHIFT, lasts=161), Effect(On.MINION, delay=160, blink=ANYWHERE))
SHADE = Spell(A.ADEPTPHASESHIFT_ADEPTPHASESHIFT, U.ADEPT, _SHADE, Aim.POINT, range=ANYWHERE, cooldown=256)
_BUBBLE = Effect(
    On.CASTER, radius=4.5, whom=_OURS, ticks=36, period=8, shown=E.GUARDIANSHIELDPERSISTENT, buff=b.GUARDED
)
GUARDIAN_SHIELD = Spell(A.GUARDIANSHIELD_GUARDIANSHIELD, U.SENTRY, (_BUBBLE,), energy=75, cooldown=288)
_FIELD = Effect(On.PLACE, radius=1.7, whom=ON_GROUND, ticks=240, shown_as=U.FORCEFIELD, crushable=True, push=0.9)
FORCE_FIELD = Spell(A.FORCEFIELD_FORCEFIELD, U.SENTRY, (_FIELD,), Aim.POINT, range=9, energy=50)
_STORM = Effect(On.PLACE, radius=1.5, whom=UNITS, ticks=8, period=9, shown=E.PSISTORMPERSISTENT, buff=b.STORMED)
STORM = Spell(
    A.PSISTORM_PSISTORM, U.HIGHTEMPLAR, (_STORM,), Aim.POINT, range=9, energy=75, cooldown=32, upgrade=Up.PSISTORMTECH
)
FEEDBACK = Spell(
    A.FEEDBACK_FEEDBACK,
    U.HIGHTEMPLAR,
    (Effect(On.TARGET, energy=-200, burn=0.5),),
    Aim.UNIT,
    whom=Whom(FOE, t.CASTER),
    range=10,
    energy=50,
)
_NOVA = (
    Effect(summons=U.DISRUPTORPHASED, lasts=48),
    Effect(On.MINION, radius=1.5, whom=Whom(barring=t.FLYING), delay=47, channelled=True, damage=100, shields=100),
)
NOVA = Spell(
    A.EFFECT_PURIFICATIONNOVA, U.DISRUPTOR, _NOVA, Aim.POINT, range=ANYWHERE, cooldown=480, holds=48, steady=True
)
ALIGNMENT = Spell(A.EFFECT_VOIDRAYPRISMATICALIGNMENT, U.VOIDRAY, (Effect(buff=b.ALIGNED),), cooldown=960)
GRAVITON_BEAM = Spell(
    A.GRAVITONBEAM_GRAVITONBEAM,
    U.PHOENIX,
    (Effect(On.TARGET, ticks=40, period=4, channelled=True, buff=b.LIFTED),),
    Aim.UNIT,
    whom=Whom(barring=t.FLYING | t.MASSIVE | t.STRUCTURE),
    range=4,
    energy=50,
    holds=160,
)
BEAM_ON, BEAM_OFF = switch(
    A.BEHAVIOR_PULSARBEAMON, A.BEHAVIOR_PULSARBEAMOFF, U.ORACLE, b.PULSAR_BEAM, energy=25, cooldown=64
)
REVELATION = Spell(
    A.ORACLEREVELATION_ORACLEREVELATION,
    U.ORACLE,
    (Effect(On.PLACE, radius=6, whom=Whom(FOE), buff=b.REVELATION),),
    Aim.POINT,
    range=12,
    energy=25,
    cooldown=224,
)
_WARD = Effect(On.PLACE, summons=U.ORACLESTASISTRAP, lasts=3840, rises=80)
STASIS_WARD = Spell(A.BUILD_STASISTRAP, U.ORACLE, (_WARD,), Aim.POINT, range=4, energy=50, holds=80)
_SLOWING = Effect(
    On.PLACE,
    radius=3.5,
    whom=Whom(FOE),
    delay=16,
    ticks=40,
    period=4,
    shown=E.TEMPORALFIELDAFTERBUBBLECREATEPERSISTENT,
    buff=b.TIME_WARPED,
)
TIME_WARP = Spell(A.EFFECT_TIMEWARP, U.MOTHERSHIP, (_SLOWING,), Aim.POINT, range=9, cooldown=1344)
_VEIL = Effect(On.CASTER, radius=6.375, whom=Whom(FRIEND, barring=t.HEROIC), ticks=56, period=8, buff=b.VEILED)
CLOAKING_FIELD = Spell(A.MOTHERSHIPCLOAK_ORACLECLOAKFIELD, U.MOTHERSHIP, (_VEIL,), cooldown=1120)

# Each of the two templar is given this order, aimed at the other. The first to cast it uses up both.
_MERGER = (
    Effect(On.TARGET, leash=2, summons=U.ARCHON, rises=192),
    Effect(On.TARGET, leash=2, vanishes=True),
    Effect(vanishes=True),
)
MERGERS = {
    kind.value: Spell(
        A.ARCHON_WARP_TARGET, kind, _MERGER, Aim.UNIT, whom=Whom(FRIEND, t.TEMPLAR, t.ILLUSION), range=0.3
    )
    for kind in (U.HIGHTEMPLAR, U.DARKTEMPLAR)
}
_ILLUSIONS = {"PROBE": 4, "ZEALOT": 2, "STALKER": 2, "ADEPT": 2, "HIGHTEMPLAR": 2} | dict.fromkeys(
    ("ARCHON", "COLOSSUS", "DISRUPTOR", "IMMORTAL", "ORACLE", "PHOENIX", "VOIDRAY", "WARPPRISM"), 1
)
_TRAP = (Effect(On.CASTER, radius=5, whom=_THEIRS_ON_GROUND, delay=8, buff=b.STASIS), Effect(delay=8, vanishes=True))
SPELLS = (
    *(one for one in list(globals().values()) if isinstance(one, Spell)),
    *MERGERS.values(),
    *(
        Spell(
            A[f"HALLUCINATION_{name}"],
            U.SENTRY,
            (Effect(On.PLACE, summons=U[name], count=count, lasts=960, buff=b.ILLUSORY),),
            energy=75,
        )
        for name, count in _ILLUSIONS.items()
    ),
    mode(A.MORPH_WARPGATE, U.GATEWAY, U.WARPGATE, 160, upgrade=Up.WARPGATERESEARCH, trigger=Trigger.AUTO),
    mode(A.MORPH_GATEWAY, U.WARPGATE, U.GATEWAY, 160),
    mode(A.MORPH_WARPPRISMPHASINGMODE, U.WARPPRISM, U.WARPPRISMPHASING, 24),
    mode(A.MORPH_WARPPRISMTRANSPORTMODE, U.WARPPRISMPHASING, U.WARPPRISM, 24),
    mode(A.MORPH_SURVEILLANCEMODE, U.OBSERVER, U.OBSERVERSIEGEMODE, 12),
    mode(A.MORPH_OBSERVERMODE, U.OBSERVERSIEGEMODE, U.OBSERVER, 12),
    *transport(A.LOAD_WARPPRISM, A.UNLOADALLAT_WARPPRISM, U.WARPPRISM, Aim.EITHER, 5, 16),
    *transport(A.LOAD_WARPPRISM, A.UNLOADALLAT_WARPPRISM, U.WARPPRISMPHASING, Aim.EITHER, 5, 16),
    Spell(A.EFFECT_MASSRECALL_STRATEGICRECALL, U.MOTHERSHIP, _recall(5), Aim.POINT, range=ANYWHERE, cooldown=2000),
    Spell(A.CANCEL_ADEPTSHADEPHASESHIFT, U.ADEPTPHASESHIFT, (Effect(vanishes=True),)),
    Spell(A.CANCEL_ADEPTPHASESHIFT, U.ADEPT, (Effect(On.MINION, vanishes=True),)),
    Spell(A.CANCEL_VOIDRAYPRISMATICALIGNMENT, U.VOIDRAY, (Effect(ends=b.ALIGNED),)),
    Spell(
        A.BUILD_INTERCEPTORS,
        U.CARRIER,
        (Effect(delay=191, restocks=True),),
        minerals=15,
        cooldown=192,
        trigger=Trigger.AUTO,
    ),
    Spell(A.NULL_NULL, U.IMMORTAL, (Effect(buff=b.BARRIER),), cooldown=720, trigger=Trigger.HURT),
    Spell(
        A.NULL_NULL,
        U.ORACLESTASISTRAP,
        _TRAP,
        Aim.UNIT,
        whom=_THEIRS_ON_GROUND,
        range=3,
        cooldown=16,
        trigger=Trigger.AUTO,
    ),
)
