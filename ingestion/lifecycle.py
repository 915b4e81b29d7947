"""What a run's end means for its products. Absence is evidence only after a complete run.

Except for `confirm`, the caller holds the run's row lock.
"""

from collections.abc import Collection, Iterator, Sequence

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from ingestion import catalogue, freshness, misses, sightings, tally
from ingestion.entry import PERISHABLE
from ingestion.readings import Kind, usual_kind
from ingestion.tally import Tally
from sources import runs
from sources.models import CrawlRun, ParsingSource

RUNS_TO_CONFIRM = 3
_CHUNK = 2000


@transaction.atomic(savepoint=False)
def mark_seen(run: CrawlRun, product_ids: Collection[int], kind: Kind | None = None) -> None:
    """The products of pages skipped as unchanged."""
    if ids := set(product_ids):
        kind = kind or usual_kind(run.source)
        catalogue.lock(run.provider_id)
        sightings.record(run, timezone.now(), ((pk, kind, sightings.SKIPPED) for pk in ids))
        freshness.revive(run, ids, kind)
        CrawlRun.objects.filter(pk=run.pk).update(
            unchanged=F("unchanged") + len(product_ids), products_seen=F("products_seen") + len(ids)
        )


def shield(run: CrawlRun, product_ids: Collection[int]) -> None:
    """Their own pages failed or are disallowed, so they are neither seen nor missed."""
    _lose_pages(run, product_ids, sightings.SHIELDED)


def page_gone(run: CrawlRun, product_ids: Collection[int]) -> None:
    """Their own pages answered 404 or 410: a miss, unless the run sees them elsewhere."""
    _lose_pages(run, product_ids, sightings.GONE)


def unseen(run: CrawlRun, product_ids: Collection[int]) -> list[int]:
    seen = {product_id for product_id, *_ in sightings.among(run.source_id, run, product_ids)}
    return [product_id for product_id in product_ids if product_id not in seen]


@transaction.atomic(savepoint=False)
def close_run(run: CrawlRun, reason: str = "", detail: str = "") -> None:
    """Finish the run: incomplete if there is a reason, else suspicious or complete."""
    catalogue.lock(run.provider_id)
    source = ParsingSource.objects.get(pk=run.source_id)
    found = tally.take(run, source)
    doubt = "" if reason else found.suspicion(source)
    if doubt and source.suspicious_streak + 1 < RUNS_TO_CONFIRM:
        reason, detail = CrawlRun.SUSPICIOUS_RESULT, doubt
    _settle(run, source, found, reason)
    sightings.forget_earlier(run)
    runs.finish_run(run, CrawlRun.State.INCOMPLETE if reason else CrawlRun.State.COMPLETE, reason, detail)


@transaction.atomic
def confirm(run: CrawlRun) -> None:
    """The operator accepts a suspicious run as complete. Raises RunConflict when that cannot be done."""
    run.refresh_from_db(from_queryset=CrawlRun.objects.select_for_update())
    if run.reason != CrawlRun.SUSPICIOUS_RESULT:
        raise runs.RunConflict(f"{run} is not suspicious, so there is nothing to confirm.")
    catalogue.lock(run.provider_id)
    if CrawlRun.objects.filter(source_id=run.source_id, pk__gt=run.pk).exists():
        raise runs.RunConflict(f"{run} is not its source's latest. Only the latest run can be confirmed.")
    source = ParsingSource.objects.get(pk=run.source_id)
    _settle(run, source, tally.take(run, source), reason="")
    runs.accept_run(run)


@transaction.atomic(savepoint=False)
def _lose_pages(run: CrawlRun, product_ids: Collection[int], how: str) -> None:
    if product_ids:
        now = timezone.now()
        catalogue.lock(run.provider_id)
        sightings.record(run, now, ((pk, "product", how) for pk in set(product_ids)))
        freshness.expire(run, product_ids, "product", now)


def _settle(run: CrawlRun, source: ParsingSource, found: Tally, reason: str) -> None:
    withdrawn: Sequence[str] = ()
    if not reason:
        withdrawn = PERISHABLE
        for ids in _chunks(found.absent_ids):
            misses.apply(run, ids)
    elif reason != CrawlRun.SUSPICIOUS_RESULT:
        # A sold-out badge that has left a page is news, whatever became of the other pages.
        withdrawn = ["availability"]
    for ids in _chunks(found.mixed_ids):
        freshness.expire_overtaken(run, ids, timezone.now())
    affected = sorted({*freshness.outdated(source), *(found.lacking_ids if withdrawn else ())})
    changed = sum(freshness.remerge(run, source, ids, withdrawn) for ids in _chunks(affected))
    run.refresh_from_db(fields=["created", "updated", "unchanged", "rejected", "rejections"])
    # These were counted as unchanged when they were read.
    changed = min(changed, run.unchanged)
    run.updated, run.unchanged = run.updated + changed, run.unchanged - changed
    run.products_seen, run.missing = found.seen, 0 if reason else found.missing
    run.save(update_fields=["updated", "unchanged", "products_seen", "missing"])


def _chunks(ids: list[int]) -> Iterator[list[int]]:
    return (ids[start : start + _CHUNK] for start in range(0, len(ids), _CHUNK))
