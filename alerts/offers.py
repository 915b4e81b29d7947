"""What a buyer can order: a product, or one of its variants. And which variant an address or a word means."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple, TypeVar
from urllib.parse import parse_qsl, urlsplit

from alerts.wording import variant_name
from ingestion.models import Product, Variant
from ingestion.prices.offers import is_lone_variant
from scraping import item

ANY_VARIANT = "any"
_VARIANT_PARAMETERS = ("variant", "variant_id", "variation_id")

# One that was just read from a page, or a stored one.
AnyVariant = TypeVar("AnyVariant", item.Variant, Variant)


class Offer(NamedTuple):
    product: Product
    variant: Variant | None = None

    @property
    def named_variant(self) -> Variant | None:
        is_lone = self.variant and is_lone_variant(self.variant, self.product.variant_count)
        return None if is_lone else self.variant

    @property
    def variant_name(self) -> str:
        return variant_name(str(self.variant), self.product.title) if self.named_variant else ""

    @property
    def title(self) -> str:
        return f"{self.product} ({self.variant_name})" if self.named_variant else str(self.product)

    @property
    def image_url(self) -> str | None:
        return (self.variant and self.variant.image_url) or self.product.image_url

    @property
    def price(self) -> Decimal | None:
        return (self.variant or self.product).price

    @property
    def availability(self) -> str | None:
        if self.product.status != Product.Status.ACTIVE:
            return Product.Availability.OUT_OF_STOCK
        # A product with one size left is in stock, which says nothing of its other sizes.
        if self.variant and self.product.availability != Product.Availability.OUT_OF_STOCK:
            return self.variant.availability
        return self.product.availability

    @property
    def sold_out(self) -> bool:
        return self.availability == Product.Availability.OUT_OF_STOCK

    @property
    def url(self) -> str:
        return (self.variant and self.variant.url) or self.product.url


class NoSuchVariant(LookupError):
    """One variant is asked for, and the product does not have it."""


def variant_key(variant: item.Variant | Variant) -> str:
    """The name of the variant that is least likely to change: its id, else its SKU, else its title."""
    return (variant.external_id or variant.sku or variant_title(variant))[:500]


def variant_title(variant: item.Variant | Variant) -> str:
    return variant.title or " / ".join(variant.options.values()) or variant.sku or variant.external_id or ""


def variant_meant(
    variants: Sequence[AnyVariant], product_url: str, url: str, key: str = ""
) -> AnyVariant | None:
    """The variant that `key` names, else the one that `url` names. None stands for the whole product."""
    if key == ANY_VARIANT or not (variants or key):
        return None
    path, query = _parts(url)
    if wanted := key or next((value for name, value in query if name in _VARIANT_PARAMETERS), ""):
        for variant in variants:
            names = (variant_key(variant), variant.sku, variant_title(variant))
            if wanted.casefold() in (name.casefold() for name in names if name):
                return variant
    # The product's own address names no variant, even where the first variant has it too.
    own = [(variant, _parts(variant.url)) for variant in variants if variant.url and not key]
    named = [v for v, at in own if at[0] == path and at[1] <= query and at != (_parts(product_url)[0], set())]
    if len(named) == 1:
        return named[0]
    if wanted:
        raise NoSuchVariant
    return None


def _parts(url: str) -> tuple[str, set[tuple[str, str]]]:
    """The last step of the path, since shops repeat a product under each category, and the query."""
    address = urlsplit(url)
    return address.path.rstrip("/").rpartition("/")[2], set(parse_qsl(address.query))
