import json
import os
import signal
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from sc2 import paths

from bot.installation import Installation, NotInstalled
from gamedata.mistakes import Mistake
from ladder.packing import pack
from models.files import zipped
from world.match import Match

ROOT = Path(__file__).parents[2]
STAND_IN = f'exec "{sys.executable}" "{Path(__file__).with_name("stand_in.py")}" "$@"'
posix_only = pytest.mark.skipif(os.name != "posix", reason="the stand-in's binary is a shell script")


def install(folder, binary="SC2_x64", maps=(), script="", build=75689):
    for name in (f"Versions/Base{build}/{binary}", *maps):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return folder


def start_bot(folder, *arguments, script=ROOT / "run_bot.py"):
    environment = os.environ | {"SC2PATH": str(folder), "SC2PF": "Linux", "PYTHONPATH": str(ROOT)}
    line = [sys.executable, script, *arguments]
    return subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def run_bot(folder, *arguments, **how):
    with start_bot(folder, *arguments, **how) as process:
        out, err = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


@posix_only
def test_the_same_command_plays_an_installed_game_to_the_end_and_saves_the_replay(tmp_path):
    maps = ["Maps/mini_games/MoveToBeacon.SC2Map", "Maps/Melee/Flat32.SC2Map", "Maps/Ladder 2027/SandboxAIE.SC2Map"]
    folder = install(
        tmp_path / "StarCraft II",
        maps=maps,
        script=STAND_IN,
    )
    done = run_bot(folder, "--vs", "VeryEasy", "--seed", "1", "--json", "--replay", tmp_path / "my game")
    game = json.loads(done.stdout)
    assert (done.returncode, game["engine"], game["map"], game["result"], game["errors"]) == (
        0,
        "sc2",
        "Sandbox",
        "Victory",
        0,
    )
    assert done.stderr.startswith("Engine: StarCraft II")
    assert (tmp_path / "my game.SC2Replay").read_bytes().startswith(b"replay of")
    assert Match.load(tmp_path / "my game.npz").about.engine == "sc2"


@posix_only
@pytest.mark.parametrize(("story", "result"), [("plays", "Tie"), ("crashes", None), ("human", "Tie")])
def test_a_person_or_another_bot_plays_in_a_second_game(tmp_path, story, result):
    folder = install(tmp_path / "game", maps=["Maps/Sandbox.SC2Map"], script=STAND_IN)
    rival = "Human" if story == "human" else tmp_path / "rival.zip"
    run = pack("scripted", ["zerg-greedy"], None) if story == "plays" else zipped({"run.py": b"raise SystemExit(3)"})
    (tmp_path / "rival.zip").write_bytes(run)
    done = run_bot(folder, "--vs", rival, "--enemy-race", "zerg", "--minutes", "0.03", "--json")
    if story == "crashes":
        assert done.returncode == 2 and "exit status 3" in done.stderr
    else:
        game = json.loads(done.stdout)
        assert (game["engine"], game["result"], game["enemy_race"], game["errors"]) == ("sc2", result, "Zerg", 0)


@posix_only
def test_a_bot_that_hangs_loses(tmp_path):
    folder = install(tmp_path / "game", maps=["Maps/Sandbox.SC2Map"], script=STAND_IN)
    with ZipFile(BytesIO(pack("scripted", [], None))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["bot/playing.py"] = files["bot/playing.py"].replace(b"mishaps = 0\n", b"while True: pass\n")
    (tmp_path / "rival.zip").write_bytes(zipped(files))
    (tmp_path / "run_bot.py").write_text(
        "import sys, bot.real_game, cli.main; bot.real_game.SILENT_SECONDS = 1; cli.main.main(['play', *sys.argv[1:]])"
    )
    done = run_bot(folder, "--vs", tmp_path / "rival.zip", "--json", script=tmp_path / "run_bot.py")
    assert json.loads(done.stdout)["result"] == "Victory" and "stopped answering" in done.stderr


@posix_only
def test_the_doctor_says_what_it_found_and_what_is_missing(sixfold, tmp_path, monkeypatch):
    assert "auto    the practice engine: StarCraft II is not in" in sixfold("doctor")[1]
    monkeypatch.setenv("SC2PATH", str(install(tmp_path)))
    status, out, _ = sixfold("doctor")
    assert status == 2 and "build 75689" in out and "PROBLEM: no maps" in out
    install(tmp_path, maps=["Maps/PylonAIE.SC2Map"])
    status, out, _ = sixfold("doctor")
    assert status == 0 and "the default is PylonAIE" in out and "auto    StarCraft II" in out


@posix_only
def test_a_game_that_crashes_on_starting_is_reported_at_once(tmp_path):
    done = run_bot(install(tmp_path, maps=["Maps/A.SC2Map"], script="exit 3"))
    assert (done.returncode, done.stderr.splitlines()[1:]) == (
        2,
        ["error: StarCraft II exited with status 3 while starting"],
    )


@posix_only
@pytest.mark.parametrize("engine", ["sim", "sc2"])
def test_ctrl_c_stops_a_game_at_once_and_quietly(tmp_path, engine):
    folder = install(tmp_path, maps=["Maps/Sandbox.SC2Map"], script=STAND_IN)
    with start_bot(folder, "--engine", engine) as process:
        next(line for line in process.stderr if line.startswith("00:00"))
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, out) == (130, "")
    assert "04:00" not in err and "Traceback" not in err


def test_the_linux_layout_is_found_at_home(tmp_path, monkeypatch):
    monkeypatch.delenv("SC2PATH")
    monkeypatch.setattr(paths, "PF", "Linux")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    install(tmp_path / "StarCraftII", maps=["maps/Ladder2019/AcropolisLE.SC2Map", "maps/Melee/Simple64.SC2Map"])
    game = Installation.find()
    assert game.map_path(None) == game.map_path("acropolis le.sc2map") == Path("Ladder2019/AcropolisLE.SC2Map")
    with pytest.raises(Mistake, match="choose from AcropolisLE, Simple64"):
        game.map_path("Nowhere")


def test_the_windows_layout_is_found_through_the_launchers_note(tmp_path, monkeypatch):
    folder = tmp_path / "Games" / "StarCraft II"
    for build in (81009, 93333):
        install(folder, "SC2_x64.exe", build=build)
    note = tmp_path / paths.USERPATH["Windows"]
    note.parent.mkdir(parents=True, exist_ok=True)
    note.write_text(f"executable = {folder / 'Versions' / 'Base93333' / 'SC2_x64.exe'}\r\n\0")
    monkeypatch.delenv("SC2PATH")
    monkeypatch.setattr(paths, "PF", "Windows")
    monkeypatch.setattr(paths, "get_home", lambda: tmp_path)
    assert Installation.find() == Installation(folder, 93333)
    with pytest.raises(Mistake, match=r"no maps in .*Maps: get some from https://"):
        Installation.find().map_path(None)


@pytest.mark.parametrize(("binary", "build", "cause"), [("other", 75689, "missing"), ("SC2_x64", 50000, "older")])
def test_a_broken_installation_says_what_is_wrong(tmp_path, monkeypatch, binary, build, cause):
    monkeypatch.setattr(paths, "PF", "Linux")
    monkeypatch.setenv("SC2PATH", str(install(tmp_path, binary, build=build)))
    with pytest.raises(NotInstalled, match=cause):
        Installation.find()
