"""The page's product among the records of its scripts, known by its name or by its id in the address."""

import re
from decimal import Decimal
from typing import Any

from scraping import urls
from scraping.availability import parse_availability
from scraping.currencies import currency_code
from scraping.extract.markup import properties
from scraping.extract.markup.plain_text import paragraphs
from scraping.extract.markup.properties import Thing
from scraping.extract.markup.script_data import read_records
from scraping.extract.page import Page
from scraping.gtin import valid_gtin
from scraping.item import Availability, Item
from scraping.prices import parse_stated_price, valid_old_price

# Keys are compared in lower case without `_`, `-`, and a leading "product" or "item".
_NAMES = ("name", "title", "displayname")
_IDS = ("id", "sku", "slug", "handle", "code", "urlkey")
_PRICES = ("saleprice", "finalprice", "currentprice", "sellingprice", "specialprice", "offerprice", "price")
_PRICE_GROUPS = ("prices", "pricing", "priceinfo", "pricerange", "offer")
_AMOUNTS = ("current", "now", "sale", "final", "gross", "amount", "value", "minvariantprice", "minimumprice")
_FORMER_PRICES = (
    "oldprice",
    "originalprice",
    "listprice",
    "regularprice",
    "wasprice",
    "compareatprice",
    "was",
)
_STOCK = (
    "availability",
    "stockstatus",
    "instock",
    "isinstock",
    "available",
    "isavailable",
    "availableforsale",
)
_KEY_NOISE = re.compile(r"^(?:product|item)[_-]?(?=.)|[_-]")
# Where prices have cents, 1999 may be 19.99. Such a number is left to the visible page.
_PRICED_IN_CENTS = frozenset((None, "USD", "EUR", "GBP", "CAD", "AUD", "NZD", "CHF", "BRL", "PLN"))
_SURELY_WHOLE_UNITS = 300


def read_app_state(page: Page, titles: list[str], currency: str | None) -> Item | None:
    """`titles` are what the page calls itself, and `currency` is the likely one."""
    names = {_plain(part) for title in titles for part in (title, *re.split(r" [|–—-] ", title)[:1])}
    path = urls.without_query(page.url).rstrip("/").casefold().split("/")[3:]
    marks = {*path[-1:], *re.findall(r"\d{5,}", "/".join(path))}
    for record in read_records(page):
        if not any("pric" in key or "Pric" in key for key in record.fields):
            continue
        fields = by_plain_key(record.fields)
        name = properties.text(fields, *_NAMES)
        is_own = _plain(name or "") in names or any(
            str(v).casefold() in marks for v in properties.scalars(fields, *_IDS)
        )
        if name and is_own and (item := record_item(fields, page, currency, record.for_analytics)).price:
            return item
    return None


def _plain(name: str) -> str:
    return re.sub(r"\W+", "", name.casefold())


def by_plain_key(fields: dict[str, Any]) -> Thing:
    return {_KEY_NOISE.sub("", key.lower()): value for key, value in fields.items()}


def record_item(fields: Thing, page: Page, likely_currency: str | None, never_in_cents: bool) -> Item:
    groups = [fields, *map(by_plain_key, properties.children(fields, *_PRICES, *_PRICE_GROUPS)[:3])]
    codes = (currency_code(properties.text(group, "currency", "currencycode") or "") for group in groups)
    currency = next(filter(None, codes), None)
    whole_units = never_in_cents or (currency or likely_currency) not in _PRICED_IN_CENTS
    price = _amount(fields, (*_PRICES, *_PRICE_GROUPS), whole_units)
    former = next(filter(None, (_amount(group, _FORMER_PRICES, whole_units) for group in groups)), None)
    return Item(
        url=page.url,
        title=properties.text(fields, *_NAMES),
        price=price,
        old_price=valid_old_price(former, price),
        currency=currency,
        availability=_stock(fields),
        sku=properties.text(fields, "sku"),
        gtin=valid_gtin(properties.text(fields, "gtin", "ean", "upc", "barcode") or ""),
        brand=properties.text(fields, "brand", "brandname", "vendor"),
        image_url=page.absolute(properties.address(fields, "image", "imageurl", "images")),
        description=paragraphs(fields.get("description")),
    )


def _amount(fields: Thing, keys: tuple[str, ...], whole_units: bool, depth: int = 0) -> Decimal | None:
    if (cents := parse_stated_price(fields.get("centamount"))) and isinstance(fields["centamount"], int):
        return cents if fields.get("fractiondigits") == 0 else cents.scaleb(-2)
    for value in list(properties.values(fields, *keys))[:10]:
        if isinstance(value, dict) and depth < 3:
            price = _amount(by_plain_key(value), (*_PRICES, *_AMOUNTS), whole_units, depth + 1)
        else:
            price = parse_stated_price(value)
            if price and str(value).isdigit() and not whole_units and price >= _SURELY_WHOLE_UNITS:
                return None
        if price:
            return price
    return None


def _stock(fields: Thing) -> Availability | None:
    stated = (parse_availability(str(value)) for value in properties.scalars(fields, *_STOCK))
    return next(filter(None, stated), None)
