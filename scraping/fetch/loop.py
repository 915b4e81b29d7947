"""The process's one event loop, and the way to it from a thread."""

import asyncio
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from scraping.failures import Interrupted

T = TypeVar("T")

STOP_CHECK_SECONDS = 0.2

_loops: dict[int, asyncio.AbstractEventLoop] = {}
_starting = threading.Lock()


def event_loop() -> asyncio.AbstractEventLoop:
    # Keyed by process, because a forked child inherits the loop but not its thread.
    process = os.getpid()
    with _starting:
        if process not in _loops:
            _loops[process] = asyncio.new_event_loop()
            threading.Thread(target=_loops[process].run_forever, name="fetch-loop", daemon=True).start()
        return _loops[process]


def submit(work: Coroutine[Any, Any, T]) -> Future[T]:
    return asyncio.run_coroutine_threadsafe(work, event_loop())


def run(work: Coroutine[Any, Any, T], stop: threading.Event | None = None) -> T:
    """The result of `work`, which is cancelled once `stop` is set."""
    if stop is not None and stop.is_set():
        work.close()
        raise Interrupted
    future = submit(work)
    try:
        while not _finishes_soon(future):
            if stop is not None and stop.is_set():
                raise Interrupted
        return future.result()
    finally:
        future.cancel()


def _finishes_soon(future: Future[T]) -> bool:
    try:
        future.exception(STOP_CHECK_SECONDS)
    except TimeoutError:
        return False
    return True
