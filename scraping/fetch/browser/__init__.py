"""Fetching with Chromium. Importing this package loads Playwright; importing `scraping.fetch` does not."""

from scraping.fetch.browser.executable import find_chromium
from scraping.fetch.browser.pool import BrowserPool
from scraping.fetch.browser.reading import PARTIAL_HEADER

__all__ = ["PARTIAL_HEADER", "BrowserPool", "find_chromium"]
