from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from sources.models.fields import counter, moment
from sources.models.provider import Provider
from sources.models.source import ParsingSource


class RunQuerySet(models.QuerySet["CrawlRun"]):
    def unfinished(self) -> "RunQuerySet":
        return self.filter(state__in=CrawlRun.UNFINISHED)

    def cancel(self) -> int:
        """Workers notice at their next heartbeat, and can write nothing more."""
        return self.unfinished().update(
            state=CrawlRun.State.CANCELLED, finished_at=timezone.now(), cookies={}
        )


class CrawlRun(models.Model):
    """One pass over one source. Start and finish one with `sources.runs`."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        COMPLETE = "complete"
        INCOMPLETE = "incomplete"
        CANCELLED = "cancelled"

    class Phase(models.TextChoices):
        LISTS = "lists", "Reading lists"
        CHECKS = "checks", "Checking against product pages"
        MISSING = "missing", "Asking for missing products"
        DETAILS = "details", "Reading product pages"

    UNFINISHED = ("queued", "running")
    # The reasons of a run's own; any other is the `scraping.failures.Reason` of a page.
    BUDGET_EXHAUSTED = "budget_exhausted"
    SUSPICIOUS_RESULT = "suspicious_result"
    SHORT_OF_TOTAL = "short_of_total"

    source = models.ForeignKey(ParsingSource, models.CASCADE, related_name="runs", db_index=False)
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="runs", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    phase = models.CharField(max_length=10, choices=Phase, default=Phase.LISTS)
    reason = models.CharField(max_length=30, blank=True)
    detail = models.TextField(blank=True)
    # An outside scraper opened it and will close it.
    external = models.BooleanField(default=False)
    # Somebody asked for it, so it does not adapt its source's interval.
    manual = models.BooleanField(default=False)
    # Its source fell due again while it read details, which the next run takes over.
    overdue = models.BooleanField(default=False)
    # Shared by a run and those of all it discovers, which are crawled at once, whatever the daily quota.
    crawl_id = models.UUIDField(null=True, editable=False)

    queued_at = models.DateTimeField(default=timezone.now)
    started_at = moment()
    finished_at = moment()
    waiting_since = models.DateTimeField(default=timezone.now)
    # `waiting_since` less a head start for priority. The earliest gets the next slot.
    turn_at = models.DateTimeField(default=timezone.now)

    pages_fetched = counter()
    pages_unchanged = counter()
    pages_postponed = counter()
    pages_failed = counter()
    capacity_waits = counter()
    last_shortage = models.CharField(max_length=30, blank=True)
    sources_found = counter()
    products_seen = counter()
    created = counter()
    updated = counter()
    unchanged = counter()
    rejected = counter()
    missing = counter()
    # Products that no list showed, but that are on sale at their own address.
    unlisted = counter()
    # How many products the shop says it has here.
    expected_count = models.PositiveIntegerField(null=True, editable=False)
    # How many its lists have places for, while some are unknown because others were shown twice.
    implied_count = models.PositiveIntegerField(null=True, editable=False)
    # A digest of the recipe and extractor version, once what the run read with them has been stored.
    extractor = models.BigIntegerField(null=True, editable=False)
    # Products compared with their own page, and those that it bore out.
    checked = counter()
    agreed = counter()
    # The first few rejected items: {"url", "reason"}.
    rejections = models.JSONField(default=list, blank=True)

    # Set once a worker has died on this run: pages then go one at a time, to find the one that kills.
    careful = models.BooleanField(default=False)
    errors = counter()
    cookies = models.JSONField(default=dict, blank=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        verbose_name = "run"
        constraints = [
            models.UniqueConstraint(
                fields=["source"], condition=Q(state__in=["queued", "running"]), name="one_unfinished_run"
            )
        ]
        indexes = [
            models.Index(fields=["source", "-id"], name="run_of_source"),
            models.Index(fields=["provider", "-finished_at"], name="run_of_provider"),
            models.Index(fields=["finished_at"], name="run_finished"),
            models.Index(
                fields=["provider", "turn_at", "id"],
                condition=Q(state__in=["queued", "running"], external=False),
                name="run_waiting",
            ),
            models.Index(
                fields=["turn_at", "id"],
                condition=Q(state__in=["queued", "running"], external=False),
                name="run_turn",
            ),
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def duration(self) -> timedelta | None:
        return (self.finished_at or timezone.now()) - self.started_at if self.started_at else None
