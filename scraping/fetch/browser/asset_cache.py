"""Scripts and styles that a shop's pages share, so that each fresh context need not ask for them again."""

import base64
import re
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import CDPSession, Error

from scraping import clock
from scraping.fetch.browser.document import fulfilment
from scraping.fetch.browser.traffic import Event
from scraping.size_caps import MIB

ASSET_TYPES = ("Script", "Stylesheet")
_MOST_BYTES = 48 * MIB
_LARGEST_ASSET = 8 * MIB
_LONGEST_SECONDS = 3600
_FILE = re.compile(r"[^?]*\.(?:m?js|css)(?:\?|$)")
_MAX_AGE = re.compile(r"\bmax-age=(\d{1,9})")


@dataclass(frozen=True, slots=True)
class _Asset:
    headers: dict[str, str]
    body: bytes
    expires_at: float


class AssetCache:
    """An asset serves one visitor only, since a script may hold prices that the next run must see afresh."""

    def __init__(self) -> None:
        self._assets: OrderedDict[tuple[str, str], _Asset] = OrderedDict()
        self._bytes = 0

    def answer(self, visitor: str, url: str) -> Event | None:
        """The fields of Fetch.fulfillRequest."""
        asset = self._assets.get((visitor, url))
        if asset is None or asset.expires_at < clock.monotonic():
            return None
        self._assets.move_to_end((visitor, url))
        return fulfilment(
            200, [{"name": name, "value": value} for name, value in asset.headers.items()], asset.body
        )

    def learn_from(self, session: CDPSession, visitor: str) -> None:
        arriving: dict[str, tuple[Event, int]] = {}

        def answered(event: Event) -> None:
            reply = event["response"]
            if (
                event["type"] in ASSET_TYPES
                and reply["status"] == 200
                and not self.answer(visitor, reply["url"])
            ):
                arriving[event["requestId"]] = reply, 0

        def received(event: Event) -> None:
            if known := arriving.get(event["requestId"]):
                arriving[event["requestId"]] = known[0], known[1] + event["dataLength"]

        async def finished(event: Event) -> None:
            reply, size = arriving.pop(event["requestId"], ({}, 0))
            if 0 < size <= _LARGEST_ASSET:
                with suppress(Error):
                    content = await session.send("Network.getResponseBody", {"requestId": event["requestId"]})
                    body = (
                        base64.b64decode(content["body"])
                        if content["base64Encoded"]
                        else content["body"].encode(errors="replace")
                    )
                    # Chromium gives text, which is the bytes that were sent only if they were UTF-8.
                    if len(body) == size:
                        self._keep(visitor, reply, body)

        session.on("Network.responseReceived", answered)
        session.on("Network.dataReceived", received)
        session.on("Network.loadingFinished", finished)

    def _keep(self, visitor: str, reply: Event, body: bytes) -> None:
        headers = {name.lower(): value.replace("\n", ", ") for name, value in reply["headers"].items()}
        control = headers.get("cache-control", "").lower()
        max_age = _MAX_AGE.search(control)
        # A script with neither a file name nor a max-age may be generated data, such as prices.
        if "no-store" in control or not (_FILE.match(reply["url"]) or (max_age and int(max_age[1]))):
            return
        if replaced := self._assets.pop((visitor, reply["url"]), None):
            self._bytes -= len(replaced.body)
        self._assets[visitor, reply["url"]] = _Asset(headers, body, clock.monotonic() + _LONGEST_SECONDS)
        self._bytes += len(body)
        while self._bytes > _MOST_BYTES:
            self._bytes -= len(self._assets.popitem(last=False)[1].body)
