"""Starts another bot as the ladder would, and seats it in a room. If it crashes or hangs, it loses."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic
from typing import IO

from loguru import logger

from gamedata.mistakes import printable
from sim.protocol.room import GUEST
from sim.protocol.session import Session
from sim.protocol.sockets import serve
from sim.rivals.package import ENTRY, Package
from sim.rivals.proxy import Proxied

FENCE = Path(__file__).with_name("fence")
# Their names are common among bots, and one of ours would win over a bot's own folder that has no `__init__.py`.
OURS = frozenset({"bot", "cli", "combat", "gamedata", "ladder", "macro", "maps", "models", "sim", "training", "world"})
POLL_SECONDS = 0.05
LINE_BYTES = 250


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    to_join: float = 50
    between_requests: float = 30
    to_exit: float = 10  # after the game, for saving its data


@dataclass(frozen=True)
class Launch:
    """How a bot is started."""

    start_port: int | None = None  # the game's port, unless given
    opponent: str = "Sixfold"
    realtime: bool = False
    python: str = sys.executable
    hidden: frozenset[str] = OURS  # the installed packages that it cannot import


@dataclass(frozen=True)
class Running:
    process: subprocess.Popen[bytes]
    log: IO[bytes]

    async def wait(self, seconds: float) -> int | None:
        """Its exit status, if it exits in that time."""
        await until(lambda: self.process.poll() is not None, seconds)
        return self.process.returncode

    def last_output(self, lines: int = 6) -> str:
        self.log.seek(max(self.log.seek(0, os.SEEK_END) - lines * LINE_BYTES, 0))
        tail = self.log.read().decode(errors="replace").splitlines()[-lines:]
        return "".join("\n  " + printable(line) for line in tail)


@contextmanager
def launched(folder: Path, address: str, port: int, launch: Launch) -> Iterator[Running]:
    """It is ended on the way out, with whatever it has started."""
    with TemporaryFile() as log:
        process = _start(folder, address, port, launch, log)
        try:
            yield Running(process, log)
        finally:
            _kill(process)


@asynccontextmanager
async def started(folder: Path, session: Session, launch: Launch, patience: Patience) -> AsyncIterator[Running]:
    """A bot that plays through `session`."""
    listening = asyncio.get_running_loop().create_future()
    tasks = [server := asyncio.create_task(serve(session, 0, listening.set_result, patience.between_requests))]
    try:
        await asyncio.wait([listening, server], return_when=asyncio.FIRST_COMPLETED)
        if server.done():
            server.result()
        with launched(folder, "127.0.0.1", listening.result(), launch) as bot:
            tasks.append(asyncio.create_task(_watch(session, bot.process, patience)))
            yield bot
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def visit(package: Package, realtime: bool, address: str, port: int, start_port: int) -> None:
    """Has a bot play at a game that is not ours, until it exits."""
    with package.unpacked() as folder, launched(folder, address, port, Launch(start_port, realtime=realtime)) as bot:
        if status := await bot.wait(inf):
            _explain(package, bot, status)


def _explain(package: Package, bot: Running, status: int | None) -> None:
    cause = "stopped answering" if status is None else f"left the game, with exit status {status}"
    tail = bot.last_output()
    logger.warning("{} {}, so it loses{}", package.path.name, cause, tail and f". Its last output:{tail}")


@asynccontextmanager
async def seated(package: Package, host: Session, realtime: bool, patience: Patience) -> AsyncIterator[None]:
    """As the host's opponent, for as long as the host plays."""
    room = host.room
    with package.unpacked() as folder:
        async with started(folder, Proxied(host.find_board, room, GUEST), Launch(realtime=realtime), patience) as bot:
            yield
            forfeited = room.quitters[:1] == [GUEST]
            room.call_off()
            status = await bot.wait(0.5 if forfeited else patience.to_exit)
            if forfeited:
                _explain(package, bot, status)


def _start(folder: Path, address: str, port: int, launch: Launch, log: IO[bytes]) -> subprocess.Popen[bytes]:
    options = {
        "--GamePort": port,
        "--LadderServer": address,
        "--StartPort": launch.start_port or port,
        "--OpponentId": launch.opponent,
    }
    command = [launch.python, ENTRY, *(str(word) for option in options.items() for word in option)]
    environment = {name: value for name, value in os.environ.items() if name != "AIARENA_TOKEN"} | {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(FENCE), os.environ.get("PYTHONPATH")])),
        "PYTHONUNBUFFERED": "1",
        "SIXFOLD_HIDDEN": " ".join(launch.hidden),
    }
    return subprocess.Popen(
        command + ["--RealTime"] * launch.realtime,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        start_new_session=True,
    )


async def until(happened: Callable[[], bool], seconds: float) -> None:
    end = monotonic() + seconds
    while not happened() and monotonic() < end:
        await asyncio.sleep(POLL_SECONDS)


async def _watch(session: Session, process: subprocess.Popen[bytes], patience: Patience) -> None:
    """Once the bot has joined, its socket tells when it is gone."""
    room, seat = session.room, session.seat
    await until(lambda: seat in room.joined or process.poll() is not None, patience.to_join)
    if seat not in room.joined:
        room.quit(seat)


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With whatever it has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
