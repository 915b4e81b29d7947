from datetime import timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

SILENCE_MEANS_DEAD = timedelta(seconds=15)


class ProcessQuerySet(models.QuerySet["Process"]):
    def alive(self) -> "ProcessQuerySet":
        return self.filter(seen_at__gt=Now() - SILENCE_MEANS_DEAD)

    def workers(self) -> "ProcessQuerySet":
        return self.filter(role=Process.Role.WORKER)


class Process(models.Model):
    """A worker's or a beat's heartbeat."""

    class Role(models.TextChoices):
        WORKER = "worker"
        BEAT = "beat"

    name = models.CharField(max_length=200, primary_key=True)
    role = models.CharField(max_length=10, choices=Role)
    seen_at = models.DateTimeField()
    # Slices it can run at once, and is running.
    slots = models.PositiveIntegerField(default=0)
    busy = models.PositiveIntegerField(default=0)
    # The keys it is limited to; empty means all.
    providers = ArrayField(models.TextField(), default=list)
    has_browser = models.BooleanField(default=False)

    objects = ProcessQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def serves(self, provider_key: str) -> bool:
        return not self.providers or provider_key in self.providers

    def report(self) -> None:
        self.seen_at = Now()
        fields = ["seen_at", "slots", "busy", "providers", "has_browser"]
        Process.objects.bulk_create(
            [self], update_conflicts=True, unique_fields=["name"], update_fields=fields
        )
