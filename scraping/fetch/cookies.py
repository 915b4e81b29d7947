"""Cookies kept apart by origin, so that none follows a redirect to another."""

from collections.abc import Iterable

from aiohttp import CookieJar
from yarl import URL

from scraping.fetch.loop import event_loop

# The keys are origin, name, value and path. The browser uses the same form, and may add domain.
Cookie = dict[str, str]


class OriginCookies:
    def __init__(self) -> None:
        self._jars: dict[str, CookieJar] = {}

    def header(self, origin: str, url: URL) -> str:
        if origin not in self._jars:
            return ""
        matching = self._jars[origin].filter_cookies(url)
        return "; ".join(f"{cookie.key}={cookie.coded_value}" for cookie in matching.values())

    def receive(self, origin: str, url: URL, set_cookie_headers: list[str]) -> None:
        if set_cookie_headers:
            self._jar(origin).update_cookies_from_headers(set_cookie_headers, url)

    def export(self) -> list[Cookie]:
        return [
            {"origin": origin, "name": cookie.key, "value": cookie.coded_value, "path": cookie["path"]}
            for origin, jar in self._jars.items()
            for cookie in jar
        ]

    def restore(self, cookies: Iterable[Cookie]) -> None:
        for cookie in cookies:
            header = f"{cookie['name']}={cookie['value']}; Path={cookie['path']}"
            self.receive(cookie["origin"], URL(cookie["origin"], encoded=True), [header])

    def clear(self) -> None:
        self._jars.clear()

    def _jar(self, origin: str) -> CookieJar:
        if origin not in self._jars:
            # "Unsafe" only admits hosts that are IP addresses.
            self._jars[origin] = CookieJar(unsafe=True, quote_cookie=False, loop=event_loop())
        return self._jars[origin]
