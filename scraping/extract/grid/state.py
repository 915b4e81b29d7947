"""A grid that exists only as data in the page's scripts."""

import re
from collections.abc import Iterator
from decimal import Decimal

from scraping import urls
from scraping.extract import addresses
from scraping.extract.markup import properties
from scraping.extract.markup.app_state import by_plain_key, record_item
from scraping.extract.markup.properties import Thing
from scraping.extract.markup.script_data import read_records
from scraping.extract.page import Page
from scraping.item import Item

_ADDRESSES = (
    "url",
    "href",
    "link",
    "pdpurl",
    "canonicalurl",
    "seourl",
    "permalink",
    "detailurl",
    "path",
    "uri",
)
_SLUGS = ("slug", "handle", "urlkey")
_CENTS = ("pricecents", "priceincents", "priceminor")
_NOT_THE_LIST = re.compile(
    r"recommend|related|similar|upsell|cross_?sell|viewed|carousel|sponsor|banner|cart|basket|wishlist|menu|navigation|^ads$",
    re.IGNORECASE,
)
_PRODUCT_FOLDER = re.compile(r"""["'`](/(?:[a-z]{2}(?:-\w\w)?/)?(?:p|products?|item)/)""")


def state_items(page: Page) -> list[Item]:
    records = list(_product_records(page))
    if not records:
        return []
    folder = _PRODUCT_FOLDER.search(page.text)
    whole_units = _counts_whole_units(records)
    items = []
    for fields in records:
        item = record_item(fields, page, None, whole_units)
        if cents := next(
            (value for value in properties.scalars(fields, *_CENTS) if isinstance(value, int)), None
        ):
            item.price = Decimal(cents).scaleb(-2)
        url = page.absolute(_address(fields, folder[1] if folder else None))
        if url and not addresses.names_category(url):
            item.url, item.description = urls.normalise(url), None
            items.append(item)
    return items


def _product_records(page: Page) -> Iterator[Thing]:
    """Records with a name, a price and an address, except suggestions and other products' parts."""
    # Holding each record keeps Python from giving its id() to another.
    passed_over: dict[int, Thing] = {}
    for record in read_records(page):
        is_product = False
        if id(record.fields) not in passed_over and any("pric" in key.lower() for key in record.fields):
            fields = by_plain_key(record.fields)
            is_product = bool(
                properties.text(fields, "name", "title", "displayname")
                and properties.address(fields, *_ADDRESSES, *_SLUGS)
            )
            if is_product and not (fields.get("sponsored") or fields.get("issponsored")):
                yield fields
        for key in record.fields:
            if is_product or id(record.fields) in passed_over or _NOT_THE_LIST.search(key):
                passed_over.update((id(child), child) for child in properties.children(record.fields, key))


def _counts_whole_units(records: list[Thing]) -> bool:
    """1999 may be 19.99, unless the list's other prices show that they are not in cents."""
    prices = [str(price) for fields in records for price in properties.scalars(fields, "price")]
    return any(not price.isdigit() or len(price) < 3 for price in prices)


def _address(fields: Thing, folder: str | None) -> str | None:
    if address := properties.address(fields, *_ADDRESSES):
        return address
    slug = properties.address(fields, *_SLUGS) or ""
    if slug.startswith("/"):
        return slug
    # "Handle" is Shopify's word. Other slugs need the page to show where products live.
    folder = folder or ("/products/" if "handle" in fields else None)
    return folder and folder + slug
