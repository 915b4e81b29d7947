import re

from django.contrib.postgres.indexes import GinIndex
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils import timezone

from scraping.urls import BadAddress, clean_address, site_host
from sources import validators
from sources.models.fields import between, counter, moment, text_list


class Tier(models.TextChoices):
    AUTO = "auto", "Auto"
    HTTP = "1", "1: HTTP"
    HTTP_PROXY = "2", "2: HTTP through a proxy"
    BROWSER = "3", "3: browser"
    BROWSER_PROXY = "4", "4: browser through a proxy"


class Provider(models.Model):
    """One shop: its limits, how to reach it, and how it has been answering."""

    class Session(models.TextChoices):
        RUN = "run", "One session per run"
        PAGE = "page", "A fresh session per page"

    key = models.CharField(
        max_length=260,
        unique=True,
        validators=[validators.provider_key],
        help_text="Names the shop's queue and picks its store adapter.",
    )
    hosts = text_list("Host names, each with its port if it has one.")
    paused = models.BooleanField(default=False)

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
        default=100, help_text="Discovered sources to activate a day; the rest wait in the backlog."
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
    ignored_parameters = text_list("Query parameters that do not change a page.")
    recipe = models.JSONField(
        default=dict,
        blank=True,
        validators=[validators.recipe],
        help_text="Selectors; empty means automatic.",
    )

    # What `auto` has learned, and when it last tried HTTP.
    needs_browser = models.BooleanField(default=False, editable=False)
    http_tried_at = moment()
    # The shop told us to stay away: a block, or Retry-After.
    cooldown_until = moment()
    cooldown_reason = models.CharField(max_length=30, blank=True, editable=False)
    block_streak = counter()
    # Plain 401 and 403 answers since the last good page.
    refusal_streak = counter()
    # Gifty's own wait: a distant turn, a lack of capacity or an error.
    not_before = moment()
    error_streak = counter()
    # Requests are this many times further apart than `rate` allows, after 429 and 503.
    slowdown = models.FloatField(default=1, editable=False)
    last_error = models.TextField(blank=True, editable=False)
    last_error_at = moment()
    run_count = counter()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["key"]
        indexes = [GinIndex(fields=["hosts"], name="provider_hosts")]
        constraints = [
            models.CheckConstraint(
                condition=Q(rate__gt=0, concurrency__gt=0), name="provider_limits_positive"
            )
        ]

    def __str__(self) -> str:
        return self.key

    def clean(self) -> None:
        try:
            hosts = [
                site_host(clean_address(f"http://{host.strip().split('://')[-1]}")) for host in self.hosts
            ]
        except BadAddress as error:
            raise ValidationError({"hosts": str(error)}) from None
        self.hosts = list(dict.fromkeys(hosts))
        if self.delay_max < self.delay_min:
            raise ValidationError({"delay_max": "The most delay is below the least. Raise it."})

    @property
    def queue(self) -> str:
        return f"provider.{self.key}"

    @property
    def cooling_down(self) -> bool:
        return self.cooldown_until is not None and self.cooldown_until > timezone.now()

    @property
    def uses_browser(self) -> bool:
        if self.tier == Tier.AUTO:
            return self.needs_browser
        return self.tier in (Tier.BROWSER, Tier.BROWSER_PROXY)


class Proxy(models.Model):
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="proxies")
    url = models.CharField(max_length=500, validators=[validators.proxy_url])
    # Moving averages.
    success_rate = models.FloatField(default=1, editable=False)
    latency = models.FloatField(default=1, editable=False)
    failure_streak = counter()
    quarantined_until = moment()

    class Meta:
        verbose_name_plural = "proxies"
        constraints = [models.UniqueConstraint(fields=["provider", "url"], name="proxy_once_a_provider")]

    def __str__(self) -> str:
        # Up to the last "@", since a password may hold any character.
        return re.sub(r"^((?:\w+://)?[^:@]*:).*@", r"\1***@", self.url, flags=re.DOTALL)
