"""Google Merchant feeds, in RSS, Atom or a table. Facebook's catalogue feeds use the same fields."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from scraping import urls
from scraping.availability import parse_availability
from scraping.extract.documents.stream import Document
from scraping.extract.documents.xml_records import Element, atom_link, fields_of, local_name, records, text_of
from scraping.extract.feeds import table_records
from scraping.extract.feeds.feed import Feed
from scraping.extract.feeds.values import amount, pictures
from scraping.extract.feeds.variants import GroupedItem, group_offers
from scraping.extract.markup.plain_text import one_line, paragraphs
from scraping.gtin import valid_gtin
from scraping.item import Item
from scraping.pack_sizes import price_per
from scraping.prices import find_currency, valid_old_price

_SIGNS = re.compile(r"base\.google\.com/ns/1\.0|<g:(?:id|price)>|<price>", re.IGNORECASE)
_SPECS = ("color", "size", "material", "pattern", "gender", "age_group", "condition")
_MORE_PICTURES = "additional_image_link"
_BETWEEN_PICTURES = re.compile(r",\s*(?=https?://|/)")
_NUMBER = re.compile(r"\d[\d.,]*")
_MADE_TO_ORDER = re.compile(r"build.to.order|available.for.order", re.IGNORECASE)
_NEVER = datetime.max.replace(tzinfo=UTC)

# A feed repeats the same few words on every item.
_availability = lru_cache(maxsize=256)(parse_availability)
_currency = lru_cache(maxsize=256)(find_currency)


def is_merchant_feed(document: Document) -> bool:
    if document.root in ("rss", "rdf", "feed"):
        return _SIGNS.search(document.head) is not None
    return table_records.find_header(document) is not None


def read(document: Document) -> Feed:
    def offers() -> Iterator[GroupedItem]:
        now = datetime.now(UTC)
        for fields, specs in _entries(document):
            start, end = _sale_period(fields.get("sale_price_effective_date"))
            if now < (change := start if now < start else end) < (feed.holds_until or _NEVER):
                feed.holds_until = change
            yield _offer(fields, specs, document.url, on_sale=start <= now < end)

    feed = Feed(group_offers(offers()))
    return feed


def _entries(document: Document) -> Iterator[tuple[dict[str, str], dict[str, str]]]:
    """Each offer's attributes and details. Repeated pictures are joined by commas, as a table has them."""
    if header := table_records.find_header(document):
        for cells in table_records.rows(document, *header):
            more = ",".join(cell for name, cell in cells if name == _MORE_PICTURES)
            yield dict(reversed(cells)) | {_MORE_PICTURES: more}, {}
        return
    for record in records(document.text(), {"item", "entry"}):
        fields = fields_of(record)
        fields["link"] = fields.get("link") or atom_link(record)
        if _MORE_PICTURES in fields:
            more = ",".join(text_of(child) for child in record if local_name(child.tag) == _MORE_PICTURES)
            fields[_MORE_PICTURES] = more
        # Atom's own <id> may stand beside Google's.
        if document.root == "feed" and (own := record.xpath("string(*[name() = 'g:id'])").strip()):
            fields["id"] = own
        yield fields, _details(record, fields)


def _offer(fields: dict[str, str], details: dict[str, str], base: str, *, on_sale: bool) -> GroupedItem:
    regular_text = fields.get("price") or fields.get("sale_price", "")
    currency = _currency(_NUMBER.sub("1", regular_text).upper()) or _currency(fields.get("currency", ""))
    regular = amount(regular_text, currency)
    sale = amount(fields.get("sale_price"), currency)
    price = sale if sale and on_sale else regular
    stock, multipack = fields.get("availability", ""), fields.get("multipack", "")
    images = pictures(
        base, [fields.get("image_link"), *_BETWEEN_PICTURES.split(fields.get(_MORE_PICTURES, ""))]
    )
    item = Item(
        url=urls.absolute(base, fields.get("link")) or "",
        title=one_line(fields.get("title")),
        price=price,
        old_price=valid_old_price(regular, price),
        currency=currency,
        availability="preorder" if _MADE_TO_ORDER.match(stock) else _availability(stock),
        external_id=fields.get("id"),
        sku=fields.get("sku") or fields.get("mpn"),
        gtin=valid_gtin(fields["gtin"]) if "gtin" in fields else None,
        brand=one_line(fields.get("brand")),
        mpn=fields.get("mpn"),
        image_url=next(iter(images), None),
        images=images,
        pack_size=int(multipack) or None if multipack.isdecimal() and len(multipack) < 6 else None,
        unit_price=price_per(price, fields.get("unit_pricing_measure", "")) if price else None,
        category=one_line(fields.get("product_type") or _category_name(fields)),
        description=paragraphs(fields.get("description") or fields.get("summary")),
        specs={name: fields[name] for name in _SPECS if name in fields} | details,
    )
    return GroupedItem(item, fields.get("item_group_id"))


def _category_name(fields: dict[str, str]) -> str | None:
    category = fields.get("google_product_category", "")
    return None if category.isdigit() else category


def _details(record: Element, fields: dict[str, str]) -> dict[str, str]:
    if "product_detail" not in fields:
        return {}
    details = (fields_of(child) for child in record if local_name(child.tag) == "product_detail")
    return {
        detail["attribute_name"]: detail["attribute_value"]
        for detail in details
        if "attribute_name" in detail and "attribute_value" in detail
    }


def _sale_period(period: str | None) -> tuple[datetime, datetime]:
    """A sale's `start/end`. Without one it always holds; with one that cannot be read, never."""
    try:
        start, end = (part.strip().upper() for part in (period or "/").split("/"))
        whole_last_day = timedelta(days=len(end) <= len("2026-01-31"))
        return _moment(start or "0001-01-01"), _moment(end) + whole_last_day if end else _NEVER
    except (ValueError, OverflowError):
        return _NEVER, _NEVER


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
