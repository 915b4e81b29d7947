"""How each shop is doing, read in the same few queries however many there are."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Subquery, Sum, TextChoices
from django.db.models.functions import Now
from django.utils import timezone

from crawling.models import Lease, Page
from crawling.monitoring.cluster import Cluster, Fault
from crawling.monitoring.diagnosis import Diagnosis, explain
from ingestion.models import Catalogue
from scraping.failures import Reason
from scraping.fetch.proxies import redact
from sources import counters
from sources.models import CrawlRun, Incident, MinuteCount, ParsingSource, Provider, Tier

OVERDUE_AFTER = timedelta(minutes=1)


class State(TextChoices):
    """In the order in which they need attention."""

    COOLING_DOWN = "cooling_down", "Cooling down"
    ERROR = "error"
    RUNNING = "running"
    IDLE = "idle"
    PAUSED = "paused"


@dataclass
class ProviderFacts:
    provider: Provider
    queue_fault: Fault | None
    dispatched: bool
    product_count: int = 0
    queue_depth: int = 0
    waiting_since: datetime | None = None
    pending_pages: int = 0
    active: int = 0
    actual_rate: float = 0
    last_run: CrawlRun | None = None
    # Reason -> the sources whose last run ended with it.
    blocked_sources: dict[str, int] = field(default_factory=dict)

    @property
    def state(self) -> State:
        if self.provider.paused:
            return State.PAUSED
        if self.provider.state.cooling_down:
            return State.COOLING_DOWN
        if self.provider.state.error_streak or self.unserved:
            return State.ERROR
        if self.active or (self.queue_depth and self.dispatched):
            return State.RUNNING
        failed = self.last_run is not None and self.last_run.reason in self.blocked_sources
        return State.ERROR if failed else State.IDLE

    @property
    def unserved(self) -> Fault | None:
        return self.queue_fault if self.queue_depth else None

    @property
    def needs_attention(self) -> bool:
        troubled = self.state in (State.COOLING_DOWN, State.ERROR) or bool(self.blocked_sources)
        return troubled and not self.provider.paused

    @property
    def reason(self) -> str:
        """The reason that best explains its trouble, if it has any."""
        if self.provider.state.cooling_down and self.provider.state.cooldown_reason:
            return self.provider.state.cooldown_reason
        latest = self.last_run.reason if self.last_run else ""
        return latest if latest in self.blocked_sources else next(iter(self.blocked_sources), "")

    @property
    def diagnosis(self) -> Diagnosis:
        return explain(self.reason)

    @property
    def cooldown_until(self) -> datetime | None:
        return self.provider.state.cooldown_until if self.provider.state.cooling_down else None

    @property
    def oldest_wait(self) -> timedelta:
        return max(timezone.now() - self.waiting_since, timedelta()) if self.waiting_since else timedelta()

    @property
    def last_error(self) -> str:
        return redact(self.provider.state.last_error)

    @property
    def tier(self) -> str:
        if self.provider.tier == Tier.AUTO:
            return "Auto: browser" if self.provider.state.needs_browser else "Auto: HTTP"
        return self.provider.get_tier_display()

    def public(self) -> dict[str, Any]:
        provider = self.provider
        return {
            "key": provider.key,
            "state": self.state.value,
            "product_count": self.product_count,
            "cooldown_until": self.cooldown_until,
            "cooldown_reason": provider.state.cooldown_reason if self.cooldown_until else None,
            "queue_depth": self.queue_depth,
            "oldest_wait_seconds": round(self.oldest_wait.total_seconds(), 1),
            "pending_pages": self.pending_pages,
            "served": self.queue_fault is None,
            "active": self.active,
            "concurrency": provider.concurrency,
            "actual_rate": round(self.actual_rate, 3),
            "rate": provider.rate,
            **run_timing(self.last_run),
            "run_count": provider.state.run_count,
            "blocked_sources": self.blocked_sources,
            "last_error": self.last_error or None,
            "last_error_at": provider.state.last_error_at,
            "tier": provider.tier,
            "uses_browser": provider.uses_browser,
        }


def run_timing(run: CrawlRun | None) -> dict[str, Any]:
    duration = run.duration if run else None
    return {
        "last_run_at": run.finished_at if run else None,
        "last_run_seconds": None if duration is None else round(duration.total_seconds(), 3),
    }


def all_provider_facts(cluster: Cluster) -> list[ProviderFacts]:
    """Those that need attention come first."""
    facts = provider_facts(Provider.objects.filter(removed_at=None).select_related("state"), cluster).values()
    return sorted(facts, key=lambda one: (not one.needs_attention, list(State).index(one.state)))


def provider_facts(providers: Iterable[Provider], cluster: Cluster) -> dict[int, ProviderFacts]:
    facts = {one.pk: ProviderFacts(one, cluster.queue_fault(one), cluster.dispatches) for one in providers}
    ids = list(facts)
    for pk, products in Catalogue.active_counts(ids).items():
        facts[pk].product_count = products
    queues = _waiting_runs().filter(provider__in=ids).values_list("provider")
    for pk, depth, since in queues.annotate(Count("pk"), Min("waiting_since")):
        facts[pk].queue_depth, facts[pk].waiting_since = depth, since
    pending = Page.objects.filter(
        state=Page.State.PENDING, run__provider__in=ids, run__state__in=CrawlRun.UNFINISHED
    )
    for pk, pages in pending.values_list("run__provider").annotate(Count("run")):
        facts[pk].pending_pages = pages
    for pk, active in _live_leases().filter(provider__in=ids).values_list("provider").annotate(Count("pk")):
        facts[pk].active = active
    for pk, rate in _actual_rates(ids).items():
        facts[pk].actual_rate = rate
    for run in _last_runs(ids):
        facts[run.provider_id].last_run = run
    for pk, reasons in _blocked_sources(ids).items():
        facts[pk].blocked_sources = reasons
    return facts


def overdue_sources() -> dict[int, int]:
    """By provider, the sources whose run should have begun by now and has not."""
    late = Now() - OVERDUE_AFTER
    runs = CrawlRun.objects.unfinished().filter(source=OuterRef("pk"))
    due = ParsingSource.objects.filter(
        status__in=ParsingSource.SCHEDULED, external=False, next_sync_at__lt=late
    )
    unstarted = CrawlRun.objects.filter(state=CrawlRun.State.QUEUED, external=False, queued_at__lt=late)
    overdue: Counter[int] = Counter()
    for rows in (due.filter(~Exists(runs)), unstarted):
        overdue.update(
            dict(rows.filter(provider__paused=False).values_list("provider").annotate(Count("pk")))
        )
    return overdue


def still_failing() -> Q:
    """Sources whose last run failed in a way that still needs attention."""
    blocks = Incident.objects.filter(kind=Incident.Kind.PROVIDER_BLOCKED, provider=OuterRef("provider"))
    lifted = Exists(blocks.filter(resolved_at__gte=OuterRef("last_run_at")))
    block_is_over = Q(lifted, last_reason__in=[Reason.BLOCKED, Reason.BROWSER_BLOCKED])
    set_aside = Q(status__in=[ParsingSource.Status.PAUSED, ParsingSource.Status.DORMANT])
    return ~Q(last_reason="") & ~set_aside & ~block_is_over


def _live_leases() -> QuerySet[Lease]:
    return Lease.objects.filter(expires_at__gt=Now())


def _waiting_runs() -> QuerySet[CrawlRun]:
    has_slot = Exists(_live_leases().filter(run=OuterRef("pk")))
    return CrawlRun.objects.unfinished().filter(~has_slot, external=False)


def _actual_rates(ids: list[int]) -> dict[int, float]:
    """Requests a second over the last whole minute and the one under way."""
    now = timezone.now()
    start = now.replace(second=0, microsecond=0) - timedelta(minutes=1)
    recent = MinuteCount.objects.filter(provider__in=ids, name=counters.REQUESTS, minute__gte=start)
    seconds = (now - start).total_seconds()
    return {pk: float(total) / seconds for pk, total in recent.values_list("provider").annotate(Sum("count"))}


def _last_runs(ids: list[int]) -> QuerySet[CrawlRun]:
    finished = CrawlRun.objects.filter(provider=OuterRef("pk"), finished_at__isnull=False)
    latest = Subquery(finished.order_by("-finished_at").values("pk")[:1])
    run_ids = Provider.objects.filter(pk__in=ids).order_by().values_list(latest, flat=True)
    return CrawlRun.objects.filter(pk__in=run_ids).defer("rejections", "cookies")


def _blocked_sources(ids: list[int]) -> dict[int, dict[str, int]]:
    failing = ParsingSource.objects.filter(provider__in=ids).filter(still_failing())
    found: dict[int, dict[str, int]] = defaultdict(dict)
    counted = failing.values_list("provider", "last_reason").annotate(sources=Count("pk"))
    for pk, reason, sources in counted.order_by("-sources", "last_reason"):
        found[pk][reason] = sources
    return found
