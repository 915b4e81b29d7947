from typing import Any
from urllib.parse import unquote

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils import timezone

from scraping.urls import MAX_URL_LENGTH, origin, page_key
from sources import validators
from sources.models.fields import HOURS, between, counter, moment, text_list
from sources.models.inheritance import DAILY, DEFAULTS, WEEKLY, Settings, sets
from sources.models.provider import Provider


def source_label(name: str, url: str) -> str:
    """What a source is called among its shop's others."""
    path = unquote(url.removeprefix(origin(url)))
    return name or ("Home page" if path == "/" else path)


class SourceQuerySet(models.QuerySet["ParsingSource"]):
    def with_settings(self) -> "SourceQuerySet":
        """Loads what `settings` reads in one query a generation, not one a source."""
        return self.prefetch_related("provider", "parent__parent__parent__parent__parent")

    def with_descendants(self) -> "SourceQuerySet":
        """These and all that were discovered from them; the same rows even after they are changed."""
        family: set[int] = set()
        generation: models.QuerySet[ParsingSource] = self
        while found := set(generation.values_list("pk", flat=True)) - family:
            family |= found
            generation = ParsingSource.objects.filter(parent__in=found)
        return ParsingSource.objects.filter(pk__in=family)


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
        # A discovered link that is dead or shows no products. It is not crawled, and is no failure.
        DORMANT = "dormant"

    SCHEDULED = (Status.ACTIVE, Status.BROKEN)

    url = models.CharField("address", max_length=MAX_URL_LENGTH)
    url_key = models.BigIntegerField(editable=False)
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="sources", db_index=False)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="children")
    name = models.CharField(
        max_length=200,
        blank=True,
        default="",
        db_default="",
        help_text="Its label among the shop's categories.",
    )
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

    # Empty means inherited, for all that `inheritance.DEFAULTS` names. Read them through `settings`.
    priority = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=between(1, 100), help_text="100 goes first."
    )
    refresh_interval = models.FloatField(
        null=True, blank=True, validators=HOURS, help_text="Hours between runs."
    )
    pinned = models.BooleanField(null=True, blank=True, help_text="Keep the default interval from adapting.")
    min_interval = models.FloatField(
        null=True, blank=True, validators=HOURS, help_text="Hours. Lets the interval shrink to this."
    )
    max_interval = models.FloatField(
        null=True, blank=True, validators=HOURS, help_text="Hours. Lets the interval grow to this."
    )
    cron = models.CharField(
        max_length=100,
        blank=True,
        validators=[validators.cron],
        help_text="Replaces the interval: 30 6 * * 1-5.",
    )
    time_zone = models.CharField(max_length=64, blank=True, validators=[validators.time_zone])
    next_sync_at = models.DateTimeField("next run", default=timezone.now)

    fetch_details = models.BooleanField(
        null=True, blank=True, help_text="Open each new or changed item's own page."
    )
    follow_links = models.BooleanField(default=False, help_text="Follow every link within the site.")
    include_patterns = text_list(
        "Follow only addresses that match one of these expressions.", validators.pattern
    )
    exclude_patterns = text_list("Follow no address that matches one of these.", validators.pattern)
    max_depth = models.PositiveSmallIntegerField(
        default=5, validators=between(0, 100), help_text="Links to follow from the first page."
    )
    page_budget = models.PositiveIntegerField(
        null=True, blank=True, validators=between(1, 100_000_000), help_text="Most pages a run may fetch."
    )
    max_page_age = models.FloatField(
        null=True,
        blank=True,
        validators=HOURS,
        help_text="Hours a product page may go unread because it looks unchanged.",
    )
    recipe = models.JSONField(
        default=dict,
        blank=True,
        validators=[validators.recipe],
        help_text="Overrides the inherited selectors, field by field.",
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

    objects = SourceQuerySet.as_manager()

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
        super().save(*args, **kwargs)

    def clean(self) -> None:
        self.url = validators.cleaned_url(self.url)
        self.check_interval_bounds()
        twins = ParsingSource.objects.filter(provider_id=self.provider_id, url_key=page_key(self.url))
        if twin := twins.exclude(pk=self.pk).first():
            raise ValidationError({"url": f"This address is already source {twin.pk}."})

    def check_interval_bounds(self) -> None:
        if self.min_interval and self.max_interval and self.min_interval > self.max_interval:
            raise ValidationError({"max_interval": "The longest interval is below the shortest. Raise it."})

    def fill_defaults(self) -> None:
        self.url_key = page_key(self.url)
        if not self.strategy:
            may_be_hub = self.type in (self.Type.AUTO, self.Type.HUB) and not self.follow_links
            self.strategy = self.Strategy.DISCOVERY if may_be_hub else self.Strategy.DEEP

    @property
    def root(self) -> "ParsingSource":
        """The source that the operator added, and that this one was discovered from."""
        return self.parent.root if self.parent else self

    @property
    def was_discovered_as_list(self) -> bool:
        return self.parent_id is not None and self.type == self.Type.LIST

    def settle_type(self, type: str, *, at_home: bool) -> dict[str, object]:
        """Takes the type that the first page shows. Returns the fields that changed."""
        if type == self.type or type not in self.Type.values:
            return {}
        chose_deep = self.type == self.Type.AUTO and self.strategy == self.Strategy.DEEP
        self.type, self.whole_shop = type, at_home and type in (self.Type.HUB, self.Type.LIST)
        self.strategy = self.Strategy.DEEP if chose_deep or type != self.Type.HUB else self.Strategy.DISCOVERY
        return {name: getattr(self, name) for name in ("type", "whole_shop", "strategy")}

    @property
    def settings(self) -> Settings:
        return Settings.of([self, *self.inherits_from], self.default_interval)

    @property
    def inherits_from(self) -> list["ParsingSource | Provider"]:
        """Nearest first."""
        ancestors, ancestor = [], self.parent
        while ancestor:
            ancestors.append(ancestor)
            ancestor = ancestor.parent
        return [*ancestors, self.provider]

    @property
    def overrides(self) -> list[str]:
        return [name for name in DEFAULTS if sets(self, name)]

    @property
    def default_interval(self) -> float:
        return WEEKLY if self.discovers else DAILY

    @property
    def label(self) -> str:
        return source_label(self.name, self.url)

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

    def family_ids(self) -> list[int]:
        """This source and all that were discovered from it."""
        return list(ParsingSource.objects.filter(pk=self.pk).with_descendants().values_list("pk", flat=True))


class Dismissal(models.Model):
    """A discovered address that the operator deleted. Discovery does not add it again."""

    provider = models.ForeignKey(Provider, models.CASCADE, related_name="dismissals", db_index=False)
    url = models.CharField(max_length=MAX_URL_LENGTH)
    url_key = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["provider", "url_key"], name="dismissed_once")]

    def __str__(self) -> str:
        return self.url
