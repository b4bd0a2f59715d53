"""Rollout policy iteration: measure the actions under the current policy, fit the Q-model to that, repeat."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from combat.actions import Action
from combat.policies import feature_names
from gamedata.tables import Array, joined
from models.qmodel import Layers, QModel, find_layers, name_layers
from training.checkpoint import Checkpoint
from training.rollout.explorer import RolloutSettings, Samples, collect
from training.rollout.fitting import FitSettings, Network, action_lessons, critic_lessons
from training.rollout.outlook import Player


@dataclass(frozen=True)
class Settings:
    batches: tuple[int, int] = (4, 12)  # of battles, per round: one more every few rounds, within these limits
    growth: int = 6  # rounds
    memory: tuple[int, int] = (12, 120)  # rounds that are fitted: the later two thirds of all, within these limits
    ample: int = 24_000  # trials, beyond which more of them call for less weight decay
    critic_memory: int = 4
    slowing: float = 12  # rounds after which steps begin to shrink
    rival_every: int = 8  # rounds between the models that are kept as opponents
    actions: FitSettings = field(default_factory=lambda: FitSettings((192, 128, 64), 25, 4e-3, 0.5, 0.6))
    critic: FitSettings = field(default_factory=lambda: FitSettings((96, 48), 6, 2e-3, 0.02, 0.7))
    rollouts: RolloutSettings = field(default_factory=RolloutSettings)


def _widened(model: QModel) -> Layers:
    """Its layers, for all of today's features."""
    names, (weights, biases) = feature_names(), model.layers[0]
    wide = np.zeros((len(names), len(biases)), np.float32)
    np.add.at(wide, [names.index(name) for name in model.features], weights)
    return (wide, biases), *model.layers[1:]


class RolloutLearner:
    def __init__(self, races: tuple[str, ...], start: QModel | None, settings: Settings | None = None) -> None:
        settings, self.features = settings or Settings(), feature_names()
        self.settings = replace(settings, rollouts=replace(settings.rollouts, races=races))
        # From nothing is from always taking Attack weak, where the thesis ended.
        weak = ((np.zeros((len(self.features), len(Action)), "f4"), -np.arange(len(Action), dtype="f4")),)
        self.rivals: list[Layers] = [_widened(start) if start else weak]
        self.networks: dict[str, Network] = {}
        self.memory: dict[int, Samples] = {}  # by round

    @property
    def layers(self) -> Layers:
        return self.networks["actions"].layers if "actions" in self.networks else self.rivals[0]

    @property
    def about(self) -> dict[str, Any]:
        return asdict(self.settings)

    def line_up(self, number: int, rng: np.random.Generator) -> tuple[Player, list[QModel]]:
        """Who plays this round, and an earlier model for each batch."""
        model, critic = QModel(self.features, self.layers, {}), self.networks.get("critic")
        least, most = self.settings.batches
        count = min(least + number // self.settings.growth, most)
        rivals = [replace(model, layers=self.rivals[one]) for one in rng.integers(len(self.rivals), size=count)]
        return Player(model, critic.layers if critic else ()), rivals

    def tasks(self, number: int, rng: np.random.Generator) -> list[Callable[[], Any]]:
        player, rivals = self.line_up(number, rng)
        return [partial(collect, player, rival, self.settings.rollouts, int(rng.integers(1 << 62))) for rival in rivals]

    def learn(self, results: Iterator[Samples], number: int, rng: np.random.Generator) -> int:
        """Fits the earlier rounds while the workers play this one. Returns how many moments it tried."""
        settings, is_first = self.settings, not self.memory
        if not is_first:
            self._fit(number, rng)
        self.memory[number] = joined(list(results))
        if is_first:
            self._fit(number, rng)
        oldest = number - np.clip(number * 2 // 3, *settings.memory)
        self.memory = {
            made: samples if made > number - settings.critic_memory else samples.without_states()
            for made, samples in self.memory.items()
            if made > oldest
        }
        if number % settings.rival_every == 0:
            self.rivals = [*self.rivals[-7:], self.layers]
        return len(self.memory[number].scores)

    def _fit(self, number: int, rng: np.random.Generator) -> None:
        settings, networks, fresh = self.settings, self.networks, self.memory[max(self.memory)]
        samples, pace = joined(list(self.memory.values())), (1 + number / settings.slowing) ** -0.7
        if not networks:
            rows, is_trained = self.typical_rows(fresh), len(self.rivals[0]) > 1
            networks["critic"] = Network.new(fresh.states, 1, settings.critic.hidden, rng)
            networks["actions"] = (
                Network.like(rows, self.rivals[0])
                if is_trained
                else Network.new(rows, len(Action), settings.actions.hidden, rng)
            )
        networks["actions"] = self.taught(samples, len(fresh.scores), number, pace, rng)
        lessons = critic_lessons(samples, settings.critic.passes * len(fresh.states), rng)
        networks["critic"] = networks["critic"].taught(lessons, settings.critic, pace**0.5)

    def typical_rows(self, fresh: Samples) -> Array:
        """By which the inputs are standardised."""
        return fresh.rows[fresh.weights > 0]

    def taught(self, samples: Samples, fresh: int, number: int, pace: float, rng: np.random.Generator) -> Network:
        """The Q-model, once it has learnt from a round that made `fresh` trials."""
        settings = self.settings
        # A model that arrives trained would lose more to the noise of the first few rounds than it would learn.
        trust = min(len(self.memory) / np.clip(number // 2, 1, settings.memory[1]), 1)
        lessons = action_lessons(samples, settings.actions.passes * fresh, rng)
        decay = settings.actions.weight_decay * min(settings.ample / len(samples.scores), 1) ** 0.7
        fitting = replace(settings.actions, weight_decay=decay, smoothing=settings.actions.smoothing * pace**0.5)
        return self.networks["actions"].taught(lessons, fitting, pace * trust**2)

    def save(self, checkpoint: Checkpoint) -> dict[str, Any]:
        """Writes the newest samples, and returns the rest of its state."""
        newest = max(self.memory)
        checkpoint.save(f"round {newest}", vars(self.memory[newest]))
        for stale in range(max(min(self.memory) - 4, 0), min(self.memory) - 2):
            checkpoint.path(f"round {stale}").unlink(missing_ok=True)
        state: dict[str, Any] = {"memory": list(self.memory), "rivals": len(self.rivals)}
        for index, layers in enumerate(self.rivals):
            state |= name_layers(layers, f"rival {index} ")
        return state | self.networks["actions"].arrays("actions") | self.networks["critic"].arrays("critic")

    def restore(self, checkpoint: Checkpoint, state: Mapping[str, Array]) -> None:
        self.networks = {name: Network.restore(state, name) for name in ("actions", "critic")}
        self.rivals = [find_layers(state, f"rival {index} ") for index in range(state["rivals"])]
        for made in state["memory"].tolist():
            samples = Samples(**checkpoint.load(f"round {made}"))
            is_recent = made > state["memory"].max() - self.settings.critic_memory
            self.memory[made] = samples if is_recent else samples.without_states()
