"""Launches StarCraft II through python-sc2: once against its computer, and twice against a person or another bot."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from time import monotonic

from aiohttp import ClientSession, ClientWebSocketResponse
from loguru import logger
from s2clientprotocol import sc2api_pb2 as api
from sc2.client import Client
from sc2.data import Race
from sc2.portconfig import Portconfig
from sc2.protocol import Protocol, ProtocolError
from sc2.sc2process import KillSwitch, SC2Process

from bot.loadout import Loadout
from bot.playing import Fixture, Summary, host, ladder_ports
from bot.sixfold import Sixfold, Watch
from gamedata.mistakes import Mistake
from models.files import write_atomically

# Plays the other side, given the second game's address and port and the start port. It returns when it has left.
Guest = Callable[[str, int, int], Awaitable[None]]
START_SECONDS, LEAVE_SECONDS = 180, 5
SILENT_SECONDS = 60  # without a frame, after which the other bot is taken to hang


class _Process(SC2Process):
    def _check_alive(self) -> None:
        # Under Wine the process that we started hands over to another and exits with 0.
        if self._process and (status := self._process.poll()):
            raise Mistake(f"StarCraft II exited with status {status} while starting")

    async def _connect(self) -> ClientWebSocketResponse:
        """The library would wait three minutes for a game that has crashed."""
        # On Ctrl-C the library only kills the game, which would pass for a tie.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        connecting = asyncio.create_task(super()._connect())
        try:
            while not (await asyncio.wait([connecting], timeout=0.2))[0]:
                self._check_alive()
            return connecting.result()
        finally:
            connecting.cancel()

    async def start_for_another(self) -> None:
        """A game takes one client, so this does not become it. The library ends it with the first game."""
        KillSwitch.add(self)
        self._process = self._launch()
        for _ in range(5 * START_SECONDS):
            self._check_alive()
            with suppress(ConnectionError):
                return (await asyncio.open_connection(self._host, self._port))[1].close()
            await asyncio.sleep(0.2)
        raise Mistake("the second StarCraft II did not start")


def person(race: int) -> Guest:
    """Joins for someone who plays in the second game's window."""

    async def sit(address: str, port: int, start_port: int) -> None:
        async with ClientSession() as session, session.ws_connect(f"ws://{address}:{port}/sc2api") as socket:
            client = Client(socket)
            with suppress(ProtocolError):
                await client.join_game("Human", Race(race), portconfig=ladder_ports(start_port))
                while not client._game_result:
                    await client.observation()
                    await asyncio.sleep(0.2)

    return sit


@dataclass
class _Pulse:
    """The game steps only when both bots have, so our own frames tell whether the other hangs."""

    watch: Watch | None
    due: float
    patience: float

    def __call__(self, bot: Sixfold) -> None:
        self.due = monotonic() + self.patience
        if self.watch:
            self.watch(bot)


async def _seat(guest: Guest, second: _Process, start_port: int, pulse: _Pulse) -> None:
    """The game would wait for ever for a guest who has gone, or who hangs."""
    playing = asyncio.ensure_future(guest(second._host, second._port, start_port))
    try:
        while not (playing.done() or monotonic() > pulse.due):
            await asyncio.wait([playing], timeout=1)
        if playing.cancel():
            logger.warning("the other bot has stopped answering, so it loses")
        else:
            playing.result()
        await asyncio.sleep(1)
        second._clean(verbose=False)
        await asyncio.sleep(LEAVE_SECONDS)
    finally:
        playing.cancel()
        KillSwitch.kill_all()


async def play_real_game(
    map_path: Path, fixture: Fixture, loadout: Loadout, guest: Guest | None, watch: Watch | None
) -> Summary:
    ports = seated = None
    try:
        async with _Process() as game:
            if guest:
                await (second := _Process()).start_for_another()
                ports = ladder_ports(start_port := Portconfig.contiguous_ports().server[0] - 2)
                # In real time the game waits for nobody, and a person may pause it.
                watch = _Pulse(watch, monotonic() + START_SECONDS, inf if fixture.realtime else SILENT_SECONDS)
                seated = asyncio.create_task(_seat(guest, second, start_port, watch))
            summary = await host(game._ws, str(map_path), fixture, loadout, watch, ports)
            if loadout.replay:
                await _save_replay(game, loadout.replay.with_suffix(".SC2Replay"))
            await game.quit()
            if seated:
                await asyncio.wait([seated], timeout=3)  # for it to save its data
            return summary
    except (OSError, ProtocolError) as error:
        raise Mistake(f"cannot play StarCraft II: {error}") from error
    finally:
        if seated and not seated.cancel():
            seated.result()


async def _save_replay(game: Protocol, path: Path) -> None:
    try:
        write_atomically(path, (await game._execute(save_replay=api.RequestSaveReplay())).save_replay.data)
        logger.info("saved the game's replay to {}", path)
    except (ProtocolError, ConnectionError, Mistake) as error:
        logger.warning("could not save the game's replay: {}", error)
