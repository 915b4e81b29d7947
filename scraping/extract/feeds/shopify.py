"""Shopify's `/products.json`."""

import re
from typing import Any

import msgspec

from scraping import urls
from scraping.extract.documents.stream import Document, Malformed
from scraping.extract.feeds.feed import Feed
from scraping.extract.feeds.json_pages import broken_feed, following_page, number_in, parse_page, read_product
from scraping.extract.feeds.values import FeedImage, amount, pictures
from scraping.extract.feeds.variants import best_stock, cheapest
from scraping.extract.markup.plain_text import one_line, paragraphs
from scraping.extract.page import Page
from scraping.gtin import valid_gtin
from scraping.item import Availability, Item, Variant
from scraping.prices import valid_old_price

_DEFAULT_LIMIT, _MAX_LIMIT, _MAX_PRODUCTS = 30, 250, 25_000
_START = re.compile(r'\{\s*"products"\s*:\s*\[\s*(\])?')
# What comes before it is the shop's address, with a market such as /en-gb.
_FEED_PATH = re.compile(r"(?:/collections/[^/?#]+)?/products\.json(?=[?#]|$)")
_CURRENCY_COOKIE = re.compile(r"\bcart_currency=([A-Z]{3})\b")
_PAGE_CURRENCY = re.compile(r'Shopify\.currency\s*=\s*\{\s*"active":\s*"([A-Z]{3})"')
_MARKET_ROOT = re.compile(r'Shopify\.routes\.root\s*=\s*"((?:/[\w-]{2,12})?)/"')
_MARKET_PATH = re.compile(r"/[a-z]{2}(?:-[a-z]{2,4})?(?=/?(?:[?#]|$))", re.IGNORECASE)
_ADDRESS_CURRENCY = re.compile(r"[?&]currency=([A-Z]{3})\b")
_PAGE_SIGNS = (
    'meta[name="shopify-digital-wallet"], meta[name="shopify-checkout-api-token"], #shopify-features,'
    '.shopify-section, link[href*="/cdn/shop/t/"], script[src*="/cdn/shop/t/"],'
    'link[rel="stylesheet"][href*="cdn.shopify.com/s/files/"]'
)
_STOCK: dict[bool | None, Availability] = {True: "in_stock", False: "out_of_stock"}


class _Option(msgspec.Struct):
    name: str | None = None


class _Variant(msgspec.Struct):
    id: int | str | None = None
    title: str | None = None
    sku: int | str | None = None
    barcode: int | str | None = None
    price: str | float | None = None
    compare_at_price: str | float | None = None
    available: bool | None = None
    option1: str | None = None
    option2: str | None = None
    option3: str | None = None
    featured_image: FeedImage | None = None


class _ShopifyProduct(msgspec.Struct):
    handle: str
    id: int | str | None = None
    title: str | None = None
    body_html: str | None = None
    vendor: str | None = None
    product_type: str | None = None
    variants: list[_Variant] | None = None
    images: list[FeedImage] | None = None
    options: list[_Option] | None = None
    tags: list[str] | str | None = None


class _Reply(msgspec.Struct):
    products: list[dict[str, Any]]


def is_shopify_feed(document: Document) -> bool:
    start = _START.match(document.head)
    return bool(start and (start[1] or '"handle"' in document.head or _FEED_PATH.search(document.url)))


def read(document: Document) -> Feed:
    try:
        products = [read_product(each, _ShopifyProduct) for each in parse_page(document, _Reply).products]
    except Malformed as error:
        return broken_feed(error)
    path = _FEED_PATH.search(document.url)
    shop = document.url[: path.start()] if path else urls.origin(document.url)
    # The reply itself names no currency.
    cookie = _CURRENCY_COOKIE.search(document.response.headers.get("set-cookie", ""))
    named = cookie or _ADDRESS_CURRENCY.search(document.url)
    items = (_item(product, shop, named and named[1]) for product in products)
    limit = min(number_in(document.url, "limit", _DEFAULT_LIMIT), _MAX_LIMIT)
    # Only an empty page is the end, but Shopify refuses to page past its cap.
    at_cap = (number_in(document.url, "page", 1) + 1) * limit > _MAX_PRODUCTS
    next_url = following_page(document.url) if products and not at_cap else None
    return Feed(items, next_url, is_capped=at_cap and len(products) >= limit)


def feed_url(page: Page) -> str | None:
    if not (
        page.tree.css_first(_PAGE_SIGNS) or "Shopify.theme" in page.text or "Shopify.shop =" in page.text
    ):
        return None
    # A market has prices and a currency of its own, and a shop's markets share one provider.
    currency = _PAGE_CURRENCY.search(page.text) if _market(page) else None
    return usual_url(urls.origin(page.url) + _market(page)) + (f"&currency={currency[1]}" if currency else "")


def usual_url(shop: str) -> str:
    return f"{shop}/products.json?limit={_MAX_LIMIT}"


def shop_currency(page: Page) -> str | None:
    """The currency of the main market's feed, which its pages name and the feed does not."""
    found = _PAGE_CURRENCY.search(page.text)
    return found[1] if found and not _market(page) else None


def _market(page: Page) -> str:
    """Such as `/en-gb`; nothing for the main market."""
    if root := _MARKET_ROOT.search(page.text):
        return root[1]
    path = _MARKET_PATH.match(page.url.removeprefix(urls.origin(page.url)))
    return path[0] if path else ""


def _item(product: _ShopifyProduct, shop: str, currency: str | None) -> Item:
    address = f"{shop}/products/{product.handle.strip()}"
    url = urls.absolute(shop, address) or address
    option_names = [option.name for option in product.options or ()]
    variants = [_variant(variant, url, option_names) for variant in product.variants or ()]
    best = cheapest(variants)
    images = pictures(url, (image.src for image in product.images or ()))
    tags = product.tags.split(",") if isinstance(product.tags, str) else product.tags or []
    return Item(
        url=url,
        title=one_line(product.title),
        price=best.price,
        old_price=best.old_price,
        currency=currency,
        availability=best_stock(variants),
        external_id=one_line(product.id),
        sku=best.sku,
        gtin=best.gtin,
        brand=one_line(product.vendor),
        image_url=next(iter(images), None),
        images=images,
        tags=[tag for tag in map(one_line, tags) if tag],
        category=one_line(product.product_type),
        description=paragraphs(product.body_html),
        variants=variants,
    )


def _variant(variant: _Variant, product_url: str, option_names: list[str | None]) -> Variant:
    options = zip(option_names, (variant.option1, variant.option2, variant.option3), strict=False)
    price = amount(variant.price)
    return Variant(
        external_id=one_line(variant.id),
        title=one_line(variant.title),
        url=f"{product_url}?variant={variant.id}" if variant.id else None,
        sku=one_line(variant.sku),
        gtin=valid_gtin(str(variant.barcode)) if variant.barcode else None,
        price=price,
        old_price=valid_old_price(amount(variant.compare_at_price), price),
        availability=_STOCK.get(variant.available),
        options={name: value for name, value in options if name and value and value != "Default Title"},
        image_url=urls.absolute(product_url, variant.featured_image.src if variant.featured_image else None),
    )
