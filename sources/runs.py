"""Starting runs, and what a finished run means for its source."""

import json
import uuid
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone

from scraping.failures import Reason
from sources import schedule, sql
from sources.models import CrawlRun, Incident, ParsingSource, ProviderState

# Each point of priority is worth this much waiting, so the lowest source waits at most 99 times as long.
HEAD_START = timedelta(seconds=30)
# Longer than any head start, so that a run which only reads details yields to every list.
DETAILS_DELAY = timedelta(hours=1)
DUE_A_TICK = 1000
FAILURES_TO_BREAK = 5
TREND_LENGTH = 12
KEPT_REJECTIONS = 20
# The provider's trouble: waited out, and never a reason to call one of its sources broken.
PROVIDER_REASONS = (Reason.BLOCKED, Reason.BROWSER_BLOCKED, Reason.RATE_LIMITED)

Status = ParsingSource.Status


class RunConflict(Exception):
    """The run is not in a state that allows this; the message says why."""


def turn_at(priority: int, now: datetime) -> datetime:
    return now - priority * HEAD_START


def start_run(source: ParsingSource, *, external: bool = False, eager: bool = False) -> CrawlRun:
    """The source's unfinished run, made if there is none. An eager one has all it discovers run at once."""
    if source.external and not external:
        raise RunConflict("An outside scraper feeds this source, so Gifty does not crawl it.")
    unfinished = source.runs.unfinished()
    while (run := unfinished.first()) is None:
        queue_runs([source], external=external)
    if eager:
        run.crawl_id = uuid.uuid4()
        run.save(update_fields=["crawl_id"])
    return run


def queue_runs(sources: Sequence[ParsingSource], *, external: bool = False, manual: bool = True) -> None:
    """Give each source an unfinished run, unless it has one."""
    now = timezone.now()
    runs = [
        CrawlRun(
            source_id=source.pk,
            provider_id=source.provider_id,
            external=external,
            manual=manual and not external,
            state=CrawlRun.State.RUNNING if external else CrawlRun.State.QUEUED,
            started_at=now if external else None,
            turn_at=turn_at(source.settings.priority, now),
        )
        for source in sources
    ]
    CrawlRun.objects.bulk_create(runs, ignore_conflicts=True)
    reading_details = CrawlRun.objects.filter(source__in=sources, phase=CrawlRun.Phase.DETAILS).unfinished()
    reading_details.update(overdue=True)
    # The next run is set again when this one finishes. This time holds if it is cancelled.
    for source in sources:
        source.next_sync_at = schedule.next_run(source, now)
    ParsingSource.objects.bulk_update(sources, ["next_sync_at"], batch_size=100)


def queue_due_runs() -> int:
    due = ParsingSource.objects.filter(
        status__in=ParsingSource.SCHEDULED,
        external=False,
        next_sync_at__lte=timezone.now(),
        provider__paused=False,
    )
    sources = list(due.with_settings().order_by("next_sync_at")[:DUE_A_TICK])
    if sources:
        queue_runs(sources, manual=False)
    return len(sources)


def add_counts(run: CrawlRun, rejections: Sequence[Mapping[str, str]] = (), **counts: int) -> None:
    """Adds to the run's counters, in the row and on `run`. The caller holds the row's lock."""
    # Plain SQL: this runs several times a commit, and the ORM would cost more than the statement.
    values: dict[str, int | str] = {name: count for name, count in counts.items() if count}
    sums = [f"{name} = {name} + %({name})s" for name in values]
    for name, count in counts.items():
        setattr(run, name, getattr(run, name) + count)
    if rejections:
        values["rejections"] = json.dumps(rejections[:KEPT_REJECTIONS])
        first = f"'$[0 to {KEPT_REJECTIONS - 1}]'"
        sums.append(f"rejections = jsonb_path_query_array(rejections || %(rejections)s::jsonb, {first})")
    if sums:
        sql.run(f"UPDATE sources_crawlrun SET {', '.join(sums)} WHERE id = {run.pk:d}", **values)


def note(run: CrawlRun, **fields: object) -> None:
    """Sets fields of a run that is under way. The caller holds the row's lock."""
    CrawlRun.objects.filter(pk=run.pk).update(**fields)
    for name, value in fields.items():
        setattr(run, name, value)


def begin(run: CrawlRun) -> None:
    note(run, state=CrawlRun.State.RUNNING, started_at=timezone.now())


def queue_again(run: CrawlRun, cookies: object) -> None:
    """After a slice, the run goes to the back of the line."""
    now = timezone.now()
    delay = DETAILS_DELAY if run.phase == CrawlRun.Phase.DETAILS else timedelta(0)
    note(run, waiting_since=now, turn_at=turn_at(run.source.settings.priority, now) + delay, cookies=cookies)


def run_within(source: ParsingSource, hours: float) -> None:
    latest = timezone.now() + timedelta(hours=hours)
    ParsingSource.objects.filter(pk=source.pk, next_sync_at__gt=latest).update(next_sync_at=latest)


def cancel_run(run: CrawlRun) -> None:
    CrawlRun.objects.filter(pk=run.pk).cancel()
    run.refresh_from_db()


def finish_run(run: CrawlRun, state: str, reason: str = "", detail: str = "") -> None:
    """End the run and settle its source's statistics and next run. The caller holds the run's row lock."""
    now = timezone.now()
    CrawlRun.objects.filter(pk=run.pk).update(
        state=state, reason=reason, detail=detail, finished_at=now, cookies={}
    )
    run.refresh_from_db()
    source = ParsingSource.objects.select_for_update(no_key=True).get(pk=run.source_id)
    source.run_count += 1
    source.trend = [*source.trend, run.products_seen][-TREND_LENGTH:]
    source.last_run_at = now
    ProviderState.objects.filter(pk=run.provider_id).update(run_count=F("run_count") + 1)
    _record_verdict(source, run, now)


def accept_run(run: CrawlRun) -> None:
    """Turn a suspicious run into a complete one, without counting it again. The caller holds its row lock."""
    run.state, run.reason, run.detail = CrawlRun.State.COMPLETE, "", ""
    run.save(update_fields=["state", "reason", "detail"])
    source = ParsingSource.objects.select_for_update(no_key=True).get(pk=run.source_id)
    _record_verdict(source, run, timezone.now())


def _record_verdict(source: ParsingSource, run: CrawlRun, now: datetime) -> None:
    source.last_state, source.last_reason, source.last_error = run.state, run.reason, run.detail
    if run.state == CrawlRun.State.COMPLETE:
        _record_success(source, run, now)
    elif run.reason == CrawlRun.SUSPICIOUS_RESULT:
        _record_suspicion(source, run, now)
    elif run.reason in (CrawlRun.BUDGET_EXHAUSTED, CrawlRun.SHORT_OF_TOTAL):
        source.next_sync_at = schedule.next_run(source, now)
    else:
        _record_failure(source, run, now)
    source.save()


def _record_success(source: ParsingSource, run: CrawlRun, now: datetime) -> None:
    changed = run.created + run.updated + run.missing + run.sources_found
    if not run.manual:
        source.stretch = schedule.adapted_stretch(source, changed, run.products_seen)
    source.next_sync_at = now if run.overdue else schedule.next_run(source, now)
    source.complete_count += 1
    source.failure_streak = source.suspicious_streak = 0
    source.first_complete_at = source.first_complete_at or now
    if source.status == Status.BROKEN:
        source.status = Status.ACTIVE
    Incident.resolve_source_trouble(source)


def _record_suspicion(source: ParsingSource, run: CrawlRun, now: datetime) -> None:
    source.suspicious_streak += 1
    source.next_sync_at = schedule.next_run(source, now)
    Incident.open(Incident.Kind.SUSPICIOUS_RESULT, source.provider_id, source.pk, run.detail)


def _record_failure(source: ParsingSource, run: CrawlRun, now: datetime) -> None:
    source.failure_streak += 1
    source.suspicious_streak = 0
    why = f"{run.reason}: {run.detail}"
    exhausted = source.failure_streak >= FAILURES_TO_BREAK and run.reason not in PROVIDER_REASONS
    if exhausted and source.status == Status.ACTIVE:
        source.status = Status.BROKEN
        Incident.open(Incident.Kind.SOURCE_BROKEN, source.provider_id, source.pk, why)
    source.next_sync_at = schedule.retry_after_failure(source, now)
    ProviderState.objects.filter(pk=source.provider_id).update(last_error=why, last_error_at=now)
