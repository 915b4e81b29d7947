from django.contrib.postgres.fields import ArrayField
from django.db import models


class Right(models.TextChoices):
    READ = "read"
    MANAGE = "manage"
    SCRAPE = "scrape"
    INGEST = "ingest"


class Token(models.Model):
    """A key to the API. Only its hash is kept; make one with `gifty.api.tokens.issue`."""

    name = models.CharField(max_length=100, help_text="Who or what uses it.")
    rights = ArrayField(models.CharField(max_length=10, choices=Right))
    prefix = models.CharField(max_length=12, editable=False, help_text="The token's first characters.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name
