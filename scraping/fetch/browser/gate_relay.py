"""Runs a visit on the event loop while the caller's thread answers its calls to the gate."""

import asyncio
import queue
from collections.abc import Callable, Coroutine
from typing import Any

from scraping.failures import Interrupted
from scraping.fetch import loop
from scraping.fetch.request import Request
from scraping.response import Response

# The gate to call, the address to call it with, and the callback that resumes the visit.
_Call = tuple[Callable[[str], None], str, Callable[[], None]]


class GateRelay:
    def __init__(self, request: Request) -> None:
        self._request = request
        # None says that the visit has ended.
        self._calls: queue.SimpleQueue[_Call | None] = queue.SimpleQueue()

    async def pass_gate(self, gate: Callable[[str], None] | None, url: str) -> None:
        if gate:
            passed = asyncio.Event()
            self._calls.put((gate, url, passed.set))
            await passed.wait()

    def run(self, visit: Coroutine[Any, Any, Response]) -> Response:
        future = loop.submit(visit)
        future.add_done_callback(lambda _: self._calls.put(None))
        try:
            while (call := self._next_call()) and not future.done():
                gate, url, let_pass = call
                gate(url)
                loop.event_loop().call_soon_threadsafe(let_pass)
            return future.result()
        finally:
            future.cancel()

    def _next_call(self) -> _Call | None:
        while not (self._request.stop and self._request.stop.is_set()):
            try:
                return self._calls.get(timeout=loop.CHECK_SECONDS)
            except queue.Empty:
                continue
        raise Interrupted
