"""Runs a visit on the event loop while the caller's thread answers its calls to the gate."""

import asyncio
import queue
from collections.abc import Callable, Coroutine
from typing import Any

from scraping.failures import Interrupted
from scraping.fetch import loop
from scraping.fetch.request import Request
from scraping.fetch.target import Target
from scraping.response import Response


class GateRelay:
    def __init__(self, request: Request) -> None:
        self._request = request
        # None says that the visit has ended.
        self._calls: queue.SimpleQueue[tuple[str, Callable[[], None]] | None] = queue.SimpleQueue()

    async def gate(self, url: str) -> None:
        passed = asyncio.Event()
        self._calls.put((url, passed.set))
        try:
            await asyncio.wait_for(passed.wait(), self._request.deadline.remaining())
        except TimeoutError:
            raise self._request.deadline.exceeded(Target.parse(url).authority) from None

    def run(self, visit: Coroutine[Any, Any, Response]) -> Response:
        future = loop.submit(visit)
        future.add_done_callback(lambda _: self._calls.put(None))
        try:
            while call := self._next_call():
                url, let_pass = call
                if self._request.gate:
                    self._request.gate(url)
                loop.event_loop().call_soon_threadsafe(let_pass)
            return future.result()
        finally:
            future.cancel()

    def _next_call(self) -> tuple[str, Callable[[], None]] | None:
        while not (self._request.stop and self._request.stop.is_set()):
            try:
                return self._calls.get(timeout=loop.STOP_CHECK_SECONDS)
            except queue.Empty:
                continue
        raise Interrupted
