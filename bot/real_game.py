"""Launches StarCraft II through python-sc2, and plays its built-in computer."""

import asyncio
import signal
from pathlib import Path

from aiohttp import ClientWebSocketResponse
from loguru import logger
from s2clientprotocol import sc2api_pb2 as api
from sc2.protocol import ProtocolError
from sc2.sc2process import SC2Process

from bot.loadout import Loadout
from bot.playing import Fixture, Summary, host
from bot.sixfold import Watch
from gamedata.mistakes import Mistake
from models.files import write_atomically


class _Process(SC2Process):
    async def _connect(self) -> ClientWebSocketResponse:
        """The library would wait three minutes for a game that has crashed."""
        # On Ctrl-C the library only kills the game, which would pass for a tie.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        connecting = asyncio.create_task(super()._connect())
        while not (await asyncio.wait([connecting], timeout=0.2))[0]:
            # Under Wine the process that we started hands over to another and exits with 0.
            if self._process and (status := self._process.poll()):
                connecting.cancel()
                raise Mistake(f"StarCraft II exited with status {status} while starting")
        return connecting.result()


async def play_real_game(
    map_path: Path, fixture: Fixture, loadout: Loadout, replay: Path | None, watch: Watch | None
) -> Summary:
    try:
        async with _Process() as game:
            summary = await host(game._ws, str(map_path), fixture, loadout, watch)
            try:
                if replay:
                    write_atomically(
                        replay, (await game._execute(save_replay=api.RequestSaveReplay())).save_replay.data
                    )
                    logger.info("saved the replay to {}", replay)
            except (ProtocolError, ConnectionError, Mistake) as error:
                logger.warning("could not save the replay: {}", error)
            await game.quit()
            return summary
    except (OSError, ProtocolError) as error:
        raise Mistake(f"cannot play StarCraft II: {error}") from error
