"""The computer's army: it defends, attacks in waves, and controls its units as well as its level allows."""

import numpy as np
from sc2.ids.ability_id import AbilityId

from gamedata import traits
from gamedata.abilities.protoss import BLINK
from gamedata.abilities.zerg import INJECT
from gamedata.tables import Array
from gamedata.units import WEAPONS
from maps.atlas import UNREACHABLE, Atlas
from sim import state
from sim.computer.levels import Level, wave
from sim.computer.spells import use_abilities
from sim.computer.survey import Survey, having, spots, worth
from sim.game import Game

ATTACK, MOVE = AbilityId.ATTACK.value, AbilityId.MOVE.value
HOME_RADIUS = 18  # round each building, and the rally point
FIGHT_RADIUS = 14
LATEST_START = 30  # seconds that a wave waits to reach its size
BUILD_UP = 80  # seconds before a wave in which the army is brought up to its size
RETREAT_ODDS = 2.0
RETREAT_SECONDS = 12
STRAGGLE = 9  # cells that a unit may be ahead of its wave


class Army:
    def __init__(self, game: Game, owner: int, level: Level, build: int, atlas: Atlas) -> None:
        self.game, self.level, self.build, self.atlas = game, level, build, atlas
        self.home = game.starts[owner]
        self.waves_sent = 0
        self.wave = np.zeros(0, np.int64)  # tags
        self.fleeing_until = 0.0
        self.known: dict[int, complex] = {}  # enemy buildings, by tag
        reachable = atlas.positions[atlas.distances(self.home) < UNREACHABLE].tolist()
        self.to_search = [complex(*place) for place in (*game.board.starts, *reachable) if tuple(place) != self.home]
        self.front = atlas.nearest((self.to_search[0].real, self.to_search[0].imag))
        self.militia = np.zeros(0, int)  # the slots of workers that are fighting

    def wanted_value(self, seconds: float) -> float:
        start, value = wave(self.level, self.build, self.waves_sent)
        return value if seconds > start - BUILD_UP else 0

    def command(self, survey: Survey) -> None:
        self._note_buildings(survey)
        army, enemy = survey.army, survey.enemy
        rally = self._rally(survey)
        near_home = abs(spots(enemy)[:, None] - np.append(spots(survey.structures), rally)).min(axis=1) < HOME_RADIUS
        intruders = enemy[near_home]
        self._raise_militia(survey, intruders)
        queens = army["type"] == INJECT.caster.value
        self._launch(survey, army[~queens])
        away = np.isin(army["tag"], self.wave)
        if away.any() and (worth(intruders) > worth(army[~away]) + 500 or self._is_beaten(army[away], survey)):
            self.wave, away = self.wave[:0], away & False
        free = ~self._micro(army, survey)
        if away.any():
            self._press_on(army[away], army[away & free], survey)
        if len(intruders):
            deepest = spots(intruders)[abs(spots(intruders) - complex(*self.home)).argmin()]
            self._send(army[~away & free & (~queens | (abs(spots(army) - deepest) < 25))], ATTACK, deepest)
        else:
            resting = army[~away & free & ~queens]
            fleeing = survey.seconds < self.fleeing_until
            self._send(resting[abs(spots(resting) - rally) > 8], MOVE if fleeing else ATTACK, rally)

    def _note_buildings(self, survey: Survey) -> None:
        seen = having(survey.enemy, traits.STRUCTURE)
        own = spots(survey.own)
        self.known = {
            tag: spot
            for tag, spot in self.known.items()
            if self.game.find(tag) is not None or abs(own - spot).min(initial=99) > 6
        }
        self.known.update(zip(seen["tag"].tolist(), spots(seen).tolist(), strict=True))

    def _rally(self, survey: Survey) -> complex:
        """A little way out from the base that is nearest to the enemy."""
        if self.front is None or not len(survey.halls):
            return complex(*self.home)
        hall = min(survey.halls[["x", "y"]].tolist(), key=lambda place: self.atlas.distances(place)[self.front])
        return complex(*self.atlas.walk(hall, self.front, 11))

    def _raise_militia(self, survey: Survey, intruders: Array) -> None:
        """Workers take on what is among them, if the army cannot and there are enough of them."""
        workers = survey.workers
        raiders = intruders[intruders["armed"] & (intruders["traits"] & traits.FLYING == 0)]
        raiders = raiders[abs(spots(raiders)[:, None] - spots(survey.halls)).min(axis=1, initial=99) < 9]
        self.militia = self.militia[:0]
        if worth(survey.army) < worth(raiders) <= 60 * len(workers):
            far = abs(spots(workers) - spots(raiders[0]))
            nearest = far.argsort()[: int(worth(raiders) / 25)]
            called: Array = workers[nearest[far[nearest] < 12]]
            self.militia = called["slot"]
            self._send(called, ATTACK, spots(raiders)[0])

    def _is_maxed(self, army: Array) -> bool:
        return bool(len(army) and self.game.players["supply"][army["owner"][0]] > 190)

    def _launch(self, survey: Survey, army: Array) -> None:
        start, value = wave(self.level, self.build, self.waves_sent)
        if survey.seconds >= start + (0 if worth(army) >= 0.9 * value else LATEST_START):
            self.waves_sent += 1
        elif not self._is_maxed(army):
            return
        self.wave = army["tag"].copy()

    def _is_beaten(self, wave_: Array, survey: Survey) -> bool:
        foes = survey.enemy[survey.enemy["armed"] & (survey.enemy["traits"] & traits.WORKER == 0)]
        close = abs(spots(foes)[:, None] - spots(wave_)).min(axis=1) < FIGHT_RADIUS
        beaten = self.level.retreats and worth(foes[close]) > RETREAT_ODDS * worth(wave_)
        if beaten:
            self.fleeing_until = survey.seconds + RETREAT_SECONDS
        return beaten

    def _press_on(self, wave_: Array, free: Array, survey: Survey) -> None:
        places = spots(wave_)
        heart = places[abs(places[:, None] - places).sum(axis=1).argmin()]
        foes = spots(survey.enemy[survey.enemy["traits"] & traits.FLYING == 0])
        foes = foes[abs(foes[:, None] - places).min(axis=1) < FIGHT_RADIUS]
        if len(foes):
            self._send(free, ATTACK, foes[abs(foes - heart).argmin()])
            return
        if not self.known and abs(self.to_search[0] - heart) < 6:
            self.to_search.append(self.to_search.pop(0))
        goal = min(self.known.values(), key=lambda spot: abs(spot - heart), default=self.to_search[0])
        towards = self.atlas.nearest((goal.real, goal.imag))
        left = np.array([self.atlas.distances((one.real, one.imag))[towards] for one in (heart, *spots(free))])
        ahead = left[1:] < left[0] - STRAGGLE
        self._send(free[~ahead], ATTACK, goal)
        self.game.tell(free["slot"][ahead], AbilityId.STOP.value)

    def _send(self, units: Array, ability: int, spot: complex) -> None:
        """Skips those who are fighting, or already going there."""
        orders = self.game.orders[units["slot"], 0]
        going = (
            (units["orders"] > 0)
            & (abs(spots(orders) - spot) < 3)
            & ((orders["does"] == state.MOVE) == (ability == MOVE))
        )
        fighting = (units["victim"] != 0) & (ability == ATTACK)
        self.game.tell(units["slot"][~going & ~fighting], ability, 0, spot.real, spot.imag)

    def _micro(self, army: Array, survey: Survey) -> Array:
        """Uses abilities, kites and pulls back. Returns who has been given an order."""
        game, foes = self.game, survey.enemy[survey.enemy["traits"] & traits.FLYING == 0]
        offsets = np.append(spots(foes), 1e4) - spots(army)[:, None]
        nearest = abs(offsets).argmin(axis=1)
        offset = offsets[np.arange(len(army)), nearest]
        far, kind = abs(offset), army["type"]
        towards = offset / (far + 0.01)
        casting = use_abilities(game, survey, far, towards)
        reach, their_reach = WEAPONS["range"][kind, 0], WEAPONS["range"][np.append(foes["type"], 0)[nearest], 0]
        kiting = (
            self.level.kites & (army["cooldown"] > 12) & (their_reach > 0) & (reach > their_reach + 0.5) & (far < reach)
        )
        hurt = self.level.retreats & (army["life"] + army["shield"] < 0.3 * army["life_max"]) & (reach > 2)
        backing = (
            (kiting | (hurt & (army["hurt_at"] > game.loop - 16))) & (army["top_speed"] > 0) & (far < 9) & ~casting
        )
        for slot, spot in zip(army["slot"][backing], (spots(army) - 2 * towards)[backing], strict=True):
            game.tell([slot], MOVE, 0, max(spot.real, 0), max(spot.imag, 0))
        blinking = self.level.kites & (kind == BLINK.caster.value) & (army["shield"] < 5) & (far < 7)
        for slot, spot in zip(army["slot"][blinking], (spots(army) - 6 * towards)[blinking], strict=True):
            game.tell([slot], BLINK.id.value, 0, max(spot.real, 0), max(spot.imag, 0))
        return casting | backing | blinking
