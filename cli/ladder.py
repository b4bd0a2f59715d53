"""sixfold ladder"""

import asyncio
import os
import shutil
import sys
from collections import Counter
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any

from s2clientprotocol import common_pb2
from s2clientprotocol import sc2api_pb2 as api

from cli.choices import RACE_CHOICES, check_minutes
from cli.console import compile_engine, notes, print_table, progress, quoted, results, start_logging
from cli.records import print_record
from gamedata.mistakes import Mistake, choose, printable
from gamedata.tables import LOOPS_PER_SECOND, clock
from ladder import pulling
from ladder.packing import pack, read_zip
from ladder.site import Site, md5
from models.files import check_replaceable, write_atomically
from world.archive import Archive, readable
from world.match import UNFINISHED, read_about

LADDER_MINUTES = 60
DATA_OFF = "The site has bot data switched off for this bot, so its match data is thrown away. Switch it on there."


def package(out: Path, policy: str, plans: list[str], race: str | None) -> None:
    content = pack(policy, plans, choose("race", race, RACE_CHOICES) if race else None)
    check_replaceable(out, "a zip", ".zip")
    write_atomically(out, content)
    results.print(f"Wrote {out}: {len(content) / 2**20:.1f} MiB, md5 {md5(content)}.")
    results.print(f"Try: sixfold ladder check {quoted(out)}")


def check(path: Path, race: str, minutes: float, python: str | None, seed: int) -> None:
    read_zip(path)
    asyncio.run(_check(path, choose("race", race, RACE_CHOICES), minutes, python, seed))


async def _check(path: Path, race: int, minutes: float, python: str | None, seed: int) -> None:
    from maps.practice import build
    from sim.protocol.room import Setup
    from sim.rivals.audition import audition
    from sim.rivals.package import Package
    from sim.rivals.process import Patience

    check_minutes(minutes)
    if not (interpreter := shutil.which(Path(python).expanduser()) if python else sys.executable):
        raise Mistake(f"there is no Python at {python}")
    start_logging()
    compile_engine()
    notes.print(f"Playing {path.name} on the practice engine, as the ladder would run it (seed {seed}).")
    opponent = api.PlayerSetup(type=api.Computer, race=common_pb2.Random, difficulty=api.Hard, ai_build=api.Rush)
    last_loop = max(int(min(minutes, LADDER_MINUTES) * 60 * LOOPS_PER_SECOND), 100)
    setup = Setup(build("Sandbox"), opponent, False, seed, last_loop=last_loop)
    with Package.find(path).unpacked() as folder:
        report = await audition(folder, setup, race, str(Path(interpreter).absolute()), Patience())
        games = list(readable(Archive(folder / "data").match_paths(), read_about))
    fault = report.fault
    if not fault and games and games[-1].errors:
        fault = f"it survived {games[-1].errors} errors, the first in {games[-1].first_error}"
    elif not fault and (not games or games[-1].result == UNFINISHED):
        fault = "it saved no match data with a result"
    if fault:
        if report.output:
            notes.print(f"Its last output:{report.output}")
        raise Mistake(f"{path} fails the check: {fault}")
    results.print(
        f"{path} passes: it joined in {report.joined_after:.1f} s, played {games[-1].race} to a "
        f"{report.result.lower()} at {clock(report.loops)} on the practice engine, saved its data and exited with 0."
    )
    results.print(f"Tags: {', '.join(report.tags)}")


def _site(api_url: str) -> AbstractAsyncContextManager[Site]:
    return Site.open(api_url, os.environ.get("AIARENA_TOKEN", ""))


def upload(path: Path, bot_id: int, api_url: str, minutes: float, seed: int) -> None:
    asyncio.run(_upload(path, bot_id, api_url, minutes, seed))


def _registered_race(bot: dict[str, Any]) -> int:
    """The site gives a letter, alone or as a label."""
    race = bot.get("plays_race")
    letter = str(race.get("label") if isinstance(race, dict) else race)[:1]
    return next((number for name, number in RACE_CHOICES.items() if name[0] == letter), common_pb2.Random)


async def _upload(path: Path, bot_id: int, api_url: str, minutes: float, seed: int) -> None:
    content = read_zip(path)
    async with _site(api_url) as site:
        await _check(path, _registered_race(await site.get(f"bots/{bot_id}/")), minutes, None, seed)
    async with _site(api_url) as site:  # the first connection has been idle for too long to be trusted
        await site.upload(bot_id, content)
        bot = await site.get(f"bots/{bot_id}/")
    if bot.get("bot_zip_md5hash") != md5(content):
        raise Mistake(f"the site took the upload, but the hash that it shows is not {md5(content)}; upload again")
    results.print(f"Uploaded {path} to {printable(bot.get('name', bot_id))}. The site confirms md5 {md5(content)}.")
    if bot.get("bot_data_enabled") is False:
        notes.print(DATA_OFF)


def pull(bot_id: int, api_url: str, folder: Path, last: int) -> None:
    start_logging()
    haul = asyncio.run(_pull(bot_id, api_url, folder, last))
    new = ", ".join(f"{haul.new[kind]} {kind}" for kind in ("results", "matches", "maps", "logs", "replays"))
    results.print(f"{printable(haul.name)} is in {folder}. New: {new}.\n")
    counted = [one for one in haul.results if one.result != "None"]
    print_record("By opponent, as the ladder counts", {"opponent": [(one.opponent, one.result) for one in counted]})
    if causes := Counter(one.cause for one in counted if one.result == "Defeat").most_common():
        print_table("Losses by cause", ["cause", "lost"], causes)
    games = list(readable(Archive(folder).match_paths(), read_about))
    facts = {"enemy race": "enemy_race", "race": "race", "map": "map", "model": "model", "plan": "plan"}
    groups = {label: [(getattr(game, fact), game.result) for game in games] for label, fact in facts.items()}
    print_record("From the bot's own data", groups)
    if not haul.data_enabled:
        notes.print(DATA_OFF)
    if games:
        results.print(f"Try: sixfold train --from {quoted(folder)}")


async def _pull(bot_id: int, api_url: str, folder: Path, last: int) -> pulling.Haul:
    async with _site(api_url) as site:
        with progress() as bar:
            task = bar.add_task("downloading", total=None)
            return await pulling.pull(site, bot_id, folder, last, lambda n, of: bar.update(task, completed=n, total=of))
