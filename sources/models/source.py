from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils import timezone

from scraping.urls import MAX_URL_LENGTH, BadAddress, clean_address, page_key
from sources import schedule, validators
from sources.models.fields import between, counter, moment, text_list
from sources.models.provider import Provider

DAILY = 24.0
WEEKLY = 168.0
_TIMING = ("refresh_interval", "pinned", "min_interval", "max_interval", "cron", "time_zone")
_HOURS = between(0.0001, 87_600)


class ParsingSource(models.Model):
    """One address to keep fresh. Make one with `sources.registry.add_source`."""

    class Type(models.TextChoices):
        AUTO = "auto"
        HUB = "hub"
        LIST = "list"
        PRODUCT = "product"
        SITEMAP = "sitemap"
        FEED = "feed"

    class Strategy(models.TextChoices):
        DEEP = "deep"
        DISCOVERY = "discovery"

    class Status(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        BACKLOG = "backlog"
        BROKEN = "broken"

    url = models.CharField("address", max_length=MAX_URL_LENGTH)
    url_key = models.BigIntegerField(editable=False)
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="sources", db_index=False)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="children")
    job_id = models.CharField(max_length=200, blank=True, help_text="Your own name for this source.")
    query = models.CharField(max_length=200, blank=True, help_text="Words to search the store for.")
    type = models.CharField(max_length=10, choices=Type, default=Type.AUTO)
    strategy = models.CharField(
        max_length=10,
        choices=Strategy,
        blank=True,
        help_text="On a hub, discovery adds each category as a source; deep crawls them all in one run.",
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    external = models.BooleanField(default=False, help_text="Fed by an outside scraper and never crawled.")

    priority = models.PositiveSmallIntegerField(
        default=50, validators=between(1, 100), help_text="100 goes first."
    )
    refresh_interval = models.FloatField(
        blank=True, validators=_HOURS, help_text="Hours between runs. Empty: daily, or weekly for discovery."
    )
    pinned = models.BooleanField(default=False, help_text="Keep the interval from adapting.")
    min_interval = models.FloatField(
        null=True, blank=True, validators=_HOURS, help_text="Hours. Empty: the refresh interval."
    )
    max_interval = models.FloatField(
        null=True, blank=True, validators=_HOURS, help_text="Hours. Empty: four refresh intervals."
    )
    cron = models.CharField(
        max_length=100,
        blank=True,
        validators=[validators.cron],
        help_text="Replaces the interval: 30 6 * * 1-5.",
    )
    time_zone = models.CharField(max_length=64, default="UTC", validators=[validators.time_zone])
    next_sync_at = models.DateTimeField("next run", default=timezone.now)

    fetch_details = models.BooleanField(default=False, help_text="Open each new or changed item's own page.")
    follow_links = models.BooleanField(default=False, help_text="Follow every link within the site.")
    include_patterns = text_list(
        "Follow only addresses that match one of these expressions.", validators.pattern
    )
    exclude_patterns = text_list("Follow no address that matches one of these.", validators.pattern)
    max_depth = models.PositiveSmallIntegerField(
        default=5, validators=between(0, 100), help_text="Links to follow from the first page."
    )
    page_budget = models.PositiveIntegerField(
        default=100_000, validators=between(1, 100_000_000), help_text="Most pages a run may fetch."
    )
    max_page_age = models.FloatField(
        default=72,
        validators=_HOURS,
        help_text="Hours a product page may go unread because it looks unchanged.",
    )
    recipe = models.JSONField(
        default=dict,
        blank=True,
        validators=[validators.recipe],
        help_text="Overrides the provider's selectors.",
    )

    # A home page that `auto` found: it leads to the feed, else the categories, else the sitemaps.
    whole_shop = models.BooleanField(default=False, editable=False)
    # The adapted interval as a multiple of `refresh_interval`, so that editing the latter takes effect.
    stretch = models.FloatField(default=1, editable=False)
    product_count = counter()
    run_count = counter()
    complete_count = counter()
    failure_streak = counter()
    suspicious_streak = counter()
    # Products seen by each of the latest runs, oldest first.
    trend = models.JSONField(default=list, editable=False)
    last_state = models.CharField(max_length=10, blank=True, editable=False)
    last_reason = models.CharField(max_length=30, blank=True, editable=False)
    last_error = models.TextField(blank=True, editable=False)
    last_run_at = moment()
    last_ingest_at = moment()
    first_complete_at = moment()
    # When discovery or the backlog made it active; counts against the daily quota.
    activated_at = moment()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "source"
        constraints = [
            models.UniqueConstraint(fields=["provider", "url_key"], name="source_once_a_provider"),
            models.CheckConstraint(condition=Q(priority__range=(1, 100)), name="source_priority_in_range"),
            models.CheckConstraint(condition=Q(refresh_interval__gt=0), name="source_interval_positive"),
        ]
        indexes = [
            models.Index(
                fields=["next_sync_at"],
                condition=Q(status__in=["active", "broken"], external=False),
                name="source_due",
            ),
            models.Index(fields=["provider", "id"], condition=Q(status="backlog"), name="source_backlog"),
            models.Index(
                fields=["provider", "last_reason"], condition=~Q(last_reason=""), name="source_failing"
            ),
        ]

    def __str__(self) -> str:
        return self.url

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.fill_defaults()
        stored = ParsingSource.objects.filter(pk=self.pk).first() if self.pk else None
        if stored:
            self._apply_edits(stored)
        super().save(*args, **kwargs)

    def clean(self) -> None:
        try:
            self.url = clean_address(self.url)
        except BadAddress as error:
            raise ValidationError({"url": str(error)}) from None
        if self.min_interval and self.max_interval and self.min_interval > self.max_interval:
            raise ValidationError({"max_interval": "The longest interval is below the shortest. Raise it."})
        twins = ParsingSource.objects.filter(provider_id=self.provider_id, url_key=page_key(self.url))
        if twin := twins.exclude(pk=self.pk).first():
            raise ValidationError({"url": f"This address is already source {twin.pk}."})

    def fill_defaults(self) -> None:
        self.url_key = page_key(self.url)
        if not self.strategy:
            may_be_hub = self.type in (self.Type.AUTO, self.Type.HUB) and not self.follow_links
            self.strategy = self.Strategy.DISCOVERY if may_be_hub else self.Strategy.DEEP
        if self.refresh_interval is None:
            self.refresh_interval = self._default_interval

    @property
    def was_discovered_as_list(self) -> bool:
        return self.parent_id is not None and self.type == self.Type.LIST

    def settle_type(self, type: str, *, at_home: bool) -> dict[str, object]:
        """Takes the type that the first page shows, with its defaults. Returns the fields that changed."""
        if type == self.type or type not in self.Type.values:
            return {}
        had_default_interval = self.refresh_interval == self._default_interval
        chose_deep = self.type == self.Type.AUTO and self.strategy == self.Strategy.DEEP
        self.type, self.whole_shop = type, at_home and type in (self.Type.HUB, self.Type.LIST)
        self.strategy = self.Strategy.DEEP if chose_deep or type != self.Type.HUB else self.Strategy.DISCOVERY
        if had_default_interval:
            self.refresh_interval = self._default_interval
        return {name: getattr(self, name) for name in ("type", "whole_shop", "strategy", "refresh_interval")}

    @property
    def _default_interval(self) -> float:
        return WEEKLY if self.discovers else DAILY

    def _apply_edits(self, stored: "ParsingSource") -> None:
        """Make an edit act at once, whether it came from the admin, the API or a script."""
        if self.status == self.Status.PAUSED != stored.status:
            self.runs.all().cancel()
        if self.type != stored.type and self.strategy == stored.strategy:
            self.strategy, self.whole_shop = "", False
            self.fill_defaults()
        retimed = any(getattr(self, name) != getattr(stored, name) for name in _TIMING)
        if retimed and self.last_run_at and self.next_sync_at == stored.next_sync_at:
            self.stretch = 1
            self.next_sync_at = schedule.next_run(self, timezone.now() if self.cron else self.last_run_at)

    @property
    def site_key(self) -> str:
        return self.provider.key

    @property
    def discovers(self) -> bool:
        return (
            self.type == self.Type.HUB and self.strategy == self.Strategy.DISCOVERY and not self.follow_links
        )

    @property
    def success_rate(self) -> float | None:
        return self.complete_count / self.run_count if self.run_count else None

    @property
    def full_recipe(self) -> dict[str, str]:
        return {**(self.provider.recipe or {}), **(self.recipe or {})}

    def family_ids(self) -> list[int]:
        """This source and all that were discovered from it."""
        family, generation = [], [self.pk]
        while generation:
            family += generation
            generation = list(
                ParsingSource.objects.filter(parent__in=generation).values_list("pk", flat=True)
            )
        return family
