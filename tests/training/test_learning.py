import numpy as np

from combat.policies import load_policy
from models.qmodel import QModel
from training.evaluation import Outcome, evaluate
from training.learner import Fitter, Settings, learn
from training.rollouts import RolloutSettings, Samples
from training.scenarios import load_scenarios, worth


def test_the_fitter_learns_which_action_pays_and_ignores_illegal_ones():
    rng = np.random.default_rng(0)
    rows = rng.normal(50, 10, (4000, 2)).astype(np.float32)
    advantages = rng.normal(0, 0.3, (4000, 6))
    advantages[:, 2] += (rows[:, 0] - 50) / 10
    advantages[:, 3] = np.where(rng.random(4000) < 0.8, np.nan, 1)
    samples = Samples(rows, advantages)
    fitter = Fitter(samples, Settings(), 0)
    layers = [fitter.fit(samples) for _ in range(25)][-1]
    values = QModel(("a", "b"), layers, {}).predict(np.array([[30.0, 50], [70, 50]]))
    assert values.argmax(axis=1).tolist() == [3, 2]
    assert abs(values[0, 3] - 1) < 0.25


def test_the_same_seed_trains_the_same_model():
    settings = Settings(batches=2, rollouts=RolloutSettings(battles=4, values=(250, 400), horizon=3))
    first, again, other = (next(learn(settings, seed, 1)) for seed in (1, 1, 2))
    assert (first.layers[0][0] == again.layers[0][0]).all()
    assert (first.layers[0][0] != other.layers[0][0]).any()


def test_the_shipped_model_trades_better_than_the_thesis_and_attack_move_on_unseen_armies():
    scenarios = load_scenarios("mixed", 2027)
    outcomes = {
        name: Outcome.join(evaluate(load_policy(name), scenarios, 2, 1))
        for name in ("learned", "thesis", "attack-move")
    }
    assert outcomes["learned"].trade_ratio > 1.5 * outcomes["thesis"].trade_ratio
    assert outcomes["learned"].trade_ratio > 1.2 * outcomes["attack-move"].trade_ratio
    assert outcomes["learned"].actions.sum(axis=0).all()


def test_outcomes_come_back_under_their_own_scenario():
    scenarios = load_scenarios("mixed", 5)[:7]
    for scenario, outcome in zip(scenarios, evaluate(load_policy("attack-move"), scenarios, 2, 0), strict=True):
        assert outcome.start.tolist() == [[worth(scenario.own), worth(scenario.enemy)]] * 2
