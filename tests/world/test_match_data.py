"""What a game leaves in the data folder."""

import json
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamedata.tables import type_id
from models.files import write_arrays
from tests.stage import FIELD, Sandbox, play
from world import recorder
from world.archive import OWN_PATH, Archive
from world.match import OURS, THEIRS, Match, has_fights

STORED = Path(__file__).with_name("format-1.npz")


def skirmish(game):
    game.spawn("Marine", 1, FIELD, 12)
    game.spawn("Zergling", 2, (FIELD[0] + 8, FIELD[1]), 6)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("data"))
    play(Sandbox(skirmish), 0.5, archive=archive, opponent="them", model="m")
    return archive.match_paths()[0]


def test_a_fight_is_kept_with_its_states_decisions_and_outcome(played):
    match = Match.load(played)
    assert (match.about.opponent, match.about.map, match.about.result) == ("them", "Sandbox", "Tie")
    (fight,) = match["fights"]
    assert fight["killed"] == 6 * 25 and (match["deaths"]["side"] == THEIRS).sum() == 6
    first = match["states"][match["states"]["loop"] == fight["first_loop"]]
    assert first["type"][first["side"] == OURS].tolist() == [type_id("Marine")] * 12
    decisions = match["decisions"]
    assert len(decisions) > 3 and (np.nanargmax(decisions["scores"], axis=1) == decisions["action"]).mean() > 0.9
    assert match["timeline"]["killed"][-1] == 150 and match["timeline"]["workers"][0] == 12
    assert len(np.unique(match["tracks"]["loop"])) > 15


def test_a_file_of_format_1_opens_whole():
    match = Match.load(STORED)
    assert (match.about.opponent, match["fights"]["killed"].tolist(), match.walkable.shape) == ("them", [150], (88, 88))
    assert set(match["states"]["type"].tolist()) == {type_id("Marine"), type_id("Zergling")}
    assert all(len(match[name]) for name in ("resources", "timeline", "tracks", "decisions", "deaths"))


def test_types_are_read_by_name(played, tmp_path):
    arrays = dict(np.load(played))
    names = json.loads(arrays["names"].item())
    names["type"] = {str(int(number) + 5): name for number, name in names["type"].items()}
    arrays |= {name: column + 5 for name, column in arrays.items() if name.endswith(".type")}
    write_arrays(tmp_path / "a.npz", arrays | {"names": json.dumps(names).encode()})
    assert (Match.load(tmp_path / "a.npz")["states"] == Match.load(played)["states"]).all()


@given(st.text())
def test_no_name_becomes_a_path(name):
    archive = Archive(Path("data"))
    for path in (archive.new_match_path(datetime.now(UTC), name), archive.map_path(name)):
        assert OWN_PATH.fullmatch(path.relative_to("data").as_posix())


def fill(archive, played, count):
    for _ in range(count):
        (path := archive.new_match_path(datetime.now(UTC), "them")).parent.mkdir(exist_ok=True)
        shutil.copy(played, path)
    return archive.match_paths()


def test_a_full_folder_loses_the_oldest_fights_first_and_then_the_oldest_games(played, tmp_path):
    paths, size = fill(archive := Archive(tmp_path), played, 4), played.stat().st_size
    replace(archive, largest=4 * size - 1).make_room()
    assert list(map(has_fights, paths)) == [False, True, True, True]
    assert len(Match.load(paths[0])["timeline"]) == len(Match.load(played)["timeline"])
    replace(archive, largest=size + 2 * paths[0].stat().st_size).make_room()
    assert archive.match_paths() == paths[1:] and list(map(has_fights, paths[1:])) == [False, False, True]


def test_files_that_are_cut_short_or_of_another_version_are_skipped_and_never_changed(played, tmp_path, logs):
    short, newer, *_ = fill(archive := Archive(tmp_path, largest=1), played, 3)
    short.write_bytes(played.read_bytes()[:900])
    write_arrays(newer, dict(np.load(played)) | {"format": 2})
    before = short.read_bytes(), newer.read_bytes()
    assert play(Sandbox(), 0.05, archive=archive, opponent="them").errors == 0
    assert (short.read_bytes(), newer.read_bytes()) == before and len(archive.match_paths()) == 3
    assert any("has format 2" in line for line in logs)


def test_a_folder_that_cannot_be_written_costs_one_warning(tmp_path, logs):
    (tmp_path / "data").write_text("a file")
    assert play(Sandbox(), 0.05, archive=Archive(tmp_path / "data")).errors == 0
    assert sum("not saved" in line for line in logs) == 1


def test_a_long_game_thins_its_tracks_and_forgets_its_first_fights(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "MOST_TRACKS", 300)
    monkeypatch.setattr(recorder, "MOST_FIGHT_ROWS", 30)
    session = Sandbox()

    def watch(bot):
        if bot.seen.game_loop % 400 == 0:
            skirmish(session)

    play(session, 1, watch, archive=(archive := Archive(tmp_path)))
    match = Match.load(archive.match_paths()[0])
    assert len(match["tracks"]) <= 300 and match["tracks"]["loop"].min() == 0
    assert match["fights"]["fight"].min() > 0 and set(match["states"]["fight"]) == set(match["fights"]["fight"])


def test_play_keeps_its_data_in_the_users_folder(sixfold, tmp_path):
    sixfold("play --map Sandbox --minutes 0.02 --vs easy")
    (about,) = Archive(tmp_path / "user data").history("Easy")
    assert (about.engine, about.model[:7], about.race) == ("sim", "combat-", "Terran")
