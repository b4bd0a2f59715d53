"""The thesis's Tests 1 to 8, with their settings: six on a combat map, and two in whole games."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from s2clientprotocol import common_pb2
from s2clientprotocol import sc2api_pb2 as api

from bot.loadout import Loadout
from bot.playing import Fixture, host
from bot.sixfold import Sixfold
from combat.thesis.agents import COUNTED
from gamedata.recipes import RESEARCHES, UNIT_RECIPES
from gamedata.tables import type_id
from gamedata.units import RACES
from maps.practice import build
from sim.protocol.session import Session
from sim.protocol.sockets import LocalSocket
from training.scenarios import Scenario
from training.thesis.episodes import Episode
from training.thesis.learners import (
    CLASSIFIER_SETTINGS,
    TABLE_SETTINGS,
    ClassifierLearner,
    TableLearner,
    ThesisLearner,
    ThesisSettings,
)
from world.frame import killed_and_lost

AT_ONCE = 20  # battles between two rounds of learning
LONGEST_GAME = 15  # minutes
CHOOSE_EVERY = 64  # loops between choices of what to train


@dataclass(frozen=True)
class Experiment:
    settings: ThesisSettings
    whole_games: bool = False

    @property
    def games(self) -> int:
        return 50 if self.whole_games else 1000


_EARLY = replace(CLASSIFIER_SETTINGS, ramp=0, buffer=10_000, far_bin=200, sees_second=False)
_WHOLE = replace(CLASSIFIER_SETTINGS, decay=0.7, ramp=40)
EXPERIMENTS = {
    1: Experiment(TABLE_SETTINGS),
    2: Experiment(replace(TABLE_SETTINGS, learning_rate=0.05, ramp=1000, final_reward=0)),
    3: Experiment(replace(_EARLY, hidden=(600, 1))),
    4: Experiment(replace(_EARLY, hidden=(600, 3))),
    5: Experiment(replace(_EARLY, hidden=(600, 3), ramp=400)),
    6: Experiment(CLASSIFIER_SETTINGS),
    7: Experiment(replace(_WHOLE, hidden=(2050, 3)), whole_games=True),
    8: Experiment(_WHOLE, whole_games=True),
}

# The thesis does not list its combat maps' armies, only that both were Terran. Ours has every group, against
# a smaller army, so that random play loses about as often as it wins and there is room to change either way.
_ARMY = {int(kind): 1 for kind in COUNTED} | {type_id("Marine"): 10, type_id("Marauder"): 3, type_id("SiegeTank"): 2}
_RESEARCH = frozenset(upgrade for upgrade, recipe in RESEARCHES.items() if "Level" not in recipe.name)
_ENEMY = {kind: count for kind, count in _ARMY.items() if kind not in map(type_id, ("Battlecruiser", "Liberator"))}
COMBAT_MAP = Scenario("combat map", _ARMY, _ENEMY, _RESEARCH, _RESEARCH)


@dataclass(frozen=True)
class Game:
    killed: float
    lost: float
    result: int
    actions: list[int]  # how often each was taken


def run(number: int, games: int, seed: int) -> Iterator[Game]:
    """A test of other than its own number of games has its greed ramp, and its buffer, scaled to match."""
    experiment, rng = EXPERIMENTS[number], np.random.default_rng([seed, number])
    scale, settings = games / experiment.games, experiment.settings
    settings = replace(settings, ramp=int(np.ceil(settings.ramp * scale)), buffer=int(settings.buffer * min(scale, 1)))
    learner: ThesisLearner = ClassifierLearner(rng, settings) if settings.hidden else TableLearner(settings)
    while learner.games < games:
        if experiment.whole_games:
            assert isinstance(learner, ClassifierLearner)
            episodes = [_whole_game(learner, rng)]
        else:
            episodes = learner.gambler(rng).fight(
                [COMBAT_MAP] * min(int(np.ceil(AT_ONCE * min(scale, 1))), games - learner.games)
            )
        for episode in episodes:
            learner.digest(episode, rng)
            yield Game(episode.killed, episode.lost, episode.result, np.bincount(episode.actions, minlength=6).tolist())


def _whole_game(learner: ClassifierLearner, rng: np.random.Generator) -> Episode:
    """On our smallest map, against Hard. The bot's own macro stands in for the thesis's, but for what it trains."""
    episode, gambler, board = Episode(), learner.gambler(rng), build("Sandbox")

    def watch(bot: Sixfold) -> None:
        episode.tally(*killed_and_lost(bot.seen))
        if (managers := bot.managers) and bot.state.game_loop % CHOOSE_EVERY == 0:
            wanted = (UNIT_RECIPES[kind] for kind in COUNTED[np.argsort(-learner.choose_unit(rng), kind="stable")])
            affordable = (one for one in wanted if one.minerals <= bot.minerals and one.gas <= bot.vespene)
            if best := next(filter(managers.shop.stock.is_unlocked, affordable), None):
                managers.army.plan = replace(managers.army.plan, mix=((best.name, 1),))

    fixture = Fixture(
        RACES["Terran"], common_pb2.Random, api.Hard, api.RandomBuild, int(rng.integers(1 << 31)), LONGEST_GAME
    )
    socket = LocalSocket(Session(lambda _: board))
    summary = asyncio.run(
        host(socket, board.name, fixture, Loadout(lambda fight: gambler.act(fight, [episode])), watch)
    )
    episode.tally(summary.killed_value, summary.lost_value)
    episode.result = {"Victory": 1, "Defeat": -1}.get(summary.result, 0)
    return episode
