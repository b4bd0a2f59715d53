"""What the zip's `run.py` runs: one game, as a ladder starts it."""

import asyncio
import json
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from time import monotonic

from aiohttp import ClientConnectionError, ClientError, ClientSession, ClientTimeout, ClientWebSocketResponse
from loguru import logger
from yarl import URL

from bot.loadout import Loadout, read_plans
from bot.playing import Fixture, NeverBegan, join, ladder_ports
from bot.sixfold import Sixfold
from combat.policies import load_policy, policy_label
from gamedata.mistakes import Mistake
from gamedata.tables import clock
from macro.plan import repertoire
from world.archive import Archive

CHOICES = "sixfold.json"  # beside run.py: the policy, the plans and the race that were packed
CONNECT_SECONDS = 45


def _options(arguments: list[str]) -> Namespace:
    """Runners add options of their own, which mean nothing to us."""
    parser = ArgumentParser(prog="run.py", allow_abbrev=False, description="Plays one ladder game.")
    parser.add_argument("--GamePort", type=int, required=True)
    parser.add_argument("--LadderServer", default="127.0.0.1")
    parser.add_argument("--StartPort", type=int)
    parser.add_argument("--OpponentId", nargs="?", default="", const="")
    parser.add_argument("--ComputerOpponent", nargs="?", default="False", const="True")
    parser.add_argument("--RealTime", nargs="?", default="False", const="True")
    # An id may look like an option.
    if "--OpponentId" in arguments[:-1] and not arguments[(at := arguments.index("--OpponentId")) + 1].startswith("--"):
        arguments = [*arguments[:at], f"--OpponentId={arguments[at + 1]}", *arguments[at + 2 :]]
    return parser.parse_known_args(arguments)[0]


def _is_on(switch: str) -> bool:
    return switch.casefold() not in ("false", "0")


async def _connect(session: ClientSession, host: str, port: int) -> ClientWebSocketResponse:
    """No heartbeat: the proxy takes a ping for a crash."""
    address, end = URL.build(scheme="ws", host=host, port=port, path="/sc2api"), monotonic() + CONNECT_SECONDS
    while monotonic() < end:
        with suppress(ClientConnectionError):
            return await session.ws_connect(address, max_msg_size=0)
        await asyncio.sleep(0.25)
    raise Mistake(f"nothing answers at {address}")


async def _play(options: Namespace, race: int, loadout: Loadout) -> None:
    start, ports = options.StartPort, None
    if start is not None and not _is_on(options.ComputerOpponent):
        ports = ladder_ports(start)
    async with ClientSession(timeout=ClientTimeout(sock_connect=5)) as session:
        bot = Sixfold(loadout, await _connect(session, options.LadderServer, options.GamePort))
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, bot.guard.interrupt)
            signal.setitimer(signal.ITIMER_REAL, 1, 1)
        try:
            summary = await join(bot, Fixture(race, 0, None, 0, 0, realtime=_is_on(options.RealTime)), ports)
        finally:
            if sys.platform != "win32":
                signal.setitimer(signal.ITIMER_REAL, 0)
    logger.info("{} at {} with {} errors", summary.result, clock(summary.game_loops), summary.errors)


def main(folder: Path) -> None:
    options = _options(sys.argv[1:])
    logger.remove()
    logger.add(sys.stderr, level="INFO", format="{time:HH:mm:ss} {level}: {message}", diagnose=False, backtrace=False)
    logger.disable("sc2")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.chdir(folder)
    try:
        choices = json.loads(Path(CHOICES).read_bytes())
        policy, (plans, strategist) = choices["policy"], read_plans(list(map(Path, choices["plans"])))
        loadout = Loadout(
            load_policy(policy),
            policy_label(policy),
            repertoire(plans),
            strategist,
            Archive(Path("data")),
            opponent=options.OpponentId,
            engine="ladder",
        )
        asyncio.run(_play(options, choices["race"], loadout))
    except (KeyboardInterrupt, NeverBegan) as ending:
        logger.warning("{}", str(ending) or "stopped from outside")
    except (Mistake, ClientError) as mistake:
        logger.error("{}", mistake)
        sys.exit(2)
