"""Keeps a working Chromium at hand: starts one on demand and replaces one that is dead, worn or idle."""

import asyncio
import time
from collections import Counter
from contextlib import suppress

from scraping.fetch.browser import process
from scraping.fetch.browser.process import Chromium

IDLE_SECONDS = 300.0
_CHECK_SECONDS = 1.0


class Keeper:
    def __init__(self) -> None:
        self._current: Chromium | None = None
        self._launch: asyncio.Task[None] | None = None
        self._watches: dict[Chromium, asyncio.Task[None]] = {}
        self._users: Counter[Chromium] = Counter()
        self._last_used = 0.0

    async def borrow(self, executable: str) -> Chromium:
        if self._current and self._current.worn_out():
            self._current = None
        while self._current is None or self._current.lost.is_set():
            if self._launch is None or self._launch.done():
                self._launch = asyncio.create_task(self._start(executable))
                # Marks a failure as seen, in case every caller has left by then.
                self._launch.add_done_callback(asyncio.Task.exception)
            # One caller's deadline must not end the launch that others wait for.
            await asyncio.shield(self._launch)
        self._users[self._current] += 1
        self._current.pages += 1
        return self._current

    def give_back(self, chromium: Chromium) -> None:
        self._users -= Counter([chromium])
        self._last_used = time.monotonic()

    async def close(self) -> None:
        if self._launch:
            await asyncio.wait([self._launch])
        for chromium in self._watches:
            chromium.lost.set()
        await asyncio.gather(*self._watches.values())

    async def _start(self, executable: str) -> None:
        self._current = await Chromium.launch(executable)
        self._last_used = time.monotonic()
        self._watches[self._current] = asyncio.create_task(self._watch(self._current))

    async def _watch(self, chromium: Chromium) -> None:
        while await chromium.answers(process.FROZEN_SECONDS) and self._needed(chromium):
            with suppress(TimeoutError):
                await asyncio.wait_for(chromium.lost.wait(), _CHECK_SECONDS)
        await chromium.end()
        del self._watches[chromium]

    def _needed(self, chromium: Chromium) -> bool:
        recently_used = time.monotonic() - self._last_used < IDLE_SECONDS
        return chromium in self._users or (chromium is self._current and recently_used)
