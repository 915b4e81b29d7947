"""The product data that Shopify and WooCommerce put into every theme."""

import re
from decimal import Decimal
from typing import Any

from scraping import urls
from scraping.currencies import currency_code
from scraping.extract.markup import properties
from scraping.extract.markup.embedded_json import JsonReader
from scraping.extract.markup.plain_text import one_line, paragraphs
from scraping.extract.markup.products import MAX_IMAGES, MAX_VARIANTS, tags_in
from scraping.extract.markup.properties import Thing
from scraping.extract.markup.variants import default_variant
from scraping.extract.page import Page
from scraping.gtin import valid_gtin
from scraping.item import Availability, Item, Variant
from scraping.prices import parse_stated_price, valid_old_price

_SHOPIFY_META = re.compile(r'var meta = (?=\{"product":)')
_SHOPIFY_CURRENCY = re.compile(r'Shopify\.currency = \{"active":"([A-Z]{3})"')
_WOO_POST = re.compile(r"\bpostid-([0-9]{1,20})\b")
_WOO_STOCK: dict[str, Availability] = {
    "instock": "in_stock",
    "outofstock": "out_of_stock",
    "onbackorder": "preorder",
}


def read_platform(page: Page) -> list[tuple[str, Item]]:
    """The platform's name and its account of the product, if the page is a product page of one."""
    found = (("Shopify", _shopify(page)), ("WooCommerce", _woocommerce(page)))
    return [(f"{name} data", item) for name, item in found if item]


def _shopify(page: Page) -> Item | None:
    meta = _SHOPIFY_META.search(page.text)
    product = _literal_at(page, meta.end()).get("product") if meta else None
    if not isinstance(product, dict) or not isinstance(product.get("id"), int):
        return None
    # The analytics record has ids and prices. Most themes also print the whole product, with its stock.
    whole = re.search(rf'\{{\s?"id":\s?{product["id"]},\s?"title":', page.text)
    if whole and _is_in_hundredths(theme := _literal_at(page, whole.start())):
        product |= theme
    address = urls.without_query(page.url)
    names = [one_line(name) for name in properties.scalars(product, "options")]
    listed = properties.children(product, "variants")[:MAX_VARIANTS]
    variants = [_shopify_variant(variant, address, names, page) for variant in listed]
    currency = _SHOPIFY_CURRENCY.search(page.text)
    item = _item(page, str(product["id"]), variants)
    item.title = one_line(product.get("title"))
    item.currency = currency_code(currency[1]) if currency else None
    item.brand = one_line(product.get("vendor"))
    item.category = one_line(product.get("type"))
    item.description = paragraphs(product.get("description"))
    item.images = list(filter(None, map(page.absolute, properties.addresses(product, "images"))))[:MAX_IMAGES]
    item.tags = tags_in(properties.values(product, "tags"))
    return item


def _literal_at(page: Page, start: int) -> Thing:
    value, _ = JsonReader().literal(page.text, start)
    return value if isinstance(value, dict) else {}


def _is_in_hundredths(product: Thing) -> bool:
    variants = properties.children(product, "variants")
    return bool(variants) and isinstance(variants[0].get("price"), int)


def _shopify_variant(variant: Thing, address: str, option_names: list[str | None], page: Page) -> Variant:
    number = one_line(variant.get("id"))
    chosen = zip(option_names, map(one_line, properties.values(variant, "options")), strict=False)
    price, former = _hundredths(variant.get("price")), _hundredths(variant.get("compare_at_price"))
    return Variant(
        external_id=number,
        title=one_line(variant.get("public_title")),
        url=f"{address}?variant={number}" if number else None,
        sku=one_line(variant.get("sku")),
        gtin=valid_gtin(one_line(variant.get("barcode")) or ""),
        price=price,
        old_price=valid_old_price(former, price),
        availability=_stock(variant.get("available")),
        options={name: value for name, value in chosen if name and value},
        image_url=page.absolute(properties.address(variant, "featured_image")),
    )


def _hundredths(value: Any) -> Decimal | None:
    amount = parse_stated_price(value)
    return amount.scaleb(-2) if amount else None


def _woocommerce(page: Page) -> Item | None:
    classes = (page.tree.body.attributes.get("class") if page.tree.body else None) or ""
    post = _WOO_POST.search(classes)
    if not post or not {"single-product", "woocommerce"} <= set(classes.split()):
        return None
    form = page.tree.css_first(f'form[data-product_variations][data-product_id="{post[1]}"]')
    written = (form.attributes["data-product_variations"] if form else None) or ""
    document = next(JsonReader().documents(written), None)
    variations = properties.children({"all": document}, "all")[:MAX_VARIANTS]
    labels = {
        (select.attrs.get("name"), option.attrs.get("value")): one_line(option.text())
        for select in (form.css("select") if form else ())
        for option in select.css("option")[:MAX_VARIANTS]
    }
    item = _item(page, post[1], [_woo_variant(variation, labels, page) for variation in variations])
    if product := page.tree.css_first(f".product.post-{post[1]}"):
        stock = next(filter(None, map(_WOO_STOCK.get, (product.attributes["class"] or "").split())), None)
        item.availability = stock or item.availability
    return item


def _woo_variant(
    variation: Thing, labels: dict[tuple[str | None, str | None], str | None], page: Page
) -> Variant:
    chosen = next(iter(properties.children(variation, "attributes")), {})
    choices = {name: value for name, value in chosen.items() if value and isinstance(value, str)}
    options = {
        re.sub("^attribute_(?:pa_)?", "", name).replace("-", " ").capitalize(): labels.get((name, value))
        or value
        for name, value in choices.items()
    }
    query = "&".join(f"{name}={value}" for name, value in choices.items())
    price, former = map(parse_stated_price, map(variation.get, ("display_price", "display_regular_price")))
    return Variant(
        external_id=one_line(variation.get("variation_id")),
        title=one_line(" / ".join(options.values())),
        url=page.absolute(f"{urls.without_query(page.url)}?{query}") if query else None,
        sku=one_line(variation.get("sku")),
        price=price,
        old_price=valid_old_price(former, price),
        availability=_stock(variation.get("is_in_stock")),
        options=options,
        image_url=page.absolute(properties.address(variation, "image")),
    )


def _stock(available: Any) -> Availability | None:
    return None if not isinstance(available, bool) else "in_stock" if available else "out_of_stock"


def _item(page: Page, external_id: str, variants: list[Variant]) -> Item:
    lead = default_variant(variants) if variants else Variant()
    shared = {field: getattr(lead, field) for field in ("price", "old_price", "availability", "sku", "gtin")}
    return Item(
        url=page.url, external_id=external_id, variants=variants if len(variants) > 1 else [], **shared
    )
