import uuid

from django.db import models

from sources.models import Provider


class Scrape(models.Model):
    """A request for one page, from the caller's question to the worker's answer."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="+")
    url = models.TextField()
    type = models.CharField(max_length=10)
    tier = models.CharField(max_length=4, blank=True)
    preview = models.BooleanField(default=False)
    # On the database's clock, which web and workers share.
    expires_at = models.DateTimeField(db_index=True)
    taken = models.BooleanField(default=False)
    # Once the shop has been asked, running out of time is no longer a lack of capacity.
    requested = models.BooleanField(default=False)
    answer = models.BinaryField(null=True)
