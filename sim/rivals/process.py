"""Starts another bot as the ladder would, and seats it in a room. If it crashes or hangs, it loses."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic
from typing import IO

from loguru import logger
from s2clientprotocol import sc2api_pb2 as api

from sim.protocol.room import GUEST, Room
from sim.protocol.session import Session
from sim.protocol.sockets import serve
from sim.rivals.package import Package

LAUNCHER = Path(__file__).with_name("launcher.py")
POLL_SECONDS = 0.05
TAIL_BYTES = 1500


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    to_join: float = 50
    between_requests: float = 30
    to_exit: float = 10  # after the game, for saving its data


class _Proxied(Session):
    def on_debug(self, request: api.RequestDebug, _: api.ResponseDebug) -> None:
        """The ladder answers debug requests, and does nothing."""


@asynccontextmanager
async def seated(package: Package, host: Session, realtime: bool, patience: Patience) -> AsyncIterator[None]:
    """For as long as the host plays."""
    room, listening = host.room, asyncio.get_running_loop().create_future()
    guest = _Proxied(host.find_board, room, GUEST)
    with package.unpacked() as folder, TemporaryFile() as log:
        server = asyncio.create_task(serve(guest, 0, listening.set_result, patience.between_requests))
        await asyncio.wait([listening, server], return_when=asyncio.FIRST_COMPLETED)
        if server.done():
            server.result()
        process = _start(folder, listening.result(), realtime, log)
        watcher = asyncio.create_task(_watch(room, process, patience))
        try:
            yield
            forfeited = room.quitters[:1] == [GUEST]
            room.call_off()
            await _until(lambda: process.poll() is not None, 0.5 if forfeited else patience.to_exit)
            if forfeited:
                _explain(package, process, log)
        finally:
            _kill(process)
            watcher.cancel()
            server.cancel()
            await asyncio.gather(watcher, server, return_exceptions=True)


def _start(folder: Path, port: int, realtime: bool, log: IO[bytes]) -> subprocess.Popen[bytes]:
    options = [
        "--GamePort",
        str(port),
        "--LadderServer",
        "127.0.0.1",
        "--StartPort",
        str(port),
        "--OpponentId",
        "Sixfold",
    ]
    command = [sys.executable, "-P", "-u", str(LAUNCHER), *options, *["--RealTime"] * realtime]
    return subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
    )


async def _until(happened: Callable[[], bool], seconds: float) -> None:
    end = monotonic() + seconds
    while not happened() and monotonic() < end:
        await asyncio.sleep(POLL_SECONDS)


async def _watch(room: Room, process: subprocess.Popen[bytes], patience: Patience) -> None:
    """Once the bot has joined, its socket tells when it is gone."""
    await _until(lambda: GUEST in room.joined or process.poll() is not None, patience.to_join)
    if GUEST not in room.joined:
        room.quit(GUEST)


def _explain(package: Package, process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    log.seek(max(log.seek(0, os.SEEK_END) - TAIL_BYTES, 0))
    lines = log.read().decode(errors="replace").splitlines()[-6:]
    tail = "".join("\n  " + "".join(filter(str.isprintable, line)) for line in lines)
    cause = "stopped answering" if process.poll() is None else f"left the game, with exit status {process.returncode}"
    logger.warning("{} {}, so it loses{}", package.path.name, cause, tail and f". Its last output:{tail}")


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With whatever it has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
