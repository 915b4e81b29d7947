"""The pool's bound on open contexts, and the queue for them."""

import asyncio
import time

from scraping.failures import CapacityFailure, Shortage
from scraping.fetch.deadline import Deadline

# A page that got its slot at the last moment would time out, and the shop would get the blame.
_PAGE_SECONDS = 10.0


class Slots:
    def __init__(self, count: int) -> None:
        self._count = count
        self._free = asyncio.Semaphore(count)
        self._waiting = 0
        self._usual_seconds = 3.0

    async def take(self, deadline: Deadline) -> float:
        """Waits in line. Returns the time to pass to `give_back`."""
        remaining = deadline.remaining()
        self._waiting += 1
        try:
            async with asyncio.timeout(remaining - min(remaining / 2, _PAGE_SECONDS)):
                await self._free.acquire()
        except TimeoutError:
            detail = f"All {self._count} browser contexts are busy, with {self._waiting} waiting."
            raise CapacityFailure(Shortage.BROWSER_SLOTS, detail, retry_after=self._queue_seconds()) from None
        finally:
            self._waiting -= 1
        return time.monotonic()

    def give_back(self, taken_at: float) -> None:
        self._usual_seconds += (time.monotonic() - taken_at - self._usual_seconds) / 5
        self._free.release()

    def _queue_seconds(self) -> float:
        return max(1.0, round(self._waiting * self._usual_seconds / self._count, 1))
