"""A run's pages: adding, claiming and acknowledging them. Except in `claim_next`, the run is locked."""

from collections.abc import Iterable, Sequence
from functools import partial
from uuid import UUID

import msgspec

from crawling.models import Page
from crawling.run import page_cache
from crawling.run.page_cache import CachedPage
from ingestion import lifecycle
from scraping.urls import page_key, site_host
from sources import runs, sql
from sources.models import CrawlRun, ParsingSource

PAGES_A_STATEMENT = 2000


class RunPage(msgspec.Struct, kw_only=True, frozen=True):
    """A row of `Page`, which describes the fields, in a slice's hands."""

    key: int
    url: str
    type: str
    via: str
    product_id: int | None = None
    depth: int = 0
    narrowings: int = 0
    chain: int = 0
    version: str = ""
    state: str = Page.State.PENDING.value
    attempts: int = 0
    deaths: int = 0
    kills: int = 0
    resume_url: str = ""
    redirected_to: str = ""
    shown: int | None = None
    reason: str = ""
    detail: str = ""
    # Seconds before a page that is still pending may be claimed again.
    wait: float = 0

    @property
    def is_for_one_product(self) -> bool:
        return self.via in Page.FOR_ONE_PRODUCT

    @property
    def is_idle_guess(self) -> bool:
        return self.via == Page.Via.PROBE or (self.via == Page.Via.GUESS and self.state != Page.State.DONE)


Claimed = tuple[RunPage, CachedPage | None]

_PLACE = "key, url, type, via, product_id, depth, narrowings, chain, version"
_RESULT = ("state", "attempts", "resume_url", "redirected_to", "shown", "reason", "detail", "type")
_PAGES = """json_to_recordset(%(pages)s::json) AS page (
    key bigint, url text, type text, via text, product_id bigint, depth int, narrowings int, chain bigint,
    version text, state text, attempts int, resume_url text, redirected_to text, shown bigint, reason text,
    detail text, wait float
)"""
_CACHE = "(SELECT * FROM crawling_pagecache WHERE source_id = %(source)s AND key = page.key OFFSET 0) cache"
_WITH_CACHE = f"SELECT to_json(page)::text, (SELECT to_json(cache)::text FROM {_CACHE}) FROM page"

_ADD = f"""
WITH offered AS (
    SELECT page.*, cache.fetched_at, cache.product_ids, {page_cache.IS_POSTPONED} AS postponed
    FROM {_PAGES} LEFT JOIN LATERAL {_CACHE} ON true
), added AS (
    INSERT INTO crawling_page (run_id, {_PLACE}, last_fetched, state)
    SELECT %(run)s, {_PLACE}, coalesce(extract(epoch FROM fetched_at), 0),
           CASE WHEN postponed THEN 'done' ELSE 'pending' END
    FROM offered
    ON CONFLICT (run_id, key) DO NOTHING
    RETURNING key
)
SELECT CASE WHEN postponed THEN product_ids END FROM offered WHERE key IN (SELECT key FROM added)
"""
_CLAIM = f"""
WITH page AS (
    UPDATE crawling_page SET lease = %(token)s WHERE id = ANY (ARRAY (
        SELECT id FROM crawling_page
        WHERE run_id = %(run)s AND state = 'pending' AND lease IS NULL AND coalesce(not_before <= now(), true)
        ORDER BY last_fetched, id LIMIT %(count)s))
    RETURNING *
) {_WITH_CACHE} ORDER BY last_fetched, id
"""
_CLAIM_NEXT = f"""
WITH page AS (
    INSERT INTO crawling_page (run_id, {_PLACE}, lease)
    SELECT run_id, {_PLACE}, id
    FROM {_PAGES}, (SELECT id, run_id FROM crawling_lease WHERE id = %(token)s FOR KEY SHARE) lease
    ON CONFLICT (run_id, key) DO NOTHING
    RETURNING *
) {_WITH_CACHE}
"""
_ACKNOWLEDGE = f"""
UPDATE crawling_page stored SET lease = NULL, kills = 0,
    {", ".join(f"{name} = page.{name}" for name in _RESULT)},
    not_before = CASE WHEN wait > 0 THEN now() + make_interval(secs => wait) END
FROM {_PAGES} WHERE stored.id = (SELECT id FROM crawling_page WHERE run_id = %(run)s AND key = page.key)
"""
_COPY = f"""
INSERT INTO crawling_page (run_id, {_PLACE}, last_fetched, state)
SELECT %(run)s, {_PLACE}, CASE WHEN state = 'pending' THEN last_fetched ELSE %(fetched)s END,
       CASE WHEN state = 'done' AND %(keep_done)s THEN 'done' ELSE 'pending' END
FROM crawling_page WHERE run_id = %(earlier)s AND via <> ALL(%(left_out)s) ORDER BY id
ON CONFLICT (run_id, key) DO NOTHING
"""

_decode_page = msgspec.json.Decoder(RunPage).decode
_decode_cached = msgspec.json.Decoder(CachedPage).decode


def product_page(url: str, via: str, product_id: int | None = None) -> RunPage:
    return RunPage(key=page_key(url), url=url, type="product", via=via, product_id=product_id)


def product_pages(
    run: CrawlRun, source: ParsingSource, products: Iterable[tuple[int | None, str]], via: str
) -> list[RunPage]:
    """For each (id, address) on the shop's own hosts. A feed may link to any site."""
    start = run.pages.filter(key=page_key(source.url)).values_list("redirected_to", flat=True).first()
    hosts = {*source.provider.hosts, site_host(source.url), site_host(start or source.url)}
    return [product_page(url, via, pk) for pk, url in products if site_host(url) in hosts]


def seed(run: CrawlRun, source: ParsingSource) -> None:
    """The first page; after a run that spent its budget, also all the pages that it knew."""
    earlier = (
        source.runs.filter(pk__lt=run.pk).exclude(state=CrawlRun.State.CANCELLED).order_by("-id").first()
    )
    page_cache.distrust_if_overwritten(source)
    key = page_key(source.url)
    if earlier and earlier.reason == CrawlRun.BUDGET_EXHAUSTED and earlier.pages.filter(key=key).exists():
        copy(earlier, run, keep_done=False)
    start = Page(run=run, key=key, chain=key, url=source.url, type=source.type, via=Page.Via.START)
    Page.objects.bulk_create([start], ignore_conflicts=True)


def copy(earlier: CrawlRun, run: CrawlRun, *, keep_done: bool) -> None:
    """Each run chooses for itself which products' pages to open."""
    fetched, left_out = earlier.finished_at.timestamp(), list(Page.FOR_ONE_PRODUCT)
    sql.run(_COPY, run=run.pk, earlier=earlier.pk, fetched=fetched, keep_done=keep_done, left_out=left_out)


def add(run: CrawlRun, source: ParsingSource, pages: Sequence[RunPage], reader: int = 0) -> int:
    """Adds the pages that the run lacks, and returns how many of them must be fetched.

    Given the source's `reader`, a page that its sitemap shows to be unchanged is done without a fetch.
    """
    max_age = source.settings.max_page_age * 3600
    insert = partial(sql.run, _ADD, run=run.pk, source=source.pk, reader=reader or None, max_age=max_age)
    # In parts, since a statement is copied several times on its way, and a sitemap has 50,000 entries.
    parts = (pages[start : start + PAGES_A_STATEMENT] for start in range(0, len(pages), PAGES_A_STATEMENT))
    added = [product_ids for part in parts for (product_ids,) in insert(pages=sql.as_json(part))]
    postponed = [product_ids for product_ids in added if product_ids is not None]
    lifecycle.mark_seen(run, [product_id for page in postponed for product_id in page], "product")
    runs.add_counts(run, pages_postponed=len(postponed))
    return len(added) - len(postponed)


def read_again(run: CrawlRun, urls: Sequence[str]) -> int:
    """Puts pages that the run has read back in line, to be fetched and read in full. Returns how many."""
    keys = [page_key(url) for url in urls]
    if not keys:
        return 0
    page_cache.distrust(run.source_id, keys)
    return fetch_again(run, keys)


def fetch_again(run: CrawlRun, keys: Sequence[int]) -> int:
    done = run.pages.filter(key__in=keys, state=Page.State.DONE)
    return done.update(state=Page.State.PENDING, shown=None, attempts=0)


def claim(run: CrawlRun, token: UUID, count: int) -> list[Claimed]:
    """Up to `count` pages, those fetched longest ago first."""
    return _decode(sql.run(_CLAIM, run=run.pk, source=run.source_id, token=token, count=count))


def claim_next(source: ParsingSource, token: UUID, page: RunPage) -> list[Claimed]:
    """Adds and claims a list's next page in one statement, unless the run has it or the lease is lost."""
    return _decode(sql.run_prepared(_CLAIM_NEXT, source=source.pk, token=token, pages=sql.as_json([page])))


def acknowledge(run: CrawlRun, pages: Sequence[RunPage]) -> None:
    sql.run(_ACKNOWLEDGE, run=run.pk, pages=sql.as_json(pages))


def budget_left(run: CrawlRun, source: ParsingSource) -> int:
    return source.settings.page_budget - run.pages_fetched - run.pages_failed


def _decode(rows: list[tuple[str, ...]]) -> list[Claimed]:
    return [(_decode_page(page), _decode_cached(cached) if cached else None) for page, cached in rows]
