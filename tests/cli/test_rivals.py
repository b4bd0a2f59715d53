"""`sixfold play --vs FOLDER_OR_ZIP`"""

import json
import shutil
import time
import tomllib
import zipfile
from functools import partial
from pathlib import Path

import pytest

from cli.main import main
from sim.rivals import process

RUN = """
import argparse, asyncio, os, subprocess, sys, time
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.main import play_from_websocket
from sc2.player import Bot
from bot.story import STORY

parser = argparse.ArgumentParser()
for name in ("--GamePort", "--LadderServer", "--StartPort", "--OpponentId"):
    parser.add_argument(name, required=True)
options = parser.parse_args()
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
open(PIDS, "w").write(f"{os.getpid()} {child.pid}")
if STORY == "never starts":
    sys.exit("no such luck")


class Rival(BotAI):
    async def on_step(self, iteration):
        if iteration == 0:
            await self.client.debug_all_resources()
        if iteration == 5:
            print("minerals", self.minerals, file=open("seen.txt", "w"))
            os._exit(3) if STORY == "crashes" else time.sleep(60 * (STORY == "hangs"))


address = f"ws://{options.LadderServer}:{options.GamePort}/sc2api"
asyncio.run(play_from_websocket(address, Bot(Race.Zerg, Rival()), False, None))
"""


def write_bot(tmp_path, story):
    """Its `bot` folder has no `__init__.py`, so Sixfold's package of that name would win if it were on the path."""
    folder = tmp_path / "my bøt"
    (folder / "bot").mkdir(parents=True)
    (folder / "run.py").write_text(f"PIDS = {str(tmp_path / 'pids')!r}{RUN}", "utf-8")
    (folder / "bot" / "story.py").write_text(f"STORY = {story!r}")
    return folder


def play(capsys, rival, *more):
    with pytest.raises(SystemExit) as done:
        main(["play", "--vs", str(rival), "--map", "Sandbox", "--minutes", "0.1", "--json", *more])
    return (done.value.code or 0, *capsys.readouterr())


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().rpartition(")")[2].split()[0] != "Z"


@pytest.mark.parametrize(
    ("story", "result", "told"),
    [
        ("plays", "Tie", ""),
        ("crashes", "Victory", "exit status 3"),
        ("hangs", "Victory", "stopped answering"),
        ("never starts", "Victory", "no such luck"),
    ],
)
def test_a_bot_that_crashes_or_hangs_loses_and_nothing_of_it_is_left(
    tmp_path, capsys, monkeypatch, story, result, told
):
    monkeypatch.setattr(process, "Patience", partial(process.Patience, between_requests=3 if story == "hangs" else 30))
    status, out, err = play(capsys, write_bot(tmp_path, story))
    game = json.loads(out)
    assert (status, game["result"], game["errors"], game["vs"]) == (0, result, 0, "my bøt")
    assert game["forfeit"] == (result == "Victory")
    assert told in err and ("so it loses" in err) == bool(told)
    time.sleep(0.2)
    assert not any(map(is_running, (tmp_path / "pids").read_text().split()))


def test_its_debug_requests_do_nothing_and_a_zipped_folder_plays_too(tmp_path, capsys):
    folder = write_bot(tmp_path, "plays")
    zipped = shutil.make_archive(str(tmp_path / "rival"), "zip", tmp_path, folder.name)
    assert json.loads(play(capsys, zipped)[1])["result"] == "Tie"
    play(capsys, folder)
    assert (folder / "seen.txt").read_text().split() == ["minerals", "50"]


def test_what_is_no_bot_is_refused_in_one_line(tmp_path, capsys):
    (tmp_path / "text.zip").write_text("hello")
    with zipfile.ZipFile(tmp_path / "deep.zip", "w") as archive:
        archive.writestr("a/b/run.py", "")
    causes = {tmp_path: "has no run.py", "text.zip": "not a zip", "deep.zip": "one run.py", "absent.zip": "No such"}
    for name, cause in causes.items():
        status, _, err = play(capsys, tmp_path / name)
        assert (status, err.count("\n"), cause in err) == (2, 1, True), err


def test_every_package_of_ours_is_hidden():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert {*project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]} == process.OURS


def test_a_bot_that_never_starts_loses_a_realtime_game_too(tmp_path, capsys):
    assert json.loads(play(capsys, write_bot(tmp_path, "never starts"), "--realtime")[1])["result"] == "Victory"
