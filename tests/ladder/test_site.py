"""`sixfold ladder upload` and `pull`, against a server of our own."""

import json
import re
from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZipFile, ZipInfo

import pytest
from aiohttp import web

from cli import ladder
from ladder import pulling
from models.files import zipped
from tests.ladder.site import BOT, TOKEN, running
from world.archive import Archive
from world.match import About, Match


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("AIARENA_TOKEN", f" {TOKEN}\r\n")
    with running() as site:
        yield site


@pytest.fixture
def command(sixfold, site):
    def run(line, bot=BOT):
        status, out, err = sixfold(f"ladder {line} --bot-id {bot} --api-url {site.api}")
        assert TOKEN not in out + err and "signature" not in out + err and "\x1b" not in out + err
        assert not any("Authorization" in headers for headers in site.storage_saw)
        return status, out, err

    return run


@pytest.fixture
def unchecked(monkeypatch, tmp_path):
    async def passes(*_): ...

    monkeypatch.setattr(ladder, "_check", passes)
    (tmp_path / "sixfold.zip").write_bytes(zipped({"run.py": b""}))


def games(tmp_path, *results):
    archive = Archive(tmp_path / "there")
    for result in results:
        about = About("ladder", enemy_race="Zerg", map="[bold]Pylon", model="mine-1", result=result)
        Match(about).save(archive.new_match_path(datetime.now(UTC), "id"))
    return {f"matches/{path.name}": path.read_bytes() for path in archive.match_paths()}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_upload_checks_the_zip_sends_nothing_else_and_confirms_the_hash(sixfold, command, site, tmp_path):
    sixfold("ladder package")
    site.data_enabled = False
    status, out, err = command("upload --minutes 0.1")
    assert (status, site.fields, site.zip) == (0, ["bot_zip"], (tmp_path / "sixfold.zip").read_bytes())
    assert "played Terran" in out and "confirms" in out and "bot data switched off" in err


def test_a_zip_that_fails_the_check_is_not_sent(command, site, tmp_path):
    (tmp_path / "bad.zip").write_bytes(zipped({"run.py": b"import numba"}))
    status, _, err = command("upload bad.zip")
    assert status == 2 and "No module named 'numba'" in err and not site.zip


def test_an_upload_that_the_site_ignores_is_an_error(command, site, unchecked):
    async def ignoring(request):
        return web.json_response({"bot_zip_md5hash": "old"})

    site.trouble[f"/{BOT}/"] = ignoring
    assert "hash" in command("upload")[2]


@pytest.mark.parametrize(
    ("status", "told"),
    [(400, "frozen"), (403, "someone else's"), (404, "--bot-id"), (429, "later"), (502, "failed"), (307, "moved")],
)
def test_each_status_gets_one_clear_line(command, site, unchecked, status, told):
    async def refusing(request):
        if request.method == "GET":
            return web.json_response({})
        return web.json_response({"bot_data": ["frozen"]}, status=status, headers={"Location": site.storage})

    site.trouble[f"/{BOT}/"] = refusing
    code, _, err = command("upload")
    assert (code, err.count("\n"), told in err, f"HTTP {status}" in err, site.storage_saw) == (2, 1, True, True, [])


@pytest.mark.parametrize(("token", "told"), [("", "set AIARENA"), ("wrong-one", "is wrong"), ("a\nb", "characters")])
def test_a_bad_token_is_named_and_not_shown(command, monkeypatch, token, told):
    monkeypatch.setenv("AIARENA_TOKEN", token)
    status, _, err = command("pull")
    assert status == 2 and told in err and "wrong-one" not in err


def test_the_token_is_not_sent_in_the_clear():
    from gamedata.mistakes import Mistake
    from ladder.site import _checked_address

    with pytest.raises(Mistake, match="https"):
        _checked_address("http://ladder.invalid/api/")


def test_pull_pages_fetches_the_losses_and_prints_the_record(command, site, tmp_path):
    site.matches = [(n, "win", "game_rules", "Eris") for n in range(100, 330)]
    site.matches += [(12, "loss", "crash", "../[red]Zoe"), (13, "loss", "game_rules", "Eris"), (14, None, None, "Eris")]
    site.data = zipped(games(tmp_path, "Victory", "Victory", "Unfinished") | {"notes.pickle": b"theirs"})
    status, out, _ = command("pull --data-dir here")
    assert status == 0
    for row in (r"Eris\s+230\s+1\s+0", r"\.\./\[red\]Zoe\s+0\s+1\s+0", r"crash\s+1", r"\[bold\]Pylon\s+2\s+0\s+0\s+1"):
        assert re.search(row, out), out
    assert "mine-1" in out and "Zerg" in out
    here = tmp_path / "here"
    assert {path.name for path in here.glob("[lr]*/*")} == {"12.zip", "13.zip", "12.SC2Replay"}
    assert (here / "replays" / "12.SC2Replay").read_bytes().endswith(b"signature=a%2Fb")
    assert len(Archive(here).match_paths()) == 3 and not list(tmp_path.rglob("*.pickle"))
    assert len(json.loads((here / "results.json").read_bytes())["results"]) == 232

    # Again: only the match that has ended since is fetched, and our fuller copies stay.
    site.matches[-1], site.asked, before = (14, "tie", "game_rules", "Eris"), [], contents(here / "matches")
    site.data = zipped({f"matches/{path.name}": b"shrunk" for path in before})
    assert re.search(r"Eris\s+230\s+1\s+1", command("pull --data-dir here")[1])
    assert sum("results" in path for _, path in site.asked) == 1 and contents(here / "matches") == before
    assert "bot 7" in command("pull --data-dir here", bot=8)[2]


def linking():
    with ZipFile(content := BytesIO(), "w") as archive:
        entry = ZipInfo("maps/a-00000000.zip")
        entry.external_attr = 0o120777 << 16
        archive.writestr(entry, "../../elsewhere")
    return content.getvalue()


async def breaking_off(request):
    response = web.StreamResponse(headers={"Content-Length": "9999"})
    await response.prepare(request)
    await response.write(b"PK")
    request.transport.close()
    return response


async def other_bytes(_):
    return web.Response(body=zipped({}))


@pytest.mark.parametrize(
    ("data", "trouble", "told"),
    [
        (zipped({"../escape": b""}), {}, "leads out"),
        (zipped({"/absolute": b""}), {}, "leads out"),
        (zipped({"a\\..\\..\\b": b""}), {}, "leads out"),
        (linking(), {}, "leads out"),
        (zipped({"bomb": bytes(2 << 20)}), {}, "too large"),
        (b"no zip", {}, "not a zip"),
        (None, {"/data/": breaking_off}, "broke off"),
        (None, {"/data/": other_bytes}, "hash"),
        (None, {"/match-log/": breaking_off}, "broke off"),
        (None, {"/results/": other_bytes}, "not what its API gives"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_download_or_a_hostile_archive_changes_nothing(
    command, site, tmp_path, monkeypatch, data, trouble, told
):
    monkeypatch.setattr(pulling, "LARGEST_DATA", 1 << 20)
    site.matches, site.data = [(1, "win", "game_rules", "Eris")], zipped(games(tmp_path, "Victory"))
    assert command("pull --data-dir here")[0] == 0
    site.matches.append((2, "loss", "timeout", "Eris"))
    site.data, site.trouble = data or zipped(games(tmp_path, "Defeat")), trouble
    before = contents(tmp_path)
    status, _, err = command("pull --data-dir here")
    assert (status, err.count("\n"), told in err) == (2, 1, True), err
    assert contents(tmp_path) == before
