"""What a run's end means for its products. Absence is evidence only after a complete run."""

from collections.abc import Collection, Iterator

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from ingestion.ingest import precedence, sightings, stored
from ingestion.ingest.facts import BLANK, PERISHABLE
from ingestion.ingest.resolve import resolve
from ingestion.ingest.write import write
from ingestion.lifecycle import misses, tally
from ingestion.lifecycle.repairs import confirm_prices
from ingestion.lifecycle.tally import Tally
from sources import runs, sql
from sources.models import CrawlRun, ParsingSource

# Gifty cannot open the pages that an outside scraper missed, so it believes a loss after so many runs.
RUNS_TO_CONFIRM = 3
_PRODUCTS_AT_ONCE = 2000

# The source's products whose fresh listings are no longer those that their fields came from.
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


@transaction.atomic(savepoint=False)
def close_run(run: CrawlRun, reason: str = "", detail: str = "", accept: bool = False) -> None:
    """Finish the locked run: incomplete if there is a reason, else suspicious or complete.

    With `accept`, the caller has made sure that the run's losses are real.
    """
    stored.lock(run.provider_id)
    source = ParsingSource.objects.get(pk=run.source_id)
    found = tally.take(run, source)
    accept = accept or (run.external and source.suspicious_streak + 1 >= RUNS_TO_CONFIRM)
    # When the lists are only short, the products that the run missed were asked for at their own pages.
    if reason in ("", CrawlRun.SHORT_OF_TOTAL) and (
        doubt := ("" if accept else found.losses(source)) or found.leaps(source)
    ):
        reason, detail = CrawlRun.SUSPICIOUS_RESULT, doubt
    _settle(run, source, found, "" if reason == CrawlRun.SHORT_OF_TOTAL else reason)
    sightings.forget_earlier(run)
    runs.finish_run(run, CrawlRun.State.INCOMPLETE if reason else CrawlRun.State.COMPLETE, reason, detail)


@transaction.atomic
def confirm(run: CrawlRun) -> None:
    """The operator accepts a suspicious run, and the prices that leapt. Else raises RunConflict."""
    run.refresh_from_db(from_queryset=CrawlRun.objects.select_for_update())
    stored.lock(run.provider_id)
    source = ParsingSource.objects.get(pk=run.source_id)
    suspicious = run.reason == CrawlRun.SUSPICIOUS_RESULT
    if not (suspicious or tally.held_products(source).exists()):
        raise runs.RunConflict(f"{run} is not suspicious, so there is nothing to confirm.")
    if CrawlRun.objects.filter(source_id=run.source_id, pk__gt=run.pk).exists():
        raise runs.RunConflict(f"{run} is not its source's latest. Only the latest run can be confirmed.")
    confirm_prices(tally.held_products(source), source, run)
    if suspicious:
        _settle(run, source, tally.take(run, source), reason="")
        runs.accept_run(run)


def _settle(run: CrawlRun, source: ParsingSource, found: Tally, reason: str) -> None:
    withdrawn: Collection[str] = ()
    if not reason:
        withdrawn = PERISHABLE
        for ids in _chunks(found.absent_ids):
            misses.count_miss(run, ids)
    elif reason != CrawlRun.SUSPICIOUS_RESULT:
        # A sold-out badge that has left a page is news, whatever became of the other pages.
        withdrawn = ["availability"]
    if withdrawn:
        # The run did not reopen these pages, so their cards take over.
        source.listings.filter(overtaken=True).update(overtaken=False, stale_since=timezone.now())
    own = sql.array(precedence.by_kind(source).values())
    outdated = sql.run(_OUTDATED, source=source.pk, own=own, handicap=precedence.handicap(source))
    affected = sorted({*(pk for (pk,) in outdated), *(found.lacking_ids if withdrawn else ())})
    changed = sum(_resolve_again(run, source, ids, withdrawn) for ids in _chunks(affected))
    run.refresh_from_db(fields=["unchanged", "products_seen", "missing"])
    # These were counted as unchanged when they were read.
    changed = min(changed, run.unchanged)
    seen, missing = found.seen - run.products_seen, (0 if reason else found.missing) - run.missing
    runs.add_counts(run, updated=changed, unchanged=-changed, products_seen=seen, missing=missing)


def _resolve_again(
    run: CrawlRun, source: ParsingSource, product_ids: list[int], withdrawn: Collection[str]
) -> int:
    """The source gives up the `withdrawn` fields that it lacks. Returns how many products changed."""
    products = stored.loaded(source, product_ids)
    for listing in (each for product in products for each in product.listings):
        lost = {name: getattr(BLANK, name) for name in listing.lacks if name in withdrawn}
        if lost and listing.source_id == source.pk and not listing.stale_since:
            listing.lacks = tuple(name for name in listing.lacks if name not in lost)
            listing.facts, listing.dirty = replace(listing.facts, **lost), True
    resolve(products, timezone.now())
    write(source.provider_id, products, source, run)
    return sum(product.changed for product in products)


def _chunks(ids: list[int]) -> Iterator[list[int]]:
    return (ids[start : start + _PRODUCTS_AT_ONCE] for start in range(0, len(ids), _PRODUCTS_AT_ONCE))
