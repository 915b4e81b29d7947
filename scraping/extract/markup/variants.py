"""Which of a product's variants a page is about."""

from urllib.parse import parse_qsl, unquote

from scraping import urls
from scraping.item import Variant

_ID_PARAMETERS = ("variant", "variant_id", "variantid", "variation_id", "variationid", "id_product_attribute")


def variant_id(url: str) -> str | None:
    parameters = _parameters(url)
    return next((value for name, value in sorted(parameters) if name in _ID_PARAMETERS), None)


def default_variant(variants: list[Variant]) -> Variant:
    """The cheapest that can be bought: the price that a shop's lists and feeds give for the product."""
    return min(
        variants,
        key=lambda variant: (
            variant.price is None,
            variant.availability == "out_of_stock",
            variant.price or 0,
        ),
    )


def named_variants(variants: list[Variant], url: str) -> list[Variant]:
    """The variants that `url` singles out, by id, code or address. Empty when it names none."""
    # Offers by several sellers share the page's address, or have none: that tells nothing apart.
    path = _path(url) if all(variant.url for variant in variants) else ""
    parameters = _parameters(url)
    fits = [_fit(variant, path, parameters) for variant in variants]
    best = max(fits, default=0)
    named = [variant for variant, fit in zip(variants, fits, strict=True) if fit == best]
    return named if best and len(named) < len(variants) else []


def _fit(variant: Variant, path: str, parameters: set[tuple[str, str]]) -> int:
    codes = {code.casefold() for code in (variant.external_id, variant.sku, variant.gtin) if code}
    if any(value in codes and (len(value) > 3 or name in _ID_PARAMETERS) for name, value in parameters):
        return 100
    if variant.url:
        own = _parameters(variant.url)
        if shared := len(own & parameters):
            return 1 + shared
        if not own and _path(variant.url) == path:
            return 1
    return int(any(len(code) > 4 and code in path.split("/") for code in codes))


def _path(url: str) -> str:
    return unquote(urls.without_query(url).partition("://")[2]).rstrip("/").casefold()


def _parameters(url: str) -> set[tuple[str, str]]:
    address, _, fragment = url.casefold().partition("#")
    return set(parse_qsl(f"{address.partition('?')[2]}&{fragment}"))
