"""One client's conversation with the engine: a request's bytes in, a response's bytes out."""

import time
from collections.abc import Callable
from functools import cached_property

import numpy as np
from google.protobuf.message import DecodeError
from s2clientprotocol import common_pb2, query_pb2
from s2clientprotocol import sc2api_pb2 as api

from gamedata.mistakes import Mistake
from gamedata.names import as_text
from maps.board import Board
from maps.terrain import pack
from sim.game import Game
from sim.protocol import actions, debug, queries
from sim.protocol.data import game_data
from sim.protocol.game_info import describe
from sim.protocol.observation import Observer
from sim.protocol.refusal import Refusal
from sim.protocol.room import GUEST, HOST, Room, Setup

VERSION = "5.0.14"  # the balance that the engine plays
LONGEST_WAIT = 60  # seconds, for a loop of a realtime game
_NEEDS_GAME = {"game_info", "data", "observation", "action", "step", "query", "debug", "leave_game"}


class Session:
    """`take` a request, wait while it `is_waiting` and for its `delay`, then `answer` it."""

    takes_pings = True  # of the websocket

    def __init__(self, find_board: Callable[[str], Board], room: Room | None = None, seat: int = HOST) -> None:
        """`find_board` takes the path of the map that the client asks for. A GUEST may join before the game is made."""
        self.find_board, self.room, self.seat = find_board, room or Room(), seat
        self.room.has_guest |= seat == GUEST
        self._stage = api.launched
        self._request, self._error = api.Request(), ""
        self._until = 0  # the loop that its last step asked for
        self._chat_read, self._has_observed = 0, False
        self._echo: list[api.Action] = []

    @property
    def game(self) -> Game:
        assert self.room.game
        return self.room.game

    @property
    def setup(self) -> Setup:
        assert self.room.setup
        return self.room.setup

    @cached_property
    def observer(self) -> Observer:
        return Observer(self.game, self.seat, self.room.build)

    @cached_property
    def _info(self) -> api.ResponseGameInfo:
        return describe(self.room, self.seat)

    @property
    def status(self) -> int:
        return api.init_game if self._stage == api.launched and self.room.setup and self.seat == HOST else self._stage

    def handle(self, message: bytes) -> bytes:
        """For a game with no other bot to wait for."""
        self.take(message)
        if self.delay:
            time.sleep(self.delay)
        return self.answer()

    def take(self, message: bytes) -> None:
        self._request, self._error = api.Request(), ""
        try:
            self._request.ParseFromString(message)
            kind = self._request.WhichOneof("request")
            self._check(kind)
            if kind == "join_game":
                self.room.join(self.seat, self._request.join_game)
            elif kind == "step":
                self._until = self.game.loop + max(self._request.step.count, 1)
                self.room.step(self.seat, self._until)
        except (Refusal, DecodeError) as refusal:
            self._error = str(refusal)

    def _check(self, kind: str | None) -> None:
        if kind in _NEEDS_GAME and self.status not in (api.in_game, api.ended):
            raise Refusal("A game has not been started yet")
        if kind in ("action", "step", "query", "debug") and self.status == api.ended:
            raise Refusal("Game has already ended")
        if not hasattr(self, f"on_{kind}"):
            raise Refusal(f"The practice engine does not support the request {kind}")
        if kind == "step" and self.setup.realtime:
            raise Refusal("A realtime game cannot be stepped")
        if kind == "join_game" and (self.seat in self.room.joined or not (self.room.setup or self.seat == GUEST)):
            raise Refusal("No game is waiting for a player")

    @property
    def hangs_up(self) -> bool:
        """Whether the socket is to be closed in place of the next answer. The game itself never does that."""
        return False

    @property
    def is_waiting(self) -> bool:
        """For the other bot to join or to step."""
        kind, room = None if self._error else self._request.WhichOneof("request"), self.room
        return (kind == "join_game" and not room.game) or (
            kind == "step" and self.game.loop < self._until and not room.is_over
        )

    @property
    def delay(self) -> float:
        """Seconds until the loop that a realtime observation asks for."""
        if self._error or not self._request.HasField("observation") or not self.setup.realtime or self.room.is_over:
            return 0
        return min(max(self.room.seconds_until(self._request.observation.game_loop) + 1e-3, 0), LONGEST_WAIT)

    def answer(self) -> bytes:
        request, response = self._request, api.Response()
        if request.HasField("id"):
            response.id = request.id
        try:
            if self._error:
                raise Refusal(self._error)
            kind = request.WhichOneof("request")
            getattr(response, kind).SetInParent()
            getattr(self, f"on_{kind}")(getattr(request, kind), getattr(response, kind))
        except Refusal as refusal:
            response.ClearField("response")
            response.error.append(str(refusal))
        response.status = self.status
        return response.SerializeToString()

    def _note_the_end(self) -> None:
        if self.room.is_over:
            self._stage = api.ended

    def on_ping(self, _: api.RequestPing, response: api.ResponsePing) -> None:
        build = self.room.build
        response.game_version, response.base_build, response.data_build = f"{VERSION}.{build}", build, build

    def on_create_game(self, request: api.RequestCreateGame, response: api.ResponseCreateGame) -> None:
        if self.status not in (api.launched, api.ended) or self.seat == GUEST:
            raise Refusal("Already in a game")
        players = sorted(request.player_setup, key=lambda player: player.type)
        expected = (
            [[api.Participant, api.Participant]]
            if self.room.has_guest
            else [[api.Participant], [api.Participant, api.Computer]]
        )
        if [player.type for player in players] not in expected:
            response.error = api.ResponseCreateGame.InvalidPlayerSetup
            takes = "two participants" if self.room.has_guest else "one participant and at most one computer"
            response.error_details = f"This game takes {takes}"
            return
        try:
            board = self.find_board(as_text(request.local_map.map_path))
        except Mistake as mistake:
            response.error, response.error_details = api.ResponseCreateGame.InvalidMapPath, str(mistake)
            return
        if self.status == api.ended:
            self._leave()
        seed = request.random_seed if request.HasField("random_seed") else int(np.random.default_rng().integers(2**32))
        opponent = players[1] if len(players) > 1 else api.PlayerSetup(type=api.Computer, race=common_pb2.Random)
        self.room.create(Setup(board, opponent, len(players) == 1, seed, request.realtime))

    def on_join_game(self, _: api.RequestJoinGame, response: api.ResponseJoinGame) -> None:
        self._stage, response.player_id = api.in_game, self.seat

    def on_game_info(self, _: api.RequestGameInfo, response: api.ResponseGameInfo) -> None:
        response.CopyFrom(self._info)
        pack(self.observer.sight.pathing(), response.start_raw.pathing_grid)

    def on_data(self, _: api.RequestData, response: api.ResponseData) -> None:
        response.CopyFrom(game_data())

    def on_observation(self, _: api.RequestObservation, response: api.ResponseObservation) -> None:
        if self.setup.realtime:
            self.room.catch_up()
            if self._has_observed:  # a client needs one frame of a game that is not over
                self._note_the_end()
        self._has_observed = True
        self.observer.observe(response)
        for player, message, is_private in self.room.chat[self._chat_read :]:
            if player == self.seat or not is_private:
                response.chat.add(player_id=player, message=message)
        response.actions.extend(self._echo)
        self._chat_read, self._echo = len(self.room.chat), []
        if self.status == api.ended:
            winners = self.room.winners
            for player in (HOST, GUEST):
                result = api.Tie if not winners else api.Victory if player in winners else api.Defeat
                response.player_result.add(player_id=player, result=result)

    def on_action(self, request: api.RequestAction, response: api.ResponseAction) -> None:
        for action in request.actions:
            result = actions.carry_out(self.room, self.observer.sight, action)
            response.result.append(result)
            if result == actions.SUCCESS and action.HasField("action_raw"):
                action.game_loop = self.game.loop
                self._echo.append(action)

    def on_query(self, request: query_pb2.RequestQuery, response: query_pb2.ResponseQuery) -> None:
        queries.answer(self.observer.sight, request, response)

    def on_debug(self, request: api.RequestDebug, _: api.ResponseDebug) -> None:
        for command in request.debug:
            debug.obey(self.observer.sight, command)

    def on_step(self, _: api.RequestStep, response: api.ResponseStep) -> None:
        response.simulation_loop = self.game.loop
        self._note_the_end()

    def on_leave_game(self, _: api.RequestLeaveGame, __: api.ResponseLeaveGame) -> None:
        self._leave()

    def on_quit(self, _: api.RequestQuit, __: api.ResponseQuit) -> None:
        self.room.quit(self.seat)
        self._stage = api.quit

    def _leave(self) -> None:
        self.room.quit(self.seat)
        if not self.room.has_guest:
            self.room.clear()
        self._stage, self._chat_read, self._echo, self._has_observed = api.launched, 0, [], False
        for cached in ("observer", "_info"):
            self.__dict__.pop(cached, None)
