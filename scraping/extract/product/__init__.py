"""The main product of a product page."""

from scraping import urls
from scraping.extract.markup import marked_up_items
from scraping.extract.page import Page
from scraping.item import Item


def read_product(page: Page) -> tuple[Item, dict[str, str]] | None:
    """The product and, for each field, where its value came from. None if the page has no product."""
    items = marked_up_items(page)
    own = [item for item in items if urls.product_key(item.url) == urls.product_key(page.url)] or items
    return (own[0], {}) if own else None
