"""WooCommerce's Store API, `/wp-json/wc/store/v1/products`."""

import re
from decimal import Decimal
from typing import Annotated, Any

import msgspec

from scraping import urls
from scraping.extract.documents.stream import Document, Malformed
from scraping.extract.feeds.feed import Feed
from scraping.extract.feeds.json_pages import broken_feed, following_page, number_in, parse_page, read_product
from scraping.extract.feeds.values import FeedImage, amount, currency_code, pictures
from scraping.extract.markup.plain_text import one_line, paragraphs
from scraping.extract.page import Page
from scraping.item import Availability, Item, Variant
from scraping.prices import valid_old_price
from scraping.response import Response

_DEFAULT_PER_PAGE, _MAX_PER_PAGE = 10, 100
_PRODUCTS = "/wc/store/v1/products"
_KEPT_PARAMETERS = ("rest_route=", "lang=", "currency=")
_START = re.compile(r"\[\s*[{\]]")
_ROUTE = re.compile(r"wc(?:/|%2F)store(?:/|%2F)", re.IGNORECASE)
_FIELDS = re.compile(r'"(?:currency_minor_unit|is_in_stock)"|"permalink".{0,2000}?"short_description"', re.S)
_PAGE_SIGNS = (
    'link[href*="/plugins/woocommerce/"], script[src*="/plugins/woocommerce/"], body[class*="woocommerce"],'
    'meta[name="generator"][content^="WooCommerce"]'
)
# Page builders leave theirs unexpanded in the API.
_SHORTCODE = re.compile(r"\[/?[a-z]+_\w+(?:\s[^\[\]]*)?\]")


class _Range(msgspec.Struct):
    min_amount: str | int | None = None


class _Prices(msgspec.Struct):
    price: str | int | None = None
    regular_price: str | int | None = None
    price_range: _Range | None = None
    currency_code: str | None = None
    currency_minor_unit: Annotated[int, msgspec.Meta(ge=0, le=12)] = 2


class _Named(msgspec.Struct):
    name: str | None = None
    value: str | None = None
    slug: str | None = None


class _Attribute(msgspec.Struct):
    name: str | None = None
    terms: list[_Named] = []


class _Variation(msgspec.Struct):
    id: int
    attributes: list[_Named] = []


class _WooProduct(msgspec.Struct):
    permalink: str
    id: int | None = None
    name: str | None = None
    sku: str | None = None
    description: str | None = None
    short_description: str | None = None
    prices: _Prices = msgspec.field(default_factory=_Prices)
    is_in_stock: bool | None = None
    is_on_backorder: bool | None = None
    average_rating: str | float | None = None
    review_count: int | None = None
    images: list[FeedImage] = []
    categories: list[_Named] = []
    brands: list[_Named] = []
    tags: list[_Named] = []
    attributes: list[_Attribute] = []
    variations: list[_Variation] = []


def is_woocommerce_feed(document: Document) -> bool:
    return bool(
        _START.match(document.head) and (_ROUTE.search(document.url) or _FIELDS.search(document.head))
    )


def read(document: Document) -> Feed:
    try:
        entries = _entries(document)
    except Malformed as error:
        return broken_feed(error)
    variation_ids = {variation.id for entry in entries for variation in entry.variations}
    variations = {entry.id: entry for entry in entries if entry.id and entry.id in variation_ids}
    products = [entry for entry in entries if entry.id not in variation_ids]
    addressed = ((product, urls.absolute(document.url, product.permalink)) for product in products)
    items = (_item(product, url, variations) for product, url in addressed if url)
    total = document.response.headers.get("x-wp-total", "").strip()
    return Feed(
        items,
        following_page(document.url) if _has_more(document, len(products)) else None,
        int(total) if re.fullmatch(r"\d{1,9}", total) else None,
    )


def variation_urls(response: Response) -> list[str]:
    """A page of products names their variations; the prices and stock of those are at these addresses."""
    if not (_ROUTE.search(response.url) and is_woocommerce_feed(document := Document(response))):
        return []
    try:
        ids = [str(variation.id) for entry in _entries(document) for variation in entry.variations]
    except Malformed:
        return []
    path, _, query = response.url.partition("?")
    kept = "".join(f"{pair}&" for pair in query.split("&") if pair.startswith(_KEPT_PARAMETERS))
    batches = (",".join(ids[start : start + _MAX_PER_PAGE]) for start in range(0, len(ids), _MAX_PER_PAGE))
    return [f"{path}?{kept}per_page={_MAX_PER_PAGE}&type=variation&include={batch}" for batch in batches]


def with_variations(products: Response, variations: list[Response]) -> Response:
    """One document of both, so that a change in either is a change of the page."""
    entries = parse_page(Document(products), list[Any])
    for response in variations:
        more = parse_page(Document(response), list[Any])
        entries += [entry for entry in more if isinstance(entry, dict) and entry.get("type") == "variation"]
    headers = {name: value for name, value in products.headers.items() if name.startswith(("x-wp-", "link"))}
    return Response(products.url, msgspec.json.encode(entries), headers=headers)


def feed_url(page: Page) -> str | None:
    if not page.tree.css_first(_PAGE_SIGNS):
        return None
    # WordPress names its API's root, which is `?rest_route=/` on sites without pretty permalinks.
    link = page.tree.css_first('link[rel="https://api.w.org/"]')
    api = page.absolute(link.attributes.get("href")) if link else None
    if not api or not urls.same_site(api, page.url):
        return usual_url(urls.origin(page.url))
    url, routed = re.subn(r"(?<=[?&])rest_route=[^&]*", f"rest_route={_PRODUCTS}", api)
    if not routed:
        path, mark, query = api.partition("?")
        url = path.rstrip("/") + _PRODUCTS + mark + query
    return urls.with_parameter(url, f"per_page={_MAX_PER_PAGE}")


def usual_url(shop: str) -> str:
    return f"{shop}/wp-json{_PRODUCTS}?per_page={_MAX_PER_PAGE}"


def _entries(document: Document) -> list[_WooProduct]:
    return [read_product(fields, _WooProduct) for fields in parse_page(document, list[dict[str, Any]])]


def _has_more(document: Document, count: int) -> bool:
    headers = document.response.headers
    if not count:
        return False
    if re.fullmatch(r"\d{1,9}", pages := headers.get("x-wp-totalpages", "").strip()):
        return number_in(document.url, "page", 1) < int(pages)
    per_page = min(number_in(document.url, "per_page", _DEFAULT_PER_PAGE), _MAX_PER_PAGE)
    return count >= per_page or 'rel="next"' in headers.get("link", "")


def _item(product: _WooProduct, url: str, variations: dict[int, _WooProduct]) -> Item:
    images = pictures(url, (image.src for image in product.images))
    prices = product.prices
    lowest = prices.price_range.min_amount if prices.price_range else None
    price = _major_units(lowest, prices) or _major_units(prices.price, prices)
    rating = amount(product.average_rating)
    return Item(
        url=url,
        title=one_line(product.name),
        price=price,
        old_price=_old_price(prices, price),
        currency=currency_code(prices.currency_code),
        availability=_availability(product),
        external_id=str(product.id) if product.id else None,
        sku=one_line(product.sku),
        brand=one_line(product.brands[0].name) if product.brands else None,
        image_url=next(iter(images), None),
        images=images,
        tags=[name for tag in product.tags if (name := one_line(tag.name))],
        category=one_line(product.categories[0].name) if product.categories else None,
        description=_description(product.description) or _description(product.short_description),
        specs={
            name: value
            for attribute in product.attributes
            if (name := one_line(attribute.name))
            and (value := one_line(", ".join(term.name for term in attribute.terms if term.name)))
        },
        rating=float(rating) if rating else None,
        review_count=product.review_count,
        variants=[_variant(each, product, variations.get(each.id)) for each in product.variations],
    )


def _major_units(minor: str | int | None, prices: _Prices) -> Decimal | None:
    digits = str(minor or "").lstrip("0")
    return Decimal(digits).scaleb(-prices.currency_minor_unit) if digits.isdecimal() else None


def _old_price(prices: _Prices, price: Decimal | None) -> Decimal | None:
    """`regular_price` goes with `price`, which need not be the low end of a range."""
    if price != _major_units(prices.price, prices):
        return None
    return valid_old_price(_major_units(prices.regular_price, prices), price)


def _availability(product: _WooProduct) -> Availability | None:
    if product.is_in_stock is None:
        return None
    if not product.is_in_stock:
        return "out_of_stock"
    return "preorder" if product.is_on_backorder else "in_stock"


def _description(markup: str | None) -> str | None:
    return paragraphs(_SHORTCODE.sub(" ", markup or ""))


def _variant(variation: _Variation, product: _WooProduct, offer: _WooProduct | None) -> Variant:
    """The product gives the options, as slugs. Price and stock are in `offer`, if that was fetched."""
    names = {(each.name, term.slug): term.name for each in product.attributes for term in each.terms}
    options = {
        name: value
        for each in variation.attributes
        if (name := one_line(each.name))
        and (value := one_line(names.get((each.name, each.value), each.value)))
    }
    variant = Variant(
        external_id=str(variation.id), title=" / ".join(options.values()) or None, options=options
    )
    if offer:
        variant.url = urls.absolute(product.permalink, offer.permalink)
        variant.sku = one_line(offer.sku)
        variant.price = _major_units(offer.prices.price, offer.prices)
        variant.old_price = _old_price(offer.prices, variant.price)
        variant.availability = _availability(offer)
        variant.image_url = urls.absolute(product.permalink, offer.images[0].src) if offer.images else None
    return variant
