"""Plays one game over a socket, and sums it up."""

import gc
from dataclasses import dataclass
from itertools import count
from time import perf_counter

import numpy as np
from loguru import logger
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Race
from sc2.portconfig import Portconfig
from sc2.protocol import ConnectionAlreadyClosedError, Protocol, ProtocolError

from bot.loadout import Loadout
from bot.sixfold import Sixfold, Watch
from bot.translator import Socket
from combat.actions import Action
from gamedata.mistakes import Mistake
from gamedata.tables import LOOPS_PER_SECOND
from world.frame import killed_and_lost

RESULTS = {api.Victory: "Victory", api.Defeat: "Defeat"}
MOST_MISHAPS = 100  # steps in a row that the game refuses, after which it is taken to be gone


class NeverBegan(Mistake):
    pass


@dataclass(frozen=True)
class Fixture:
    """One game. Races, level and build are the protocol's numbers."""

    race: int
    enemy_race: int
    level: int | None  # of the computer; None is another bot
    build: int
    seed: int
    minutes: float | None = None  # of game time, after which it is a tie
    realtime: bool = False


@dataclass(frozen=True)
class Summary:
    result: str
    map: str
    race: str
    enemy_race: str
    plan: str
    game_loops: int
    wall_seconds: float
    killed_value: float
    lost_value: float
    errors: int
    step_ms: dict[str, float]
    actions: dict[str, int]
    forfeit: bool = False  # the other bot crashed, hung or left; only the practice engine tells


def ladder_ports(start: int) -> Portconfig:
    """As ladder bots derive them from their start port."""
    return Portconfig(server_ports=[start + 2, start + 3], player_ports=[[start + 4, start + 5]])


async def host(
    socket: Socket,
    map_path: str,
    fixture: Fixture,
    loadout: Loadout,
    watch: Watch | None = None,
    ports: Portconfig | None = None,
) -> Summary:
    """Creates the game, and plays it."""
    request = api.RequestCreateGame(
        local_map={"map_path": map_path}, realtime=fixture.realtime, random_seed=fixture.seed
    )
    request.player_setup.add(type=api.Participant)
    kind = api.Computer if fixture.level else api.Participant
    request.player_setup.add(type=kind, race=fixture.enemy_race, difficulty=fixture.level, ai_build=fixture.build)
    created = (await Protocol(socket)._execute(create_game=request)).create_game
    if created.HasField("error"):
        reason = created.error_details or api.ResponseCreateGame.Error.Name(created.error)
        raise Mistake(f"the game cannot start on {map_path}: {reason}")
    return await join(Sixfold(loadout, socket), fixture, ports, watch)


async def join(bot: Sixfold, fixture: Fixture, ports: Portconfig | None, watch: Watch | None = None) -> Summary:
    """However the game ends, its data is saved. `watch` is called after each step."""
    began = perf_counter()
    try:
        await bot.begin(await bot.client.join_game("Sixfold", Race(fixture.race), portconfig=ports), fixture.realtime)
        gc.collect()
        gc.freeze()  # or each full collection would go through every module, and stall a step by a tenth of a second
        bot.journal.update(result=await _play_out(bot, fixture, watch))
    except ProtocolError as error:
        raise NeverBegan(f"the game ended or hung up before its first frame: {error}") from error
    finally:
        gc.unfreeze()
        bot.journal.update(errors=bot.guard.errors, first_error=bot.guard.first_error)
        await bot.guard.run("saving", bot.journal.close)
    return _summary(bot, perf_counter() - began)


async def _play_out(bot: Sixfold, fixture: Fixture, watch: Watch | None) -> str:
    """The library's own loop would end the game on any exception, its parser's included."""
    client, mishaps, last_loop = bot.client, 0, (fixture.minutes or np.inf) * 60 * LOOPS_PER_SECOND
    for iteration in count():
        try:
            if iteration and not fixture.realtime:
                await _step(bot)
            wanted = {"game_loop": bot.seen.game_loop + client.game_step} if iteration and fixture.realtime else {}
            response = (await client._execute(observation=wanted)).observation
            if response.player_result or response.observation.game_loop > last_loop:
                bot.journal.update(loops=max(response.observation.game_loop, bot.seen.game_loop))
                results = {one.player_id: one.result for one in response.player_result}
                return RESULTS.get(results.get(bot.player_id), "Tie")
            await bot.take(response, await client._execute(game_info={}), iteration)
        except ConnectionAlreadyClosedError:
            break
        except Exception as error:
            bot.guard.note("the connection", error)
            if (mishaps := mishaps + 1) > MOST_MISHAPS:
                break
        else:
            mishaps = 0
            if watch:
                watch(bot)
    logger.warning("the game hung up without a result, so it counts as a tie")
    return "Tie"


async def _step(bot: Sixfold) -> None:
    """A game that has ended unannounced refuses to step, and tells its result with the next observation."""
    try:
        await bot.client.step()
    except ProtocolError as error:
        bot.guard.note("the connection", error)


def _summary(bot: Sixfold, wall_seconds: float) -> Summary:
    about, (killed, lost) = bot.journal.about, killed_and_lost(bot.seen)
    steps = np.array(bot.step_seconds or [0.0]) * 1000
    times = {"mean": steps.mean(), "p99": np.percentile(steps, 99), "max": steps.max()}
    counts = bot.managers.commander.counts.tolist() if bot.managers else [0] * len(Action)
    return Summary(
        *(about.result, about.map, about.race, about.enemy_race, about.plan, about.loops),
        wall_seconds=round(wall_seconds, 2),
        killed_value=killed,
        lost_value=lost,
        errors=bot.guard.errors,
        step_ms={name: round(float(time), 2) for name, time in times.items()},
        actions={action.name.lower(): count for action, count in zip(Action, counts, strict=True)},
    )
