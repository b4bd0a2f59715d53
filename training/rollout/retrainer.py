"""Rollout policy iteration on logged fights, from a trained model that is not to forget the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from combat.fight import DECISION_LOOPS
from gamedata.tables import Array
from gamedata.units import RACES, TYPES
from models.qmodel import QModel, find_layers, forward, name_layers
from training.arena import Arena
from training.checkpoint import Checkpoint
from training.logged import LoggedFight
from training.rollout.explorer import RolloutSettings, Samples, draw_battles, explore, rehearse
from training.rollout.fitting import FitSettings, Lesson, Network, action_lessons
from training.rollout.learner import RolloutLearner, Settings
from training.rollout.outlook import Player
from training.scenarios import Scenario

SETTINGS = Settings(
    batches=(6, 12),
    memory=(30, 120),
    actions=FitSettings((), 12, 6e-4, 0.002, 0.5),
    rollouts=RolloutSettings(longest=45, lull=8),
)
UNITS_AT_ONCE, MOST_BATTLES = 1200, 100
RECORDED_STATES = 150  # a batch; each counts twice, which makes them about a fifth of what the critic learns from
MOST_ANCHORS = 200_000  # rows of ordinary battles, of which one is learnt from beside each row on trial
CAUTION = 0.05  # how strongly even the rows on trial are drawn to what the old model said


@dataclass(frozen=True)
class Recorded:
    """Moments of logged fights, with what came of each unit."""

    scenarios: list[Scenario]
    died_after: list[Array]


def _study(player: Player, rival: QModel, starts: list[Scenario], recorded: Recorded, seed: int) -> Samples:
    """Trials from the starts; and for the critic, which judges where each trial ends, what really happened."""
    rng, settings = np.random.default_rng(seed), SETTINGS.rollouts
    samples = explore(starts, player, rival, settings, rng)
    arena = Arena.start(recorded.scenarios, list(range(len(recorded.scenarios))))
    left, gains = arena.value_left(settings.trials.wounds), []
    for scenario, died_after in zip(recorded.scenarios, recorded.died_after, strict=True):
        assert scenario.opening
        units, fading = scenario.opening.units, settings.trials.discount ** (died_after.clip(0) / DECISION_LOOPS)
        gains.append((TYPES["value"][units["type"]] * np.where(units["side"], 1, -1)) @ fading)
    returns = (np.clip(gains, -left[:, 0], left[:, 1]) / np.maximum(left.sum(axis=1), 1))[:, None]
    states = player.look(arena).describe(left)
    return replace(
        samples,
        states=np.concatenate([samples.states, states, states], dtype=np.float16),
        returns=np.concatenate([samples.returns, returns, returns], dtype=np.float16),
    )


def _ordinary_rows(player: Player, seed: int) -> Array:
    rng, settings = np.random.default_rng(seed), RolloutSettings(supply_at_once=500)
    return np.concatenate([rehearse(draw_battles(settings, rng), player, settings, rng) for _ in range(3)])


class Retrainer(RolloutLearner):
    def __init__(self, fights: list[LoggedFight], start: QModel | None) -> None:
        super().__init__(tuple(RACES), start, SETTINGS)
        self.fights, self.old = fights, self.layers
        self.anchors = np.zeros((0, len(self.features)), np.float16)
        # There is most to learn where most was lost, and the enemy was nearest to a match.
        self._stakes = np.array([(fight.losses @ [1, 0.1]) ** 0.5 * fight.evenness.max() for fight in fights])
        self._sizes = np.array([len(fight.units(fight.opening)) for fight in fights])

    def tasks(self, number: int, rng: np.random.Generator) -> list[Callable[[], Any]]:
        player, rivals = self.line_up(number, rng)
        tasks: list[Callable[[], Any]] = [partial(_ordinary_rows, player, int(rng.integers(1 << 62)))]
        for rival in rivals:
            like = self._like(rng.choice(len(self.fights), p=self._stakes / self._stakes.sum()))
            count = int(np.clip(UNITS_AT_ONCE / (self._sizes @ like), 4, MOST_BATTLES))
            starts = [fight.scenario(loop) for fight, loop in self._moments(like, count, rng)]
            seen = self._moments(like, min(RECORDED_STATES, 4 * count), rng)
            recorded = Recorded([one.scenario(at) for one, at in seen], [one.died_after(at) for one, at in seen])
            tasks.append(partial(_study, player, rival, starts, recorded, int(rng.integers(1 << 62))))
        return tasks

    def _like(self, pivot: int) -> Array:
        """Each fight's chance to share a batch with this one. A batch has one map, and is padded to its largest."""
        here = np.array([fight.place == self.fights[pivot].place for fight in self.fights])
        chances = self._stakes * here * (abs(np.log(self._sizes / self._sizes[pivot])) < 0.4)
        return chances / chances.sum()

    def _moments(self, chances: Array, count: int, rng: np.random.Generator) -> list[tuple[LoggedFight, int]]:
        fights = (self.fights[index] for index in rng.choice(len(chances), count, p=chances))
        return [
            (
                one,
                one.opening
                if rng.random() < 0.5
                else int(rng.choice(one.moments, p=one.evenness / one.evenness.sum())),
            )
            for one in fights
        ]

    def learn(self, results: Iterator[Any], number: int, rng: np.random.Generator) -> int:
        self.anchors = np.concatenate([self.anchors, next(results)])[-MOST_ANCHORS:]
        return super().learn(results, number, rng)

    def typical_rows(self, fresh: Samples) -> Array:
        """A feature that never varies in the logged fights does in others."""
        return np.concatenate([super().typical_rows(fresh), self.anchors])

    def taught(self, samples: Samples, fresh: int, number: int, pace: float, rng: np.random.Generator) -> Network:
        fitting = self.settings.actions
        lessons = self._anchored(action_lessons(samples, fitting.passes * fresh, rng), rng)
        return self.networks["actions"].taught(lessons, fitting, pace * min(number / 4, 1))

    def _anchored(self, lessons: Iterable[Lesson], rng: np.random.Generator) -> Iterable[Lesson]:
        """Among the rows on trial go rows of ordinary battles, for which the old model's answers are the right ones."""
        for rows, correct in lessons:
            mixed = np.concatenate([rows, rng.choice(self.anchors, len(rows))])
            order = rng.permutation(len(mixed))
            yield mixed[order], partial(_targets, correct, forward(self.old, mixed.astype("f4")), len(rows), order)

    def save(self, checkpoint: Checkpoint) -> dict[str, Any]:
        return super().save(checkpoint) | name_layers(self.old, "old ") | {"anchors": self.anchors}

    def restore(self, checkpoint: Checkpoint, state: Mapping[str, Array]) -> None:
        super().restore(checkpoint, state)
        self.old = find_layers(state, "old ")
        self.anchors = state["anchors"]


def _targets(correct: Callable[[Array], Array], old: Array, on_trial: int, order: Array, values: Array) -> Array:
    """Only the differences between a row's actions matter. Far from its training the model's mean can be far from 0,
    and to move that would shake everything else."""
    values = values[order.argsort()]
    changes = old - values
    changes[:on_trial] = CAUTION * changes[:on_trial] + correct(values[:on_trial]) - values[:on_trial]
    return (values + changes - changes.mean(axis=1, keepdims=True))[order]
