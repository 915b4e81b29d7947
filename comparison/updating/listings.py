"""Items and stored products as the matcher sees them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from comparison.matcher.listing import ListingFacts, of_variant
from comparison.matcher.traits import MAX_DESCRIPTION, Traits, read_traits
from comparison.models import Item
from ingestion.models import Variant
from scraping.lazy import cached_property
from sources import sql

# Of a product's many variants, so many are compared with an item.
VARIANTS_COMPARED = 8

_PRODUCTS = f"""
SELECT id, provider_id, variant_count, title, brand, mpn, gtin, sku, left(description, {MAX_DESCRIPTION}),
       price::float, currency
FROM ingestion_product WHERE id = {sql.any_of("ids")}
  AND status <> 'gone' AND title IS NOT NULL
"""


@dataclass
class ShopProduct:
    shop: int
    # The product as a whole, with its variants' GTINs.
    listing: ListingFacts
    # By id. Empty for a product with one variant, which is the product itself.
    variants: dict[int, ListingFacts] = field(default_factory=dict)

    @cached_property
    def traits(self) -> Traits:
        return read_traits(self.listing)

    @cached_property
    def variant_traits(self) -> dict[int, Traits]:
        return {pk: read_traits(listing) for pk, listing in self.variants.items()}

    def choices_for(self, item: Traits) -> dict[int | None, Traits]:
        """What the item may be: the product, or its likeliest variants."""
        if not self.variants:
            return {None: self.traits}

        def agreement(pk: int) -> tuple[bool, int]:
            other = self.variant_traits[pk]
            coded = bool(item.gtins & other.gtins or (item.mpn and item.mpn in (other.mpn, other.sku)))
            return coded, len(item.vocabulary & other.vocabulary) + len(item.figures & other.figures)

        likeliest = sorted(self.variants, key=agreement, reverse=True)[:VARIANTS_COMPARED]
        return {pk: self.variant_traits[pk] for pk in likeliest}


def load_products(ids: Collection[int]) -> dict[int, ShopProduct]:
    """The products with these ids that are not gone and have a title."""
    products, with_variants = {}, []
    for pk, shop, variant_count, title, brand, mpn, gtin, sku, description, price, currency in sql.run(
        _PRODUCTS, ids=sql.array(ids)
    ):
        gtins = (gtin,) if gtin else ()
        listing = ListingFacts(
            title, brand or "", mpn or "", gtins, description or "", price, currency or "", sku or ""
        )
        products[pk] = ShopProduct(shop, listing)
        if variant_count:
            with_variants.append(pk)
    variants: dict[int, dict[int, ListingFacts]] = defaultdict(dict)
    for owner, pk, title, options, *codes, price in _variant_rows(with_variants):
        name = title or " / ".join(options.values())
        gtin, mpn, sku = (code or "" for code in codes)
        variants[owner][pk] = of_variant(products[owner].listing, name, gtin, mpn, sku, price)
    for owner, listings in variants.items():
        product = products[owner]
        every = (product.listing, *listings.values())
        product.listing = replace(product.listing, gtins=tuple({g: 0 for one in every for g in one.gtins}))
        product.variants = listings if len(listings) > 1 else {}
    return products


def _variant_rows(ids: list[int]) -> Any:
    fields = ("product_id", "id", "title", "options", "gtin", "mpn", "sku", "price")
    return Variant.objects.filter(product__in=ids).values_list(*fields)


def item_traits(item: Item) -> Traits:
    gtins, price = (item.gtin,) if item.gtin else (), float(item.price) if item.price else None
    return read_traits(
        ListingFacts(item.title, item.brand, item.mpn, gtins, item.description, price, item.currency)
    )
