from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models, transaction
from django.utils import timezone

from alerts.events import Event
from alerts.models.channel import Channel, signing_secret
from ingestion.models.fields import PriceField
from sources.models import ParsingSource, Provider
from sources.models.fields import between


def _price(label: str, help_text: str) -> "PriceField[Any, Any]":
    return PriceField(label, null=True, blank=True, validators=[MinValueValidator(0)], help_text=help_text)


class AlertRule(models.Model):
    """Which events to send to which channel."""

    name = models.CharField(max_length=100)
    events = ArrayField(
        models.CharField(max_length=20, choices=Event),
        help_text="A rule on a kind of trouble also hears of the recovery.",
    )
    enabled = models.BooleanField(default=True)

    channel = models.ForeignKey(Channel, models.PROTECT, related_name="rules")
    secret = signing_secret("Signs this rule's webhooks in place of the channel's. Empty: no change.")

    # A rule is deleted with its shop or source: left without one, it would fire for every shop.
    provider = models.ForeignKey(
        Provider, models.CASCADE, null=True, blank=True, related_name="alert_rules", verbose_name="shop"
    )
    source = models.ForeignKey(
        ParsingSource,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="alert_rules",
        help_text="The sources discovered from it count too.",
    )
    words = models.CharField(
        max_length=500,
        blank=True,
        help_text="All must be in the title, brand or SKU. A comma means or: blue mug, teapot.",
    )
    max_price = _price("price ceiling", "Only products that cost at most this, in the shop's currency.")
    min_percent = models.FloatField(
        "least change, %",
        null=True,
        blank=True,
        validators=between(0, 10_000),
        help_text="Only drops and rises of at least this percentage.",
    )
    target_price = _price(
        "target price", "Only drops and rises that reach or pass this. With a percentage, either is enough."
    )

    # Events before this time do not fire the rule.
    listening_since = models.DateTimeField(default=timezone.now, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        if stored := type(self).objects.filter(pk=self.pk).first():
            self._apply_edits(stored)
        super().save(*args, **kwargs)

    def clean(self) -> None:
        if self.source and self.provider and self.source.provider_id != self.provider.pk:
            raise ValidationError({"source": f"This source does not belong to the shop {self.provider}."})

    def _apply_edits(self, stored: Self) -> None:
        self.secret = self.secret or stored.secret
        if self.enabled and not stored.enabled:
            self.listening_since = timezone.now()
        if self.channel_id != stored.channel_id:
            self.deliveries.restart_on(self.channel)
