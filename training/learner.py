"""Rollout policy iteration: measure the actions under the current policy, fit the Q-model to that, repeat."""

from collections import deque
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

import numpy as np
from joblib import Parallel, delayed
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from combat.actions import Action
from combat.features import Features
from combat.policies import Chooser, QValues, feature_names
from gamedata.tables import Array
from models.qmodel import QModel
from training.rollouts import RolloutSettings, Samples, collect


@dataclass(frozen=True)
class Settings:
    hidden: tuple[int, ...] = (96, 64)
    batches: int = 12  # of battles, per round
    memory: int = 40  # rounds whose states are fitted
    epochs: int = 3  # per round
    learning_rate: float = 2e-3
    weight_decay: float = 0.6
    smoothing: float = 0.25  # the share of each round's weights in the model that plays
    rollouts: RolloutSettings = field(default_factory=RolloutSettings)


class Fitter:
    """Fits scikit-learn's MLP to advantages, of which only the legal actions' are known."""

    def __init__(self, first: Samples, settings: Settings, seed: int) -> None:
        self.settings = settings
        self.mean, self.scale = first.rows.mean(axis=0), np.maximum(first.rows.std(axis=0), 0.2)
        self.network = MLPRegressor(
            hidden_layer_sizes=settings.hidden,
            alpha=settings.weight_decay,
            batch_size=min(512, len(first.rows)),
            learning_rate_init=settings.learning_rate,
            random_state=np.random.RandomState(seed % 2**32),
        )
        self.layers: list[tuple[Array, Array]] = []

    def fit(self, samples: Samples) -> tuple[tuple[Array, Array], ...]:
        """Learns some more, and returns layers that take raw features."""
        rows, illegal = (samples.rows - self.mean) / self.scale, np.isnan(samples.advantages)
        for _ in range(self.settings.epochs):
            # An illegal action's target is what the network says already, so that it teaches nothing.
            guess = self.network.predict(rows) if hasattr(self.network, "coefs_") else 0
            self.network.partial_fit(rows, np.where(illegal, guess, samples.advantages).astype(np.float32))
        fresh = list(zip(self.network.coefs_, self.network.intercepts_, strict=True))
        share = self.settings.smoothing
        self.layers = [
            ((1 - share) * weights + share * new_weights, (1 - share) * biases + share * new_biases)
            for (weights, biases), (new_weights, new_biases) in zip(self.layers or fresh, fresh, strict=True)
        ]
        weights, biases = self.layers[0]
        return (weights / self.scale[:, None], biases - (self.mean / self.scale) @ weights), *self.layers[1:]


def _always_attack(rows: Features) -> Array:
    """Where learning starts: Attack weak, as the thesis ended."""
    return np.broadcast_to(-np.arange(len(Action)), (*rows["count"].shape, len(Action)))


def learn(settings: Settings, seed: int, jobs: int) -> Iterator[QModel]:
    """Yields a better model after each round, without end. The number of jobs does not change the result."""
    rng, names = np.random.default_rng(seed), feature_names()
    policy, fitter, states, rounds = Chooser(_always_attack), None, 0, 0
    memory: deque[Samples] = deque(maxlen=settings.memory)
    with Parallel(jobs, batch_size=1) as parallel, threadpool_limits(1):
        while True:
            seeds = rng.integers(1 << 62, size=settings.batches).tolist()
            memory.append(
                Samples.join(parallel(delayed(collect)(policy, names, settings.rollouts, one) for one in seeds))
            )
            states, rounds = states + len(memory[-1].rows), rounds + 1
            fitter = fitter or Fitter(memory[0], settings, seed)
            layers = fitter.fit(Samples.join(list(memory)))
            story = {"learner": "rollout", "engine": "sim", "seed": seed, "rounds": rounds, "states": states}
            model = QModel(names, layers, story | {"settings": asdict(settings)})
            policy = Chooser(QValues(model))
            yield model
