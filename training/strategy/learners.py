"""The value and strategy learners: what each plays, and how it is fitted and judged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gamedata.choices import COURSES
from gamedata.tables import Array
from maps.board import Board
from models.qmodel import Layers, QModel
from training.strategy import forecasts
from training.strategy.games import play_for_value
from training.strategy.lookahead import play_for_strategy, targets_of
from training.strategy.network import Inputs, Schooling, fit
from training.strategy.samples import Samples
from world.networks import shipped_value
from world.planes import PLANES

ASIDE = 8  # one game in so many is not learnt from, to say how good the network is


@dataclass(frozen=True)
class Learner:
    name: str
    games: int  # a round
    play: Callable[[int], Samples]
    targets: Callable[[Samples], Array]
    schooling: Schooling
    examine: Callable[[Samples, Array, Array], dict[str, Any]]
    start: Layers = ()

    def train(self, samples: Samples, seed: int) -> QModel:
        aside = np.unique(samples.games, return_inverse=True)[1] % ASIDE == ASIDE - 1
        inputs = Inputs.of(samples.situations())
        network = fit(inputs.take(~aside), self.targets(samples)[~aside], self.schooling, seed, self.start)
        story = {"learner": self.name, "engine": "sim", "seed": seed, "states": len(samples)}
        return QModel(PLANES, network.layers, story | self.examine(samples, aside, network.logits(inputs.take(aside))))


def evened_out(samples: Samples) -> Array:
    """Wins and losses, weighted so that each match-up is even at each stage.

    Which race's script is the stronger changes from map to map, and says nothing about the bot.
    """
    won, races = samples.labels, samples.facts["race"]
    kinds = np.stack([races, races.reshape(-1, 2)[:, ::-1].ravel(), forecasts.stages_of(samples.facts)], axis=1)
    kind = np.unique(kinds, axis=0, return_inverse=True)[1]
    rate = ((np.bincount(kind, won) + 1) / (np.bincount(kind) + 2))[kind]
    return np.stack([won / rate, (1 - won) / (1 - rate)], axis=1) / 2


def _examine_value(samples: Samples, aside: Array, logits: Array) -> dict[str, Any]:
    count = forecasts.by_count(samples, ~aside)[aside]
    rivals = {"network": forecasts.chances_of(logits), "count": count}
    return {"stages": forecasts.by_stage(rivals, samples.labels[aside], samples.facts[aside])}


def _examine_strategy(samples: Samples, aside: Array, logits: Array) -> dict[str, Any]:
    """The mean chance after the look-ahead, by who chooses the course."""
    chances, logits = samples.labels[aside][:, COURSES], logits[:, COURSES]
    chances, logits = (one[~np.isnan(chances[:, 0])] for one in (chances, logits))
    picked = {"network": chances[np.arange(len(chances)), logits.argmax(axis=1)], "search": chances.max(axis=1)}
    picked |= {f"always {course.name.lower()}": column for course, column in zip(COURSES, chances.T, strict=True)}
    return {"chances": {name: round(float(one.mean()), 3) for name, one in picked.items() if len(one)}}


def learner_of(name: str, boards: Sequence[Board]) -> Learner:
    if name == "value":
        play, schooling = partial(play_for_value, boards), Schooling(4, 3e-3, 1, 0.25)
        return Learner(name, 50, play, evened_out, schooling, _examine_value)
    # Its labels are dear and few, so it starts from what the value network has learnt to see.
    value, schooling = shipped_value(), Schooling(30, 2e-3, 0.5, 0.1, 64)
    play, start = partial(play_for_strategy, boards, value), value.model.layers[:-1]
    return Learner(name, 20, play, lambda samples: targets_of(samples.labels), schooling, _examine_strategy, start)
