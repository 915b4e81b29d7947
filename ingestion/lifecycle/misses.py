"""Products that leave a shop: missed by its runs, listed by no source, or deleted with it."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from ingestion import changes
from ingestion.ingest import stored
from ingestion.lifecycle.tally import MISSES_UNTIL_GONE
from ingestion.models import Catalogue, LastSeen, Product
from sources import sql
from sources.models import CrawlRun, Provider

_DELETED_AT_ONCE = 5000
_MISS = f"""
UPDATE ingestion_listing SET misses = misses + 1, stale_since = %(now)s
WHERE product_id = {sql.any_of("ids")} AND source_id + 0 = %(source)s
  AND misses < {MISSES_UNTIL_GONE}
"""
# A product's miss count is the lowest among the active sources that list it.
_MISSED = f"""
WITH counted AS MATERIALIZED (
    SELECT id, status AS was, (
        SELECT min(misses) FROM ingestion_listing l
        WHERE product_id = p.id
          AND (SELECT id = %(source)s OR status = 'active' FROM sources_parsingsource WHERE id = l.source_id)
    ) AS misses
    FROM ingestion_product p WHERE id = {sql.any_of("ids")} AND status <> 'gone'
)
SELECT id, was, CASE WHEN misses < {MISSES_UNTIL_GONE} THEN 'on_hold' ELSE 'gone' END AS status
FROM counted WHERE misses >= CASE was WHEN 'active' THEN 1 ELSE {MISSES_UNTIL_GONE} END
"""
_UNLISTED = f"""
SELECT id, status AS was, 'gone' AS status FROM ingestion_product p
WHERE provider_id = %(provider)s AND status <> 'gone'
  AND NOT EXISTS (SELECT FROM ingestion_listing WHERE product_id = p.id AND misses < {MISSES_UNTIL_GONE})
"""
_SET_STATUS = """
WITH verdicts AS MATERIALIZED ({verdicts}), moved AS (
    UPDATE ingestion_product p
    SET status = v.status, changed_at = %(now)s, held_price = NULL, held_since = NULL
    FROM verdicts v WHERE p.id = v.id
), logged AS (
    INSERT INTO ingestion_change (product_id, kind, old, new, at, run_id, source_id, quiet)
    SELECT id, status, to_jsonb(was), to_jsonb(status), %(now)s, %(run)s, %(source)s, %(quiet)s
    FROM verdicts ORDER BY id
)
SELECT count(*) FROM verdicts WHERE was = 'active'
"""


def count_miss(run: CrawlRun, product_ids: Iterable[int]) -> None:
    ids = sql.array(product_ids)
    sql.run(_MISS, ids=ids, source=run.source_id, now=timezone.now())
    _set_status(run.provider_id, _MISSED, ids=ids, source=run.source_id, run=run.pk, quiet=False)


@transaction.atomic
def retire_unlisted(provider: Provider) -> None:
    """After sources were deleted: products that no source lists become gone, with no alert."""
    stored.lock(provider.pk)
    _set_status(provider.pk, _UNLISTED, provider=provider.pk, source=None, run=None, quiet=True)


@transaction.atomic
def delete_products(provider: Provider) -> None:
    """Deletes the shop's products with their history."""
    stored.lock(provider.pk)
    ids = provider.products.order_by("id").values_list("id", flat=True)
    chunk = list(ids[:_DELETED_AT_ONCE])
    while chunk:
        Product.objects.filter(pk__in=chunk).only("id").delete()
        chunk = list(ids.filter(id__gt=chunk[-1])[:_DELETED_AT_ONCE])
    LastSeen.objects.filter(provider=provider).delete()
    Catalogue.objects.filter(provider=provider).delete()


def _set_status(provider_id: int, verdicts: str, **parameters: object) -> None:
    changes.announce()
    [(were_active,)] = sql.run(_SET_STATUS.format(verdicts=verdicts), now=timezone.now(), **parameters)
    Catalogue.add_active(provider_id, -were_active)
