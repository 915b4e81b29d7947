"""An event's way out: a PendingEvent waits for its burst to end, and then leaves in a Delivery."""

import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from alerts.models.channel import Channel
from alerts.models.report import Report
from alerts.models.rule import AlertRule
from alerts.transports import transport_for
from alerts.transports.base import Transport
from sources.models import CrawlRun

# Bytes a second.
SLOWEST_UPLOAD = 200_000


class PendingEvent(models.Model):
    rule = models.ForeignKey(AlertRule, models.CASCADE, related_name="pending_events")
    event = models.JSONField()
    # Trouble leads a digest, so that a flood of prices cannot push it out of the message.
    urgent = models.BooleanField(default=False)
    run = models.ForeignKey(CrawlRun, models.SET_NULL, null=True, related_name="+")
    found_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def pending(self) -> Self:
        return self.filter(state=Delivery.State.PENDING)

    def due(self) -> Self:
        wanted = Q(rule=None) | Q(rule__enabled=True) | Q(test=True)
        return self.pending().filter(wanted, next_attempt_at__lte=timezone.now())

    def outlines(self) -> Self:
        """Newest first, without their bulky content."""
        return self.defer("payload", "attachment").order_by("-id")

    def restart_on(self, channel: Channel) -> None:
        """Deliveries that have not arrived start again from their first message, on this channel."""
        self.exclude(state=Delivery.State.DELIVERED).update(channel=channel, parts_sent=0, reached=[])
        self.pending().update(next_attempt_at=timezone.now(), failure_streak=0)


class Delivery(models.Model):
    """One alert, digest or report. Its uid and payload never change, however often it is sent."""

    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="deliveries")
    # A channel's test message has neither a rule nor a report.
    rule = models.ForeignKey(AlertRule, models.CASCADE, null=True, related_name="deliveries")
    report = models.ForeignKey(Report, models.CASCADE, null=True, related_name="deliveries")
    title = models.TextField()
    payload = models.JSONField()
    attachment = models.BinaryField(null=True)
    test = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    # A long digest is several messages, and a retry goes on from the one that failed.
    parts_sent = models.PositiveIntegerField(default=0)
    # Likewise, a retry skips the recipients that have it.
    reached = models.JSONField(default=list)
    failure_streak = models.PositiveIntegerField(default=0)
    last_error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Later than `created_at` once an operator has sent it again.
    queued_at = models.DateTimeField(default=timezone.now)
    next_attempt_at = models.DateTimeField(default=timezone.now, null=True)
    finished_at = models.DateTimeField(null=True)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["next_attempt_at"], condition=Q(state="pending"), name="delivery_due"),
            models.Index(fields=["finished_at"], name="delivery_finished"),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def transport(self) -> Transport:
        transport = transport_for(
            self.channel.address, (self.rule and self.rule.secret) or self.channel.secret
        )
        transport.timeout += len(self.attachment or b"") / SLOWEST_UPLOAD
        transport.reached = self.reached
        return transport


class Attempt(models.Model):
    """Written before the message leaves, so that one cut off by a dying worker shows too."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="attempts")
    part = models.PositiveIntegerField(help_text="Which message of a split digest, from 1.")
    at = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(null=True)
    ok = models.BooleanField(null=True, help_text="Null while it is under way, or if its worker stopped.")
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        default_permissions = ()
