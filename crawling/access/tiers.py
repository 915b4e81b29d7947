"""Choosing between HTTP and the browser, and what the `auto` tier learns from the result."""

from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from crawling.access.cooldown import ProviderBlocked
from crawling.access.more_button import hides_products
from crawling.access.requester import Ask, Reading, Requester
from crawling.access.turns import TurnTooFar
from crawling.connections import has_browser
from crawling.models import Process
from scraping.failures import CapacityFailure, Reason, ScrapeFailure, Shortage
from sources.models import Provider, Tier

HTTP_RETRY_EVERY = timedelta(hours=1)


def read(requester: Requester, ask: Ask) -> Reading:
    if ask.plain or requester.tier in (Tier.HTTP, Tier.HTTP_PROXY):
        return requester.read(ask, in_browser=False)
    if requester.tier != Tier.AUTO:
        return requester.read(ask, in_browser=True)
    if requester.provider.needs_browser:
        return _retry_http(requester, ask) or requester.read(ask, in_browser=True)
    reading = requester.read(ask, in_browser=False)
    found = reading.extraction
    if found and found.needs_browser and not found.products:
        return _render_shell(requester, ask)
    return _load_the_rest(requester, ask, reading) if _is_partial(ask, reading) else reading


def _is_partial(ask: Ask, reading: Reading) -> bool:
    found = reading.extraction
    return found is not None and not ask.later_page and hides_products(reading.response, found)


def _load_the_rest(requester: Requester, ask: Ask, partial: Reading) -> Reading:
    """For this page alone: the shop's other pages may do without the browser."""
    provider = requester.provider
    try:
        return requester.read(ask, in_browser=True)
    except CapacityFailure as failure:
        if isinstance(failure, TurnTooFar) or _only_other_workers_have_a_browser(provider):
            _learn(provider, needs_browser=True)
        elif failure.reason == Shortage.BROWSER_UNAVAILABLE:
            return replace(partial, unclicked=True)
        raise


def _render_shell(requester: Requester, ask: Ask) -> Reading:
    provider = requester.provider
    try:
        reading = requester.read(ask, in_browser=True)
    except CapacityFailure as failure:
        # The page goes back, and only what is learned now can bring it to a browser.
        if isinstance(failure, TurnTooFar) or _only_other_workers_have_a_browser(provider):
            _learn(provider, needs_browser=True)
        raise
    found = reading.extraction
    if found is None or found.products or found.links:
        _learn(provider, needs_browser=True)
    return reading


def _retry_http(requester: Requester, ask: Ask) -> Reading | None:
    """Now and then, see whether the cheaper way works again."""
    provider = requester.provider
    if provider.http_tried_at and timezone.now() - provider.http_tried_at < HTTP_RETRY_EVERY:
        return None
    try:
        reading = requester.read(ask, in_browser=False)
    except ScrapeFailure as failure:
        _learn(provider, needs_browser=True)
        if isinstance(failure, ProviderBlocked) or failure.reason == Reason.RATE_LIMITED:
            raise
        return None
    works = reading.extraction is None or bool(reading.extraction.products and not _is_partial(ask, reading))
    _learn(provider, needs_browser=not works)
    return reading if works else None


def _learn(provider: Provider, *, needs_browser: bool) -> None:
    provider.needs_browser, provider.http_tried_at = needs_browser, timezone.now()
    Provider.objects.filter(pk=provider.pk).update(
        needs_browser=needs_browser, http_tried_at=provider.http_tried_at
    )


def _only_other_workers_have_a_browser(provider: Provider) -> bool:
    with_browser = Process.objects.alive().filter(has_browser=True)
    return not has_browser() and any(worker.serves(provider.key) for worker in with_browser)
