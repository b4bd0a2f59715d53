"""Has a bot play one match as AI Arena would run it, with only the packages that are installed there."""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from time import monotonic
from uuid import uuid4

from gamedata.mistakes import plain, printable
from sim.protocol.room import HOST, Setup
from sim.rivals.process import OURS, Launch, Patience, started, until
from sim.rivals.proxy import LadderSession

INSTALLED_THERE = ("burnysc2", "scikit-learn", "torch")  # with all that these need
LONGEST_MATCH = 3600  # seconds


@dataclass(frozen=True)
class Report:
    fault: str  # why the ladder would not count it as a game played; empty if it would
    result: str
    loops: int
    joined_after: float  # seconds
    tags: list[str]
    output: str  # the bot's last lines


def absent_there() -> frozenset[str]:
    """The modules that are installed here and not on the ladder."""
    there, wanted = set(), list(INSTALLED_THERE)
    while wanted:
        if plain(name := wanted.pop()) not in there:
            there.add(plain(name))
            with suppress(metadata.PackageNotFoundError):
                needs = (need for need in metadata.requires(name) or () if "extra" not in need.partition(";")[2])
                wanted += [re.split(r"[^\w.-]", need)[0] for need in needs]
    modules = metadata.packages_distributions()
    return OURS | {module for module, sources in modules.items() if there.isdisjoint(map(plain, sources))}


async def audition(folder: Path, setup: Setup, race: int, python: str, patience: Patience) -> Report:
    start_port = 10 * (1000 + secrets.randbelow(5000))
    session, launch = (
        LadderSession(setup, race, start_port),
        Launch(start_port, str(uuid4()), False, python, absent_there()),
    )
    room, began = session.room, monotonic()
    async with started(folder, session, launch, patience) as bot:
        await until(lambda: bool(room.quitters) or room.is_over, LONGEST_MATCH)
        status = await bot.wait(1 if room.quitters else patience.to_exit)
        output = bot.last_output(25)
    loops, winners = room.game.loop if room.game else 0, room.winners
    faults = {
        session.offence: bool(session.offence),
        "it never joined the game": session.joined_at is None,
        f"it was silent for {patience.between_requests:g} seconds": bool(room.quitters) and status is None,
        f"it left the game, with exit status {status}": bool(room.quitters),
        "it did not exit after the game": status is None,
        f"it exited with status {status} after the game": status != 0,
        "the game took none of its orders": not session.orders_taken,
    }
    return Report(
        next((fault for fault, holds in faults.items() if holds), ""),
        "Tie" if not winners else "Victory" if HOST in winners else "Defeat",
        loops,
        (session.joined_at or began) - began,
        [printable(line[4:]) for _, line, _ in room.chat if line.startswith("Tag:")],
        output,
    )
