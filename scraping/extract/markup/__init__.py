"""What a page states for machines: JSON-LD, microdata, RDFa, OpenGraph and its scripts' state."""

from copy import copy

from scraping import urls
from scraping.extract.markup.schema import read_schema
from scraping.extract.page import Page
from scraping.item import Item


def marked_up_items(page: Page) -> list[Item]:
    """Every named schema.org product once, in the page's order. One with no address gets the page's."""
    items: dict[tuple[str, str], Item] = {}
    for product in read_schema(page).products:
        if product.item.title:
            item = copy(product.item)
            item.url = urls.normalise(item.url or page.url)
            key = item.url, product.item.title.casefold()
            if key not in items or (item.price and not items[key].price):
                items[key] = item
    return list(items.values())
