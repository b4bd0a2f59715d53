"""How well the winner is foretold, and the army-and-economy count that the value network has to beat."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gamedata.tables import LOOPS_PER_SECOND, Array
from training.strategy.samples import Samples
from world.planes import count_of

STAGES = {"0-3": 0, "3-6": 3, "6-9": 6, "9-12": 9, "12 on": 12}  # the minute at which each begins


def stages_of(facts: Array) -> Array:
    return np.digitize(facts["loop"] / LOOPS_PER_SECOND / 60, list(STAGES.values())) - 1


def chances_of(logits: Array) -> Array:
    return softmax(logits, axis=1)[:, 0]


def by_count(samples: Samples, fitted_on: Array) -> Array:
    """Chances from both sides' army value, workers and bases as the player knows them, weighed anew for each stage."""
    counts = np.sqrt([count_of(one).ravel() for one in samples.situations()])
    stages, chances = stages_of(samples.facts), np.full(len(samples), 0.5)
    for stage in np.unique(stages[fitted_on]):
        among, regression = stages == stage, make_pipeline(StandardScaler(), LogisticRegression())
        regression.fit(counts[among & fitted_on], samples.labels[among & fitted_on])
        chances[among] = regression.predict_proba(counts[among])[:, 1]
    return chances


def hits(chances: Array, won: Array) -> Array:
    return (1 + np.sign(chances - 0.5) * (2 * won - 1)) / 2


def by_stage(rivals: Mapping[str, Array], won: Array, facts: Array) -> dict[str, dict[str, Any]]:
    """The share of states in which each names the winner."""
    stages = stages_of(facts)
    return {
        name: {rival: round(float(hits(chances, won)[among].mean()), 3) for rival, chances in rivals.items()}
        for index, name in enumerate(STAGES)
        if (among := stages == index).any()
    }
