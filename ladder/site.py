"""AI Arena's HTTP API. The token goes to the API's own origin and nowhere else, and into no message."""

import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import ClientError, ClientResponse, ClientSession, ClientTimeout, DummyCookieJar, FormData
from yarl import URL

from gamedata.mistakes import Mistake, printable

PAGE = 100
LARGEST_REPLY = 16 << 20  # bytes of JSON
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_STATUSES = {
    400: "the site refused it",
    401: "the site refused the token in AIARENA_TOKEN",
    403: "the token in AIARENA_TOKEN is wrong, or the bot is someone else's",
    404: "the site has no such thing; check --bot-id and --api-url",
    413: "the site finds it too large",
    429: "the site has had too many requests; try again later",
}


class Gone(Mistake):
    """The site has nothing at that address. It deletes old logs and replays."""


def md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def _origin(url: URL) -> tuple[str, str | None, int | None]:
    return url.scheme, url.host, url.port


def _checked_address(api_url: str) -> URL:
    try:
        base = URL(api_url.strip().rstrip("/") + "/")
    except ValueError:
        base = URL()
    if base.scheme not in ("http", "https") or not base.host or base.user or base.query:
        raise Mistake("--api-url must be an address such as https://aiarena.net/api/")
    if base.scheme == "http" and base.host not in _LOOPBACK:
        raise Mistake("--api-url must start with https://, or the token would travel in the clear")
    return base


class Site:
    def __init__(self, session: ClientSession, base: URL, token: str) -> None:
        self._session, self._base, self._token = session, base, token

    @classmethod
    @asynccontextmanager
    async def open(cls, api_url: str, token: str) -> AsyncIterator["Site"]:
        base, token = _checked_address(api_url), token.strip().strip("\"'").removeprefix("Token ")
        if not token:
            raise Mistake("set AIARENA_TOKEN to the API token from your profile on the site")
        if not all(" " < character <= "~" for character in token):
            raise Mistake("AIARENA_TOKEN has spaces or characters that no token has")
        timeout = ClientTimeout(sock_connect=20, sock_read=120)
        async with ClientSession(timeout=timeout, cookie_jar=DummyCookieJar()) as session:
            yield cls(session, base, token)

    async def get(self, path: str, **query: int | str) -> dict[str, Any]:
        return _parsed(await self._fetch(self._base.join(URL(path)).with_query(query), path, LARGEST_REPLY), path)

    async def listed(self, path: str, most: int, **query: int | str) -> list[dict[str, Any]]:
        """Page by page."""
        rows: list[dict[str, Any]] = []
        while len(rows) < most:
            page = await self.get(path, **query, limit=min(PAGE, most - len(rows)), offset=len(rows))
            if not (isinstance(found := page.get("results"), list) and all(isinstance(row, dict) for row in found)):
                raise Mistake(f"{path}: the site's answer is not a list; check --api-url")
            rows += found
            if not (found and page.get("next")):
                break
        return rows[:most]

    async def download(self, link: str, what: str, largest: int) -> bytes:
        """A link may be a signed address on another host, whose signature must stay as it is."""
        try:
            url = self._base.join(URL(link, encoded=True))
        except ValueError as error:
            raise Mistake(f"{what}: the site gave a broken link") from error
        return await self._fetch(url, what, largest)

    async def upload(self, bot: int, content: bytes) -> None:
        """Any other field could publish the code, or overwrite the bot's wiki page."""
        form = FormData()
        form.add_field("bot_zip", content, filename="bot.zip", content_type="application/zip")
        await self._fetch(self._base / f"bots/{bot}/", "the upload", LARGEST_REPLY, form)

    async def _fetch(self, url: URL, what: str, largest: int, form: FormData | None = None) -> bytes:
        """aiohttp drops the token when a redirect leaves the origin. An upload follows none."""
        headers = {"Authorization": f"Token {self._token}"} if _origin(url) == _origin(self._base) else {}
        method = "PATCH" if form else "GET"
        try:
            async with self._session.request(
                method, url, headers=headers, data=form, allow_redirects=not form
            ) as reply:
                content = await _read(reply, what, largest)
        except (ClientError, TimeoutError) as error:
            # Its text may hold a signed address.
            cause = getattr(error, "strerror", None) or type(error).__name__
            raise Mistake(f"{what}: the connection to {url.host} failed or broke off ({cause})") from None
        if not 200 <= reply.status < 300:
            raise self._refusal(reply, content, what)
        return content

    def _refusal(self, reply: ClientResponse, content: bytes, what: str) -> Mistake:
        status, at_home = reply.status, _origin(reply.url) == _origin(self._base)
        cause = _STATUSES.get(status) if at_home else f"{reply.url.host} does not hand it over"
        cause = cause or ("the site has moved; check --api-url" if status < 400 else "the site failed; try again later")
        if status in (400, 403) and at_home and reply.content_type == "application/json":
            told = content.decode(errors="replace").replace(self._token, "***")
            cause += ": " + printable(told)[:300]
        return (Gone if status in (404, 410) else Mistake)(f"{what}: {cause} (HTTP {status})")


def _parsed(content: bytes, what: str) -> dict[str, Any]:
    try:
        return {**json.loads(content)}
    except (ValueError, TypeError, RecursionError) as error:
        raise Mistake(f"{what}: the site's answer is not what its API gives; check --api-url") from error


async def _read(reply: ClientResponse, what: str, largest: int) -> bytes:
    content = bytearray()
    async for chunk in reply.content.iter_chunked(1 << 16):
        content += chunk
        if max(len(content), reply.content_length or 0) > largest:
            raise Mistake(f"{what} is too large: over {largest >> 20} MB")
    return bytes(content)
