"""A loopback server that answers as aiarena-web's API does, and a second one that stands for its file storage."""

import asyncio
import threading
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile, is_zipfile

from aiohttp import web

from ladder.site import md5

TOKEN, BOT = "0123456789abcdef0123456789abcdef01234567", 7


class FakeSite:
    def __init__(self):
        self.zip, self.data, self.data_enabled = b"", None, True
        self.matches = []  # (id, result, cause, opponent)
        self.fields, self.asked, self.storage_saw = [], [], []
        self.trouble = {}  # by the end of a path: a handler to take its place
        self.api = self.storage = ""

    def apps(self):
        api, storage = web.Application(middlewares=[self._gate], client_max_size=60 << 20), web.Application()
        api.add_routes(
            [
                web.get(f"/api/bots/{BOT}/", self._bot),
                web.patch(f"/api/bots/{BOT}/", self._patch),
                web.get(f"/api/bots/{BOT}/data/", self._to_storage),
                web.get("/api/match-participations/", self._participations),
                web.get("/api/match-participations/{id}/match-log/", self._to_storage),
                web.get("/api/results/", self._results),
            ]
        )
        storage.add_routes([web.route("*", "/{path:.*}", self._file)])
        return api, storage

    @web.middleware
    async def _gate(self, request, handler):
        self.asked.append((request.method, request.path_qs))
        if request.headers.get("Authorization") != f"Token {TOKEN}":
            return web.json_response({"detail": f"Invalid {request.headers.get('Authorization')}."}, status=403)
        return await next((one for end, one in self.trouble.items() if request.path.endswith(end)), handler)(request)

    async def _bot(self, _):
        return web.json_response(
            {
                "name": "Six\x1b[2Jfold",
                "plays_race": {"id": 1, "label": "T"},
                "bot_zip_md5hash": md5(self.zip),
                "bot_data_enabled": self.data_enabled,
                "bot_data": self.data and f"{self.api}bots/{BOT}/data/",
                "bot_data_md5hash": self.data and md5(self.data),
            }
        )

    async def _patch(self, request):
        form = await request.post()
        self.fields, content = list(form), form["bot_zip"].file.read()
        if not is_zipfile(BytesIO(content)) or "run.py" not in ZipFile(BytesIO(content)).namelist():
            return web.json_response({"bot_zip": ["Incorrect bot zip file structure."]}, status=400)
        self.zip = content
        return web.json_response({"bot_data_enabled": self.data_enabled})

    async def _to_storage(self, request):
        raise web.HTTPFound(f"{self.storage}{request.path}?signature=secret")

    async def _file(self, request):
        self.storage_saw.append(dict(request.headers))
        if "expired" in request.path:
            raise web.HTTPNotFound
        return web.Response(body=self.data if request.path.endswith("/data/") else request.raw_path.encode())

    def _page(self, request, rows):
        offset, limit = int(request.query.get("offset", 0)), min(int(request.query.get("limit", 100)), 100)
        more = str(request.url.update_query(offset=offset + limit)) if offset + limit < len(rows) else None
        return web.json_response({"count": len(rows), "next": more, "results": rows[offset : offset + limit]})

    async def _participations(self, request):
        assert (request.query["bot"], request.query["ordering"]) == (str(BOT), "-id")
        rows = [
            {"id": match + 9000, "match": match, "participant_number": 1 + match % 2, "result": result}
            | {"result_cause": cause, "elo_change": 3, "avg_step_time": 0.004}
            | {"match_log": f"{self.api}match-participations/{match + 9000}/match-log/"}
            for match, result, cause, _ in reversed(self.matches)
        ]
        return self._page(request, rows)

    async def _results(self, request):
        match = int(request.query["match"])
        opponent = next(one[3] for one in self.matches if one[0] == match)
        names = dict(zip(("bot1_name", "bot2_name"), ("Sixfold", opponent)[:: 1 - 2 * (match % 2)], strict=True))
        replay = f"{self.storage}/{'expired' if match == 13 else 'replay'}/{match}?signature=a%2Fb"
        return self._page(request, [names | {"game_steps": 9000, "replay_file": replay}])


@contextmanager
def running():
    site, loop = FakeSite(), asyncio.new_event_loop()
    runners = [web.AppRunner(app, shutdown_timeout=0.1) for app in site.apps()]
    for runner in runners:
        loop.run_until_complete(runner.setup())
        loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0).start())
    site.api, site.storage = (f"http://127.0.0.1:{runner.addresses[0][1]}" for runner in runners)
    site.api += "/api/"
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield site
    finally:
        for runner in runners:
            asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
