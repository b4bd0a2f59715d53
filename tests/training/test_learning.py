"""Each learner learns a toy task, and the shipped model has learnt the real one."""

from dataclasses import replace

import numpy as np
import pytest

from combat.actions import Action
from combat.chooser import Chooser
from combat.policies import QValues, load_policy
from combat.thesis import agents
from gamedata.tables import joined, type_id
from models.qmodel import QModel, forward
from training.evaluation import evaluate
from training.rollout import explorer
from training.rollout.explorer import RolloutSettings, Samples
from training.rollout.fitting import Network, action_lessons
from training.rollout.learner import RolloutLearner, Settings
from training.scenarios import Scenario, load_suite
from training.thesis.episodes import Episode
from training.thesis.learners import CLASSIFIER_SETTINGS, TABLE_SETTINGS, ClassifierLearner, TableLearner


def test_the_fitter_tells_apart_the_groups_that_share_a_rollout():
    """Two groups act in each trial, and only their sum is seen. Action 2 pays for one whose feature is high."""
    rng = np.random.default_rng(0)
    rows, weights = rng.normal(50, 10, (4000, 2, 2)), np.full((4000, 2), 0.7)
    actions = rng.random((4000, 2, 4)).argsort(axis=2)
    scores = (0.7 * ((actions == 2) * (rows[..., :1] - 50) / 10 + (actions == 3))).sum(axis=1) + rng.normal(
        0, 0.3, (4000, 4)
    )
    samples = Samples(rows, weights, actions, scores - scores.mean(axis=1, keepdims=True), rows[:0], rows[:0])
    network = Network.new(rows[:, 0], 6, (16,), rng)
    for _ in range(8):
        network = network.taught(action_lessons(samples, 12_000, rng), Settings().actions)
    values = forward(network.layers, np.array([[30.0, 50], [70, 50]]))[:, :4]
    assert values - values[:, :1] == pytest.approx(np.array([[0, 0, -2, 1], [0, 0, 2, 1]]), abs=0.3)


def test_rollouts_learn_that_stalkers_must_keep_away_from_zealots(monkeypatch):
    kiting = Scenario("", {type_id("Stalker"): 2}, {type_id("Zealot"): 4})
    monkeypatch.setattr(explorer, "draw", lambda *_: kiting)
    rollouts = RolloutSettings(most_battles=24, longest=50, opponents=(1, 0, 0), sampled_share=0.5)
    learner, rng = (
        RolloutLearner(("Protoss",), None, Settings(batches=(1, 1), rollouts=rollouts)),
        np.random.default_rng(0),
    )

    def margin():
        (outcome,) = evaluate(Chooser(QValues(QModel(learner.features, learner.layers, {}))), [[kiting] * 8], 0)
        return outcome.shares[1] - outcome.shares[0]

    before = margin()
    for number in range(1, 6):
        learner.learn((task() for task in learner.tasks(number, rng)), number, rng)
    assert before < -0.9 and margin() > -0.1


def test_the_table_learns_to_give_up_a_small_reward_for_a_later_large_one():
    """In state 0, action 1 pays 1. Action 4 pays nothing, but leads to state 7, where action 2 pays 10."""
    learner, rng = TableLearner(replace(TABLE_SETTINGS, learning_rate=0.2)), np.random.default_rng(0)
    for first, second in rng.integers(6, size=(2000, 2)).tolist():
        steps = [(0, first, first == 1)] + [(7, second, 10 * (second == 2))] * (first == 4)
        learner.digest(Episode(*map(list, zip(*steps, strict=True))), rng)
    assert learner.layers[0][0].size == 1680
    assert agents.Table(learner.layers).score(np.array([0, 7])) == pytest.approx(
        np.array([[0, 1, 0, 0, 9, 0], [0, 0, 10, 0, 0, 0]]), abs=0.1
    )


def test_the_classifier_learns_which_action_and_which_unit_pay():
    """Retreat earns 400 and the rest lose 400, unless there is one of the fourth type, when everything earns."""
    rng = np.random.default_rng(0)
    learner = ClassifierLearner(rng, replace(CLASSIFIER_SETTINGS, hidden=(8,), buffer=3000, decay=0, learning_rate=0.5))
    states = np.zeros((3000, len(learner.features) - len(Action)), np.float16)
    for _ in range(12):
        actions, states[:, agents.FIRST_COUNT + 3] = rng.integers(6, size=3000), rng.random(3000) < 0.3
        rewards = np.where((actions == Action.RETREAT) | (states[:, agents.FIRST_COUNT + 3] > 0), 400, -400)
        learner.digest(Episode(states, actions.tolist(), rewards), rng)
    (scores,) = agents.Classifier(learner.layers).score(0 * states[:1].astype("f4"))
    assert scores.argmax() == Action.RETREAT and scores.max() > 5 and np.sort(scores)[-2] < -2
    learner.digest(Episode([0 * states[0]], [0], [0.0]), rng)
    assert learner.choose_unit(rng).argmax() == 3


def test_rewards_fall_into_the_thesis_bins():
    learner = ClassifierLearner(np.random.default_rng(0), replace(CLASSIFIER_SETTINGS, hidden=(1,), decay=0))
    rewards = [-301, -300, -299, -100, -99, 0, 1, 100, 101, 300, 301]
    learner.digest(Episode([np.zeros(len(learner.features) - 6)] * 11, [0] * 11, rewards), None)
    assert learner.bins[0].tolist() == [0, 0, 1, 1, 2, 3, 4, 4, 5, 5, 6]


def test_the_shipped_model_beats_the_baselines_on_unseen_armies_with_all_six_actions():
    suite = [battles for battles in load_suite("mixed", 10, 2027, plain_only=True) if "medium" in battles[0].name]
    learned, scripted, thesis = (
        joined(evaluate(load_policy(name), suite, 1)) for name in ("learned", "scripted", "thesis")
    )
    assert learned.trade_ratio > 1.05 * scripted.trade_ratio and learned.trade_ratio > 1.8 * thesis.trade_ratio
    assert learned.actions.sum(axis=0).all()
