import json

import pytest

from training.thesis import experiments


def test_play_names_its_engine_first_and_prints_a_json_line_a_game(sixfold):
    status, out, err = sixfold(
        "play --vs veryhard --enemy-race ZERG --map sandbox --minutes 0.3 --games 2 --jobs 2 --seed 4 --json"
    )
    games = [json.loads(line) for line in out.splitlines()]
    assert status == 0 and err.startswith("Engine: the practice engine")
    assert [(game["seed"], game["result"], game["vs"], game["enemy_race"]) for game in games] == [
        (seed, "Tie", "VeryHard", "Zerg") for seed in (4, 5)
    ]
    assert games[0].keys() >= {
        "engine",
        "map",
        "race",
        "game_loops",
        "wall_seconds",
        "killed_value",
        "lost_value",
        "errors",
    }
    assert (games[0]["step_ms"].keys(), len(games[0]["actions"])) == ({"mean", "p99", "max"}, 6)


def test_play_ends_with_a_summary_and_realtime_keeps_to_the_clock(sixfold):
    status, out, _ = sixfold("play --minutes 0.02 --realtime --seed 1")
    assert status == 0 and out.startswith("Tie in 0:01 as Terran against Hard") and "practice engine" in out
    assert float(out.split("time:")[1].split()[0]) > 1.1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("play --vs Hardd", "unknown level 'Hardd'; choose from VeryEasy, Easy"),
        ("play --race elf", "unknown race 'elf'"),
        ("play --race zerg --plan terran-standard", "is for Terran"),
        ("play --enemy-race elf", "choose from Terran, Zerg, Protoss, Random"),
        ("play --map [bold]", "unknown map '[bold]'; choose from Sandbox"),
        ("play --map gone.zip", "cannot read the map file gone.zip"),
        ("play --map Pylon.SC2Map", "needs the real game"),
        ("play --policy clever", "choose from learned, search, attack-move"),
        ("play --policy gone.npz", "cannot read the model file gone.npz"),
        ("play --engine sc2", "StarCraft II is not in"),
        ("play --games 0", "--games"),
        ("play --minutes nan", "above 0"),
        ("play --fast", "--fast"),
        ("maps --plot map.doc", "picture format"),
        ("train --out .", "it is a folder"),
        ("eval --scenarios hard", "choose from standard, smac, mixed"),
        ("eval --scenarios smac --race zerg", "gives our side a Zerg army"),
        ("eval --policy thesis:no-retreat", "chooses for each group"),
        ("eval --noise 0.1 --protocol", "together"),
        ("train --learner magic", "choose from rollout, odds, value, strategy, table"),
        ("train --learner table --race zerg", "only Terran"),
        ("train --resume", "nothing to resume"),
        ("train --cluster nonsense://", "cannot reach a Dask scheduler"),
        ("thesis 9", "no test 9"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(sixfold, line, cause):
    status, out, err = sixfold(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_maps_lists_prints_and_plots(sixfold, tmp_path):
    assert "Longvale" in sixfold("maps")[1]
    shown = json.loads(sixfold("maps sandbox --json --plot points.png")[1])
    assert shown["starts"] == [[17.5, 18.5], [70.5, 69.5]]
    assert {"x": 17.5, "y": 18.5, "minerals": 8, "geysers": 2} in shown["points"]
    assert (tmp_path / "points.png").read_bytes().startswith(b"\x89PNG")


def test_eval_prints_json_or_tables_with_intervals(sixfold, tmp_path):
    (tmp_path / "easy.json").write_text('[{"name": "[red]", "own": {"Marine": 12}, "enemy": {"Zergling": 1}}]')
    out = sixfold("eval --policy learned --policy attack-move --scenarios easy.json --repeats 3 --json")[1]
    mine, baseline = map(json.loads, out.splitlines())
    assert (mine["policy"], mine["battles"], baseline["win_rate"], baseline["trade_ratio"]) == ("learned", 3, 1, None)
    (scenario,) = baseline["scenarios"]
    assert scenario.pop("win_rate_interval") == pytest.approx([0.4385, 1], abs=1e-3)
    assert scenario == {
        **{"name": "[red]", "win_rate": 1, "trade_ratio": None, "trade_ratio_interval": None},
        **{"killed_share": 1, "lost_share": 0},
    }
    assert "[red]" in sixfold("eval --scenarios easy.json --repeats 1")[1]
    out = sixfold("eval --scenarios smac --repeats 4 --policy scripted --policy attack-move --jobs 1")[1]
    assert "QMIX, real game" in out and "95% intervals" in out and "x (" in out and "first ability" in out


def test_thesis_runs_each_kind_of_test_and_draws_it(sixfold, tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "LONGEST_GAME", 0.3)
    status, out, _ = sixfold("thesis 2 4 7 --games 2 --out graphs --jobs 1")
    assert status == 0 and "practice engine" in out
    for number in (2, 4, 7):
        assert (tmp_path / f"graphs/test{number}.png").read_bytes().startswith(b"\x89PNG")
        assert len(json.loads((tmp_path / f"graphs/test{number}.json").read_text())["games"]) == 2
