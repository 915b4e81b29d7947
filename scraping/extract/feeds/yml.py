"""Yandex Market's YML: one XML file with the shop's categories, then its offers."""

from collections.abc import Iterator

from scraping import urls
from scraping.extract.documents.stream import Document
from scraping.extract.documents.xml_records import (
    Element,
    attributes_of,
    fields_of,
    local_name,
    records,
    text_of,
)
from scraping.extract.feeds.feed import Feed
from scraping.extract.feeds.values import amount, currency_code, pictures
from scraping.extract.feeds.variants import GroupedItem, group_offers
from scraping.extract.markup.plain_text import one_line, paragraphs
from scraping.gtin import isbn_as_gtin
from scraping.item import Availability, Item
from scraping.prices import valid_old_price

# An offer that is not available is made to order.
_AVAILABLE: dict[str, Availability] = {
    **dict.fromkeys(("true", "1", "yes"), "in_stock"),
    **dict.fromkeys(("false", "0", "no"), "preorder"),
}
_COUNTS = ("count", "quantity", "stock_quantity")


def is_yml_feed(document: Document) -> bool:
    return document.root == "yml_catalog"


def read(document: Document) -> Feed:
    return Feed(group_offers(_offers(document)))


def _offers(document: Document) -> Iterator[GroupedItem]:
    categories: dict[str, str] = {}
    shop_currency = None
    for record in records(document.text(), {"currency", "category", "offer"}):
        name, attributes = local_name(record.tag), attributes_of(record)
        if name == "offer":
            yield _offer(record, attributes, document.url, categories, shop_currency)
        elif name == "category" and "id" in attributes:
            categories[attributes["id"]] = text_of(record)
        elif name == "currency" and amount(attributes.get("rate", "1")) == 1:
            shop_currency = shop_currency or currency_code(attributes.get("id"))


def _offer(
    record: Element, attributes: dict[str, str], base: str, categories: dict[str, str], currency: str | None
) -> GroupedItem:
    fields = fields_of(record)
    currency = currency_code(fields.get("currencyid")) or currency
    price = amount(fields.get("price"), currency)
    images = pictures(base, (text_of(child) for child in record if local_name(child.tag) == "picture"))
    item = Item(
        url=urls.absolute(base, fields.get("url")) or "",
        title=one_line(_title(fields)),
        price=price,
        old_price=valid_old_price(amount(fields.get("oldprice") or fields.get("old_price"), currency), price),
        currency=currency,
        availability=_availability(attributes, fields),
        external_id=attributes.get("id") or None,
        sku=fields.get("vendorcode") or fields.get("shop-sku"),
        gtin=isbn_as_gtin(code) if (code := fields.get("barcode") or fields.get("isbn")) else None,
        brand=one_line(fields.get("vendor")),
        mpn=fields.get("vendorcode"),
        image_url=next(iter(images), None),
        images=images,
        category=categories.get(fields.get("categoryid", "")) or None,
        description=paragraphs(fields.get("description")),
        specs=_parameters(record),
    )
    return GroupedItem(item, attributes.get("group_id") or fields.get("group_id"))


def _title(fields: dict[str, str]) -> str:
    parts = ("artist", "title") if "title" in fields else ("typeprefix", "vendor", "model")
    return fields.get("name") or " ".join(fields.get(part, "") for part in parts)


def _availability(attributes: dict[str, str], fields: dict[str, str]) -> Availability | None:
    stated = _AVAILABLE.get((attributes.get("available") or fields.get("available", "")).lower())
    counts = [fields[name] for name in _COUNTS if fields.get(name, "").isdecimal()]
    is_sold_out = stated != "in_stock" and counts and not counts[0].strip("0")
    if is_sold_out or fields.get("disabled", "").lower() == "true":
        return "out_of_stock"
    return stated or "in_stock"


def _parameters(record: Element) -> dict[str, str]:
    specs = {}
    for child in record:
        if local_name(child.tag) == "param" and (value := text_of(child)):
            attributes = attributes_of(child)
            if name := attributes.get("name"):
                specs[name] = f"{value} {attributes.get('unit', '')}".rstrip()
    return specs
