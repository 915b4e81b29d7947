"""Reading one page of a provider: the one way in for crawls, scrapes and previews."""

from crawling.access import cooldown, tiers
from crawling.access.cooldown import ProviderBlocked
from crawling.access.requester import Ask, Reading, Requester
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
    # A plain 401 or 403 is one page's failure, unless there is more to it.
    return failure.reason == Reason.BLOCKED and (
        cooldown.refusals_make_a_block(requester.provider)
        or (ask.vital and _home_refused(requester, ask.url))
    )


def _home_refused(requester: Requester, refused_url: str) -> bool:
    home = f"{origin(refused_url)}/"
    if refused_url == home:
        return True
    try:
        requester.read(Ask(home, lambda response: None, guess=True), in_browser=False)
    except ScrapeFailure as failure:
        return failure.reason == Reason.BLOCKED
    except CapacityFailure:
        pass
    return False


def _asks_for_patience(failure: ScrapeFailure) -> bool:
    busy = failure.response is not None and failure.response.status == 503
    return busy or failure.reason == Reason.RATE_LIMITED or bool(failure.retry_after)
