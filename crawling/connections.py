"""What a process opens once and all its threads share."""

import os
import threading
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import connection
from redis import Redis, RedisError

from scraping.fetch.guard import AddressGuard
from scraping.fetch.limiter import Limiter
from sources.sql import release_connection

if TYPE_CHECKING:
    from scraping.fetch.browser.pool import BrowserPool

PING_SECONDS = 1

_browsers: dict[AddressGuard, "BrowserPool"] = {}
_browsers_lock = threading.Lock()
_guard = cache(AddressGuard.from_text)
_limiter = cache(Limiter)


def name_database_sessions(process_name: str) -> None:
    """For workers and beat, whose transactions are short: one that is frozen in one must lose its locks."""
    os.environ["PGAPPNAME"] = process_name
    os.environ["PGOPTIONS"] = "-c idle_in_transaction_session_timeout=15s -c jit=off"
    release_connection()
    connection.close_pool()  # type: ignore[attr-defined]


def redis_client() -> Redis:
    return _redis(settings.REDIS_URL)


def redis_answers() -> bool:
    """Asked before sending tasks, since a silent Redis would hold each of them for the broker's timeouts."""
    try:
        return bool(_redis(settings.REDIS_URL, PING_SECONDS).ping())
    except RedisError:
        return False


def limiter() -> Limiter:
    return _limiter(redis_client())


def address_guard() -> AddressGuard:
    return _guard(settings.ALLOW_NETWORKS, settings.ALLOW_ENDPOINTS)


def has_browser() -> bool:
    from scraping.fetch.browser.executable import find_chromium

    return find_chromium(settings.CHROMIUM) is not None


def browser_pool() -> "BrowserPool":
    from scraping.fetch.browser.pool import BrowserPool

    guard = address_guard()
    with _browsers_lock:
        if guard not in _browsers:
            _browsers[guard] = BrowserPool(
                guard, executable=settings.CHROMIUM, contexts=settings.BROWSER_CONTEXTS
            )
        return _browsers[guard]


def close_browser() -> None:
    with _browsers_lock:
        while _browsers:
            _browsers.popitem()[1].close()


@cache
def _redis(url: str, timeout: float = 2) -> Redis:
    # No retries: callers answer a missing Redis with a capacity failure, and soon.
    return Redis.from_url(
        url, socket_timeout=timeout, socket_connect_timeout=timeout, retry=None, max_connections=10_000
    )
