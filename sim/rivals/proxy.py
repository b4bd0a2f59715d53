"""The game as a bot meets it on AI Arena, behind the ladder's proxy."""

from time import monotonic

from google.protobuf.message import DecodeError, Message
from s2clientprotocol import error_pb2
from s2clientprotocol import sc2api_pb2 as api

from maps.practice import load_board
from sim.protocol.room import LADDER_BUILD, Room, Setup
from sim.protocol.session import Session

# The ladder's maps renumber a few recent ids. Here all are, so that a short game meets some.
_SHIFTS = {
    **dict.fromkeys(("unit_id", "unit_type", "unit_alias", "tech_alias", "tech_requirement"), 1),
    **dict.fromkeys(("upgrade_id", "upgrade_ids", "buff_id", "buff_ids", "effect_id"), 1),
    **dict.fromkeys(("ability_id", "remaps_to_ability_id"), 7000),
}
_WITHOUT_IDS = {"pos", "score", "map_state", "game_info", "target_world_space_pos", "weapons", "rally_targets"}


def renumber(message: Message, sign: int) -> None:
    """Shifts every id in a message up, or back down. One that cannot have been shifted becomes 0, which is none."""
    for field, value in message.ListFields():
        if (shift := _SHIFTS.get(field.name, 0) * sign) and isinstance(value, int):
            setattr(message, field.name, value and max(value + shift, 0))
        elif shift:
            value[:] = [one + shift for one in value]
        elif field.message_type and field.name not in _WITHOUT_IDS:
            for part in [value] if isinstance(value, Message) else value:
                renumber(part, sign)


class Proxied(Session):
    def on_debug(self, request: api.RequestDebug, _: api.ResponseDebug) -> None:
        """The ladder answers debug requests, and does nothing."""


class LadderSession(Proxied):
    """Notes what the ladder would hold against a bot."""

    takes_pings = False

    def __init__(self, setup: Setup, race: int, start_port: int) -> None:
        super().__init__(load_board, Room(LADDER_BUILD))
        self.room.create(setup)
        self.race, self.start_port = race, start_port
        self.offence = ""
        self.joined_at: float | None = None
        self.orders_taken = 0

    def take(self, message: bytes) -> None:
        try:
            request = api.Request.FromString(message)
        except DecodeError:
            request = api.Request()
        kind = request.WhichOneof("request")
        if kind == "join_game":
            self._admit(request.join_game)
        elif self.joined_at is None and kind != "ping":
            self.offence = f"it sent a {kind} request before joining"
        elif kind in ("action", "query"):
            renumber(request, -1)
        super().take(request.SerializeToString())

    def _admit(self, request: api.RequestJoinGame) -> None:
        if [ports.base_port // 10 for ports in request.client_ports[:1]] != [self.start_port // 10]:
            self.offence = "it joined with other ports than those that --StartPort gives"
        request.race, request.player_name, self.joined_at = self.race, "Checked", monotonic()

    @property
    def hangs_up(self) -> bool:
        return bool(self.offence) or self.room.winners == []

    def answer(self) -> bytes:
        response = api.Response.FromString(super().answer())
        self.orders_taken += sum(
            result == error_pb2.Success and action.HasField("action_raw")
            for action, result in zip(self._request.action.actions, response.action.result, strict=False)
        )
        renumber(response, 1)
        return response.SerializeToString()
