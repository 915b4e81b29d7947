"""schema.org products as items."""

import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import unquote, urlsplit

from scraping.currencies import local_currencies
from scraping.extract.markup import properties
from scraping.extract.markup.offers import MarkedOffer, read_offers
from scraping.extract.markup.plain_text import one_line, paragraphs
from scraping.extract.markup.properties import Thing
from scraping.extract.markup.reviews import read_rating, read_reviews
from scraping.extract.markup.variants import default_variant, variant_id
from scraping.extract.page import Page
from scraping.gtin import isbn_as_gtin, valid_gtin
from scraping.item import Item, Variant
from scraping.urls import site_host

MAX_VARIANTS = 500
MAX_SPECS = 200
MAX_IMAGES = 30
MAX_TAGS = 50

_PRODUCTS = frozenset(("product", "productgroup", "individualproduct", "productmodel", "someproducts"))
# These are products only when they are offered.
_GOODS = frozenset(
    (
        "book",
        "car",
        "vehicle",
        "motorcycle",
        "videogame",
        "softwareapplication",
        "musicalbum",
        "movie",
        "drug",
    )
)
_SPEC_PROPERTIES = {name.lower(): name for name in ("Color", "Size", "Material", "Pattern", "Model", "MPN")}
_CODE_LABEL = re.compile(r"(?:sku|mpn|upc|ean|isbn|ref|артикул|код)\.?\s?[:#]\s?", re.IGNORECASE)


def is_product(thing: Thing) -> bool:
    kinds = properties.types(thing)
    return bool(kinds & _PRODUCTS or (kinds & _GOODS and "offers" in thing))


def read_item(product: Thing, page: Page) -> Item:
    """The item's `url` is empty when the markup gives none."""
    offers = _in_one_currency(read_offers(product), page)
    # A member with nothing but an address is sold on a page of its own.
    listed = properties.children(product, "hasvariant")
    members = [member for member in listed if member.keys() & {"offers", "sku"}][:MAX_VARIANTS]
    members_offers = [read_offers(member, limit=3)[0] for member in members]
    variants = [_variant(member, offer, page) for member, offer in zip(members, members_offers, strict=True)]
    variants = variants or [_variant(offer.thing, offer, page) for offer in offers]
    _name_options(variants, members or [offer.thing for offer in offers])
    lead = default_variant(variants)
    lead_offer = (members_offers or offers)[variants.index(lead)]
    pictured = (
        page.absolute(a) for thing in [product, *members] for a in properties.addresses(thing, "image")
    )
    images = list(dict.fromkeys(filter(None, islice(pictured, MAX_VARIANTS))))[:MAX_IMAGES]
    currencies = (offer.currency for offer in [*offers, *members_offers])
    sku = read_code(product, "sku") or lead.sku
    rating, review_count = read_rating(product)
    return Item(
        url=page.absolute(properties.address(product, "url", "mainentityofpage"))
        or lead.url
        or _id_url(product, page),
        title=properties.text(product, "name"),
        price=lead.price or offers[0].price,
        old_price=lead.old_price,
        currency=next(filter(None, currencies), None),
        availability=lead.availability or offers[0].availability,
        sku=sku,
        gtin=_gtin(product) or lead.gtin,
        brand=properties.text(product, "brand", "manufacturer"),
        image_url=next(iter(images), None),
        images=images,
        mpn=read_code(product, "mpn") or lead.mpn,
        tags=tags_in(properties.scalars(product, "keywords")),
        unit_price=lead_offer.unit_price,
        category=properties.text(product, "category"),
        description=paragraphs(next(properties.scalars(product, "description"), None)),
        specs=_specs(product),
        rating=rating,
        review_count=review_count,
        reviews=read_reviews(product),
        # Offers that differ in nothing but price are sellers, not variants.
        variants=variants if len({(v.sku, v.url, v.title, v.gtin) for v in variants}) > 1 else [],
    )


def read_code(thing: Thing, *keys: str) -> str | None:
    code = properties.text(thing, *keys) or ""
    if label := _CODE_LABEL.match(code):
        code = code[label.end() :]
    return code if 0 < len(code) <= 100 and code != "0" else None


def own_id(product: Thing, url: str, *other_codes: str | None) -> str | None:
    """The `productID`, if the address's path repeats it: then it is no constant in a template."""
    code = read_code(product, "productid") or ""
    if len(code) <= 3 or code in (*other_codes, read_code(product, "mpn")):
        return None
    return code if re.search(rf"(?<!\d){re.escape(code)}(?!\d)", unquote(urlsplit(url).path)) else None


def _in_one_currency(offers: list[MarkedOffer], page: Page) -> list[MarkedOffer]:
    """Offers for several markets cannot be compared, so only the page's own market, or the first, is kept."""
    stated = [offer.currency for offer in offers if offer.currency]
    if len(set(stated)) < 2:
        return offers
    local = local_currencies(page.language, site_host(page.url))
    chosen = next((code for code in local if code in stated), stated[0])
    return [offer for offer in offers if offer.currency == chosen]


def _variant(thing: Thing, offer: MarkedOffer, page: Page) -> Variant:
    sources = [thing, offer.thing, *properties.children(thing, "itemoffered")[:1]]
    url = next(filter(None, (page.absolute(properties.address(source, "url")) for source in sources)), None)
    return Variant(
        external_id=variant_id(url) if url else None,
        title=next(filter(None, (properties.text(source, "name") for source in sources)), None),
        url=url,
        sku=next(filter(None, (read_code(source, "sku") for source in sources)), None),
        gtin=next(filter(None, map(_gtin, sources)), None),
        price=offer.price,
        old_price=offer.old_price,
        availability=offer.availability,
        image_url=next(filter(None, (_image(source, page) for source in sources)), None),
        mpn=next(filter(None, (read_code(source, "mpn") for source in sources)), None),
    )


def _name_options(variants: list[Variant], things: list[Thing]) -> None:
    """The options are the properties in which the variants differ."""
    if len(things) < 2:
        return
    specs = [_specs(next(iter(properties.children(thing, "itemoffered")), thing)) for thing in things]
    varying = {name for name in specs[0].keys() | specs[-1].keys() if len({s.get(name) for s in specs}) > 1}
    for variant, own in zip(variants, specs, strict=True):
        variant.options = {name: value for name, value in own.items() if name in varying - {"MPN"}}


def tags_in(values: Iterable[object]) -> list[str]:
    """Each value may hold several tags between commas."""
    tags = (one_line(tag) for value in values if isinstance(value, str) for tag in value.split(",", MAX_TAGS))
    return list(dict.fromkeys(filter(None, islice(tags, MAX_TAGS))))


def _id_url(product: Thing, page: Page) -> str:
    name = properties.address(product, "@id") or ""
    return (page.absolute(name) or "") if name.startswith(("http", "/")) else ""


def _image(thing: Thing, page: Page) -> str | None:
    return page.absolute(properties.address(thing, "image"))


def _gtin(thing: Thing) -> str | None:
    keys = ("gtin13", "gtin", "gtin12", "gtin14", "gtin8", "ean", "upc")
    codes = (valid_gtin(read_code(thing, key) or "") for key in keys if key in thing)
    return next(filter(None, codes), None) or isbn_as_gtin(read_code(thing, "isbn") or "")


def _specs(product: Thing) -> dict[str, str]:
    specs = {label: properties.text(product, key) for key, label in _SPEC_PROPERTIES.items()}
    for spec in properties.children(product, "additionalproperty")[:MAX_SPECS]:
        name, value = properties.text(spec, "name", "propertyid"), properties.text(spec, "value")
        if name and value:
            specs[name] = f"{value} {properties.text(spec, 'unittext') or ''}".strip()
    return {name: value for name, value in specs.items() if value}
