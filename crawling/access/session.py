"""One visitor's requests to a provider: cookies, User-Agents and proxies, over HTTP or in the browser."""

import itertools
import random
import threading
import uuid
from collections.abc import Callable, Mapping
from typing import Any

from django.conf import settings

from crawling.connections import address_guard, browser_pool
from scraping.fetch.deadline import Deadline
from scraping.fetch.http import HttpSession
from scraping.fetch.request import Request
from scraping.response import Response
from sources.models import Provider, Proxy

Cookies = dict[str, list[Any]]


class Session:
    def __init__(self, provider: Provider, stop: threading.Event, cookies: Cookies | None = None) -> None:
        self._provider = provider
        self._stop = stop
        self._http = HttpSession(address_guard())
        self._http.restore_cookies((cookies or {}).get("http", []))
        self._browser_cookies = (cookies or {}).get("browser", [])
        [self._visitor] = (cookies or {}).get("visitor", [uuid.uuid4().hex])
        self.user_agents = provider.user_agents or [settings.USER_AGENT]
        self._rotation = itertools.cycle(random.sample(self.user_agents, len(self.user_agents)))

    def fetch(
        self,
        url: str,
        deadline: Deadline,
        *,
        in_browser: bool,
        proxy: Proxy | None,
        gate: Callable[[str], None],
        headers: Mapping[str, str],
        **limits: Any,
    ) -> Response:
        provider = self._provider
        if provider.session == Provider.Session.PAGE:
            self._http.clear_cookies()
            self._browser_cookies.clear()
        request = Request(
            url,
            deadline,
            user_agent=next(self._rotation),
            headers=headers,
            proxy=proxy.url if proxy else None,
            gate=gate,
            stop=self._stop,
            visitor=self._visitor,
            ready_selector=provider.ready_selector,
            block_selectors=provider.block_selectors,
            block_url_fragments=provider.block_url_fragments,
            **limits,
        )
        return (
            browser_pool().fetch(request, self._browser_cookies) if in_browser else self._http.fetch(request)
        )

    def asked_at(self) -> float | None:
        return self._http.asked_at

    def cookies(self) -> Cookies:
        return {"http": self._http.cookies(), "browser": self._browser_cookies, "visitor": [self._visitor]}

    def close(self) -> None:
        self._http.close()
