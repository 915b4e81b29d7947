"""What a run learns of products without reading them. The caller holds the run's row lock."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import replace

from ingestion.ingest import sightings, stored
from ingestion.ingest.facts import Facts
from ingestion.ingest.readings import Kind, usual_kind
from ingestion.ingest.resolve import resolve
from ingestion.ingest.stored import StoredListing
from ingestion.ingest.write import write
from ingestion.lifecycle import tally
from ingestion.models import Product
from sources import runs, sql
from sources.models import CrawlRun

_EXPIRE = f"""
UPDATE ingestion_listing SET stale_since = %(now)s
WHERE product_id = {sql.any_of("ids")} AND source_id + 0 = %(source)s
  AND kind = 'product' AND stale_since IS NULL
"""
# The products that being seen changes: missing ones, and those with a stale listing or a held price.
_WAITING = f"""
SELECT product_id FROM ingestion_listing l
WHERE product_id = {sql.any_of("ids")} AND source_id + 0 = %(source)s
  AND kind = %(kind)s AND (stale_since IS NOT NULL OR overtaken OR (
      SELECT status <> 'active' OR held_since IS NOT NULL FROM ingestion_product WHERE id = l.product_id
  ))
"""
_MERGED = f"""
SELECT old_id, product_id FROM ingestion_merge
WHERE old_id = {sql.any_of("ids")} AND undone_at IS NULL
"""


@transaction.atomic(savepoint=False)
def mark_seen(run: CrawlRun, product_ids: Collection[int], kind: Kind | None = None) -> None:
    """The products of pages skipped as unchanged."""
    if not product_ids:
        return
    kind, now = kind or usual_kind(run.source), timezone.now()
    stored.lock(run.provider_id)
    ids = _current(product_ids)
    sightings.record(run, now, ((pk, kind, sightings.SKIPPED) for pk in ids))
    sightings.note_seen(run.provider_id, ((pk, now) for pk in ids))
    if waiting := sql.run(_WAITING, ids=sql.array(ids), source=run.source_id, kind=kind):
        products = stored.loaded(run.source, (pk for (pk,) in waiting))
        for product in products:
            product.status = "active"
            if listing := product.listing(run.source_id, kind):
                listing.revive()
        resolve(products, now)
        write(run.provider_id, products, run.source, run)
    runs.add_counts(run, unchanged=len(product_ids), products_seen=len(ids))


@transaction.atomic(savepoint=False)
def unlist(run: CrawlRun, product_ids: Collection[int]) -> None:
    """The run found these on their own pages but in no list, so their old cards stop counting."""
    stored.lock(run.provider_id)
    met = list(sightings.among(run.source_id, run, _current(product_ids)))
    on_pages = {pk for pk, kind, *_ in met} - {pk for pk, kind, *_ in met if kind != "product"}
    products, now = stored.loaded(run.source, on_pages), timezone.now()
    for product in products:
        page = product.listing(run.source_id, "product")
        for card in product.listings:
            if page and card is not page and card.source_id == run.source_id:
                _retire_card(card, page.facts, now)
    resolve(products, now)
    write(run.provider_id, products, run.source, run)


def _retire_card(card: StoredListing, page: Facts, now: datetime) -> None:
    """Gives the card the page's price and stock, so that its return with the old ones is a change."""
    tells_stock = card.facts.availability or page.availability == "out_of_stock"
    facts = replace(
        card.facts,
        price=page.price if card.facts.price is not None else None,
        availability=page.availability if tells_stock else None,
    )
    if facts != card.facts:
        card.facts, card.digest, card.dirty = facts, 0, True
    if not card.stale_since:
        card.stale_since, card.dirty = now, True


def shield(run: CrawlRun, product_ids: Collection[int]) -> None:
    """Their own pages failed or are disallowed, so they are neither seen nor missed."""
    _lose_pages(run, product_ids, sightings.SHIELDED)


def page_gone(run: CrawlRun, product_ids: Collection[int]) -> None:
    """Their own pages answered 404 or 410: a miss, unless the run sees them elsewhere."""
    _lose_pages(run, product_ids, sightings.GONE)


def unseen_products(run: CrawlRun) -> QuerySet[Product]:
    """Those that the source lists and that are not gone, but that the run has neither seen nor shielded."""
    return Product.objects.filter(pk__in=tally.take(run, run.source).absent_ids).exclude(status="gone")


def products_to_reread(run: CrawlRun) -> QuerySet[Product]:
    """Their cards changed in a way that only their own pages can settle."""
    return Product.objects.filter(
        pk__in=run.source.listings.filter(overtaken=True, stale_since=None).values("product")
    )


@transaction.atomic(savepoint=False)
def _lose_pages(run: CrawlRun, product_ids: Collection[int], how: str) -> None:
    if product_ids:
        stored.lock(run.provider_id)
        ids, now = _current(product_ids), timezone.now()
        sightings.record(run, now, ((pk, "product", how) for pk in ids))
        sql.run(_EXPIRE, ids=sql.array(ids), source=run.source_id, now=now)


def _current(product_ids: Collection[int]) -> set[int]:
    """A page cache may still hold the ids of merged products."""
    kept_as = dict(sql.run(_MERGED, ids=sql.array(product_ids)))
    return {kept_as.get(pk, pk) for pk in product_ids}
