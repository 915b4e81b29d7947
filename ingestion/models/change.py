from django.db import models
from django.db.models import Q
from django.utils import timezone

from ingestion.models.fields import reference
from ingestion.models.product import Product


class Change(models.Model):
    """Append-only: the price history, the change feed and the input of alerts."""

    class Kind(models.TextChoices):
        NEW = "new"
        PRICE = "price"
        AVAILABILITY = "availability"
        TITLE = "title"
        UPDATED = "updated"
        ON_HOLD = "on_hold"
        GONE = "gone"
        RETURNED = "returned"

    product = reference(Product, "changes")
    kind = models.CharField(max_length=12, choices=Kind)
    old = models.JSONField(null=True)
    new = models.JSONField(null=True)
    at = models.DateTimeField(default=timezone.now)
    # Plain numbers, because history outlives runs and sources.
    run_id = models.BigIntegerField(null=True)
    source_id = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["product", "id"], name="change_of_product"),
            models.Index(fields=["at"], name="change_time"),
            models.Index(fields=["id"], condition=Q(kind="price"), name="change_of_price"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} of product {self.product_id}"
