"""What a page states for machines: JSON-LD, microdata, RDFa, OpenGraph and its scripts' state."""

import re
from copy import copy

from scraping import urls
from scraping.extract.markup.products import own_id
from scraping.extract.markup.schema import read_schema
from scraping.extract.page import Page
from scraping.item import Item

# Product markup holds the word "product" or "offer", unless its letters are escaped.
_PRODUCT_SIGN = re.compile(r"product|offer|\\(?:u00|x)[4-7]")


def may_mark_up_products(page: Page) -> bool:
    """A quick first test. Most lists mark up only their shop and their breadcrumbs."""
    scripts = ((node.text(), node.attrs.get("type") or "") for node in page.tree.tags("script"))
    marked = (text for text, kind in scripts if "ld+json" in kind.lower() or "@context" in text)
    if any(_PRODUCT_SIGN.search(text.lower()) for text in marked):
        return True
    return page.tree.css_first("[itemtype], [typeof]") is not None


def marked_up_items(page: Page) -> list[Item]:
    """Every named schema.org product once, in the page's order. One with no address gets the page's."""
    items: dict[tuple[str, str], Item] = {}
    for product in read_schema(page).products:
        if product.item.title:
            item = copy(product.item)
            item.url = urls.normalise(item.url or page.url)
            item.external_id = own_id(product.thing, item.url, item.sku, item.gtin)
            key = item.url, product.item.title.casefold()
            if key not in items or (item.price and not items[key].price):
                items[key] = item
    return list(items.values())
