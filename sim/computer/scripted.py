"""A computer player that is told its strategic choices. It spends all that it mines, scouts, and does not cheat."""

from dataclasses import dataclass, replace

import numpy as np
from s2clientprotocol import sc2api_pb2 as api

from gamedata import traits
from gamedata.choices import FIRST_CHOICE, Choice
from gamedata.tables import LOOPS_PER_SECOND, Array
from sim import state
from sim.computer.army import MOVE, Army
from sim.computer.builds import BUILDS, Build
from sim.computer.layout import Layout
from sim.computer.levels import LEVELS, MINUTES
from sim.computer.mining import keep_mining, use_energy
from sim.computer.spending import Spending
from sim.computer.survey import Survey, spots, worth
from sim.game import Game

THINK_EVERY = 32  # loops
SPEND_EVERY = 64
SCOUT_FROM, SCOUT_EVERY = 1152, 3200
WORKERS_A_BASE, SPARE_WORKERS, MOST_WORKERS = 22, 4, 72
POCKET_MONEY = 150  # minerals, beyond which all goes into the army
REINFORCEMENT = 0.5  # of the wave's value, at which those at home join it
LEAST_ATTACK = 500
FADING = 0.95  # of a threat, in each round of spending
_LEVEL = replace(LEVELS[api.VeryHard], pace=1.8, army=(0, 50, 150, 400, 800, 1400, 2400, 3000, 3500, 3500, 3500))


@dataclass(frozen=True)
class Opening:
    expansions: tuple[int, ...]  # the second at which each begins
    workers: int = MOST_WORKERS
    factories: tuple[int, ...] = ()  # when it adds more to make its army in
    attack: float = np.inf


OPENINGS = {
    Choice.STANDARD: Opening((90,), factories=(200,)),
    Choice.AGGRESSIVE: Opening((240,), 23, (75, 125), 205),
    Choice.GREEDY: Opening((65, 175)),
}


class _ToldArmy(Army):
    attacks = False

    def _launch(self, survey: Survey, army: Array) -> None:
        away = np.isin(army["tag"], self.wave)
        rested = survey.seconds > self.fleeing_until + 30
        if not (self.attacks or self._is_maxed(army)):
            self.wave = self.wave[:0]
        elif rested and worth(army[~away]) > max(REINFORCEMENT * worth(army[away]), LEAST_ATTACK):
            self.wave = army["tag"].copy()


class Scripted:
    def __init__(self, game: Game, owner: int, build: int, rng: np.random.Generator) -> None:
        """`build` is the protocol's AIBuild, which settles what its army is made of."""
        self.game, self.owner, self.build = game, owner, BUILDS[game.races[owner]][build]
        self.layout = Layout(game, owner, rng)
        self.army = _ToldArmy(game, owner, _LEVEL, build, self.layout.atlas)
        self.opening, self.expansions = OPENINGS[Choice.STANDARD], list[int]()
        self.threat = 0.0

    def choose(self, choice: Choice) -> None:
        self.army.attacks = choice is Choice.ATTACK
        if choice is Choice.EXPAND:
            self.expansions.append(int(self.game.loop / LOOPS_PER_SECOND))
        elif choice in OPENINGS:
            self.opening = OPENINGS[choice]

    def think(self) -> None:
        game, owner, survey = self.game, self.owner, Survey(self.game, self.owner)
        if game.loop < FIRST_CHOICE:
            self.army.attacks = survey.seconds > self.opening.attack
        self.army.command(survey)
        if game.loop % SPEND_EVERY == 0:
            use_energy(game, survey)
            keep_mining(game, survey, owner, self.army.militia)
            self._spend(survey)
        if game.loop % SCOUT_EVERY == SCOUT_FROM + THINK_EVERY:
            self._scout(survey)

    def _spend(self, survey: Survey) -> None:
        """The army comes before workers and bases until it is a match for the largest that has been seen lately."""
        seen = worth(survey.enemy[survey.enemy["armed"] & (survey.enemy["traits"] & traits.NOT_ARMY == 0)])
        self.threat = max(seen, self.threat * FADING)
        most = self.opening.workers if survey.seconds < self.opening.attack else MOST_WORKERS
        workers, expansions = (
            min(WORKERS_A_BASE * len(survey.halls) + SPARE_WORKERS, most),
            (*self.opening.expansions, *self.expansions),
        )
        if self.threat > 1.3 * worth(survey.army) + 200 and len(survey.halls):
            workers, expansions = min(workers, 16), ()
        level = replace(_LEVEL, workers=(workers,) * len(MINUTES), expansions=expansions)
        spending = Spending(self.game, self.owner, self.layout, survey)
        spending.spend(level, self._build(), max(self._means(survey), self.threat))

    def _build(self) -> Build:
        factory = self.build.factory
        more = () if factory.name == "Hatchery" else tuple((second, factory) for second in self.opening.factories)
        return replace(self.build, steps=self.build.steps + more)

    def _means(self, survey: Survey) -> float:
        """The army that it could have, with what is ordered and what is in the bank."""
        spare, orders = self.game.players["minerals"][self.owner] - POCKET_MONEY, self.game.pending(self.owner)[1]
        return worth(survey.army) + float(orders["minerals"].sum() + orders["gas"].sum() + spare) if spare > 0 else 0

    def _scout(self, survey: Survey) -> None:
        """A worker walks through the enemy's second base and main, and then goes back to work."""
        atlas, start = self.layout.atlas, self.army.to_search[0]
        miners = survey.workers[self.game.orders["does"][survey.workers["slot"], 0] == state.GATHER]
        scout = miners["slot"][abs(spots(miners) - start).argsort()[:1]]
        for stop, point in enumerate(atlas.ranked((start.real, start.imag))[1::-1]):
            x, y = atlas.positions[point] + 3.5
            self.game.tell(scout, MOVE, 0, x, y, queued=stop > 0)
