"""Rendering a page in the browser: wait until it is ready, unroll an endless list, take the HTML."""

import asyncio
import time
from dataclasses import dataclass
from importlib.resources import files

from playwright.async_api import Error, Page

from scraping.failures import Reason, ScrapeFailure
from scraping.fetch.browser.navigation import Navigation, check_block_address
from scraping.fetch.browser.traffic import Traffic
from scraping.fetch.request import Request
from scraping.response import PARTIAL_HEADER, Response
from scraping.size_caps import PAGE_BYTES, too_large

QUIET_SECONDS = 0.5
# A page that shows no price yet is probably still a shell, so it gets longer.
SHELL_QUIET_SECONDS = 2.0
_PATIENCE_SECONDS = 8.0
_SHELL_PATIENCE_SECONDS = 20.0
_POLL_SECONDS = 0.1
# Left of the deadline for taking the HTML.
_RESERVE_SECONDS = 1.0

# A page that keeps asking its shop for data and shows nothing new is not waited for beyond so many turns.
_IDLE_TURNS, _SHELL_IDLE_TURNS = 10, 30


def _script(name: str) -> str:
    shared, own = (
        (files(__package__) / each).read_text(encoding="utf-8") for each in ("shadow_roots.js", name)
    )
    return f"argument => {{\n{shared}\nreturn (\n{own})(argument); }}"


_MEASURE, _ASK_FOR_MORE, _TURN_PAGE, _HTML = map(
    _script, ("measure.js", "ask_for_more.js", "turn_page.js", "take_html.js")
)
# These describe the bytes that were sent, not the page that scripts made of them.
_SOURCE_HEADERS = ("content-length", "content-encoding", "transfer-encoding", "etag", "last-modified")


@dataclass(frozen=True, slots=True)
class _Size:
    parsed: bool = False
    elements: int = 0
    characters: int = 0
    priced: bool = False

    def exceeds(self, other: "_Size") -> bool:
        # A ticking clock or counter adds a few characters, which is no growth.
        return self.elements > other.elements or self.characters > other.characters + 8


class Rendering:
    def __init__(self, page: Page, request: Request, navigation: Navigation, traffic: Traffic) -> None:
        self._page = page
        self._request = request
        self._navigation = navigation
        self._traffic = traffic
        self.awaited = "the page to finish loading"

    async def read(self) -> Response:
        while True:
            hops = self._navigation.hops
            try:
                size = await self._until_ready()
                if hops == self._navigation.hops:
                    break
            except Error as error:
                # A script that leaves for another page takes the running check with it.
                if "navigat" not in error.message:
                    raise
                await asyncio.sleep(_POLL_SECONDS)
        self._navigation.pinned = True
        await self._navigation.check_whole()
        # Taken now, because endless lists rewrite the address as they grow.
        url = self._page.url if self._page.url.startswith("http") else self._navigation.target.url
        whole = self._refused() or (await self._unroll(size) and await self._turn_pages())
        response = await self.snapshot()
        response.url = url
        if not whole:
            response.headers[PARTIAL_HEADER] = "1"
        return response

    async def snapshot(self) -> Response:
        cap = self._request.max_bytes or PAGE_BYTES
        html = await self._page.evaluate(_HTML, cap)
        if html is None:
            raise too_large(cap)
        sent = self._navigation.response or Response(self._page.url)
        headers = {name: value for name, value in sent.headers.items() if name not in _SOURCE_HEADERS}
        headers["content-type"] = "text/html; charset=utf-8"
        return Response(self._page.url, html.encode(errors="replace"), sent.status, headers)

    async def _until_ready(self) -> _Size:
        while not ((await self._look()).parsed and self._navigation.loaded):
            await asyncio.sleep(_POLL_SECONDS)
        if selector := self._request.ready_selector:
            self.awaited = f"the ready selector {selector!r}"
            while not (self._refused() or await self._matches(selector)):
                await asyncio.sleep(_POLL_SECONDS)
                await self._look()
        self.awaited = "the page's scripts to finish"
        return await self._settle(may_be_shell=not selector)

    async def _settle(self, *, may_be_shell: bool) -> _Size:
        """Waits until nothing is loading and the page has stopped growing, or patience runs out."""
        started = changed = looked = time.monotonic()
        largest, turns = _Size(), self._traffic.released
        while True:
            size, now = await self._look(), time.monotonic()
            shell = may_be_shell and not size.priced and not self._refused()
            busy = self._traffic.busy(patient=shell) or not self._navigation.loaded
            if size.exceeds(largest):
                largest, changed, turns = size, now, self._traffic.released
            elif busy:
                changed = now
            if self._traffic.held and self._traffic.released - turns < (
                _SHELL_IDLE_TURNS if shell else _IDLE_TURNS
            ):
                # The wait is Gifty's own doing, so it uses up no patience.
                started, changed = started + now - looked, now
            looked = now
            if now - changed >= (SHELL_QUIET_SECONDS if shell else QUIET_SECONDS):
                return size
            # A shell that is still loading is no result, so for it the deadline decides.
            out_of_time = self._out_of_time() and not (shell and busy)
            if out_of_time or now - started > (_SHELL_PATIENCE_SECONDS if shell else _PATIENCE_SECONDS):
                return size
            await asyncio.sleep(_POLL_SECONDS)

    async def _unroll(self, size: _Size) -> bool:
        """Scrolls and clicks while that brings more. False if the list may go on."""
        faults = self._traffic.faults
        for _ in range(self._request.max_scrolls):
            self._traffic.start_over()
            if not await self._page.evaluate(_ASK_FOR_MORE):
                return True
            before, size = size, await self._settle(may_be_shell=False)
            if self._out_of_time() or self._traffic.faults > faults:
                return False
            if not size.exceeds(before):
                return True
        return not (self._request.max_scrolls and await self._page.evaluate(_ASK_FOR_MORE))

    async def _turn_pages(self) -> bool:
        """Clicks through a pager made of script, and gathers its pages in one. False if it may go on."""
        faults = self._traffic.faults
        for _ in range(self._request.max_scrolls):
            self._traffic.start_over()
            if not await self._page.evaluate(_TURN_PAGE, True):
                return True
            await self._settle(may_be_shell=False)
            if self._out_of_time() or self._traffic.faults > faults:
                break
        return not self._request.max_scrolls or await self._page.evaluate(_TURN_PAGE, False)

    async def _look(self) -> _Size:
        check_block_address(self._page.url, self._request)
        for selector in self._request.block_selectors:
            if await self._matches(selector):
                detail = f"The page matches the block selector {selector!r}."
                raise ScrapeFailure(Reason.BROWSER_BLOCKED, detail, response=await self.snapshot())
        return _Size(**await self._page.evaluate(_MEASURE))

    async def _matches(self, selector: str) -> bool:
        try:
            return await self._page.locator(selector).count() > 0
        except Error as error:
            if not any(sign in error.message for sign in ("while parsing", "not a valid", "Unknown engine")):
                raise
            detail = f"The browser cannot read the selector {selector!r}. Give CSS or XPath."
            raise ScrapeFailure(Reason.PARSE_ERROR, detail) from None

    def _refused(self) -> bool:
        """An error page will never show the ready selector or a list."""
        return self._navigation.response is not None and self._navigation.response.status >= 400

    def _out_of_time(self) -> bool:
        return self._request.deadline.remaining() < _RESERVE_SECONDS
