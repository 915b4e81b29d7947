"""What a page is loading, as Chromium's network events tell it."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from playwright.async_api import CDPSession

from scraping.failures import FetchError
from scraping.fetch.size_caps import too_large
from scraping.urls import site_host

Event = dict[str, Any]

_CONTENT_TYPES = ("XHR", "Fetch", "Script")
# Chat widgets and trackers hold requests open for as long as the page lives.
_FOREIGN_SECONDS = 2.0


class Traffic:
    def __init__(self, session: CDPSession, max_bytes: int, fail: Callable[[FetchError], None]) -> None:
        self._max_bytes = max_bytes
        self._fail = fail
        self._sizes: Counter[str] = Counter()
        # The start of each open request, and whether it goes to the page's own site.
        self._pending: dict[str, tuple[float, bool]] = {}
        # Scripts' requests to the page's own site that broke off or were turned away.
        self.faults = 0
        session.on("Network.requestWillBeSent", self._started)
        session.on("Network.responseReceived", self._answered)
        session.on("Network.dataReceived", self._received)
        session.on("Network.loadingFinished", self._finished)
        session.on("Network.loadingFailed", self._failed)

    def busy(self, *, patient: bool) -> bool:
        """Whether content may be on its way. Only the patient wait long for other sites."""
        recent = time.monotonic() - _FOREIGN_SECONDS
        return any(patient or own or started > recent for started, own in self._pending.values())

    def forget_pending(self) -> None:
        self._pending.clear()

    def _started(self, event: Event) -> None:
        # A worker's script has no loader, and its end is reported to the worker.
        if event.get("type") in _CONTENT_TYPES and event["loaderId"]:
            host, site = site_host(event["request"]["url"]), site_host(event["documentURL"])
            self._pending[event["requestId"]] = (time.monotonic(), f".{host}".endswith(f".{site}"))

    def _answered(self, event: Event) -> None:
        status = event["response"]["status"]
        if status in (403, 429) or status >= 500:
            self._failed(event)

    def _received(self, event: Event) -> None:
        self._sizes[event["requestId"]] += event["dataLength"]
        if self._sizes[event["requestId"]] > self._max_bytes:
            self._fail(too_large(self._max_bytes))

    def _finished(self, event: Event) -> None:
        self._pending.pop(event["requestId"], None)

    def _failed(self, event: Event) -> None:
        _, own = self._pending.pop(event["requestId"], (0.0, False))
        self.faults += own and not event.get("canceled")
