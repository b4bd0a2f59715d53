"""Memory and step time in an hour of fighting at 200 supply: `python -m benchmarks.long_game`.

The zip's own `run.py` plays through the ladder's proxy, and both sides are topped up all the time.
Memory is read from /proc, so this needs Linux.
"""

import asyncio
import re
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from s2clientprotocol import sc2api_pb2 as api

from benchmarks.step_time import top_up
from cli.console import compile_engine
from gamedata.tables import clock
from gamedata.units import RACES
from ladder.packing import pack
from maps.practice import DEFAULT_MAP, build
from sim.protocol.room import Setup
from sim.rivals.process import Launch, Patience, started, until
from sim.rivals.proxy import LadderSession
from world.archive import Archive
from world.match import Match

HOUR, PORT = 80_640, 12340


class Endless(LadderSession):
    def on_step(self, request: api.RequestStep, response: api.ResponseStep) -> None:
        top_up(self.game)
        super().on_step(request, response)


async def main(folder: Path) -> None:
    ZipFile(BytesIO(pack("learned", [], None))).extractall(folder)
    opponent = api.PlayerSetup(type=api.Computer, race=RACES["Terran"])
    session = Endless(Setup(build(DEFAULT_MAP), opponent, True, 0, last_loop=HOUR), RACES["Terran"], PORT)
    async with started(folder, session, Launch(PORT), Patience()) as bot:
        for loop in range(HOUR // 6 - 50, HOUR, HOUR // 6):
            await until(lambda: session.room.is_over or bool(session.room.game and session.game.loop >= loop), 3600)  # noqa: B023
            now, peak = re.findall(r"Vm(?:RSS|HWM):\s*(\d+)", Path(f"/proc/{bot.process.pid}/status").read_text())[::-1]
            supply = session.game.players["supply"][1]
            print(
                f"{clock(session.game.loop)}: {int(now) >> 10} MB, at most {int(peak) >> 10}; supply {supply:g}",
                flush=True,
            )
        print("exit status", await bot.wait(60), bot.last_output(1))
    (path,) = Archive(folder / "data").match_paths()
    print(f"{path.stat().st_size >> 10} kB of match data; killed {Match.load(path)['timeline']['killed'][-1]:,.0f}")


if __name__ == "__main__":
    compile_engine()
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
