from dataclasses import dataclass, replace
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class ListingFacts:
    """All that the matcher is told of an item, a product or a variant."""

    title: str
    brand: str = ""
    mpn: str = ""
    # A product that stands for all its variants has several.
    gtins: tuple[str, ...] = ()
    description: str = ""
    price: float | None = None
    currency: str = ""
    # A shop's own code. It counts only where it repeats the other side's part number.
    sku: str = ""
    # Of a variant, its product's title.
    variant_of: str = ""


def of_variant(
    product: ListingFacts, title: str, gtin: str, mpn: str, sku: str, price: Decimal | None
) -> ListingFacts:
    """One of several variants. The product's own GTIN is some variant's, so it is not inherited."""
    return replace(
        product,
        title=variant_title(product.title, title),
        variant_of=product.title,
        gtins=(gtin,) if gtin else (),
        mpn=mpn or product.mpn,
        sku=sku,
        price=float(price) if price else None,
    )


def variant_title(product: str, variant: str) -> str:
    return (
        variant if product.casefold() in variant.casefold() else f"{product} – {variant}".removesuffix(" – ")
    )
