"""What a page is loading, as Chromium's network events tell it."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from playwright.async_api import CDPSession

from scraping.failures import FetchError
from scraping.fetch.status import THROTTLING
from scraping.size_caps import too_large
from scraping.urls import site_host

Event = dict[str, Any]

_CONTENT_TYPES = ("XHR", "Fetch", "Script")
# Chat widgets and trackers hold requests open for as long as the page lives, and a reply that no script
# reads never finishes.
_LINGER_SECONDS = 2.0
_CACHE_BUSTER = re.compile(r"\d{10,}")


@dataclass(slots=True)
class _Pending:
    own_site: bool
    active_at: float
    answered: bool = False


def is_own_site(url: str, page_url: str) -> bool:
    return f".{site_host(url)}".endswith(f".{site_host(page_url)}")


class Traffic:
    def __init__(self, session: CDPSession, max_bytes: int, fail: Callable[[FetchError], None]) -> None:
        self._max_bytes = max_bytes
        self._fail = fail
        self._sizes: Counter[str] = Counter()
        self._pending: dict[str, _Pending] = {}
        self._repeats: Counter[tuple[str, str]] = Counter()
        # Scripts' requests to the page's own site that broke off or were turned away.
        self.faults = 0
        # Data requests that wait for a turn now, and those that have had one.
        self.held = self.released = 0
        session.on("Network.requestWillBeSent", self._started)
        session.on("Network.responseReceived", self._answered)
        session.on("Network.dataReceived", self._received)
        session.on("Network.loadingFinished", self._finished)
        session.on("Network.loadingFailed", self._failed)

    def busy(self, *, patient: bool) -> bool:
        """Whether content may be on its way. With `patient`, every open request counts, however old."""
        recent = time.monotonic() - _LINGER_SECONDS
        return any(
            patient or request.active_at > recent or (request.own_site and not request.answered)
            for request in self._pending.values()
        )

    @contextmanager
    def holding(self, request_id: str) -> Iterator[None]:
        self.held += 1
        try:
            yield
        finally:
            self.held -= 1
            self.released += 1
            if request := self._pending.get(request_id):
                request.active_at = time.monotonic()

    def start_over(self) -> None:
        """What is open now is not what a scroll or a click is about to ask for."""
        self._pending.clear()
        self._repeats.clear()

    def _started(self, event: Event) -> None:
        # A worker's script has no loader, and its end is reported to the worker.
        if (
            event.get("type") not in _CONTENT_TYPES
            or not event["loaderId"]
            or self._is_polling(event["request"])
        ):
            return
        own_site = is_own_site(event["request"]["url"], event["documentURL"])
        self._pending[event["requestId"]] = _Pending(own_site, time.monotonic())

    def _is_polling(self, request: Event) -> bool:
        same = (_CACHE_BUSTER.sub("", request["url"]), request.get("postData", ""))
        self._repeats[same] += 1
        return self._repeats[same] > 2

    def _answered(self, event: Event) -> None:
        status = event["response"]["status"]
        if status in (403, *THROTTLING) or status >= 500:
            self._failed(event)
        elif request := self._pending.get(event["requestId"]):
            request.answered, request.active_at = True, time.monotonic()

    def _received(self, event: Event) -> None:
        if request := self._pending.get(event["requestId"]):
            request.active_at = time.monotonic()
        self._sizes[event["requestId"]] += event["dataLength"]
        if self._sizes[event["requestId"]] > self._max_bytes:
            self._fail(too_large(self._max_bytes))

    def _finished(self, event: Event) -> None:
        self._pending.pop(event["requestId"], None)

    def _failed(self, event: Event) -> None:
        request = self._pending.pop(event["requestId"], None)
        if request and request.own_site and not event.get("canceled"):
            self.faults += 1
