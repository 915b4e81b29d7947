"""Making one polite request: robots.txt, then a turn, then the fetch through the chosen proxy."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from crawling.access import proxies, robots, signs
from crawling.access.session import Session
from crawling.access.turns import Turns, TurnTooFar
from crawling.connections import limiter
from scraping.extract.result import Extraction
from scraping.failures import Reason, ScrapeFailure
from scraping.fetch.deadline import Deadline
from scraping.lazy import cached_property
from scraping.response import PARTIAL_HEADER, Response
from scraping.robots import Robots
from scraping.urls import origin
from sources.models import Proxy, Tier

_OWN_NAME = "Gifty"


@dataclass(slots=True)
class Ask:
    url: str
    # Gives None for a page that has not changed.
    parse: Callable[[Response], Extraction | None]
    validators: Mapping[str, str] = field(default_factory=dict)
    # Sitemaps and feeds gain nothing from a browser.
    plain: bool = False
    # A guessed address: a refusal says nothing about the shop.
    guess: bool = False
    # Much hangs on the page, so a refusal is worth a look at the home page.
    vital: bool = False
    failed_before: bool = False
    # Its list turns pages by address, so a "load more" button on it is a leftover.
    later_page: bool = False
    # Further fields of `scraping.fetch.Request`.
    limits: Mapping[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Reading:
    response: Response
    extraction: Extraction | None
    in_browser: bool
    # Its "load more" button needs a browser, and there is none.
    unclicked: bool = False

    @property
    def cut_short(self) -> bool:
        """An endless list was left before its end."""
        return self.unclicked or (self.in_browser and PARTIAL_HEADER in self.response.headers)


class Requester:
    """`patience` bounds the waits for turns. Fetches share `deadline`, or each has its own timeout."""

    def __init__(
        self, turns: Turns, session: Session, tier: str, patience: Deadline, deadline: Deadline | None = None
    ) -> None:
        self.provider = turns.provider
        self.turns = turns
        self.session = session
        turns.asked_at = session.asked_at
        self.tier = tier
        self._patience = patience
        self._deadline = deadline
        self._robots: dict[str, Robots] = {}

    def read(self, ask: Ask, *, in_browser: bool) -> Reading:
        self._obey_robots(ask.url)
        proxy = self._proxy(safest=ask.failed_before)
        deadline = self._wait_for_turn(ask.url)
        with proxies.scored(None if ask.guess else proxy):
            response = self.session.fetch(
                ask.url,
                deadline,
                in_browser=in_browser,
                proxy=proxy,
                gate=partial(self._before_next_request, deadline),
                headers={} if in_browser else ask.validators,
                **ask.limits,
            )
            signs.check_status(response, self.provider, in_browser=in_browser)
            if extraction := ask.parse(response):
                signs.check_content(response, extraction, self.provider, in_browser=in_browser)
        return Reading(response, extraction, in_browser)

    def allows(self, url: str) -> bool:
        return not self.provider.obey_robots or all(
            self.robots(url).allows(url, name) for name in self._names
        )

    def robots(self, url: str) -> Robots:
        site = origin(url)
        if site not in self._robots:
            self._robots[site], just_fetched = robots.load(site, self._fetch_robots)
            if just_fetched and (delay := self._crawl_delay(url)):
                # The turn that fetched the rules could not know of their delay.
                limiter().hold_off(self.provider.key, delay)
        return self._robots[site]

    def close(self) -> None:
        self.turns.release()
        self.session.close()

    def _obey_robots(self, url: str) -> None:
        if not self.allows(url):
            raise ScrapeFailure(Reason.ROBOTS_DISALLOWED, f"robots.txt forbids {url}")

    def _fetch_robots(self, url: str) -> Response:
        proxy = self._proxy(safest=True)
        deadline = self._wait_for_turn(url)
        with proxies.scored(proxy):
            response = self.session.fetch(
                url,
                deadline,
                in_browser=False,
                proxy=proxy,
                gate=lambda hop: self.turns.take(deadline.remaining() / 2),
                headers={},
                max_redirects=0,
            )
            if response.status >= 500:
                signs.check_block(response, self.provider, in_browser=False)
        return response

    def _wait_for_turn(self, url: str) -> Deadline:
        self.turns.take(self._patience.remaining(), self._crawl_delay(url))
        return self._deadline or Deadline(self.provider.timeout)

    def _before_next_request(self, deadline: Deadline, url: str) -> None:
        try:
            self._obey_robots(url)
            # The request itself needs some of the time.
            self.turns.take(deadline.remaining() / 2, self._crawl_delay(url))
        except TurnTooFar as failure:
            failure.resume_url = url
            raise

    def _crawl_delay(self, url: str) -> float:
        rules = self._robots.get(origin(url)) if self.provider.obey_robots else None
        return max(rules.crawl_delay(name) or 0 for name in self._names) if rules else 0

    def _proxy(self, *, safest: bool) -> Proxy | None:
        wanted = self.tier in (Tier.HTTP_PROXY, Tier.BROWSER_PROXY) or (
            self.tier == Tier.AUTO and self._proxies
        )
        return proxies.choose(self._proxies, safest=safest) if wanted else None

    @cached_property
    def _proxies(self) -> list[Proxy]:
        return list(self.provider.proxies.all())

    @cached_property
    def _names(self) -> list[str]:
        """Rules addressed to Gifty hold whatever name the operator gives it."""
        agents = self.session.user_agents
        return agents if all(_OWN_NAME in agent for agent in agents) else [*agents, _OWN_NAME]
