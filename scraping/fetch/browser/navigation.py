"""The page's own document: every hop to it is gated, counted and judged before Chromium goes on."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from playwright.async_api import CDPSession

from scraping.failures import FetchError, Reason, ScrapeFailure
from scraping.fetch.body import HEAD_BYTES, cut_short, looks_cut_short
from scraping.fetch.browser.document import ASK_AGAIN, fulfilment, known_to_be_whole, read_document
from scraping.fetch.browser.gate_relay import GateRelay
from scraping.fetch.browser.gateway import Gateway
from scraping.fetch.browser.subrequests import ABORT, CONTINUE, Command, Subrequests
from scraping.fetch.browser.traffic import Event
from scraping.fetch.redirects import is_redirect, too_many_redirects
from scraping.fetch.request import Request
from scraping.fetch.target import Target
from scraping.response import Response
from scraping.size_caps import PAGE_BYTES, cap_by_content

_PATTERNS = [{"resourceType": "Document", "requestStage": "Response"}, {"urlPattern": "*"}]
_CUT_SHORT = re.compile(r"CONTENT_LENGTH_MISMATCH|INCOMPLETE_CHUNKED")


class NotAPage(FetchError):
    """The response is nothing to render: a feed, a download, a bare status."""

    def __init__(self, response: Response) -> None:
        self.response = response


class Navigation:
    def __init__(
        self,
        session: CDPSession,
        request: Request,
        gateway: Gateway,
        relay: GateRelay,
        subrequests: Subrequests,
        fail: Callable[[FetchError], None],
    ) -> None:
        self._session = session
        self._request = request
        self._gateway = gateway
        self._relay = relay
        self._subrequests = subrequests
        self._fail = fail
        self._frame = ""
        self._network_id = ""
        self._over_http1 = False
        self._repeated_url = ""
        self.target = Target.parse(request.url)
        self.hops = 0
        # The status and headers of the latest hop, once they are in.
        self.response: Response | None = None
        self.downloading = False
        self.loaded = False
        # While set, the page may not leave for another.
        self.pinned = False

    async def watch(self) -> None:
        self._frame = (await self._session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self._session.on("Fetch.requestPaused", self._paused)
        self._session.on("Network.responseReceived", self._answered)
        self._session.on("Network.loadingFinished", self._finished)
        self._session.on("Network.loadingFailed", self._failed)
        await self._session.send("Network.enable")
        await self._session.send("Fetch.enable", {"patterns": _PATTERNS})

    async def check_whole(self) -> None:
        """Chromium notices a cut only in a body that has a length or chunks."""
        response = self.response
        if response is None or response.url != self._repeated_url or not self._over_http1:
            return
        source = await self._session.send("Network.getResponseBody", {"requestId": self._network_id})
        if looks_cut_short(replace(response, body=source["body"].encode(errors="replace"))):
            raise cut_short()

    def failure(self, error: str) -> FetchError:
        """The meaning of one of Chromium's `net::ERR_` codes."""
        if known := self._gateway.failures.get(self.target.authority):
            return known
        if _CUT_SHORT.search(error):
            return cut_short()
        if self.response and "HTTP_RESPONSE_CODE_FAILURE" in error:
            return NotAPage(self.response)
        if "INVALID_AUTH_CREDENTIALS" in error:
            return NotAPage(Response(self.target.url, status=401))
        untrusted = "ERR_CERT" in error
        cause = f"its certificate is not trusted ({error})" if untrusted else error
        detail = f"The browser could not load from {self.target.authority}: {cause}."
        return ScrapeFailure(Reason.FETCH_FAILED, detail, retryable=not untrusted)

    async def _paused(self, event: Event) -> None:
        # The page, or the driver, may be gone at any step.
        with suppress(Exception):
            try:
                command, fields = await self._verdict(event)
            except FetchError as failure:
                self._fail(failure)
                command, fields = ABORT
            await self._session.send(command, {"requestId": event["requestId"], **fields})

    async def _verdict(self, event: Event) -> Command:
        if "responseErrorReason" in event:
            return CONTINUE
        if event["resourceType"] != "Document" or event["frameId"] != self._frame:
            return (
                CONTINUE
                if "responseStatusCode" in event
                else await self._subrequests.verdict(event, self.target.url)
            )
        if "responseStatusCode" in event:
            return await self._receive(event)
        if self.pinned:
            return ABORT
        await self._begin_hop(event)
        return CONTINUE

    async def _begin_hop(self, event: Event) -> None:
        self.target = Target.parse(event["request"]["url"])
        self._network_id = event.get("networkId", "")
        self.response, self.downloading, self.loaded = None, False, False
        self.hops += 1
        check_block_address(self.target.url, self._request)
        if self.hops > self._request.max_redirects + (2 if self._repeated_url else 1):
            raise too_many_redirects(self._request.max_redirects)
        if self.hops > 1:
            await self._relay.pass_gate(self._request.gate, self.target.url)

    async def _receive(self, event: Event) -> Command:
        response = Response(self.target.url, status=event["responseStatusCode"], headers=_headers(event))
        if is_redirect(response) and self._request.max_redirects:
            # Refuses other schemes in the same words as the HTTP fetcher.
            Target.parse(response.headers["location"], response.url)
            return CONTINUE
        self.response = response
        if not _is_for_rendering(response):
            raise NotAPage(response)
        if self._repeated_url == response.url:
            return CONTINUE
        self.downloading = True
        await read_document(self._session, event, response, self._request.max_bytes)
        if not response.body or cap_by_content(response.body[:HEAD_BYTES]) != PAGE_BYTES:
            raise NotAPage(response)
        if response.status != 200 or known_to_be_whole(response):
            self.downloading = False
            return "Fetch.fulfillRequest", fulfilment(
                response.status, event["responseHeaders"], response.body
            )
        # The body fits the cap but may be cut short. Chromium notices a cut when it loads the page itself.
        self._repeated_url = response.url
        return "Fetch.fulfillRequest", ASK_AGAIN

    def _answered(self, event: Event) -> None:
        if event["requestId"] == self._network_id:
            self._over_http1 = event["response"].get("protocol", "").startswith("http/1")

    def _finished(self, event: Event) -> None:
        self.loaded |= event["requestId"] == self._network_id and not self.downloading

    def _failed(self, event: Event) -> None:
        if event["requestId"] != self._network_id or self.downloading:
            return
        if event.get("canceled"):
            # A script stopped the loading, or is leaving for another page.
            self.loaded = True
        else:
            self._fail(self.failure(event["errorText"]))


def check_block_address(url: str, request: Request) -> None:
    for fragment in request.block_url_fragments:
        if fragment and fragment in url:
            detail = f"The browser was sent to an address with {fragment!r}, which marks a block."
            raise ScrapeFailure(Reason.BROWSER_BLOCKED, detail, response=Response(url))


def _is_for_rendering(response: Response) -> bool:
    return (
        "html" in response.headers.get("content-type", "html").lower()
        and not response.headers.get("content-disposition", "").lower().startswith("attachment")
        and response.status not in (204, 205, *range(300, 400))
    )


def _headers(event: Event) -> dict[str, str]:
    return {header["name"].lower(): header["value"] for header in event.get("responseHeaders", ())}
