from django.db import models


class RobotsFile(models.Model):
    """A site's robots.txt, shared by all workers."""

    origin = models.TextField(primary_key=True)
    text = models.TextField(blank=True)
    fetched_at = models.DateTimeField(null=True)
    # How far a redirect has been followed.
    moved_to = models.TextField(blank=True)
    redirects = models.PositiveSmallIntegerField(default=0)
