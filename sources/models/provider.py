from typing import Any

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone

from scraping.urls import BadAddress, clean_address, site_host
from sources import validators
from sources.models.fields import HOURS, between, counter, moment, text_list
from sources.models.inheritance import DEFAULTS, Details


class Tier(models.TextChoices):
    AUTO = "auto", "Auto"
    HTTP = "1", "1: HTTP"
    HTTP_PROXY = "2", "2: HTTP through a proxy"
    BROWSER = "3", "3: browser"
    BROWSER_PROXY = "4", "4: browser through a proxy"


class Provider(models.Model):
    """One shop's settings. How it has been answering is in `state`."""

    class Session(models.TextChoices):
        RUN = "run", "One session per run"
        PAGE = "page", "A fresh session per page"

    key = models.CharField(
        max_length=260,
        unique=True,
        validators=[validators.provider_key],
        help_text="Names the shop's queue and picks its store adapter.",
    )
    paused = models.BooleanField(default=False)

    refresh_interval = models.FloatField(
        null=True,
        blank=True,
        validators=HOURS,
        help_text="Hours between runs. Empty: daily, and less often while nothing changes.",
    )
    cron = models.CharField(
        max_length=100,
        blank=True,
        validators=[validators.cron],
        help_text="Replaces the interval: 30 6 * * 1-5.",
    )
    time_zone = models.CharField(
        max_length=64, default="UTC", validators=[validators.time_zone], help_text="The cron's time zone."
    )
    priority = models.PositiveSmallIntegerField(
        default=DEFAULTS["priority"], validators=between(1, 100), help_text="From 1 to 100; 100 goes first."
    )
    details = models.CharField(
        max_length=6,
        choices=Details,
        default=Details.ONCE,
        help_text="When to read each product's own page, for its SKU, GTIN, brand and stock.",
    )

    rate = models.FloatField(
        default=1, validators=between(0.0001, 100_000), help_text="Requests a second, across all workers."
    )
    concurrency = models.PositiveSmallIntegerField(
        default=2, validators=between(1, 100), help_text="Requests in flight, across all workers."
    )
    delay_min = models.FloatField(
        default=0,
        validators=between(0, 3600),
        help_text="Least random extra pause after a request, in seconds.",
    )
    delay_max = models.FloatField(
        default=0,
        validators=between(0, 3600),
        help_text="Most random extra pause after a request, in seconds.",
    )
    obey_robots = models.BooleanField("obey robots.txt", default=True)
    cooldown_seconds = models.PositiveIntegerField(
        default=600, validators=between(1, 604_800), help_text="Pause after a block; doubles while it lasts."
    )
    cooldown_max_seconds = models.PositiveIntegerField(default=86_400, validators=between(1, 2_592_000))
    daily_quota = models.PositiveIntegerField(
        default=100, help_text="Later discoveries to start a day; the rest wait in the backlog."
    )

    tier = models.CharField(max_length=4, choices=Tier, default=Tier.AUTO)
    timeout = models.FloatField(default=30, validators=between(0.1, 3600), help_text="Seconds for one fetch.")
    session = models.CharField(max_length=4, choices=Session, default=Session.RUN)
    user_agents = text_list("Used in rotation. Empty: Gifty's own.", validators.header_text)
    ready_selector = models.CharField(
        max_length=500, blank=True, validators=[validators.selector], help_text="The browser waits for this."
    )
    block_selectors = text_list("Selectors that only a block page matches.", validators.selector)
    block_url_fragments = text_list("Parts of an address that only a block page has.")
    max_scrolls = models.PositiveSmallIntegerField(
        default=20, validators=between(0, 500), help_text='Scrolls and "load more" clicks on an endless list.'
    )

    default_currency = models.CharField(
        max_length=3,
        blank=True,
        validators=[validators.currency_code],
        help_text="For prices that name none.",
    )
    language = models.CharField(
        max_length=3,
        blank=True,
        validators=[validators.language_code],
        help_text="For search, such as de. Empty: taken from the shop's pages.",
    )
    ignored_parameters = text_list("Query parameters that do not change a page.")
    recipe = models.JSONField(
        default=dict,
        blank=True,
        validators=[validators.recipe],
        help_text="Selectors; empty means automatic.",
    )
    created_at = models.DateTimeField(auto_now_add=True)
    # A removed shop stays only to hold the products that were kept.
    removed_at = moment()

    _hosts: list[str] | None = None
    _hosts_edited = False

    class Meta:
        ordering = ["key"]
        verbose_name = "shop"
        constraints = [
            models.CheckConstraint(
                condition=Q(rate__gt=0, concurrency__gt=0), name="provider_limits_positive"
            )
        ]

    def __str__(self) -> str:
        return self.key

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        is_new = self._state.adding
        super().save(*args, **kwargs)
        if is_new:
            ProviderState.objects.create(provider=self)
        if self._hosts_edited:
            Host.objects.filter(
                Q(provider=self) | Q(name__in=self.hosts, provider__removed_at__isnull=False)
            ).delete()
            Host.objects.bulk_create(Host(provider=self, name=name) for name in self.hosts)
            self._hosts_edited = False

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        super().refresh_from_db(*args, **kwargs)
        self._hosts, self._hosts_edited = None, False

    def clean(self) -> None:
        if self.delay_max < self.delay_min:
            raise ValidationError({"delay_max": "The most delay is below the least. Raise it."})
        if not self._hosts_edited:
            return
        try:
            names = [
                site_host(clean_address(f"http://{host.strip().split('://')[-1]}")) for host in self.hosts
            ]
        except BadAddress as error:
            raise ValidationError({"hosts": str(error)}) from None
        self.hosts = list(dict.fromkeys(names))
        in_use = Host.objects.filter(name__in=names, provider__removed_at=None)
        if taken := in_use.exclude(provider_id=self.pk).first():
            raise ValidationError({"hosts": f"{taken} belongs to the shop {taken.provider}."})

    @property
    def hosts(self) -> list[str]:
        if self._hosts is None:
            self._hosts = [host.name for host in self.host_rows.all()] if self.pk else []
        return self._hosts

    @hosts.setter
    def hosts(self, names: list[str]) -> None:
        self._hosts, self._hosts_edited = list(names), True

    @property
    def queue(self) -> str:
        return f"provider.{self.key}"

    @property
    def uses_browser(self) -> bool:
        if self.tier == Tier.AUTO:
            return self.state.needs_browser
        return self.tier in (Tier.BROWSER, Tier.BROWSER_PROXY)


class Host(models.Model):
    """A host name, with its port if it has one. It belongs to one shop."""

    name = models.CharField(max_length=500, unique=True)
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="host_rows")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class ProviderState(models.Model):
    """How a shop has been answering. Workers write it, and no form does."""

    provider = models.OneToOneField(Provider, models.CASCADE, primary_key=True, related_name="state")
    # What the `auto` tier has learned, and when it last tried HTTP.
    needs_browser = models.BooleanField(default=False, db_default=False)
    http_tried_at = moment()
    # The shop told us to stay away: a block, or Retry-After.
    cooldown_until = moment()
    cooldown_reason = models.CharField(max_length=30, blank=True, default="", db_default="")
    block_streak = counter()
    # Plain 401 and 403 answers since the last good page.
    refusal_streak = counter()
    # Gifty's own wait: a distant turn, a lack of capacity or an error.
    not_before = moment()
    error_streak = counter()
    # Requests are this many times further apart than `rate` allows, after 429 and 503.
    slowdown = models.FloatField(default=1, db_default=1)
    last_error = models.TextField(blank=True, default="", db_default="")
    last_error_at = moment()
    run_count = counter()

    @property
    def cooling_down(self) -> bool:
        return self.cooldown_until is not None and self.cooldown_until > timezone.now()
