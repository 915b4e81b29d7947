"""The limits that every item meets before it is stored, whoever read it."""

import math
import re
from decimal import ROUND_HALF_UP, Decimal

from ingestion.facts import Facts
from ingestion.text import line, safe_html
from scraping.item import Item, Review, Variant
from scraping.stores import find_store
from scraping.urls import MAX_URL_LENGTH, absolute, product_address
from sources.models import ParsingSource

MAX_PRICE = Decimal(10**11)
MAX_ID = 200
MAX_NAME = 200
MAX_TITLE = 1000
MAX_CATEGORY = 500
MAX_TEXT = 5000
MAX_DESCRIPTION = 50_000
MAX_SPECS = 300
MAX_REVIEWS = 100
MAX_VARIANTS = 2500

_CENTS = Decimal("0.01")
_FINEST = Decimal("0.0001")
_RESOLVED = re.compile(r"https?://[a-z0-9.-]+(?::\d+)?/[!-~]*")
_CURRENCY = re.compile(r"[A-Z]{3}")


class BadItem(ValueError):
    """The item cannot be stored; the message names the field and the fault."""


class Cleaner:
    """Cleans the items of one source."""

    def __init__(self, source: ParsingSource) -> None:
        self.base = source.url
        self.ignored = frozenset(source.provider.ignored_parameters)
        self.currency = source.provider.default_currency or None
        self.store = find_store(source.provider.key, source.url)

    def clean(self, item: Item) -> Facts:
        """Overlong text is cut and a faulty detail dropped; a faulty address, id or price raises BadItem."""
        url, external_id = self.identity(item)
        price = _price(item.price)
        title = line(item.title, MAX_TITLE) if item.title else None
        if title is None and price is None and item.availability is None:
            raise BadItem("The item has no title, price or availability.")
        return Facts(
            url=url,
            title=title,
            price=price,
            old_price=None if price is None else _side_price(item.old_price),
            currency=_currency(item.currency) if item.currency else None if price is None else self.currency,
            availability=item.availability,
            external_id=external_id,
            sku=line(item.sku, MAX_NAME) if item.sku else None,
            gtin=line(item.gtin, MAX_NAME) if item.gtin else None,
            brand=line(item.brand, MAX_NAME) if item.brand else None,
            image_url=_link(url, item.image_url) if item.image_url else None,
            category=line(item.category, MAX_CATEGORY) if item.category else None,
            description=safe_html(item.description, MAX_DESCRIPTION) if item.description else None,
            specs=_specs(item.specs) if item.specs else {},
            rating=_rating(item.rating),
            review_count=item.review_count if 0 <= (item.review_count or 0) < 2**31 else None,
            reviews=[_review(review) for review in item.reviews[:MAX_REVIEWS]] if item.reviews else [],
            variants=[_variant(url, v) for v in item.variants[:MAX_VARIANTS]] if item.variants else [],
        )

    def identity(self, item: Item) -> tuple[str, str | None]:
        """The normalised address and the shop's id."""
        url = _resolve(self.base, item.url)
        if url is None:
            raise BadItem(f"url: {item.url[:80]!r} is not an http:// or https:// address.")
        url = product_address(url, self.ignored)
        if len(url) > MAX_URL_LENGTH:
            raise BadItem(f"url: longer than {MAX_URL_LENGTH} characters.")
        external_id = item.external_id or (self.store and self.store.product_id(url))
        if not external_id:
            return url, None
        # Cutting it could make two products one.
        if len(external_id) > MAX_ID:
            raise BadItem(f"external_id: longer than {MAX_ID} characters.")
        return url, line(external_id, MAX_ID)


def _resolve(base: str, href: str) -> str | None:
    if _RESOLVED.fullmatch(href):
        return href
    return None if "\0" in href else absolute(base, href)


def _link(base: str, href: str) -> str | None:
    url = _resolve(base, href)
    return url if url and len(url) <= MAX_URL_LENGTH else None


def _price(value: Decimal | None) -> Decimal | None:
    """With two decimals, or up to four where they say something, so that equal prices look equal."""
    if value is None:
        return None
    if not value.is_finite():
        raise BadItem(f"price: {value} is not a number.")
    if value < 0:
        raise BadItem(f"price: {value:.12g} is negative.")
    if value >= MAX_PRICE:
        raise BadItem(f"price: {value:.12g} is absurd; the limit is {MAX_PRICE:,}.")
    cents = value.quantize(_CENTS)
    if cents == value:
        return abs(cents)
    finest = value.quantize(_FINEST, ROUND_HALF_UP)
    return cents if cents == finest else finest.normalize()


def _side_price(value: Decimal | None) -> Decimal | None:
    try:
        return _price(value)
    except BadItem:
        return None


def _currency(code: str) -> str:
    if not _CURRENCY.fullmatch(code):
        raise BadItem(f"currency: {code[:20]!r} is not a three-letter code such as EUR.")
    return code


def _rating(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) and 0 <= value <= 100 else None


def _optional(text: str | None, limit: int) -> str | None:
    return line(text, limit) if text else None


def _specs(specs: dict[str, str]) -> dict[str, str]:
    pairs = ((line(name, MAX_NAME), line(value, MAX_TEXT)) for name, value in list(specs.items())[:MAX_SPECS])
    return {name: value for name, value in pairs if name and value}


def _review(review: Review) -> Review:
    return Review(
        rating=_rating(review.rating),
        title=_optional(review.title, MAX_TITLE),
        text=_optional(review.text, MAX_TEXT),
        date=_optional(review.date, MAX_NAME),
    )


def _variant(base: str, variant: Variant) -> Variant:
    return Variant(
        external_id=_optional(variant.external_id, MAX_ID),
        title=_optional(variant.title, MAX_TITLE),
        url=_link(base, variant.url) if variant.url else None,
        sku=_optional(variant.sku, MAX_NAME),
        gtin=_optional(variant.gtin, MAX_NAME),
        price=_side_price(variant.price),
        old_price=_side_price(variant.old_price),
        availability=variant.availability,
    )
