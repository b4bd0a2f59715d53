"""The two ways to reach a session: in this process, or over a loopback websocket."""

import asyncio
from collections.abc import Callable

from aiohttp import WSMsgType, web

from sim.protocol.session import Session


async def converse(session: Session, request: bytes) -> bytes:
    session.take(request)
    await asyncio.sleep(session.delay)  # even with none: Ctrl-C and the other bot get their turn only where this yields
    while session.is_waiting:
        session.room.changed.clear()
        await session.room.changed.wait()
    return session.answer()


class LocalSocket:
    """All that python-sc2 needs of a websocket."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._response = b""

    async def send_bytes(self, request: bytes) -> None:
        self._response = await converse(self._session, request)

    async def receive_bytes(self) -> bytes:
        return self._response

    async def close(self) -> None:
        self._session.room.quit(self._session.seat)


async def serve(
    session: Session, port: int, when_listening: Callable[[int], None], patience: float | None = None
) -> None:
    """Serves one client on 127.0.0.1 until it hangs up or is silent for `patience` seconds. Port 0 is any free one."""
    taken, done = asyncio.Lock(), asyncio.Event()

    async def talk(request: web.Request) -> web.StreamResponse:
        # Browsers name an origin, and no page that the user has open should drive the game.
        if taken.locked() or "Origin" in request.headers:
            raise web.HTTPForbidden
        async with taken:
            socket = web.WebSocketResponse(compress=False, timeout=1, autoping=session.takes_pings)
            await socket.prepare(request)
            try:
                while (message := await socket.receive(patience)).type == WSMsgType.BINARY:
                    answer = await converse(session, message.data)
                    if session.hangs_up:
                        break
                    await socket.send_bytes(answer)
            except (TimeoutError, ConnectionError):
                pass  # either way, the client has left
            finally:
                session.room.quit(session.seat)
                done.set()
            return socket

    app = web.Application()
    app.router.add_get("/sc2api", talk)
    runner = web.AppRunner(app, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
        when_listening(runner.addresses[0][1])
        await done.wait()
    finally:
        await runner.cleanup()
