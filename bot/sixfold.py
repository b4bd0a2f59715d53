"""The BotAI subclass. It reads each frame, lets every manager act, and survives any of them failing."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from loguru import logger
from s2clientprotocol import common_pb2, error_pb2, query_pb2
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.client import Client
from sc2.game_data import GameData
from sc2.game_info import GameInfo
from sc2.game_state import GameState
from sc2.ids.ability_id import AbilityId

from bot.drawing import draw
from bot.guard import Guard
from bot.journal import Journal
from bot.last_resort import keep_fighting, keep_mining
from bot.loadout import Loadout
from bot.managers import Managers
from bot.openings import choose_plan
from bot.translator import Socket, Translator
from combat.fight import DECISION_LOOPS
from gamedata.catalog import Catalog
from gamedata.choices import OPENINGS
from gamedata.names import as_text
from gamedata.recipes import generic
from gamedata.tables import clock
from maps.terrain import Point, unpack
from world.frame import Frame
from world.knowledge import Knowledge
from world.outbox import Outbox
from world.recorder import Recorder
from world.situation import situation_of

Watch = Callable[["Sixfold"], None]


class Sixfold(BotAI):
    """The managers work on the bare responses, so they go on even where the library cannot read one."""

    distance_calculation_method = 0  # nor do they need the library's distances

    def __init__(self, loadout: Loadout, socket: Socket) -> None:
        super().__init__()
        self.loadout, self.socket = loadout, Translator(socket)
        self.client = Client(self.socket)
        self.client.game_step = DECISION_LOOPS
        self.guard, self.journal = Guard(loadout.debug), Journal(loadout)
        self.managers: Managers | None = None
        self.step_seconds: list[float] = []  # its own work, without waiting for the game
        self._waited = 0.0
        self.info, self.seen = api.ResponseGameInfo(), api.Observation()

    async def begin(self, player_id: int, realtime: bool) -> None:
        """Leaves out the library's search for expansions and ramps, which resigns the game on a lone mineral field."""
        self._initialize_variables()
        client, self.player_id = self.client, player_id
        wanted = dict.fromkeys(("ability_id", "unit_type_id", "upgrade_id", "buff_id", "effect_id"), True)
        data = (await client._execute(data=wanted)).data
        self.info = (await client._execute(game_info={})).game_info
        self.base_build = build = (await client.ping()).ping.base_build
        rivals = [player for player in self.info.player_info if player.player_id != player_id]
        name = as_text(rivals[0].player_name) if rivals else ""
        self.journal.update(build=build, map=as_text(self.info.map_name), opponent_name=name)
        await self.guard.run(
            "python-sc2",
            lambda: self._prepare_start(client, player_id, GameInfo(self.info), GameData(data), realtime, build),
        )

    async def take(self, response: api.ResponseObservation, info: api.Response, iteration: int) -> None:
        """One frame. Nothing listens to the library's events, so they are not raised."""
        self.seen, self.info = response.observation, info.game_info
        self.guard.loop = self.seen.game_loop
        await self.guard.run("python-sc2", lambda: self._prepare_step(GameState(response), info))
        for late in response.action_errors if self.loadout.debug else ():
            self._log_refusal(late.ability_id, late.result)
        await self.on_step(iteration)
        if hasattr(self, "state"):
            await self.guard.run("sending", self._after_step)

    async def on_step(self, iteration: int) -> None:
        began, self._waited, outbox, run = perf_counter(), 0.0, Outbox(), self.guard.run
        fallbacks = {
            "army": lambda: keep_fighting(self.seen, self.info, outbox),
            "workers": lambda: keep_mining(self.seen, outbox),
        }
        if await run("perception", self._perceive) and self.managers:
            for name, duty in self.managers.duties(outbox).items():
                if not await run(name, duty) and (orphans := Managers.OWNS.get(name)):
                    await run("last resort", fallbacks[orphans])
            if self.loadout.debug:
                draw(self.managers, self.client)
            await run("recording", self._record)
        else:
            for fallback in fallbacks.values():
                await run("last resort", fallback)
        self.journal.update(loops=self.seen.game_loop, errors=self.guard.errors, first_error=self.guard.first_error)
        await run("saving", lambda: self.journal.save_if_due(self.socket.first))
        request = outbox.request(self.journal.new_tags())
        self.step_seconds.append(perf_counter() - began - self._waited)
        if request.actions:
            await run("sending", lambda: self._send(request))

    async def _send(self, request: api.RequestAction) -> None:
        results = (await self.client._execute(action=request)).action.result
        for action, result in zip(request.actions, results, strict=False) if self.loadout.debug else ():
            self._log_refusal(action.action_raw.unit_command.ability_id, result)

    def _log_refusal(self, ability: int, result: int) -> None:
        if result != error_pb2.Success:
            refusal = error_pb2.ActionResult.Name(result)
            logger.warning("{}: {} was refused: {}", clock(self.seen.game_loop), AbilityId(ability).name, refusal)

    def _perceive(self) -> None:
        frame = Frame.read(self.seen, self.base_build)
        if self.managers is None:
            self.managers = self._appoint(frame)
        else:
            self.managers.knowledge.update(frame)
        knowledge = self.managers.knowledge
        knowledge.pathing = unpack(self.info.start_raw.pathing_grid)
        if (enemy_race := common_pb2.Race.Name(knowledge.enemy_race)) != self.journal.about.enemy_race:
            self.journal.update(enemy_race=enemy_race)

    def _appoint(self, frame: Frame) -> Managers:
        """For whichever race the bot finds itself with."""
        loadout, journal = self.loadout, self.journal
        knowledge = Knowledge(self.info, Catalog.of_game(self.socket.data), self.player_id, frame)
        history = loadout.archive.history(journal.about.opponent) if loadout.archive and loadout.remembers else []
        prior = loadout.strategist.preferences(situation_of(knowledge), OPENINGS) if loadout.strategist else None
        plan = choose_plan(loadout.plans, knowledge.race, knowledge.enemy_race, history, prior)
        journal.update(race=common_pb2.Race.Name(knowledge.race), plan=plan.name)
        logger.info("playing the plan {}", plan.name)
        journal.recorder = Recorder(knowledge) if loadout.archive or loadout.replay else None
        return Managers(knowledge, plan, loadout, self._confirm, self._offered)

    def _record(self) -> None:
        assert self.managers
        clashes, self.managers.commander.clashes = self.managers.commander.clashes, []
        if self.journal.recorder:
            self.journal.recorder.note(clashes)

    async def _ask(self, **query: Any) -> query_pb2.ResponseQuery:
        began, response = perf_counter(), await self.client._execute(query=query)
        self._waited += perf_counter() - began
        return response.query

    async def _confirm(self, ability: int, place: Point) -> bool:
        site = {"ability_id": ability, "target_pos": {"x": place[0], "y": place[1]}}
        answer = await self._ask(placements=[site], ignore_resource_requirements=True)
        return [site.result for site in answer.placements] == [error_pb2.Success]

    async def _offered(self, tags: list[int]) -> dict[int, set[int]]:
        answer = await self._ask(abilities=[{"unit_tag": tag} for tag in tags])
        return {unit.unit_tag: {generic(one.ability_id) for one in unit.abilities} for unit in answer.abilities}
