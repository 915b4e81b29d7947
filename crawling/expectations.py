"""What a page must show to count as read, given how the run came to it and what it showed before."""

from crawling.frontier import Entry
from crawling.memory import Memory
from crawling.models import Page
from scraping.extract.result import Extraction
from scraping.failures import Reason, ScrapeFailure
from scraping.response import Response
from scraping.urls import normalise, product_key
from sources.models import CrawlRun

Via = Page.Via


def check(page: Entry, response: Response, found: Extraction, before: Memory | None) -> None:
    """Raises for a page whose emptiness is a fault, and so must not pass for missing products."""
    if found.products or (found.type == "feed" and response.spool):
        return
    if page.via == Via.PROBE:
        if not (found.type == page.type == "sitemap" and found.links):
            raise ScrapeFailure(Reason.EMPTY_PAGE, f"There is no {page.type} here.")
    elif found.type in ("list", "feed") and found.next_url and page.via != Via.SITEMAP:
        detail = "The page shows no product, yet links to a next page."
        raise ScrapeFailure(Reason.EMPTY_PAGE, detail, retryable=True, response=response)
    elif found.type == "product" and page.via != Via.START:
        if product_key(normalise(response.url)) != product_key(page.url):
            raise ScrapeFailure(
                Reason.NOT_FOUND, f"The page redirects to {response.url}, which shows no product."
            )
        if page.via == Via.DETAILS or (before and before.product_ids):
            raise ScrapeFailure(Reason.EMPTY_PAGE, "The page shows no product.", response=response)


def foreseen_verdict(page: Entry, response: Response, found: Extraction, before: Memory | None) -> str:
    """The reason that this page may give its run in the end, which makes it worth a snapshot."""
    if found.type == "feed" and response.spool:
        return ""
    if before and before.product_ids:
        priced = sum(item.price is not None for item in found.products)
        return CrawlRun.SUSPICIOUS_RESULT if 2 * priced < len(before.product_ids) else ""
    return Reason.EMPTY_PAGE if page.via == Via.START and not (found.products or found.links) else ""
