"""Downloads a bot's data and results. Nothing in the local folder changes until all of it has arrived whole."""

import asyncio
import re
import stat
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from gamedata.mistakes import Mistake
from ladder.results import FILE, RESULTS, Result, read_results, written
from ladder.site import Gone, Site, md5
from models.files import BROKEN_ZIP, check_writable, write_atomically
from world.archive import OWN_PATH

LARGEST_DATA, MOST_FILES = 512 << 20, 100_000  # packed or unpacked
LARGEST_ATTACHMENT = 128 << 20
AT_ONCE = 4  # matches
_ESCAPES = re.compile(r"^[/\\]|^\w:|(^|[/\\])\.\.($|[/\\])")


@dataclass(frozen=True)
class Haul:
    name: str
    data_enabled: bool
    results: list[Result]  # with those of earlier pulls
    new: Counter[str]  # by folder, and for `results`


async def pull(site: Site, bot_id: int, folder: Path, most: int, report: Callable[[int, int], object]) -> Haul:
    """Of the last `most` matches, those that the folder lacks. `report` is told how many are done, of how many."""
    check_writable(folder / FILE)
    results, bot = read_results(folder, bot_id), await site.get(f"bots/{bot_id}/")
    played = await site.listed("match-participations/", most, bot=bot_id, ordering="-id")
    fresh = {row["match"]: row for row in played if row.get("result") and isinstance(row.get("match"), int)}
    fresh = {match: row for match, row in fresh.items() if match not in results}
    name, known, turn = str(bot.get("name", bot_id)), len(results), asyncio.Semaphore(AT_ONCE)
    nearest = next(parent for parent in (folder.absolute() / FILE).parents if parent.exists())
    with TemporaryDirectory(prefix=".sixfold-", dir=nearest) as scratch:
        staging = Path(scratch)
        if bot.get("bot_data"):
            _unpack(await _data(site, bot_id, bot), staging)

        async def fetch(match: int, row: dict[str, Any]) -> None:
            async with turn:
                results[match] = await _match(site, match, row, name, staging)
                report(len(results) - known, len(fresh))

        try:
            async with asyncio.TaskGroup() as tasks:
                for match, row in fresh.items():
                    tasks.create_task(fetch(match, row))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        new = _move_in(staging, folder)
    write_atomically(folder / FILE, written(results, bot_id))
    new["results"] = len(fresh)
    return Haul(name, bot.get("bot_data_enabled") is not False, list(results.values()), new)


async def _data(site: Site, bot_id: int, bot: dict[str, Any]) -> bytes:
    content = await site.download(str(bot["bot_data"]), "the bot's data", LARGEST_DATA)
    expected, found = bot.get("bot_data_md5hash"), md5(content)
    # A match may have ended meanwhile.
    if expected and found != expected and found != (await site.get(f"bots/{bot_id}/")).get("bot_data_md5hash"):
        raise Mistake("the bot's data did not arrive whole: its hash is not the site's")
    return content


def _unpack(content: bytes, staging: Path) -> None:
    """Takes only what Sixfold writes."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            entries = archive.infolist()
            if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > LARGEST_DATA:
                raise Mistake(f"the bot's data is too large: over {MOST_FILES:,} files or {LARGEST_DATA >> 20} MB")
            for entry in entries:
                if _ESCAPES.search(entry.filename) or stat.S_ISLNK(entry.external_attr >> 16):
                    raise Mistake(f"the bot's data has an entry that leads out of its folder: {entry.filename[:80]!r}")
                if OWN_PATH.fullmatch(entry.filename.removeprefix("./")):
                    archive.extract(entry, staging)
    except BROKEN_ZIP as error:
        raise Mistake(f"the bot's data is not a zip, or is damaged: {error}") from error


async def _match(site: Site, match: int, row: dict[str, Any], name: str, staging: Path) -> Result:
    told = next(iter(await site.listed("results/", 1, match=match)), {})
    names = [told.get("bot1_name"), told.get("bot2_name")]
    opponent = names[0] if row.get("participant_number", 1 + (names[1] == name)) == 2 else names[1]
    if row["result"] == "loss":
        links = {f"logs/{match}.zip": row.get("match_log"), f"replays/{match}.SC2Replay": told.get("replay_file")}
        for path, link in links.items():
            with suppress(Gone):
                if link:
                    write_atomically(staging / path, await site.download(str(link), path, LARGEST_ATTACHMENT))
    try:
        return Result(
            match,
            RESULTS.get(row["result"], "None"),
            str(row.get("result_cause") or "unknown"),
            str(opponent or "unknown"),
            int(told.get("game_steps") or 0),
            int(row.get("elo_change") or 0),
            round(1000 * float(row.get("avg_step_time") or 0), 2),
        )
    except (TypeError, ValueError, OverflowError) as error:
        raise Mistake(f"match {match}: the site's answer is not what its API gives") from error


def _move_in(staging: Path, folder: Path) -> Counter[str]:
    """A file that is here already stays: the ladder's copy may since have lost its fights."""
    new: Counter[str] = Counter()
    for path in sorted(staging.glob("*/*")):
        if not (target := folder / path.relative_to(staging)).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
            new[path.parent.name] += 1
    return new
