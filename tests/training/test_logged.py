"""`sixfold train --from` and `sixfold eval` on match data."""

import json
from dataclasses import replace

import numpy as np
import pytest

from cli import retrain
from combat.policies import load_policy
from gamedata.recipes import upgrade_id
from gamedata.tables import type_id
from models.qmodel import SHIPPED, QModel
from tests.stage import FIELD, Sandbox, play
from training import verdict
from training.arena import Arena
from training.logged import read_fights, set_aside
from training.replaying import replay
from training.rollout import retrainer
from training.rollout.outlook import Player
from world.archive import Archive
from world.match import Match


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("data"))
    for seed in range(4):

        def prepare(game, seed=seed):
            game.grant("zerglingmovementspeed", 2)
            game.grant("ZergMeleeWeaponsLevel1", 2)
            game.spawn("Marine", 1, FIELD, 8 + seed)[0]["life"] = 20
            lings = game.spawn("Zergling", 2, (FIELD[0] + 12, FIELD[1]), 12)
            game.game.tell([unit["slot"] for unit in lings], 3674, 0, FIELD[0] - 9, FIELD[1])

        play(Sandbox(prepare), 0.3, seed=seed, archive=archive, policy="scripted")
    return archive.folder


def test_a_logged_fight_starts_as_it_was_seen(data):
    fight = read_fights(data)[0]
    logged, view = fight.units(fight.opening), Arena.start([fight.scenario()], [0]).views()[0]
    for column in ("type", "x", "y", "life"):
        assert view.own[column][0] == pytest.approx(logged[column][logged["side"] == 0], abs=0.3)
    assert fight.upgrades[1] == {upgrade_id("zerglingmovementspeed"), upgrade_id("ZergMeleeWeaponsLevel1")}


def test_replays_come_close_to_what_our_own_engine_recorded_and_show_a_difference(data):
    fights, policy = read_fights(data), load_policy("scripted")
    gaps = {(gap.side, gap.unit): gap for gap in replay(policy, fights, 3, 0, 1)}
    assert gaps["enemy", "Zergling"].recorded_lost > 0.6 and gaps["enemy", "Zergling"].mean_error < 0.25
    for fight in fights:
        fight.states["type"][fight.states["side"] == 1] = type_id("Roach")
        fight.states["life"][fight.states["side"] == 1] = 145
    assert replay(policy, fights, 1, 0, 1)[-1].mean_error > 0.5


def test_eval_reports_the_gap_by_unit_type(sixfold, data):
    report = json.loads(sixfold("eval --json --jobs 1 --scenarios", data)[1])
    assert report["recorded_on"] == {"sim": 4} and report["battles"] == 12
    assert [one["unit"] for one in report["unit_types"]] == ["all", "Marine", "all", "Zergling"]
    assert "Zergling" in sixfold("eval --jobs 1 --scenarios", data / "matches")[1]


def test_a_file_with_impossible_units_does_not_reach_the_engine(data, tmp_path):
    match = Match.load(Archive(data).match_paths()[0])
    states = match["states"]
    states["x"][::5], states["y"][1::5], states["life"][2::5], states["side"][3::17] = np.nan, 6e4, -9, 7
    match.save(tmp_path / "odd.npz")
    assert replay(load_policy("scripted"), read_fights(tmp_path / "odd.npz"), 1, 0, 1)[0].units > 3


def test_the_critic_is_shown_what_really_happened(data):
    (fight, *_), model = read_fights(data), QModel.load(SHIPPED)
    start, sides = fight.scenario(), fight.units(fight.opening)["side"]
    for dying, sign in ((0, -1), (1, 1)):
        recorded = retrainer.Recorded([start], [np.where(sides == dying, 8, np.inf)])
        assert sign * retrainer._study(Player(model, ()), model, [start] * 2, recorded, 0).returns[-1] > 0.3


def test_whole_games_are_kept_aside(data):
    fights = [replace(fight, game=f"game {number}") for number in range(40) for fight in read_fights(data)[:2]]
    learnt, aside = ({fight.game for fight in part} for part in set_aside(fights))
    assert aside and learnt.isdisjoint(aside) and len(learnt) > len(aside)


def test_only_a_better_model_is_recommended(data, monkeypatch):
    monkeypatch.setattr(verdict, "MOST_REPEATS", 2)
    good, bad = load_policy("scripted"), load_policy("attack-move")
    judged = verdict.judge(bad, good, read_fights(data), 0, 1)
    assert len(judged.aside.new.won) == 4 and judged.standard.edge > 1
    judged = replace(judged, aside=judged.standard)
    assert not judged.objection
    worse = verdict.Comparison(judged.standard.new, judged.standard.old)
    assert "standard" in replace(judged, standard=worse).objection
    assert "aside" in replace(judged, aside=verdict.Comparison(judged.aside.old, judged.aside.old)).objection


def test_retraining_starts_from_the_current_model_and_keeps_it_unless_beaten(sixfold, data, tmp_path, monkeypatch):
    monkeypatch.setattr(verdict, "MOST_REPEATS", 2)
    monkeypatch.setattr(verdict, "LEAST_EDGE", 9)
    monkeypatch.setattr(retrainer, "UNITS_AT_ONCE", 80)
    (mine := tmp_path / "mine.npz").write_bytes(SHIPPED.read_bytes())
    status, out, err = sixfold("train --rounds 1 --jobs 1 --out mine.npz --from", data)
    assert status == 0 and "Retraining mine.npz on 3 fights" in err and "Not recommended" in out
    assert mine.read_bytes() == SHIPPED.read_bytes()
    old, new = QModel.load(mine), QModel.load(rejected := tmp_path / "mine.rejected.npz")
    assert 0 < abs(old.layers[-1][0] - new.layers[-1][0]).max() < 0.05 and str(data) not in json.dumps(new.training)
    assert retrain.current_model(rejected, None) == SHIPPED


def test_a_folder_without_fights_is_refused(sixfold, tmp_path):
    assert "no match data" in sixfold("train --from .")[2]
    play(Sandbox(), 0.02, archive=Archive(tmp_path))
    assert "no fights" in sixfold("train --from .")[2]
