"""One client's conversation with the engine: a request's bytes in, a response's bytes out."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from google.protobuf.message import DecodeError
from s2clientprotocol import common_pb2, error_pb2, query_pb2, raw_pb2
from s2clientprotocol import sc2api_pb2 as api

from gamedata.mistakes import Mistake
from gamedata.tables import LOOPS_PER_SECOND
from gamedata.units import RACES
from maps.board import Board
from maps.terrain import pack
from sim.computer.player import THINK_EVERY, Computer
from sim.game import Game
from sim.protocol import debug, queries
from sim.protocol.data import game_data
from sim.protocol.observation import Observer
from sim.protocol.refusal import Refusal

BOT, COMPUTER = 1, 2
VERSION, BUILD = "5.0.14.93333", 93333  # the balance that the engine plays
LAST_LOOP = 524_288  # the game's own limit
_NEEDS_GAME = {"game_info", "data", "observation", "action", "step", "query", "debug", "leave_game"}


@dataclass(frozen=True)
class Setup:
    board: Board
    opponent: api.PlayerSetup
    idle: bool  # the opponent gives no orders
    seed: int
    realtime: bool = False
    last_loop: int = LAST_LOOP  # at which the game is a tie


class Session:
    def __init__(self, find_board: Callable[[str], Board]) -> None:
        """`find_board` takes the path of the map that the client asks for."""
        self.find_board = find_board
        self.status = api.launched
        self.setup: Setup
        self.game: Game

    def handle(self, message: bytes) -> bytes:
        response = api.Response()
        try:
            request = api.Request.FromString(message)
            kind = request.WhichOneof("request")
            if request.HasField("id"):
                response.id = request.id
            if kind in _NEEDS_GAME and self.status not in (api.in_game, api.ended):
                raise Refusal("A game has not been started yet")
            if kind in ("action", "step", "query", "debug") and self.status == api.ended:
                raise Refusal("Game has already ended")
            if not hasattr(self, f"on_{kind}"):
                raise Refusal(f"The practice engine does not support the request {kind}")
            getattr(response, kind).SetInParent()
            getattr(self, f"on_{kind}")(getattr(request, kind), getattr(response, kind))
        except (Refusal, DecodeError) as refusal:
            response.ClearField("response")
            response.error.append(str(refusal))
        response.status = self.status
        return response.SerializeToString()

    def on_ping(self, _: api.RequestPing, response: api.ResponsePing) -> None:
        response.game_version, response.base_build, response.data_build = VERSION, BUILD, BUILD

    def on_create_game(self, request: api.RequestCreateGame, response: api.ResponseCreateGame) -> None:
        if self.status not in (api.launched, api.ended):
            raise Refusal("Already in a game")
        computers = [player for player in request.player_setup if player.type == api.Computer]
        if len(computers) > 1 or len(request.player_setup) - len(computers) != 1:
            response.error = api.ResponseCreateGame.InvalidPlayerSetup
            response.error_details = "The practice engine takes one participant and at most one computer"
            return
        try:
            board = self.find_board(request.local_map.map_path)
        except Mistake as mistake:
            response.error, response.error_details = api.ResponseCreateGame.InvalidMapPath, str(mistake)
            return
        seed = request.random_seed if request.HasField("random_seed") else int(np.random.default_rng().integers(2**32))
        opponent = computers[0] if computers else api.PlayerSetup(race=common_pb2.Random)
        self.await_player(Setup(board, opponent, not computers, seed, request.realtime))

    def await_player(self, setup: Setup) -> None:
        self.setup, self.status = setup, api.init_game

    def on_join_game(self, request: api.RequestJoinGame, response: api.ResponseJoinGame) -> None:
        if self.status != api.init_game:
            raise Refusal("No game is waiting for a player")
        opponent = self.setup.opponent
        rng = np.random.default_rng([self.setup.seed, COMPUTER])
        first, second = (
            race if race in RACES.values() else int(rng.choice([*RACES.values()]))
            for race in (request.race, opponent.race)
        )
        self.game = Game(self.setup.board, (first, second), self.setup.seed)
        self.computer = (
            None if self.setup.idle else Computer(self.game, COMPUTER, opponent.difficulty, opponent.ai_build, rng)
        )
        self.observer = Observer(self.game, BOT)
        self.info = self._game_info(request, opponent)
        self.chat: list[str] = []
        self.began = time.monotonic()
        self.status, response.player_id = api.in_game, BOT

    def _game_info(self, joined: api.RequestJoinGame, opponent: api.PlayerSetup) -> api.ResponseGameInfo:
        board, game = self.game.board, self.game
        info = api.ResponseGameInfo(map_name=board.name, local_map_path=f"{board.name}.SC2Map", options=joined.options)
        info.player_info.add(
            player_id=BOT, type=api.Participant, race_requested=joined.race, race_actual=game.races[BOT]
        )
        info.player_info.add(
            player_id=COMPUTER, type=api.Computer, race_requested=opponent.race, difficulty=opponent.difficulty
        )
        raw = info.start_raw
        raw.map_size.y, raw.map_size.x = board.terrain.height.shape
        pack(board.terrain.height, raw.terrain_height)
        pack(board.terrain.buildable, raw.placement_grid)
        area = raw.playable_area
        area.p0.x, area.p0.y, area.p1.x, area.p1.y = board.terrain.area
        for x, y in board.starts:
            if (x, y) != game.starts[BOT]:
                raw.start_locations.add(x=x, y=y)
        return info

    def on_game_info(self, _: api.RequestGameInfo, response: api.ResponseGameInfo) -> None:
        response.CopyFrom(self.info)
        pack(self.observer.sight.pathing(), response.start_raw.pathing_grid)

    def on_data(self, _: api.RequestData, response: api.ResponseData) -> None:
        response.CopyFrom(game_data())

    def on_observation(self, request: api.RequestObservation, response: api.ResponseObservation) -> None:
        if self.setup.realtime:
            time.sleep(max(self.began + request.game_loop / LOOPS_PER_SECOND - time.monotonic(), 0))
            self._play(int((time.monotonic() - self.began) * LOOPS_PER_SECOND) - self.game.loop)
        self.observer.observe(response)
        for message in self.chat:
            response.chat.add(player_id=BOT, message=message)
        self.chat.clear()
        if self.status == api.ended:
            winners = self.game.winners
            for player in (BOT, COMPUTER):
                result = api.Tie if not winners else api.Victory if player in winners else api.Defeat
                response.player_result.add(player_id=player, result=result)

    def on_action(self, request: api.RequestAction, response: api.ResponseAction) -> None:
        for action in request.actions:
            result = error_pb2.NotSupported
            if action.action_raw.HasField("unit_command"):
                result = self._command(action.action_raw.unit_command)
            elif action.HasField("action_chat"):
                self.chat.append(action.action_chat.message)
                result = error_pb2.Success
            response.result.append(result)

    def _command(self, command: raw_pb2.ActionRawUnitCommand) -> int:
        target, aim = 0, command.target_world_space_pos
        place = (aim.x, aim.y) if command.HasField("target_world_space_pos") else None
        if command.target_unit_tag:
            if (real := self.observer.sight.real_tag(command.target_unit_tag)) is None:
                return error_pb2.Error
            target = real
        return self.game.order(BOT, [*command.unit_tags], command.ability_id, target, place, command.queue_command)

    def on_query(self, request: query_pb2.RequestQuery, response: query_pb2.ResponseQuery) -> None:
        queries.answer(self.observer.sight, request, response)

    def on_debug(self, request: api.RequestDebug, _: api.ResponseDebug) -> None:
        for command in request.debug:
            debug.obey(self.observer.sight, command)

    def on_step(self, request: api.RequestStep, response: api.ResponseStep) -> None:
        if self.setup.realtime:
            raise Refusal("A realtime game cannot be stepped")
        self._play(max(request.count, 1))
        response.simulation_loop = self.game.loop

    def _play(self, loops: int) -> None:
        game = self.game
        end = min(game.loop + loops, self.setup.last_loop)
        while game.loop < end and game.winners is None:
            if self.computer and game.loop % THINK_EVERY == 0:
                self.computer.think()
            game.advance(min(end - game.loop, THINK_EVERY - game.loop % THINK_EVERY))
        if game.winners is not None or game.loop >= self.setup.last_loop:
            self.status = api.ended

    def on_leave_game(self, _: api.RequestLeaveGame, __: api.ResponseLeaveGame) -> None:
        self.status = api.launched

    def on_quit(self, _: api.RequestQuit, __: api.ResponseQuit) -> None:
        self.status = api.quit
