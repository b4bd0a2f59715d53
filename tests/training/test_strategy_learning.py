"""The value and strategy networks: their games, their planes, and PyTorch beside NumPy."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamedata import traits
from gamedata.choices import COURSES, FIRST_CHOICE, OPENINGS, Choice
from gamedata.tables import type_id
from gamedata.units import TYPES
from maps.practice import build
from models.convolutions import logits
from tests.stage import FIELD, Sandbox, at, play
from training.strategy import duel as duels
from training.strategy.duel import Duel, _Watcher
from training.strategy.forecasts import hits
from training.strategy.games import play_for_value
from training.strategy.lookahead import look_ahead, targets_of
from training.strategy.samples import Samples
from world.networks import load_network, shipped_value
from world.planes import PLANES, SIDE, count_of, planes_of
from world.situation import FACTS, PIECE, Situation, situation_of

SANDBOX = build("Sandbox")


@pytest.fixture(scope="module")
def opened():
    duel = Duel(build("Terraces"), 5)
    duel.play_on(Choice.STANDARD, Choice.GREEDY)
    return duel


def test_a_copy_plays_out_like_its_original_and_leaves_it_alone(opened):
    before, first = opened.game.units.tobytes(), opened.copy()
    second = first.copy()
    for one in (first, second):
        one.play_on(Choice.ATTACK, Choice.EXPAND)
    assert opened.game.units.tobytes() == before and opened.game.loop == FIRST_CHOICE
    for name in ("x", "life", "type"):
        assert np.array_equal(first.game.units[name], second.game.units[name])


def test_each_choice_is_carried_out(opened):
    chances, (attack, hold, expand) = look_ahead(opened, Choice.HOLD, shipped_value(), np.random.default_rng(0))
    bases = [count_of(one.situation(0))[0, 2] for one in (opened, attack, hold, expand)]
    assert bases[3] == bases[0] + 1 == bases[2] + 1 and len(set(chances)) == 3
    sent = [len(one.players[0].army.wave) or one.players[0].army.fleeing_until for one in (attack, hold, expand)]
    assert sent[0] and not any(sent[1:])


def test_training_shows_the_network_what_the_bot_would():
    def prepare(game):
        game.spawn("Marine", 1, FIELD, 9)
        game.spawn("Roach", 2, at(7), 3)
        game.spawn("Drone", 2, at(0, 6), 2)
        game.spawn("SpawningPool", 2, at(-4.5, -5.5))
        game.spawn("Ultralisk", 2, (70, 70))
        watchers.append(_Watcher(game.game, 1, True))

    def compare(bot):
        watchers[0].look()
        ours, theirs = situation_of(bot.managers.knowledge), watchers[0].situation()
        assert type_id("Ultralisk") not in theirs.pieces["type"]
        counts.append((count_of(ours), count_of(theirs)))
        gaps.append((planes_of(ours).stacked != planes_of(theirs).stacked).any(axis=(0, 1)).sum())

    watchers, counts, gaps = [], [], []
    play(Sandbox(prepare), 0.05, compare)
    assert counts[0][0][1].tolist() == [300, 2, 0] and all(np.array_equal(*pair) for pair in counts)
    assert np.median(gaps) == 0


@given(st.integers(0, 999), st.integers(30, 256), st.integers(30, 256))
def test_any_map_and_any_army_get_a_chance(seed, width, height):
    rng, facts = np.random.default_rng(seed), np.zeros((), FACTS)
    pieces, facts["area"] = np.zeros(rng.integers(400), PIECE), (0, 0, width, height)
    pieces["type"], pieces["side"] = rng.integers(len(TYPES), size=len(pieces)), rng.integers(2, size=len(pieces))
    pieces["x"], pieces["y"] = rng.uniform(-5, 260, (2, len(pieces)))
    situation = Situation(pieces, facts)
    assert planes_of(situation).stacked.shape == (SIDE, SIDE, len(PLANES))
    assert count_of(situation)[:, 1].sum() == (TYPES["traits"][pieces["type"]] & traits.WORKER != 0).sum()
    assert 0 <= shipped_value().win_chance(situation) <= 1


def test_the_shipped_value_network_knows_who_is_about_to_win():
    games = [one for seed in range(1, 5) if len(one := play_for_value([SANDBOX], seed))]
    chances = [shipped_value().win_chance(situation) for one in games for situation in list(one.situations())[-4:]]
    assert hits(np.array(chances), np.concatenate([one.labels[-4:] for one in games])).mean() > 0.8


def test_labels_favour_the_best_of_what_was_on_offer():
    targets = targets_of(np.array([[np.nan] * 3 + [0.5, 0.7, 0.5]]))[0]
    assert np.isnan(targets[list(OPENINGS)]).all() and np.nanargmax(targets) == Choice.HOLD
    assert targets[list(COURSES)].sum() == pytest.approx(1)


@pytest.mark.parametrize("shape", [(SIDE, SIDE), (5, 17), (1, 1)])
def test_numpy_gives_what_pytorch_does_at_any_size(shape):
    torch = pytest.importorskip("torch")
    from training.strategy.network import Inputs, Network

    torch.manual_seed(0)
    network, planes = Network(6), np.random.default_rng(0).random((*shape, len(PLANES))) < 0.3
    planes[..., 30:] = planes[0, 0, 30:]
    theirs = network.logits(Inputs(torch.from_numpy(planes[None, ..., :30]), torch.from_numpy(planes[None, 0, 0, 30:])))
    assert logits(network.layers, planes) == pytest.approx(theirs[0], abs=1e-5)


def test_a_race_that_mostly_wins_is_no_likelier_a_winner_in_the_targets():
    pytest.importorskip("torch")
    from training.strategy.learners import evened_out

    facts, first_won = np.zeros(800, FACTS), np.arange(400) % 4 > 0
    facts["race"], won = [1, 2] * 400, np.stack([first_won, ~first_won], axis=1).ravel() * 1.0
    targets = evened_out(Samples(np.zeros(0, PIECE), np.zeros(800, int), facts, won, np.arange(800) // 2))
    assert targets[::2].mean(axis=0) == pytest.approx([0.5, 0.5], abs=0.01)


def test_fitting_learns_what_decides(opened):
    pytest.importorskip("torch")
    from training.strategy.network import Inputs, Schooling, fit

    situations = [opened.situation(0), opened.situation(1)] * 16
    inputs = Inputs.of(situations)
    network = fit(inputs, np.array([[1, 0, np.nan], [np.nan, 0, 1]] * 16), Schooling(30, 1e-2, 0, 0), 0)
    first, second = network.logits(inputs)[:2]
    assert first[0] > first[1] + 2 and second[2] > second[1] + 2


@pytest.mark.parametrize("name", ["value", "strategy"])
def test_a_stopped_run_resumes_to_the_same_network(sixfold, tmp_path, monkeypatch, name):
    pytest.importorskip("torch")
    from training.strategy import learners

    def stop(*_):
        monkeypatch.setattr(learners.Learner, "train", train)
        raise KeyboardInterrupt

    learner_of, train = learners.learner_of, learners.Learner.train
    monkeypatch.setattr(learners, "learner_of", lambda *given: replace(learner_of(*given), games=4))
    monkeypatch.setattr(
        duels.Duel, "_judge", lambda duel: float(duel.game.rng.integers(2)) if duel.game.loop >= 128 else None
    )
    monkeypatch.setattr(duels.Duel, "next_choice", property(lambda duel: duel.game.loop // 64 * 64 + 64))
    monkeypatch.setattr("training.strategy.games.SAMPLE_LOOPS", 32)
    line = f"train --learner {name} --rounds 2 --jobs 1 --map sandbox --out"
    assert sixfold(line, "whole.npz")[0] == 0
    monkeypatch.setattr(learners.Learner, "train", stop)
    assert sixfold(line, "parts.npz")[0] == 130 and not (tmp_path / "parts.npz").exists()
    assert "--seed 0" in sixfold(line, "parts.npz", "--resume", "--seed", 1)[2]
    monkeypatch.setattr(duels.Duel, "play", None)
    assert sixfold(line, "parts.npz", "--resume")[0] == 0 and not (tmp_path / "parts.npz.run").exists()
    whole, parts = (load_network(tmp_path / f"{one}.npz", name).model for one in ("whole", "parts"))
    assert np.array_equal(whole.layers[0][0], parts.layers[0][0])
    assert "not a combat model" in sixfold("eval --policy whole.npz")[2]
