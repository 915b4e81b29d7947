import uuid

from django.db import models

from sources.models import CrawlRun, Provider


class Lease(models.Model):
    """One of a provider's slots, lent to one slice of a run. Its id is the token that every write checks."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    run = models.ForeignKey(CrawlRun, models.CASCADE, related_name="leases")
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="leases")
    # Empty while the message is on its way.
    worker = models.CharField(max_length=200, blank=True)
    expires_at = models.DateTimeField()
