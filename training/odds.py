"""Trains the model of a fight's odds, which judges fights and chooses what to produce."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from combat.odds import FEATURES, Armies
from combat.policies import Policy
from gamedata.catalog import Catalog
from gamedata.tables import Array
from gamedata.units import RACES
from models.qmodel import QModel
from training.arena import MATCHUPS
from training.armies import Army
from training.evaluation import fight_out
from training.scenarios import draw, draw_field

ARMIES = Armies(Catalog(), MATCHUPS)
SUPPLY_AT_ONCE, SUPPLIES, ODDS = 3000, (6, 70), (0.4, 2.5)
BATCHES = 8  # a round
LONGEST = 110  # decisions
MEMBERS, HIDDEN = 4, 32  # small networks, which are averaged: the differences between units are small beside the noise


def as_row(army: Army) -> Array:
    return ARMIES.of(np.repeat(list(army), list(army.values())))


def fight_batch(policy: Policy, seed: tuple[int, ...]) -> tuple[Array, Array]:
    """Feature rows, and what came of each battle."""
    rng = np.random.default_rng(seed)
    supply, field, battles = np.exp(rng.uniform(*np.log(SUPPLIES))), draw_field(rng), []
    for _ in range(int(SUPPLY_AT_ONCE / max(supply, 20))):
        odds = np.exp(rng.triangular(np.log(ODDS[0]), 0.1, np.log(ODDS[1])))
        own, enemy = rng.choice(list(RACES), 2).tolist()
        battles.append(draw(rng, (own, enemy), supply, (odds / 1.15, odds * 1.15), field))
    outcome = fight_out(policy, battles, rng.integers(1 << 62, size=len(battles)).tolist(), longest=LONGEST)
    own, enemy = (np.array([as_row(getattr(one, side)) for one in battles]) for side in ("own", "enemy"))
    return ARMIES.features(own, enemy), outcome.lost / outcome.start @ [-1, 1]


def fit(rows: Array, outcomes: Array, seed: int, tell: Callable[[str], object]) -> QModel:
    """A tenth of the battles are kept aside, to say how good it is."""
    aside, members = np.arange(len(rows)) % 10 == 0, []
    for member in range(MEMBERS):
        mlp = MLPRegressor(
            hidden_layer_sizes=[HIDDEN], alpha=0.02, learning_rate_init=3e-3, max_iter=60, random_state=seed + member
        )
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            members.append(mlp.fit(rows[~aside], outcomes[~aside]))
    hidden = np.hstack([one.coefs_[0] for one in members]), np.hstack([one.intercepts_[0] for one in members])
    output = (
        np.vstack([one.coefs_[1] for one in members]) / MEMBERS,
        np.mean([one.intercepts_[1] for one in members], 0),
    )
    model = QModel(FEATURES, (hidden, output), {})
    by_cost = np.polyval(np.polyfit(rows[~aside, 1], outcomes[~aside], 3), rows[aside, 1])
    error, plain = (
        round(float(abs(one - outcomes[aside]).mean()), 3) for one in (model.predict(rows[aside])[:, 0], by_cost)
    )
    tell(f"In {aside.sum():,} battles kept aside it is off by {error} on average, and cost alone by {plain}.")
    model.training.update(learner="odds", engine="sim", seed=seed, battles=len(rows), error=error, error_by_cost=plain)
    return model
