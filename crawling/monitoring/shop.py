"""One shop as its page and the API show it: how much, how fresh, how complete, and what is under way."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Case, Count, Exists, F, Min, OuterRef, Q, QuerySet, Subquery, Sum, When

from crawling.run.progress import phase_counts
from ingestion.models import Catalogue, Listing, Product
from scraping.lazy import cached_property
from sources.estimates import estimated_count
from sources.models import CrawlRun, ParsingSource, Provider

Status = ParsingSource.Status

# What a shop's form sets -> the sources that set it themselves, and the fields that hold it there.
OVERRIDES = {
    "schedule": (Q(refresh_interval__isnull=False) | ~Q(cron=""), ["refresh_interval", "cron", "time_zone"]),
    "priority": (Q(priority__isnull=False), ["priority"]),
    "details": (Q(fetch_details__isnull=False), ["fetch_details"]),
    "recipe": (~Q(recipe={}), ["recipe"]),
}
# A watched product page has a schedule of its own on purpose.
FOLLOWS_THE_SHOP = ~Q(type=ParsingSource.Type.PRODUCT) & Q(external=False)
_CRAWLED = Q(status__in=ParsingSource.SCHEDULED, external=False)
# Those that hold products themselves, unlike a home page that leads to categories.
_LISTING = _CRAWLED & ~Q(
    type=ParsingSource.Type.HUB, strategy=ParsingSource.Strategy.DISCOVERY, follow_links=False
)


class PhaseProgress(NamedTuple):
    phase: str
    label: str
    done: int
    total: int


@dataclass(frozen=True)
class Crawl:
    """The runs under way, with those that have ended since the first of them was queued."""

    since: datetime
    runs: int
    finished_runs: int
    phases: list[PhaseProgress]


@dataclass
class ShopReport:
    provider: Provider

    @cached_property
    def product_count(self) -> int:
        return Catalogue.active_counts([self.provider.pk]).get(self.provider.pk, 0)

    @cached_property
    def sources(self) -> dict[str, Any]:
        """Counts by status, and the times that freshness and the next run are read from."""
        complete = Q(last_state=CrawlRun.State.COMPLETE)
        earlier = CrawlRun.objects.filter(source=OuterRef("pk"), state=CrawlRun.State.COMPLETE).order_by(
            "-id"
        )
        read_at = Case(When(complete, F("last_run_at")), default=Subquery(earlier.values("finished_at")[:1]))
        by_status = dict(self.provider.sources.values_list("status").annotate(Count("pk")))
        counts = {status: by_status.get(status, 0) for status in Status.values}
        return counts | self.provider.sources.aggregate(
            total=Count("pk"),
            crawled=Count("pk", filter=_CRAWLED),
            listing=Count("pk", filter=_LISTING),
            complete=Count("pk", filter=_LISTING & complete),
            never_complete=Count("pk", filter=_LISTING & Q(first_complete_at=None)),
            oldest_reading_at=Min(read_at, filter=_LISTING),
            next_run_at=Min("next_sync_at", filter=_CRAWLED),
            **{
                f"own_{name}": Count("pk", filter=own & FOLLOWS_THE_SHOP)
                for name, (own, _) in OVERRIDES.items()
            },
        )

    @property
    def next_run_at(self) -> datetime | None:
        return None if self.provider.paused else self.sources["next_run_at"]

    @property
    def overridden(self) -> dict[str, int]:
        """The shop's settings that some sources do not follow, with how many."""
        return {name: count for name in OVERRIDES if (count := self.sources[f"own_{name}"])}

    @cached_property
    def last_runs(self) -> dict[str, int]:
        """Sums over each source's last finished run."""
        ended = (CrawlRun.State.COMPLETE, CrawlRun.State.INCOMPLETE)
        last = (
            CrawlRun.objects.filter(source=OuterRef("pk"), state__in=ended).order_by("-id").values("pk")[:1]
        )
        ids = self.provider.sources.filter(_CRAWLED).values_list(Subquery(last), flat=True)
        short = Q(state=CrawlRun.State.INCOMPLETE, expected_count__gt=F("products_seen"))
        short &= Q(reason__in=[CrawlRun.SHORT_OF_TOTAL, CrawlRun.BUDGET_EXHAUSTED])
        return CrawlRun.objects.filter(pk__in=ids).aggregate(
            stating=Count("expected_count"),
            short=Count("pk", filter=short),
            shortfall=Sum(F("expected_count") - F("products_seen"), filter=short, default=0),
            checked_pages=Sum("checked", default=0),
            agreed_pages=Sum("agreed", default=0),
        )

    @property
    def expected_count(self) -> int | None:
        """The products found, plus those that its lists state and Gifty missed. Too high if lists overlap."""
        return self.product_count + self.last_runs["shortfall"] if self.last_runs["stating"] else None

    @property
    def lone_leaps(self) -> QuerySet[Product]:
        """Products whose new price waits, although their source's run as a whole was believed."""
        doubted = Listing.objects.filter(
            product=OuterRef("pk"), source__last_reason=CrawlRun.SUSPICIOUS_RESULT
        )
        return self.provider.products.filter(~Exists(doubted), held_since__isnull=False).order_by(
            "held_since"
        )

    @cached_property
    def crawl(self) -> Crawl | None:
        runs = self.provider.runs.filter(external=False).only("state", "queued_at", "provider")
        if not (unfinished := list(runs.unfinished())):
            return None
        since = min(run.queued_at for run in unfinished)
        finished = list(runs.filter(finished_at__gte=since).exclude(state=CrawlRun.State.CANCELLED))
        return Crawl(
            since, len(unfinished) + len(finished), len(finished), phase_progress(unfinished + finished)
        )


def phase_progress(runs: list[CrawlRun]) -> list[PhaseProgress]:
    counts = phase_counts(runs)
    return [PhaseProgress(name, CrawlRun.Phase(name).label, *pages) for name, pages in counts.items()]


def family_product_count(source: ParsingSource) -> int:
    """The products of a source and of all that were discovered from it, each counted once."""
    if not source.children.exists():
        return source.product_count
    family = ParsingSource.objects.filter(pk=source.pk).with_descendants()
    if not source.provider.sources.exclude(pk__in=family).exists():
        return ShopReport(source.provider).product_count
    listed = Listing.objects.filter(source__in=family).values("product")
    return estimated_count(Product.objects.filter(pk__in=listed, status=Product.Status.ACTIVE))
