"""Which of a page's links a source cares for, and as what. They are cached with the page."""

import re
from math import inf

from msgspec.structs import replace

from crawling.access.fetcher import ShopFetcher
from crawling.access.more_button import offers_more
from crawling.discovery import home, other_hosts
from crawling.models import Page
from crawling.run.frontier import RunPage
from crawling.run.page_cache import Lead
from scraping.extract import extract
from scraping.extract.navigation.hubs import further_categories, menu_links
from scraping.extract.navigation.orders import other_orders
from scraping.extract.navigation.page_numbers import second_pages
from scraping.extract.navigation.unread_cards import unread_card_links
from scraping.extract.page import Page as HtmlPage
from scraping.extract.result import Extraction, Link
from scraping.item import Item
from scraping.response import Response
from scraping.stores import find_store
from scraping.urls import MAX_URL_LENGTH, normalise, product_key, site_host
from sources.models import ParsingSource

Via = Page.Via
Type = ParsingSource.Type

MOST_ORDERS = 6

_FILE = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|svg|ico|css|js|pdf|zip|rar|docx?|xlsx?|mp[34]|webm)(\?|$)", re.I
)
_PAGER_SIGNS = (
    '[class*="infinite" i], [class*="load-more" i], [class*="loadmore" i], [id*="load-more" i],'
    "[data-total-pages], [data-max-pages], [data-page-count]"
)


class LeadFinder:
    def __init__(self, source: ParsingSource, fetcher: ShopFetcher) -> None:
        self._source, self._fetcher = source, fetcher
        # By chain, how many cards a full page has; 0 where no total could show the list to be short.
        self._page_sizes: dict[int, int] = {}

    def of(self, page: RunPage, response: Response, found: Extraction) -> list[Lead]:
        """All of a page's leads but its next page."""
        if page.is_for_one_product or page.via == Via.PROBE:
            return []
        source, html = self._source, found.page or HtmlPage(response)
        hosts = {*source.provider.hosts, site_host(source.url), site_host(html.url)}
        if found.type == "sitemap":
            leads = _sitemap_leads(found.links, hosts)
        elif page.via in (Via.SITEMAP, Via.GUESS):
            return []
        elif source.follow_links:
            leads = _site_leads(source, found)
        else:
            showcase = self._showcase(page, response)
            products = [normalise(item.url) for item in found.products or showcase]
            leads = [
                Lead(link.url, link.type, Via.CATEGORY, name=link.name or "")
                for link in self._categories(page, html, found, products)
                if site_host(link.url) in hosts and self._fetcher.allows(link.url)
            ]
            leads += [
                Lead(item.url, Type.PRODUCT, Via.GUESS, name=item.title)
                for item in showcase
                if item.title and site_host(item.url) in hosts
            ]
            leads += self._feeds_and_sitemaps(page, response, found)
            leads += self._for_a_short_list(page, html, found, products) if found.type == "list" else []
            if source.discovers or source.was_discovered_as_list or source.whole_shop:
                leads = other_hosts.adoptable(source, html.url, leads)
        leads = [replace(lead, url=normalise(lead.url, source.provider.ignored_parameters)) for lead in leads]
        return [lead for lead in leads if len(lead.url) <= MAX_URL_LENGTH]

    def _showcase(self, page: RunPage, response: Response) -> list[Item]:
        """The products on a home page that stores none itself."""
        if not (self._source.whole_shop and self._source.discovers and page.via == Via.START):
            return []
        return [item for item in extract(response, "list").products if item.price]

    def _categories(
        self, page: RunPage, html: HtmlPage, found: Extraction, products: list[str]
    ) -> list[Link]:
        """A list may lack products of those below it, and a home page that is a list still has a menu."""
        source = self._source
        if found.type not in ("list", "hub") or page.via == Via.NEXT:
            return found.links if found.type == "hub" else []
        if source.whole_shop and page.via == Via.START:
            has_own_reader = found.type == "hub" and find_store(source.provider.key, html.url)
            return found.links if has_own_reader and found.links else menu_links(html, products)
        is_discovering = source.parent_id is not None or page.via == Via.CATEGORY
        whole_menu = is_discovering and source.root.whole_shop
        if found.type == "hub":
            return [*found.links, *(further_categories(html, (), whole_menu=True) if whole_menu else ())]
        if is_discovering or (found.stated_total or 0) > len(products):
            return further_categories(html, products, whole_menu=whole_menu)
        return []

    def _feeds_and_sitemaps(self, page: RunPage, response: Response, found: Extraction) -> list[Lead]:
        source, url = self._source, response.url
        if found.is_capped:
            return [replace(lead, via=Via.SITEMAP) for lead in home.sitemaps(self._fetcher, url)]
        if source.whole_shop and page.via == Via.START:
            home.learn_currency(source.provider, response)
            feeds = home.feed_guesses(url, found) if source.discovers else []
            return feeds + home.sitemaps(self._fetcher, url, at_home=True)
        may_be_short = page.via != Via.NEXT and (found.stated_total or 0) > len(found.products)
        if may_be_short and not source.root.whole_shop:
            return [replace(lead, via=Via.GUESS) for lead in home.sitemaps(self._fetcher, url)]
        return []

    def _for_a_short_list(
        self, page: RunPage, html: HtmlPage, found: Extraction, products: list[str]
    ) -> list[Lead]:
        """Followed only if the list turns out short."""
        has_more = (found.stated_total or 0) > len(products)
        leads = []
        # A list that began in another slice has its size learned anew.
        if has_more or (page.via == Via.NEXT and len(products) < self._page_sizes.get(page.chain, inf)):
            leads += [Lead(url, Type.PRODUCT, Via.GUESS) for url in unread_card_links(html, products)]
        is_watched = has_more or page.via == Via.NEXT
        self._page_sizes.setdefault(page.chain, len(products) + len(leads) if is_watched else 0)
        if page.via == Via.NEXT:
            return leads
        if has_more:
            leads += [Lead(url, Type.LIST, Via.GUESS) for url in other_orders(html)[:MOST_ORDERS]]
        is_open_ended = products and found.stated_total is None and not found.next_url
        if has_more or (is_open_ended and (html.tree.css_first(_PAGER_SIGNS) or offers_more(html, products))):
            leads += [Lead(url, Type.LIST, Via.NEXT) for url in second_pages(normalise(html.url), html.text)]
        return leads


def next_address(source: ParsingSource, page: RunPage, found: Extraction) -> str | None:
    if (
        not found.next_url
        or found.type not in ("list", "feed", "hub")
        or page.via in (Via.PROBE, Via.SITEMAP)
    ):
        return None
    url = normalise(found.next_url, source.provider.ignored_parameters)
    return None if _matches(source.exclude_patterns, url) else url


def _sitemap_leads(links: list[Link], hosts: set[str]) -> list[Lead]:
    own = [link for link in links if link.type == "sitemap" or site_host(link.url) in hosts]
    # A sitemap kept on another host than its shop lists no address of its own.
    return [
        Lead(link.url, "sitemap", Via.SITEMAP)
        if link.type == "sitemap"
        else Lead(link.url, "auto", Via.SITEMAP, link.lastmod or "")
        for link in own or links
        if not _FILE.search(link.url)
    ]


def _site_leads(source: ParsingSource, found: Extraction) -> list[Lead]:
    products = (
        {product_key(normalise(item.url)) for item in found.products} if found.type == "list" else set()
    )
    return [
        Lead(url, "product" if product_key(normalise(url)) in products else "auto", Via.LINK)
        for url in found.site_links
        if not _FILE.search(url)
        and not _matches(source.exclude_patterns, url)
        and (not source.include_patterns or _matches(source.include_patterns, url))
    ]


def _matches(patterns: list[str], url: str) -> bool:
    return any(re.search(pattern, url) for pattern in patterns)
