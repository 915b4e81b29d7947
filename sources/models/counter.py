from django.db import models

from sources.models.provider import Provider


class MinuteCount(models.Model):
    """How often something happened at a provider in one minute. `sources.counters` lists the names."""

    provider = models.ForeignKey(Provider, models.CASCADE, related_name="+", db_index=False)
    minute = models.DateTimeField(db_index=True)
    name = models.CharField(max_length=30)
    count = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["provider", "minute", "name"], name="one_minute_count")
        ]


class TotalCount(models.Model):
    """The same since the beginning, for Prometheus."""

    provider = models.ForeignKey(Provider, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=30)
    count = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["provider", "name"], name="one_total_count")]
