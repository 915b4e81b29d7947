"""Following one source's crawl, and that of all it discovers, to the end."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from crawling.access.cooldown import seconds_left
from crawling.models import Page
from crawling.verdict import BARREN
from ingestion.models import Listing, Product
from scraping.failures import Shortage
from sources.models import CrawlRun, ParsingSource, Provider
from sources.runs import start_run

# A longer pause is reported instead of waited out.
PATIENCE_SECONDS = 300
# Waiting does not end these.
_LASTING_SHORTAGES = (Shortage.BROWSER_UNAVAILABLE, Shortage.PROXY_POOL)


@dataclass(frozen=True)
class Trouble:
    reason: str
    detail: str


class Sweep:
    def __init__(self, source: ParsingSource) -> None:
        first = start_run(source, eager=True)
        self._id = first.sweep
        self._provider_id = source.provider_id
        self._began = timezone.now()
        self.runs = [first]

    def refresh(self) -> None:
        # Another sweep of the same shop may take over a run that this one is waiting for too.
        mine = Q(sweep=self._id) | Q(pk__in=[run.pk for run in self.runs])
        self.runs = list(CrawlRun.objects.filter(mine, provider_id=self._provider_id).order_by("pk"))

    @property
    def finished(self) -> bool:
        return all(run.finished for run in self.runs)

    @property
    def pages_done(self) -> int:
        return sum(run.pages_fetched + run.pages_failed + run.pages_postponed for run in self.runs)

    @property
    def pages_left(self) -> int:
        waiting = [run for run in self.runs if not run.finished]
        queued = sum(run.state == CrawlRun.State.QUEUED for run in waiting)
        return queued + Page.objects.filter(run__in=waiting, state=Page.State.PENDING).count()

    def obstacle(self) -> Trouble | None:
        """What keeps the unfinished runs from going on within a time worth waiting."""
        provider = Provider.objects.filter(pk=self._provider_id).first()
        if provider is None or provider.paused:
            return Trouble("paused", "The provider is paused. Resume it in the admin or through the API.")
        wait = seconds_left(provider)
        if wait > PATIENCE_SECONDS or (wait and provider.block_streak):
            until = timezone.localtime(provider.cooldown_until)
            detail = f"{provider.key} is cooling down until {until:%Y-%m-%d %H:%M:%S %Z}."
            return Trouble(provider.cooldown_reason, f"{detail} {provider.last_error}")
        for run in self.runs:
            if (
                not run.finished
                and run.last_shortage in _LASTING_SHORTAGES
                and run.waiting_since > self._began
            ):
                page = run.pages.filter(state=Page.State.PENDING).exclude(detail="").first()
                return Trouble(run.last_shortage, page.detail if page else "")
        return None

    def troubles(self) -> list[Trouble]:
        if not self.runs:
            return [Trouble("cancelled", "The source was deleted.")]
        ended_badly = [run for run in self.runs if run.finished and run.state != CrawlRun.State.COMPLETE]
        if ended_badly and (replaced := self._replaced_by_sitemaps()):
            ended_badly = [run for run in ended_badly if run.source_id not in replaced]
        return [
            Trouble(run.reason or run.state, run.detail or f"{run} was cancelled.") for run in ended_badly
        ]

    def _replaced_by_sitemaps(self) -> set[int]:
        """The sources that a home page offered in vain, when its sitemaps gave the catalogue instead."""
        found = ParsingSource.objects.filter(runs__in=self.runs, parent__isnull=False)
        if not found.filter(type=ParsingSource.Type.SITEMAP, product_count__gt=0).exists():
            return set()
        barren = found.filter(product_count=0, last_reason__in=BARREN)
        return set(barren.values_list("pk", flat=True))

    def products(self) -> QuerySet[Product]:
        """What the swept sources list now."""
        listed = Listing.objects.filter(source__in=[run.source_id for run in self.runs], misses=0)
        return Product.objects.filter(pk__in=listed.values("product"))
