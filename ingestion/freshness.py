"""Listings that stop being fresh or come back, and the takeover by the next best."""

from collections.abc import Collection, Iterable
from datetime import datetime

from ingestion import catalogue, precedence, sightings, sql
from sources.models import CrawlRun, ParsingSource

_EXPIRE = """
UPDATE ingestion_listing SET stale_since = %(now)s
WHERE product_id = ANY((SELECT %(ids)s::bigint[])::bigint[]) AND source_id + 0 = %(source)s
  AND kind = %(kind)s AND stale_since IS NULL
"""
_DORMANT = """
SELECT product_id FROM ingestion_listing l
WHERE product_id = ANY((SELECT %(ids)s::bigint[])::bigint[]) AND source_id + 0 = %(source)s
  AND kind = %(kind)s
  AND (stale_since IS NOT NULL OR (SELECT status FROM ingestion_product WHERE id = l.product_id) <> 'active')
"""
# A product taken from this one fresh listing alone is passed over: no other has stopped counting for it.
_OUTDATED = f"""
SELECT product_id FROM (
    SELECT product_id, basis, ARRAY(
        SELECT rank FROM (
            SELECT {precedence.IN_SQL} AS rank
            FROM ingestion_listing l,
                 LATERAL (SELECT id, status FROM sources_parsingsource WHERE id = l.source_id OFFSET 0) s
            WHERE l.product_id = own.product_id AND l.stale_since IS NULL OFFSET 0
        ) ranks WHERE rank IS NOT NULL ORDER BY rank
    ) AS fresh
    FROM ingestion_listing own,
         LATERAL (SELECT basis FROM ingestion_product WHERE id = own.product_id OFFSET 0) p
    WHERE source_id = %(source)s
      AND NOT (own.stale_since IS NULL AND cardinality(basis) = 1 AND basis <@ %(own)s::bigint[])
    OFFSET 0
) products WHERE fresh <> basis AND fresh <> '{{}}'
"""


def expire(run: CrawlRun, product_ids: Iterable[int], kind: str, now: datetime) -> None:
    sql.run(_EXPIRE, ids=sql.array(product_ids), source=run.source_id, kind=kind, now=now)


def expire_overtaken(run: CrawlRun, product_ids: Collection[int], now: datetime) -> None:
    """These products changed on one kind of page: a kind that the run did not reach is out of date."""
    met = {(product_id, kind) for product_id, kind, _, _ in sightings.among(run.source_id, run, product_ids)}
    for kind in precedence.KINDS:
        expire(run, (pk for pk in product_ids if (pk, kind) not in met), kind, now)


def revive(run: CrawlRun, product_ids: Iterable[int], kind: str) -> None:
    rows = sql.run(_DORMANT, ids=sql.array(product_ids), source=run.source_id, kind=kind)
    if not rows:
        return
    entries = list(catalogue.load(run.source, (pk for (pk,) in rows)).values())
    for entry in entries:
        if held := entry.listing(run.source_id, kind):
            held.revive()
        entry.status = "active"
        entry.merge()
    catalogue.save(run.source, run, entries)


def outdated(source: ParsingSource) -> list[int]:
    """The source's products whose fresh listings are no longer those that their fields came from."""
    own = sql.array(precedence.by_kind(source).values())
    rows = sql.run(_OUTDATED, source=source.pk, own=own, handicap=precedence.handicap(source))
    return sorted({pk for (pk,) in rows})


def remerge(
    run: CrawlRun, source: ParsingSource, product_ids: Iterable[int], withdrawn: Collection[str]
) -> int:
    """Take the products' fields anew, once this source has given up the `withdrawn` ones it lacks.

    Returns how many products changed.
    """
    entries = list(catalogue.load(source, product_ids).values())
    for entry in entries:
        for held in entry.listings:
            if held.source_id == source.pk and not held.stale_since:
                held.withdraw(withdrawn)
        entry.merge()
    catalogue.save(source, run, entries)
    return sum(entry.changed for entry in entries)
