"""Giving up on old deliveries, and forgetting older ones."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from alerts.models import Delivery, Destination
from alerts.outbox import claims

KEEP_TRYING = timedelta(days=3)
MOST_AT_ONCE = 5000


def prune() -> None:
    now = timezone.now()
    long_ago = now - timedelta(days=settings.KEEP_RUNS_DAYS)
    # A delivery that was never tried is kept: Gifty was down, and its channel may work.
    claims.give_up(Delivery.objects.filter(queued_at__lt=now - KEEP_TRYING, failure_streak__gt=0))
    old = Delivery.objects.filter(finished_at__lt=long_ago).values("pk")[:MOST_AT_ONCE]
    Delivery.objects.filter(pk__in=old).only("pk").delete()
    Destination.objects.filter(channels=None, free_at__lt=long_ago).delete()
