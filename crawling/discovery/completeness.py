"""Holding a list to the total that it states: other ways in while it is short, then the verdict."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec
from django.db.models import F, OuterRef, Subquery
from msgspec.structs import replace

from crawling.discovery import listed, routes
from crawling.models import Page
from crawling.run import shifting
from crawling.run.frontier import RunPage
from crawling.run.page_cache import Lead
from ingestion.models import Listing
from scraping.extract.navigation.page_numbers import page_number, with_page_number
from scraping.extract.navigation.shapes import is_below
from scraping.urls import page_key, product_key
from sources import runs, sql
from sources.models import CrawlRun, ParsingSource

Via = Page.Via
Type = ParsingSource.Type

# Products come and go while a long list is read.
TOLERANCE = 0.02
MOST_GUESSED_PAGES = 20
FRUITLESS_ORDERS_TO_STOP = 2

_CACHE = "JOIN crawling_pagecache cache ON cache.source_id = %(source)s AND cache.key = page.key"
_FIRST_PAGES = f"""
SELECT page.key, page.url, page.type, page.depth, cache.stated_total, cache.links::text
FROM crawling_page page {_CACHE}
WHERE page.run_id = %(run)s AND state = 'done' AND via IN ('start', 'category')
AND (cache.stated_total > 0 OR cache.links @> '[["next"]]')
ORDER BY page.id
"""
_PAGES = f"""
SELECT page.key, page.url, page.chain, page.via, state = 'done', cache.card_keys, cache.product_ids,
       CASE WHEN via = 'next' THEN cache.links::text END
FROM crawling_page page LEFT {_CACHE}
WHERE page.run_id = %(run)s AND via IN ('start', 'next', 'category', 'guess', 'sitemap') ORDER BY page.id
"""

_decode_leads = msgspec.json.Decoder(list[Lead]).decode


@dataclass
class _List:
    """One list of a run, with all that was found on any way into it."""

    first: RunPage
    # None for a list that states no total, and whose pager has no address.
    total: int | None
    leads: list[Lead]
    cards: set[int] = field(default_factory=set)
    product_ids: set[int] = field(default_factory=set)
    from_sitemap: set[int] = field(default_factory=set)
    # Products that the run met in an earlier pass over the list, or at their own address.
    off_cards: int = 0
    # By chain, the address and card count of the last page that brought something new.
    last_fruitful: dict[int, tuple[str, int]] = field(default_factory=dict)

    @property
    def found(self) -> int:
        # Cards may outnumber products, which merge; and a new product has no id until its run ends.
        on_cards = max(len(self.cards), len(self.product_ids))
        return on_cards + len(self.from_sitemap - self.product_ids) + self.off_cards

    @property
    def has_later_pages(self) -> bool:
        return self.last_fruitful.get(self.first.key, (self.first.url,))[0] != self.first.url

    @property
    def missing(self) -> int:
        lacking = (self.total or 0) - self.found
        return lacking if self.total and lacking > TOLERANCE * self.total else 0


def other_ways_in(run: CrawlRun, source: ParsingSource) -> list[RunPage]:
    """For each short list, the pages of the first way in that the run has not tried."""
    lists, tried = _lists(run, source)
    pages: list[RunPage] = []
    for each in filter(lambda each: each.missing or each.total is None, lists):
        untried = ([page for page in way if page.key not in tried] for way in _ways(each, tried))
        pages += next(filter(None, untried), [])
    # A total, or pages found by their numbers, tell more than a button that was left unclicked.
    judged = [each.first.key for each in lists if each.total or each.has_later_pages]
    if judged and not pages:
        run.pages.filter(chain__in=judged, reason=CrawlRun.BUDGET_EXHAUSTED).update(reason="")
    return pages


def shortfall(run: CrawlRun, source: ParsingSource) -> tuple[str, str] | None:
    """The reason and detail for a run that stays short. Notes the run's `expected_count`."""
    lists, _ = _lists(run, source)
    if lists and lists[0].total and lists[0].first.key == source.url_key:
        runs.note(run, expected_count=lists[0].total)
        lists[0].off_cards = run.unlisted + shifting.seen_in_earlier_passes(run, source)
    if short := [each for each in lists if each.missing]:
        if sum(each.missing for each in short) <= _found_by_other_sources(source):
            return None
        worst = max(short, key=lambda each: each.missing)
        more = f" {len(short) - 1} more list(s) are short too." if len(short) > 1 else ""
        detail = f"Found {worst.found:,} of {worst.total:,} products that {worst.first.url} says it has."
        return CrawlRun.SHORT_OF_TOTAL, detail + more
    if source.type == Type.FEED:
        sitemaps = run.pages.filter(via=Via.SITEMAP, depth=1)
        if not lists and sitemaps.exists() and not sitemaps.filter(state=Page.State.DONE).exists():
            return CrawlRun.SHORT_OF_TOTAL, "The shop serves no more pages of its feed, and has no sitemap."
    return None


def _lists(run: CrawlRun, source: ParsingSource) -> tuple[list[_List], set[int]]:
    """The run's lists that state a total, and the keys of all the pages that it has."""
    lists = [
        _List(
            RunPage(key=key, url=url, type=type, via=Via.START, depth=depth, chain=key),
            total,
            _decode_leads(links),
        )
        for key, url, type, depth, total, links in sql.run(_FIRST_PAGES, run=run.pk, source=source.pk)
    ]
    if not lists or source.follow_links:
        return [], set()
    by_chain: dict[int, list[_List]] = defaultdict(list)
    for each in lists:
        for chain in (each.first.key, *(page_key(lead.url) for lead in each.leads if _is_part(lead, each))):
            by_chain[chain].append(each)
    tried = set()
    for key, url, chain, via, done, cards, product_ids, links in sql.run(
        _PAGES, run=run.pk, source=source.pk
    ):
        tried.add(key)
        if done and via == Via.SITEMAP:
            lists[0].from_sitemap.update(product_ids or ())
        for each in by_chain[chain] if done and cards else ():
            if not each.cards.issuperset(cards):
                each.last_fruitful[chain] = url, len(cards)
            each.cards.update(cards)
            each.leads += _decode_leads(links or "[]")
            each.product_ids.update(product_ids)
    return lists, tried


def _is_part(lead: Lead, whole: _List) -> bool:
    if lead.via == Via.CATEGORY:
        return is_below(lead.url, whole.first.url)
    return lead.via == Via.GUESS and lead.type != Type.PRODUCT


def _ways(short: _List, tried: set[int]) -> Iterator[list[RunPage]]:
    """Cheapest first. The browser is not among them: a list that may need it has been there already."""
    first = short.first
    if first.type == Type.LIST:
        yield from _unread_cards(short)
        yield from _further_pages(short, tried)
    if short.total is None:
        return
    parts = [
        routes.page_for(replace(lead, via=Via.GUESS), first) for lead in short.leads if _is_part(lead, short)
    ]
    orders = {page_key(lead.url) for lead in short.leads if lead.via == Via.GUESS}
    yield [page for page in parts if page.key not in orders]
    fruitless = 0
    for page in (page for page in parts if page.key in orders and page.type == Type.LIST):
        if fruitless < FRUITLESS_ORDERS_TO_STOP:
            yield [page]
            fruitless += page.key not in short.last_fruitful
    yield [page for page in parts if page.type == Type.SITEMAP]


def _unread_cards(short: _List) -> Iterator[list[RunPage]]:
    """Like a sitemap's entries, they count only if their pages turn out to be products."""
    leads = {lead.url: lead for lead in short.leads if lead.type == Type.PRODUCT and lead.via == Via.GUESS}
    unread = [lead for lead in leads.values() if product_key(lead.url) not in short.cards]
    if len(unread) <= 2 * short.missing:
        yield [
            routes.page_for(replace(lead, type=Type.AUTO, via=Via.SITEMAP), short.first) for lead in unread
        ]


def _further_pages(short: _List, tried: set[int]) -> Iterator[list[RunPage]]:
    """The pages that a pager hides, by the number in the address. Only what bore fruit is carried on."""
    ways = [[lead.url] for lead in short.leads if lead.via == Via.NEXT]
    if short.has_later_pages:
        url, cards = short.last_fruitful[short.first.key]
        start = (page_number(url) or 0) + 1
        count = min(math.ceil(short.missing / cards) or 1, MOST_GUESSED_PAGES)
        following = [with_page_number(url, str(start + step)) for step in range(count)]
        is_open = page_number(following[0]) == start and start > 1 and page_key(following[0]) not in tried
        # Some shops count their pages from 0.
        was_guessed = any(page_key(second) in tried for [second] in ways)
        ways = [following if is_open else [], [with_page_number(url, "1")] if was_guessed else []]
    for way in ways:
        yield [replace(short.first, key=page_key(each), url=each, via=Via.GUESS) for each in way]


def _found_by_other_sources(source: ParsingSource) -> int:
    """In a whole shop, products that make up for this list: the sitemap cannot say whose they are."""
    root = source.root
    if not root.whole_shop:
        return 0
    family = ParsingSource.objects.filter(pk=root.pk).with_descendants().exclude(pk=source.pk)
    shown = Listing.objects.filter(stale_since=None).exclude(product__listings__source=source)
    if source.pk == root.pk:
        return shown.filter(source__in=family).values("product").distinct().count()
    spare = sum(
        listed.only_here(sitemap).filter(stale_since=None).count()
        for sitemap in family.filter(type=Type.SITEMAP)
    )
    latest = CrawlRun.objects.filter(source=OuterRef("pk"), finished_at__isnull=False).order_by("-id")
    others = family.exclude(pk=root.pk).annotate(expected=Subquery(latest.values("expected_count")[:1]))
    owed = others.filter(expected__gt=F("product_count")).values_list("expected", "product_count")
    return (
        spare - sum(expected - count for expected, count in owed if expected - count > TOLERANCE * expected)
        if spare
        else 0
    )
