"""Fetching with Chromium. Playwright is loaded only once `BrowserPool` is asked for."""

from typing import TYPE_CHECKING

from scraping.fetch.browser.executable import find_chromium

if TYPE_CHECKING:
    from scraping.fetch.browser.pool import BrowserPool

__all__ = ["BrowserPool", "find_chromium"]


def __getattr__(name: str) -> "type[BrowserPool]":
    if name != "BrowserPool":
        raise AttributeError(name)
    from scraping.fetch.browser.pool import BrowserPool

    return BrowserPool
