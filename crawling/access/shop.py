"""Reading one page of a provider: the one way in for crawls, scrapes and previews."""

from crawling.access import cooldown, tiers
from crawling.access.cooldown import ProviderBlocked
from crawling.access.requester import Ask, Reading, Requester
from crawling.models import PageMemory
from scraping.failures import CapacityFailure, Reason, ScrapeFailure
from scraping.urls import origin


def read_page(requester: Requester, ask: Ask) -> Reading:
    """Raises a FetchError, which is ProviderBlocked when the whole shop refuses us."""
    try:
        reading = tiers.read(requester, ask)
    except ScrapeFailure as failure:
        if not ask.guess and _is_block(failure, requester, ask):
            raise cooldown.record_block(requester.provider, failure) from None
        if _asks_for_patience(failure):
            cooldown.record_throttling(requester.provider, failure)
        raise
    cooldown.record_success(requester.provider)
    return reading


def _is_block(failure: ScrapeFailure, requester: Requester, ask: Ask) -> bool:
    if isinstance(failure, ProviderBlocked) or failure.reason == Reason.BROWSER_BLOCKED:
        return True
    if failure.reason != Reason.BLOCKED:
        return False
    # A plain 401 or 403 is one page's failure, unless a page that should be open is refused as well.
    if cooldown.refusals_are_many(requester.provider):
        known = PageMemory.objects.filter(source__provider=requester.provider, type__in=["product", "list"])
        last_read = known.order_by("-fetched_at").values_list("url", flat=True).first()
        return last_read in (None, ask.url) or _is_refused(requester, str(last_read))
    home = f"{origin(ask.url)}/"
    return ask.vital and (ask.url == home or _is_refused(requester, home))


def _is_refused(requester: Requester, url: str) -> bool:
    try:
        requester.read(Ask(url, lambda response: None, guess=True), in_browser=False)
    except ScrapeFailure as failure:
        return failure.reason == Reason.BLOCKED
    except CapacityFailure:
        return False
    cooldown.record_success(requester.provider)
    return False


def _asks_for_patience(failure: ScrapeFailure) -> bool:
    busy = failure.response is not None and failure.response.status == 503
    return busy or failure.reason == Reason.RATE_LIMITED or bool(failure.retry_after)
