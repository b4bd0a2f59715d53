"""When the computer's units use their abilities."""

from dataclasses import dataclass

import numpy as np
from s2clientprotocol import error_pb2 as error

from gamedata import traits
from gamedata.abilities import protoss, terran, zerg
from gamedata.abilities.spell import FRIEND, Aim, Spell
from gamedata.tables import NOWHERE, Array
from gamedata.units import TYPES
from sim import state
from sim.computer.survey import Survey, spots
from sim.game import Game
from sim.state import Record

FARTHEST = 12  # of any cast
TRIES = 3  # targets, best first


@dataclass(frozen=True)
class Habit:
    spell: Spell
    worth: float = 0  # the least value that it is spent on
    among: int = 0  # only targets with one of these traits count


@dataclass(frozen=True)
class Stance:
    deploy: Spell
    pack: Spell
    nearest: float  # it deploys when the nearest enemy on the ground is between these
    farthest: float


HABITS = (
    *(Habit(terran.EMP, 400, traits.SHIELDED | traits.CASTER), Habit(terran.SNIPE, 100), Habit(terran.YAMATO, 200)),
    *(Habit(terran.MATRIX, 275), Habit(terran.ANTI_ARMOR, 600), Habit(terran.GRENADE, 50), Habit(protoss.STORM, 250)),
    *(Habit(protoss.FEEDBACK, 200), Habit(protoss.NOVA, 200), Habit(protoss.GRAVITON_BEAM, 150), Habit(zerg.BILE, 50)),
    *(Habit(zerg.FUNGAL, 250), Habit(zerg.ABDUCT, 275), Habit(zerg.BLINDING_CLOUD, 400), Habit(zerg.LOCUSTS, 50)),
    Habit(zerg.PARASITIC_BOMB, 400, traits.FLYING),
)
WHEN_FIGHTING = (
    *(terran.MARINE_STIMPACK, terran.MARAUDER_STIMPACK, terran.CLOAK_BANSHEE, terran.CLOAK_GHOST),
    *(protoss.GUARDIAN_SHIELD, protoss.ALIGNMENT, protoss.CLOAKING_FIELD),
)
STANCES = (
    Stance(terran.SIEGE, terran.UNSIEGE, 5, 13),
    Stance(terran.BURY_MINE, terran.RAISE_MINE, 0, 9),
    Stance(terran.DEFEND, terran.STAND_DOWN, 0, 10),
    Stance(zerg.BURY_LURKER, zerg.RAISE_LURKER, 0, 10),
)
PACK_MARGIN = 3


def use_abilities(game: Game, survey: Survey, far: Array, towards: Array) -> Array:
    """`far` and `towards` lead from each unit of the army to its nearest ground enemy. Returns who is busy now."""
    army, kinds = survey.army, set(survey.army["type"].tolist())
    busy = (army["orders"] > 0) & (game.orders["does"][army["slot"], 0] == state.CAST)
    for stance in (one for one in STANCES if kinds & {one.deploy.caster.value, one.pack.caster.value}):
        packing = ~busy & (army["type"] == stance.pack.caster.value) & (far > stance.farthest + PACK_MARGIN)
        game.tell(army["slot"][packing], stance.pack.id.value)
        for index in np.flatnonzero(
            ~busy & (army["type"] == stance.deploy.caster.value) & (far > stance.nearest) & (far < stance.farthest)
        ):
            aim = spots(army[index]) + towards[index] * stance.deploy.range
            _cast(game, army[index], stance.deploy, 0, aim)
            busy[index] = True
    if not len(survey.enemy):
        return busy
    eager = (army["victim"] != 0) & (army["buffs"] == 0) & (army["life"] > 0.7 * army["life_max"])
    for spell in (one for one in WHEN_FIGHTING if one.caster.value in kinds):
        game.tell(army["slot"][eager & (army["type"] == spell.caster.value)], spell.id.value)
    for habit in (one for one in HABITS if one.spell.caster.value in kinds):
        casters = np.flatnonzero(~busy & (army["type"] == habit.spell.caster.value))
        for index in casters[game.ask(army["slot"][casters], habit.spell.id.value) == error.Success]:
            if _cast_at_best(game, army[index], habit, survey):
                busy[index] = True
                break  # one at a time, so that no two fall on one spot
    for queen in np.flatnonzero(
        (army["type"] == zerg.TRANSFUSE.caster.value) & (army["energy"] >= zerg.TRANSFUSE.energy)
    )[:1]:
        hurt = army[
            (army["life_max"] - army["life"] > 90) & (abs(spots(army) - spots(army[queen])) < zerg.TRANSFUSE.range)
        ]
        busy[queen] |= any(_cast(game, army[queen], zerg.TRANSFUSE, tag, 0) for tag in hurt["tag"][:TRIES])
    return busy


def _cast_at_best(game: Game, caster: Record, habit: Habit, survey: Survey) -> bool:
    spell, foes = habit.spell, survey.enemy
    foes = foes[
        (abs(spots(foes) - spots(caster)) < min(spell.range + 1, FARTHEST)) & (foes["traits"] & traits.STRUCTURE == 0)
    ]
    value = TYPES["value"][foes["type"]] * (foes["traits"] & (habit.among or -1) != 0)
    if area := next((effect for effect in spell.effects if effect.radius), None):
        value = (abs(spots(foes)[:, None] - spots(foes)) <= area.radius + foes["radius"]) @ value
        if area.whom.sides & FRIEND:
            value -= (abs(spots(foes)[:, None] - spots(survey.own)) <= area.radius + 0.5) @ TYPES["value"][
                survey.own["type"]
            ]
    best = (-value).argsort(kind="stable")[:TRIES]
    return any(
        _cast(game, caster, spell, foe["tag"], complex(spots(foe))) for foe in foes[best[value[best] >= habit.worth]]
    )


def _cast(game: Game, caster: Record, spell: Spell, target: int, place: complex) -> bool:
    x, y = (max(place.real, 0), max(place.imag, 0)) if spell.aim in (Aim.POINT, Aim.EITHER) else (NOWHERE, NOWHERE)
    return game.tell([caster["slot"]], spell.id.value, target * (spell.aim is Aim.UNIT), x, y)[0] == error.Success
