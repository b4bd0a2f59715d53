"""The one wrapper round the websocket, whichever game is at its other end."""

from typing import Protocol

from s2clientprotocol import sc2api_pb2 as api
from sc2.protocol import ConnectionAlreadyClosedError

from bot.ids import Ids
from maps.board import PARTS


class Socket(Protocol):
    async def send_bytes(self, data: bytes, /) -> None: ...

    async def receive_bytes(self) -> bytes: ...


class Translator:
    """Translates ids by name in both directions, and keeps the first frame."""

    def __init__(self, socket: Socket) -> None:
        self._socket = socket
        self._ids: Ids | None = None
        self.data = api.ResponseData()  # in python-sc2's ids
        self.first: dict[str, bytes] = {}  # the parts of a map file, as the game sent them

    async def send_bytes(self, message: bytes) -> None:
        request = api.Request.FromString(message)
        if self._ids and request.WhichOneof("request") in ("action", "query"):
            self._ids.request(request)
            message = request.SerializeToString()
        try:
            await self._socket.send_bytes(message)
        except OSError as error:
            raise ConnectionAlreadyClosedError("Connection already closed.") from error

    async def receive_bytes(self) -> bytes:
        response = api.Response.FromString(await self._socket.receive_bytes())
        kind = response.WhichOneof("response")
        if (part := f"{kind}.pb") in PARTS and part not in self.first:
            self.first[part] = getattr(response, kind).SerializeToString()
        if kind == "data":
            self._ids = Ids(response.data)
            self.data = self._ids.data(response.data)
            response.data.CopyFrom(self.data)
        elif self._ids and kind == "observation":
            self._ids.observation(response.observation)
        elif self._ids:
            for unit in response.query.abilities:
                self._ids.abilities.rewrite(unit.abilities, "ability_id")
        return response.SerializeToString()
