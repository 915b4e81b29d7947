"""The products in a list page's markup and scripts, and its brands, each read when first asked for."""

from scraping import urls
from scraping.extract.grid.brands import named_brands
from scraping.extract.grid.state import state_items
from scraping.extract.markup import marked_up_items, may_mark_up_products
from scraping.extract.merging import ItemIndex
from scraping.extract.page import Page
from scraping.item import Item
from scraping.lazy import cached_property


class StatedProducts:
    """Both indexes leave out a product that has the page's own address."""

    def __init__(self, page: Page) -> None:
        self._page = page

    @cached_property
    def marked_up(self) -> ItemIndex:
        return self._index(marked_up_items(self._page) if may_mark_up_products(self._page) else [])

    @cached_property
    def in_scripts(self) -> ItemIndex:
        return self._index(state_items(self._page))

    @cached_property
    def brands(self) -> set[str]:
        return named_brands(self._page)

    def about(self, url: str, *, search_scripts: bool) -> Item | None:
        return self.marked_up.get(url) or (self.in_scripts.get(url) if search_scripts else None)

    def _index(self, items: list[Item]) -> ItemIndex:
        own = urls.product_key(urls.normalise(self._page.url)) if items else None
        return ItemIndex([item for item in items if urls.product_key(item.url) != own])
