"""Waiting for a provider's next turn."""

import math
import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.db import connection

from crawling.connections import limiter
from scraping.failures import CapacityFailure, Interrupted, Shortage
from sources.models import Provider

_SLOT_GRACE_SECONDS = 5


class TurnTooFar(CapacityFailure):
    """The provider's limits allow no request in the time that the caller can wait."""

    # Set when it was a redirect that could not be followed.
    resume_url = ""

    def __init__(self, provider: Provider, wait: float) -> None:
        detail = f"{provider.key} has no free turn for {wait:.1f} s."
        super().__init__(Shortage.PROVIDER_SLOTS, detail, retry_after=wait)


@dataclass
class Turns:
    provider: Provider
    holder: str
    stop: threading.Event
    urgent: bool = False
    before_wait: Callable[[float], None] | None = None
    on_first: Callable[[], object] | None = None
    # When the holder's last request went out, on the monotonic clock.
    asked_at: Callable[[], float | None] | None = None
    taken: int = 0
    _interval: float = 0
    _reported: float | None = None
    _turn_at: float = -math.inf
    _is_alone: bool = False

    def take(self, patience: float, crawl_delay: float = 0) -> None:
        """Returns when a request may go out."""
        give_up_at = time.monotonic() + patience
        while True:
            if self.stop.is_set():
                raise Interrupted
            # While nobody else takes turns, the first answer is known.
            if not (wait := (self._is_alone and self._rest_owed()) or self._ask(crawl_delay)):
                break
            turn_at = time.monotonic() + wait
            if turn_at > give_up_at:
                raise TurnTooFar(self.provider, wait)
            if self.before_wait:
                self.before_wait(wait)
            self.pause(turn_at - time.monotonic())
        now = time.monotonic()
        self._is_alone, self._turn_at = now - self._turn_at < 2 * self._interval, now
        if self.on_first and not self.taken:
            self.on_first()
        self.taken += 1
        connection.close()

    def pause(self, seconds: float) -> None:
        connection.close()
        self.stop.wait(seconds)

    def release(self) -> None:
        limiter().release(self.provider.key, self.holder, self._rest_owed())

    def _rest_owed(self) -> float:
        """A slow connect or a busy worker delays a request, and the next must not follow too soon."""
        asked_at = self.asked_at() if self.asked_at else None
        if asked_at is None or asked_at == self._reported:
            return 0
        self._reported = asked_at
        return max(asked_at + self._interval - time.monotonic(), 0)

    def _ask(self, crawl_delay: float) -> float:
        provider = self.provider
        self._interval = max(1 / provider.rate, crawl_delay) * provider.slowdown
        return limiter().acquire(
            provider.key,
            self.holder,
            interval=self._interval,
            # After a block, one probe goes first.
            concurrency=1 if provider.block_streak else provider.concurrency,
            hold_seconds=provider.timeout + _SLOT_GRACE_SECONDS,
            extra_delay=random.uniform(provider.delay_min, provider.delay_max),
            urgent=self.urgent,
            hold_off=self._rest_owed(),
        )
