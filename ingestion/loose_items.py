"""Items as outside scrapers write them: prices as shop text, numbers for text, relative addresses."""

import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal, InvalidOperation
from typing import Any

import msgspec

from ingestion.text import line
from ingestion.validation import MAX_NAME, MAX_REVIEWS, MAX_VARIANTS, BadItem
from scraping.availability import parse_availability
from scraping.currencies import currencies_of, currency_code, signs_in
from scraping.gtin import valid_gtin
from scraping.item import Availability, Item, Review, Variant
from scraping.prices import find_currency, parse_price
from scraping.urls import absolute, site_host

CLOCK_TOLERANCE = timedelta(minutes=5)

_NUMBER = re.compile(r"[+-]?(\d+(\.\d+)?(e[+-]?\d+)?|nan|inf(inity)?)", re.IGNORECASE | re.ASCII)
_NEGATIVE = re.compile(r"\D{0,4}[-−][^\d\s]{0,3}\d")


class _Offer(msgspec.Struct, kw_only=True):
    """`Any` stands for a number or its text."""

    url: str | None = None
    title: str | int | None = None
    price: Any = None
    old_price: Any = None
    availability: str | bool | None = None
    external_id: str | int | None = None
    sku: str | int | None = None
    gtin: str | int | None = None


class _Review(msgspec.Struct, kw_only=True):
    rating: Any = None
    title: str | None = None
    text: str | None = None
    date: str | None = None


class LooseItem(_Offer, kw_only=True):
    currency: str | None = None
    brand: str | int | None = None
    image_url: str | None = None
    category: str | int | None = None
    description: str | None = None
    specs: dict[str, Any] | None = None
    rating: Any = None
    review_count: Any = None
    reviews: list[_Review] | None = None
    variants: list[_Offer] | None = None
    observed_at: Any = None


def parse(raw: object) -> LooseItem:
    try:
        return msgspec.convert(raw, LooseItem)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at ")
        raise BadItem(f"{path.strip('`$.') or 'item'}: {problem}.") from None
    except UnicodeError:
        raise BadItem("item: a field's name is not valid Unicode.") from None


def address_only(loose: LooseItem, base: str) -> Item:
    """Enough of the item to tell which product it means."""
    href = (loose.url or "").strip()
    if not href:
        raise BadItem("url: missing.")
    is_prose = " " in href and "/" not in href
    url = None if is_prose or "\0" in href or href.startswith("#") else absolute(base, href)
    if url is None:
        raise BadItem(f"url: {href[:80]!r} is not an http:// or https:// address.")
    return Item(url=url, external_id=_text(loose.external_id))


def complete(item: Item, loose: LooseItem, default_currency: str | None) -> None:
    """Fill in the rest of an item from `address_only`."""
    item.currency = _currency(loose, item.url, default_currency)
    currency = item.currency or default_currency
    item.price = _amount(loose.price, currency)
    item.old_price = _amount_if_any(loose.old_price, currency)
    item.title, item.sku, item.gtin = _text(loose.title), _text(loose.sku), _gtin(loose.gtin)
    item.brand, item.category = _text(loose.brand), _text(loose.category)
    item.availability = _availability(loose.availability)
    item.image_url, item.description = loose.image_url, loose.description
    item.rating = _float(loose.rating)
    count = _float(loose.review_count)
    item.review_count = None if count is None else int(count)
    if loose.specs:
        item.specs = {name: _spec(value) for name, value in loose.specs.items()}
    if loose.reviews:
        item.reviews = [
            Review(rating=_float(review.rating), title=review.title, text=review.text, date=review.date)
            for review in loose.reviews[:MAX_REVIEWS]
        ]
    if loose.variants:
        item.variants = [_variant(offer, currency) for offer in loose.variants[:MAX_VARIANTS]]


def moment(value: object, now: datetime) -> datetime:
    """An ISO 8601 time, in UTC unless it says otherwise. A future one would outrank all that follow."""
    try:
        at = value if isinstance(value, datetime) else datetime.fromisoformat(str(value).strip())
        at = at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise BadItem("observed_at: not a time such as 2025-03-01T12:00:00Z.") from None
    if at > now + CLOCK_TOLERANCE:
        raise BadItem(f"observed_at: {at.isoformat()} lies in the future.")
    return min(at, now)


def _text(value: str | int | None) -> str | None:
    return None if value is None else str(value)


def _amount(value: object, currency: str | None = None) -> Decimal | None:
    if value is None or isinstance(value, Decimal):
        return value
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BadItem("price: give a number or the shop's text.")
    text = line(str(value), MAX_NAME)
    if text is None:
        return None
    if _NUMBER.fullmatch(text):
        try:
            return Decimal(text)
        except InvalidOperation:
            raise BadItem(f"price: {text[:40]} is absurd.") from None
    if _NEGATIVE.match(text):
        raise BadItem(f"price: {text[:40]!r} is negative.")
    if (amount := parse_price(text, currency=currency)) is None:
        raise BadItem(f"price: no amount can be read in {text[:40]!r}.")
    return amount


def _amount_if_any(value: object, currency: str | None = None) -> Decimal | None:
    try:
        return None if value is None else _amount(value, currency)
    except BadItem:
        return None


def _float(value: object) -> float | None:
    amount = _amount_if_any(value)
    return float(amount) if amount is not None and amount.is_finite() and 0 <= amount < 2**31 else None


def _currency(loose: LooseItem, url: str, default: str | None) -> str | None:
    if named := line(loose.currency or "", MAX_NAME):
        return currency_code(named) or _currency_in(named, url, default) or named.upper()
    if isinstance(loose.price, str) and not _NUMBER.fullmatch(loose.price):
        return _currency_in(line(loose.price, MAX_NAME) or "", url, default)
    return None


def _currency_in(text: str, url: str, default: str | None) -> str | None:
    """The provider's own currency settles a sign that several share, such as $."""
    if default and any(default in currencies_of(sign) for sign in signs_in(text)):
        return default
    return find_currency(text, host=site_host(url))


def _availability(value: str | bool | None) -> Availability | None:
    if isinstance(value, bool):
        return "in_stock" if value else "out_of_stock"
    if value in ("in_stock", "out_of_stock", "preorder", None):
        return value  # type: ignore[return-value]
    return parse_availability(line(value or "", MAX_NAME) or "")


def _gtin(value: str | int | None) -> str | None:
    text = None if value is None else line(str(value), MAX_NAME)
    return text and (valid_gtin(text) or text)


def _spec(value: object) -> str:
    parts = value if isinstance(value, list) else [value]
    return ", ".join(str(part) for part in parts if isinstance(part, str | int | float | Decimal))


def _variant(offer: _Offer, currency: str | None) -> Variant:
    return Variant(
        external_id=_text(offer.external_id),
        title=_text(offer.title),
        url=offer.url,
        sku=_text(offer.sku),
        gtin=_gtin(offer.gtin),
        price=_amount_if_any(offer.price, currency),
        old_price=_amount_if_any(offer.old_price, currency),
        availability=_availability(offer.availability),
    )
