"""`sixfold ladder package` and `check`, and the zip's `run.py`."""

import asyncio
import json
import os
import signal
import sys
from functools import partial
from io import BytesIO
from zipfile import ZipFile

import pytest
from s2clientprotocol import sc2api_pb2 as api

from bot.loadout import find_plan
from gamedata.units import RACES
from ladder import packing
from ladder.entry import _options
from maps.board import read_board
from maps.practice import build
from models.files import zipped
from models.qmodel import SHIPPED
from sim.protocol.room import Setup
from sim.rivals import process
from sim.rivals.proxy import LadderSession
from world.archive import Archive
from world.match import read_about


@pytest.fixture(scope="module")
def files():
    with ZipFile(BytesIO(packing.pack("learned", [], None))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_zip_is_reproducible_and_holds_only_what_plays(files):
    assert zipped(files) == packing.pack("learned", [], None)
    assert {name.partition("/")[0] for name in files} == {
        *packing.PLAYING,
        "sc2",
        "policy",
        "run.py",
        "sixfold.json",
        "LICENSE",
    }
    assert b"MIT" in files["sc2/LICENSE"] and b"MIT" in files["LICENSE"]
    assert files["policy/combat.npz"] == SHIPPED.read_bytes()
    assert not {"ladder/site.py", "bot/real_game.py"} & files.keys() and not any(".pyc" in name for name in files)


def test_the_chosen_model_and_plans_play_and_are_tagged(sixfold, tmp_path):
    (tmp_path / "my mødel.npz").write_bytes(SHIPPED.read_bytes())
    for name in ("one", "two"):
        (tmp_path / f"{name}.txt").write_bytes(find_plan("terran-standard").read_bytes())
    assert sixfold("ladder package --out new/a.zip --plan one.txt two.txt --policy", "my mødel.npz")[0] == 0
    status, out, _ = sixfold("ladder check new/a.zip --race terran --minutes 0.1")
    assert status == 0 and "plan_one, model_my_m_del-" in out


def test_the_strategy_network_plays_from_the_zip(sixfold):
    assert sixfold("ladder package --plan Learned")[0] == 0
    assert ZipFile("sixfold.zip").read("plans/strategy.npz") == SHIPPED.with_name("strategy.npz").read_bytes()
    assert sixfold("ladder check --minutes 0.1")[0] == 0
    assert "not a model from --learner strategy" in sixfold("ladder package --plan", SHIPPED)[2]


def test_a_broken_plan_or_model_is_not_packed(sixfold, tmp_path):
    (tmp_path / "bad.txt").write_text("race: Terran\n14 Pylon")
    assert "line 2" in sixfold("ladder package --plan bad.txt")[2]
    assert "not a model" in sixfold("ladder package --policy bad.txt")[2]
    assert "not overwritten" in sixfold("ladder package --out bad.txt")[2]
    assert not (tmp_path / "sixfold.zip").exists()


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("bot/playing.py", b"start + 5", b"start + 55", "other ports"),
        ("run.py", b"import os", b"import os, sim", "No module named 'sim'"),
        ("bot/playing.py", b"mishaps = 0\n", b"raise SystemExit(3)\n", "left the game, with exit status 3"),
        ("bot/playing.py", b"mishaps = 0\n", b"__import__('time').sleep(60)\n", "silent"),
        ("bot/playing.py", b"mishaps = 0\n", b"await bot.socket._socket.ping()\n", "left the game"),
        ("bot/translator.py", b"self._ids.request(request)", b"pass", "none of its orders"),
        ("world/recorder.py", b"TIMELINE_LOOPS = 112", b"TIMELINE_LOOPS = None", "survived"),
        ("run.py", b".parent)", b".parent); 1 / 0", "status 1 after the game"),
        ("bot/playing.py", b"bot.journal.close", b"list", "no match data"),
    ],
)
def test_the_check_finds_what_the_ladder_would(sixfold, files, tmp_path, monkeypatch, file, old, new, told):
    if told == "silent":
        monkeypatch.setattr(process, "Patience", partial(process.Patience, between_requests=2))
    assert old in files[file]
    (tmp_path / "a.zip").write_bytes(zipped(files | {file: files[file].replace(old, new)}))
    status, _, err = sixfold("ladder check a.zip --minutes 0.1 --race terran")
    assert status == 2 and told in err, err


def test_what_the_site_would_refuse_is_refused_at_once(sixfold, tmp_path):
    (tmp_path / "deep.zip").write_bytes(zipped({"bot/run.py": b""}))
    with (tmp_path / "large.zip").open("wb") as file:
        file.truncate(packing.LARGEST_ZIP + 1)
    for name, told in {"deep.zip": "at its root", "large.zip": "50 MiB", "absent.zip": "cannot read"}.items():
        assert told in sixfold(f"ladder check {name}")[2]


@pytest.mark.parametrize(
    ("more", "opponent"),
    [("", ""), ("--OpponentId", ""), ("--OpponentId -x --RealTime", "-x"), ("--ComputerRace Zerg --OpponentId a", "a")],
)
def test_the_options_of_other_runners_are_taken(more, opponent):
    assert _options(f"--GamePort 1 --StartPort 2 {more}".split()).OpponentId == opponent


def run(files, folder, opponent="../../x", last_loop=120, meanwhile=None):
    """Returns the exit status, the output, and the session."""
    with ZipFile(BytesIO(zipped(files))) as archive:
        archive.extractall(folder)
    setup = Setup(build("Sandbox"), api.PlayerSetup(type=api.Computer, race=RACES["Zerg"]), True, 0, False, last_loop)
    session = LadderSession(setup, RACES["Terran"], 12340)

    async def play():
        async with process.started(folder, session, process.Launch(12340, opponent), process.Patience()) as bot:
            if meanwhile:
                await process.until(lambda: session.room.game and session.game.loop > 50, 60)
                meanwhile(bot)
            return await bot.wait(60), bot.last_output(30), session

    return asyncio.run(play())


def test_a_tie_that_just_closes_the_socket_saves_the_game_and_its_map(files, tmp_path):
    folder = tmp_path / "a" / "b" / "bot"
    assert run(files, folder)[0] == 0
    ((about,), (map_file,)) = Archive(folder / "data").history("../../x"), (folder / "data" / "maps").iterdir()
    assert (about.result, about.engine, about.errors, about.build) == ("Tie", "ladder", 0, 75689)
    assert len(read_board(map_file).resources) == len(build("Sandbox").resources)
    assert [path.name for path in (tmp_path / "a").iterdir()] == ["b"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize(("stop", "status"), [("SIGTERM", 0), ("SIGKILL", -9)])
def test_a_bot_that_is_stopped_has_saved_its_game(files, tmp_path, stop, status):
    told = run(files, tmp_path, last_loop=80_000, meanwhile=lambda bot: os.kill(bot.process.pid, getattr(signal, stop)))
    (about,) = map(read_about, Archive(tmp_path / "data").match_paths())
    assert (told[0], about.result, about.map, about.loops > 0) == (status, "Unfinished", "Sandbox", status == 0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_manager_that_hangs_is_broken_off_and_left_out(files, tmp_path):
    hanging = files["macro/scout_base.py"] + b"\ndef hang(*_):\n    while True: pass\nScoutBase.step = hang\n"
    hasty = files["bot/guard.py"].replace(b"LONGEST_DUTY = 4", b"LONGEST_DUTY = 2")
    status, _, session = run(files | {"macro/scout_base.py": hanging, "bot/guard.py": hasty}, tmp_path)
    assert status == 0 and session.orders_taken
    assert [line for _, line, _ in session.room.chat][-1] == "Tag:error_scout_base_overtime"
    assert read_about(Archive(tmp_path / "data").match_paths()[0]).errors == 1


def test_blas_gets_one_thread(files, tmp_path, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS")
    counting = files["run.py"] + b"import threadpoolctl as t; print([n['num_threads'] for n in t.threadpool_info()])"
    assert set(json.loads(run(files | {"run.py": counting}, tmp_path)[1].splitlines()[-1])) == {1}
