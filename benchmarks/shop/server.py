"""Serving shops from one thread of the benchmark's own process, whose CPU is never counted."""

import asyncio
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from aiohttp import web

ROBOTS = """User-agent: *
Disallow: /cart
Disallow: /checkout/
Disallow: /account/
Disallow: /search
Disallow: /*?*sort=
Disallow: /*?*sessionid=
Allow: /account/login$
"""

Answer = Callable[[web.BaseRequest], web.StreamResponse]


@dataclass
class Site:
    answer: Answer
    url: str = ""
    # When each request arrived, on the monotonic clock.
    log: list[float] = field(default_factory=list)

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        self.log.append(time.monotonic())
        return web.Response(text=ROBOTS) if request.path == "/robots.txt" else self.answer(request)


def serve(answer: Answer) -> Site:
    """A site on a port of its own, and so a provider of its own, for as long as the process lives."""
    return asyncio.run_coroutine_threadsafe(_open(Site(answer)), _loop()).result()


async def _open(site: Site) -> Site:
    handler = web.Server(site.handle, access_log=None)
    server = await asyncio.get_running_loop().create_server(handler, "127.0.0.1", 0)
    site.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    return site


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="shops", daemon=True).start()
    return loop
