"""The two ways to reach a session: in this process, or over a loopback websocket."""

import asyncio
from collections.abc import Callable

from aiohttp import WSMsgType, web

from sim.protocol.session import Session


class LocalSocket:
    """All that python-sc2 needs of a websocket."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._response = b""

    async def send_bytes(self, request: bytes) -> None:
        await asyncio.sleep(0)  # Ctrl-C reaches a task only where it yields
        self._response = self._session.handle(request)

    async def receive_bytes(self) -> bytes:
        return self._response

    async def close(self) -> None:
        self._response = b""


async def serve(session: Session, port: int, when_listening: Callable[[int], None]) -> None:
    """Serves one client on 127.0.0.1 until it hangs up. Port 0 takes any free one."""
    taken, done = asyncio.Lock(), asyncio.Event()

    async def talk(request: web.Request) -> web.StreamResponse:
        # Browsers name an origin, and no page that the user has open should drive the game.
        if taken.locked() or "Origin" in request.headers:
            raise web.HTTPForbidden
        async with taken:
            socket = web.WebSocketResponse()
            await socket.prepare(request)
            try:
                async for message in socket:
                    if message.type != WSMsgType.BINARY:
                        break
                    await socket.send_bytes(session.handle(message.data))
            finally:
                done.set()
            return socket

    app = web.Application()
    app.router.add_get("/sc2api", talk)
    runner = web.AppRunner(app)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
        when_listening(runner.addresses[0][1])
        await done.wait()
    finally:
        await runner.cleanup()
