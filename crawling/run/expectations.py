"""What a page must show to count as read, given how the run came to it and what it showed before."""

import re

from crawling.models import Page, PageCache
from crawling.run.frontier import RunPage
from crawling.run.page_cache import CachedPage
from scraping.extract.result import Extraction
from scraping.failures import Reason, ScrapeFailure
from scraping.response import Response
from scraping.urls import normalise, page_key, product_key
from sources.models import CrawlRun, ParsingSource

Via = Page.Via

RUNS_TO_CONFIRM = 3

_MARKUP = re.compile(rb"<(?:html|body|main|div|ul|p)\b", re.I)
_HEADING = re.compile(rb"<(?:title|h1)\b[^>]*>([^<]{0,200})", re.I)
_OUTAGE = re.compile(
    rb"^\s*(?:error|maintenance|wartung|mantenimiento)\s*$|(?:down for|closed for|under|en) maintenance"
    rb"|wartungs(?:arbeiten|modus)|en mantenimiento|(?:fatal|server|database|application) error"
    rb"|(?:service|temporarily) unavailable|something went wrong|try (?:again )?later|be right back",
    re.I,
)


def check(
    source: ParsingSource, page: RunPage, response: Response, found: Extraction, before: CachedPage | None
) -> None:
    """Raises for a page whose emptiness is a fault, and so must not pass for missing products."""
    if page.via == Via.GUESS and found.type != "sitemap" and page_key(normalise(response.url)) != page.key:
        raise ScrapeFailure(Reason.NOT_FOUND, f"The guessed address redirects to {response.url}")
    _check_content(page, response, found, before)
    _check_list_end(source, page, response, found, before)


def _check_content(page: RunPage, response: Response, found: Extraction, before: CachedPage | None) -> None:
    if page.is_for_one_product and found.type in ("feed", "sitemap"):
        raise ScrapeFailure(Reason.EMPTY_PAGE, f"The product's address answers with a {found.type}.")
    if found.products or (found.type == "feed" and response.spool):
        return
    if page.via == Via.PROBE:
        if not (found.type == page.type and found.links):
            raise ScrapeFailure(Reason.EMPTY_PAGE, f"There is no {page.type} here.")
    elif not found.links and _tells_of_outage(response.body):
        detail = "The shop sent an error page with the status of a good one."
        raise ScrapeFailure(Reason.EMPTY_PAGE, detail, retryable=True, response=response)
    elif found.type in ("list", "feed") and found.next_url and page.via != Via.SITEMAP:
        detail = "The page shows no product, yet links to a next page."
        raise ScrapeFailure(Reason.EMPTY_PAGE, detail, retryable=True, response=response)
    elif found.type == "product" and found.not_found and (page.is_for_one_product or before):
        raise ScrapeFailure(Reason.NOT_FOUND, "The page says that nothing is here.", response=response)
    elif found.type == "product" and page.via != Via.START:
        if product_key(normalise(response.url)) != product_key(page.url):
            detail = f"The page redirects to {response.url}, which shows no product."
            raise ScrapeFailure(Reason.NOT_FOUND, detail, response=response)
        if page.is_for_one_product or (before and before.product_ids):
            raise ScrapeFailure(Reason.EMPTY_PAGE, "The page shows no product.", response=response)


def _check_list_end(
    source: ParsingSource, page: RunPage, response: Response, found: Extraction, before: CachedPage | None
) -> None:
    """Raises for a later page whose ending its list is more likely an outage than the truth."""
    if found.type != "list" or page.via != Via.NEXT or not (before and before.product_ids):
        return
    if source.last_reason == Reason.EMPTY_PAGE and source.failure_streak + 1 >= RUNS_TO_CONFIRM:
        return
    if not found.products and _is_unlikely_end(source, response, before):
        detail = "The page had products and now shows none, yet the page before still links to it."
    elif _newly_leads_to_start(page, response, found, before):
        detail = "The page had products of its own and now redirects to its list's first page."
    else:
        return
    raise ScrapeFailure(Reason.EMPTY_PAGE, detail, retryable=True, response=response)


def _newly_leads_to_start(page: RunPage, response: Response, found: Extraction, before: CachedPage) -> bool:
    if not found.next_url or page_key(normalise(response.url)) != page.chain:
        return False
    return page_key(normalise(found.next_url)) != before.next_key


def _tells_of_outage(body: bytes) -> bool:
    texts = _HEADING.findall(body) or [body[:1000]]
    return any(map(_OUTAGE.search, texts))


def _is_unlikely_end(source: ParsingSource, response: Response, before: CachedPage) -> bool:
    if not before.next_url and _MARKUP.search(response.body):
        return False
    # Some shops link onward from every page, so their lists always end in an empty one.
    return not PageCache.objects.filter(source=source, type="list", product_ids=[]).exists()


def foreseen_verdict(page: RunPage, response: Response, found: Extraction, before: CachedPage | None) -> str:
    """The reason that this page may give its run in the end, which makes it worth a snapshot."""
    if found.type == "feed" and response.spool:
        return ""
    if before and before.product_ids:
        priced = sum(item.price is not None for item in found.products)
        return CrawlRun.SUSPICIOUS_RESULT if 2 * priced < len(before.product_ids) else ""
    return Reason.EMPTY_PAGE if page.via == Via.START and not (found.products or found.links) else ""
