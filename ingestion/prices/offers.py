from django.db.models import Q, QuerySet

from ingestion.models import Product, Variant
from ingestion.search.query import same_gtin
from scraping import item


def is_lone_variant(variant: Variant | item.Variant, variant_count: int) -> bool:
    """A product's only variant, with no options, is the product itself under a name like "Default Title"."""
    return variant_count == 1 and not variant.options


def offers_of(product: Product) -> QuerySet[Product]:
    """The product, those matched with it, and those that have its GTIN, of every status."""
    same = Q(pk=product.pk)
    if product.gtin:
        same |= same_gtin(product.gtin)
    # The comparison app keeps the groups, and lies above this one.
    if key := Product.objects.values_list("grouping__key", flat=True).get(pk=product.pk):
        same |= Q(pk__in=list(Product.objects.filter(grouping__key=key).values_list("pk", flat=True)))
    return Product.objects.filter(same)
