"""A computer opponent. It pays for what it builds and gives orders under the same rules as a bot."""

import numpy as np
from s2clientprotocol import sc2api_pb2 as api

from sim.computer.army import Army
from sim.computer.builds import BUILDS
from sim.computer.layout import Layout
from sim.computer.levels import FULL_CHEAT_SECONDS, LEVELS, WAVES
from sim.computer.mining import keep_mining, use_energy
from sim.computer.spending import Spending
from sim.computer.survey import Survey
from sim.game import Game

THINK_EVERY = 16  # loops
SPEND_EVERY = 48


class Computer:
    def __init__(self, game: Game, owner: int, level: int, build: int, rng: np.random.Generator) -> None:
        """`level` and `build` are the protocol's Difficulty and AIBuild."""
        self.game, self.owner, self.level = game, owner, LEVELS[level]
        build = int(rng.choice(list(WAVES))) if build == api.RandomBuild else build
        self.build = BUILDS[game.races[owner]][build]
        self.layout = Layout(game, owner, rng)
        self.army = Army(game, owner, self.level, build, self.layout.atlas)
        game.players["sees_all"][owner] = self.level.sees_all

    def think(self) -> None:
        game, owner = self.game, self.owner
        survey = Survey(game, owner)
        self.army.command(survey)
        if game.loop % SPEND_EVERY == 0:
            game.players["income"][owner] = np.interp(survey.seconds, (0, FULL_CHEAT_SECONDS), (1, self.level.income))
            use_energy(game, survey)
            keep_mining(game, survey, owner, self.army.militia)
            Spending(game, owner, self.layout, survey).spend(
                self.level, self.build, self.army.wanted_value(survey.seconds)
            )
