"""Automatic extraction: each way of reading a page, done at most once and only when needed."""

from collections.abc import Mapping

from scraping.extract.grid import ProductList, read_list
from scraping.extract.hubs import category_links
from scraping.extract.page import Page
from scraping.extract.pagination import find_next_url
from scraping.extract.product import ProductPage
from scraping.extract.result import Link
from scraping.extract.soft_404 import says_not_found
from scraping.item import Item
from scraping.lazy import cached_property


class Reading:
    def __init__(self, page: Page, selectors: Mapping[str, str] | None = None) -> None:
        self.page = page
        self._selectors = selectors

    @cached_property
    def listed(self) -> ProductList:
        return ProductList([], {}, []) if says_not_found(self.page) else read_list(self.page, self._selectors)

    @cached_property
    def as_product(self) -> ProductPage:
        return ProductPage(self.page)

    @cached_property
    def product(self) -> tuple[Item, dict[str, str]] | None:
        return None if says_not_found(self.page) else self.as_product.read()

    @cached_property
    def next_url(self) -> str | None:
        return find_next_url(self.page)

    @cached_property
    def categories(self) -> list[Link]:
        return category_links(self.page, [item.url for item in self.listed.items if item.price])
