"""What Gifty has concluded about which addresses and records are one product, with the reason for each."""

from collections.abc import Iterable

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from ingestion.models.fields import reference
from ingestion.models.product import Product


class IdentityReason(models.TextChoices):
    SHOP_ID = "shop_id", "The same shop's id"
    REDIRECT = "redirect", "A redirect"
    CANONICAL = "canonical", "A canonical link"
    TRANSLATION = "translation", "A link to another language"
    LOOKALIKE = "lookalike", "The same title and picture"
    SAME_SKU = "same_sku", "The same SKU or GTIN"
    RULE = "rule", "The shop's address rule"
    UNRECORDED = "unrecorded", "Not recorded"


class Alias(models.Model):
    """A further address of a product."""

    product = reference(Product, "aliases")
    url_key = models.BigIntegerField(db_index=True)
    # Empty where version 0.1.0 kept only the key.
    url = models.TextField("address", default="", db_default="")
    reason = models.CharField(max_length=12, choices=IdentityReason, db_default=IdentityReason.UNRECORDED)
    # Only another page says so. The first reading at this address has to bear it out.
    claimed = models.BooleanField(default=False, db_default=False)
    at = models.DateTimeField(default=timezone.now, db_default=Now())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["product", "url_key"], name="alias_once")]

    def __str__(self) -> str:
        return self.url


class MergeQuerySet(models.QuerySet["Merge"]):
    def resolve(self, product_ids: Iterable[int]) -> dict[int, int]:
        """For each id of a merged product, the id that it has now."""
        return dict(self.filter(old_id__in=product_ids, undone_at=None).values_list("old_id", "product_id"))


class Merge(models.Model):
    """A duplicate that was folded into `product`, with all that undoing it takes."""

    product = reference(Product, "merges")
    old_id = models.BigIntegerField(db_index=True)
    url = models.TextField("address")
    reason = models.CharField(max_length=12, choices=IdentityReason)
    evidence = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)
    # The operator undid it, so no evidence joins the two again.
    refused = models.BooleanField(default=False)
    # The duplicate's own rows, serialised, and the ids of those that moved to `product`.
    backup = models.JSONField(default=dict, editable=False)

    objects = MergeQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["product"], name="merge_of_product")]

    def __str__(self) -> str:
        return f"Product {self.old_id} merged into {self.product_id}"
