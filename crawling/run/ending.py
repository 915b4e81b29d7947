"""The one place that moves a run to its next phase, and ends it. The run is locked."""

from collections.abc import Callable, Sequence

from django.db.models import Q, QuerySet

from crawling.checks.follow_up import follow_up, has_withheld_lists
from crawling.discovery import completeness, other_hosts, whole_shop
from crawling.models import Page
from crawling.run import details, doubts, frontier, holding, missing, newcomers, page_cache, shifting
from ingestion.ingest import stored
from ingestion.lifecycle import close_run
from scraping.failures import Reason
from sources import runs
from sources.models import CrawlRun, ParsingSource
from sources.models.inheritance import Details

Via = Page.Via
Phase = CrawlRun.Phase
Step = tuple[str, Callable[[CrawlRun, ParsingSource], list[frontier.RunPage]]]

# Asked in this order each time that a run has no page left. The first that has a new page sets the phase.
_PROVING = (
    (Phase.CHECKS, doubts.witnesses),
    (Phase.CHECKS, newcomers.pages_to_ask),
    (Phase.MISSING, doubts.missing_pages),
)
# Only once the result is believed.
_COMPLETING = (
    (Phase.CHECKS, details.pages_to_reread),
    (Phase.DETAILS, details.pages_to_read),
    (Phase.DETAILS, details.pages_as_linked),
)

TOLERATED_FAILURES = 0.05

# Pages that lead to many products, so that one failure hides an unknown number of them.
_VITAL = Q(via__in=[Via.START, Via.NEXT, Via.CATEGORY]) | Q(type__in=["list", "hub", "sitemap", "feed"])
# Sites have dead and forbidden links, and they hide nothing that could be read.
_DEAD_LINK = Q(via__in=[Via.CATEGORY, Via.LINK], reason__in=[Reason.NOT_FOUND, Reason.ROBOTS_DISALLOWED])


def move_on(run: CrawlRun, source: ParsingSource) -> bool:
    """Once a run has no page left to fetch, gives it those of its next phase, or ends it. True if it did."""
    pending = run.pages.filter(state=Page.State.PENDING)
    if not pending.exists():
        if not _begin_next_phase(run, source):
            _finish_with_verdict(run, source)
        return True
    is_called_off = run.overdue and run.phase == Phase.DETAILS
    must_stop = is_called_off or frontier.budget_left(run, source) <= 0
    if not must_stop or pending.filter(lease__isnull=False).exists():
        return False
    if run.phase != Phase.DETAILS and not _lacks_only_checks(run, source):
        budget = source.settings.page_budget
        detail = f"Stopped after {budget} pages. The next run starts with those fetched longest ago."
        finish_early(run, CrawlRun.BUDGET_EXHAUSTED, detail)
    else:
        # The next run takes up the details that are left.
        pending.delete()
        _finish_with_verdict(run, source)
    return True


def _lacks_only_checks(run: CrawlRun, source: ParsingSource) -> bool:
    """Whether a run that must stop can still have a verdict."""
    others = run.pages.filter(state=Page.State.PENDING).exclude(via=Via.CHECK)
    unproved = others.exists() or has_withheld_lists(source, run) or run.held_items.exists()
    return not (unproved or missing.unaccounted(run).exists())


def _begin_next_phase(run: CrawlRun, source: ParsingSource) -> bool:
    stored.lock(run.provider_id)
    if whole_shop.look_further(run, source) or shifting.read_again(run, source):
        return True
    if follow_up(run, source):
        runs.note(run, phase=run.phase if run.phase != Phase.LISTS else Phase.CHECKS)
        return True
    # After a failed list page, products are absent for a plain reason, and are not asked for.
    is_whole = not (_failure(run, source) or _unfinished_list(run))
    if _add_pages(run, source, _PROVING if is_whole else _PROVING[:1]):
        return True
    is_believed = not doubts.doubt(run, source) if is_whole else doubts.may_release(run)
    if is_believed:
        holding.release(run, source)
    missing.note_unlisted(run)
    whole_shop.add_sources(run, source)
    return is_believed and _add_pages(run, source, _COMPLETING)


def _add_pages(run: CrawlRun, source: ParsingSource, steps: Sequence[Step]) -> bool:
    for phase, pages_of in steps:
        if frontier.add(run, source, pages_of(run, source)):
            runs.note(run, phase=phase)
            return True
    return False


def _finish_with_verdict(run: CrawlRun, source: ParsingSource) -> None:
    runs.add_counts(run, pages_postponed=details.count_postponed(run, source))
    runs.add_counts(run, unlisted=missing.count_on_sale(run))
    shifting.note_open_places(run, source)
    shortfall = completeness.shortfall(run, source)
    trouble = _failure(run, source) or _unfinished_list(run) or _doubt(run, source) or shortfall
    reason, detail = trouble or _emptiness(run, source) or ("", "")
    if excuse := whole_shop.excuse(run, source, reason):
        reason, detail = "", excuse
    if reason == CrawlRun.SHORT_OF_TOTAL:
        missing.shield_unanswered(run)
    finish(run, reason, detail, accept=doubts.is_accepted(run, source))


def _doubt(run: CrawlRun, source: ParsingSource) -> tuple[str, str] | None:
    return (CrawlRun.SUSPICIOUS_RESULT, why) if (why := doubts.doubt(run, source)) else None


def finish_early(run: CrawlRun, reason: str, detail: str) -> None:
    """A run that cannot go on keeps what it saw."""
    if doubts.may_release(run):
        holding.release(run, run.source)
    finish(run, reason, detail)


def finish(run: CrawlRun, reason: str, detail: str, *, accept: bool = False) -> None:
    close_run(run, reason, detail, accept)
    # A product counts once, though the run may have read both its card and its page.
    runs.note(run, unchanged=max(run.products_seen - run.created - run.updated, 0))
    if run.state == CrawlRun.State.COMPLETE:
        page_cache.forget_unvisited(run)
        details.keep_rotation_on_time(run.source)
    whole_shop.after_run(run, run.source)
    # Snapshots taken in case of a verdict that did not come.
    foreseen = run.snapshots.filter(reason__in=[CrawlRun.SUSPICIOUS_RESULT, Reason.EMPTY_PAGE])
    foreseen.exclude(reason=run.reason).exclude(reason__in=_failed(run).values("reason")).delete()


def _failure(run: CrawlRun, source: ParsingSource) -> tuple[str, str] | None:
    if not run.pages_failed:
        return None
    # Product pages count only where the operator asked for every one of them.
    optional = Q(via__in=Page.FOR_ONE_PRODUCT)
    if source.settings.details == Details.ALWAYS:
        optional &= ~Q(via=Via.DETAILS)
    failed = _failed(run).exclude(_DEAD_LINK | optional)
    if source.type != ParsingSource.Type.SITEMAP:
        # A sitemap that was only another way in; the shortfall tells of it.
        failed = failed.exclude(via=Via.SITEMAP, type="sitemap")
    if source.listings.exists():
        # The lifecycle judges a first page that has vanished: a miss, or a suspicious result.
        failed = failed.exclude(via=Via.START, reason=Reason.NOT_FOUND)
    if page := failed.filter(_VITAL).first():
        return page.reason, f"{page.url}: {page.detail}"
    product_pages = run.pages.exclude(_VITAL | optional).count()
    broken = failed.exclude(reason=Reason.NOT_FOUND)
    if broken.count() < product_pages:
        # What robots.txt forbids is no fault of the page, unless it forbids them all.
        broken = broken.exclude(reason=Reason.ROBOTS_DISALLOWED)
    if (count := broken.count()) > TOLERATED_FAILURES * product_pages:
        page = broken[0]
        return (
            page.reason,
            f"{count} of {product_pages} product pages failed, such as {page.url}: {page.detail}",
        )
    return None


def _unfinished_list(run: CrawlRun) -> tuple[str, str] | None:
    if page := run.pages.filter(reason=CrawlRun.BUDGET_EXHAUSTED).first():
        advice = "It needs Chromium, and perhaps a longer timeout or more scrolls for its provider."
        return page.reason, f"{page.url} was still growing. {advice}"
    return None


def _emptiness(run: CrawlRun, source: ParsingSource) -> tuple[str, str] | None:
    """A source that has never given anything must not pass for a healthy one."""
    if source.discovers:
        found = whole_shop.found_a_way_in(run, source)
        if not found and (host := other_hosts.foreign_redirect(run, source)):
            advice = "If the shop has moved there, add that host to its settings."
            return Reason.EMPTY_PAGE, f"The address now leads to {host}, which may be another shop. {advice}"
        return None if found else (Reason.EMPTY_PAGE, "No feed, category or sitemap was found.")
    if source.listings.exists():
        return None
    run.refresh_from_db(fields=["rejected", "rejections"])
    if run.rejected:
        return (
            Reason.PARSE_ERROR,
            f"Every item was rejected, the first because: {run.rejections[0]['reason']}",
        )
    return Reason.EMPTY_PAGE, f"No product was found at {source.url}"


def _failed(run: CrawlRun) -> QuerySet[Page]:
    return run.pages.filter(state=Page.State.FAILED).exclude(via__in=Page.GUESSES).order_by("id")
