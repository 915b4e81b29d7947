"""A well-behaved shop, whose whole catalogue can be reached from its home page in three ways."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from gifty.demo import feeds, pages
from gifty.demo.catalogue import CATEGORIES, CURRENCY, PRODUCTS, DemoCategory, DemoProduct
from gifty.demo.pictures import picture
from gifty.demo.server import NOT_FOUND, DemoReply, DemoRequest

PAGE_SIZE = 16
LARGEST_FEED_PAGE = 250
BY_SLUG = {category.slug: category for category in CATEGORIES}


@dataclass
class Shop:
    """Turn ways off to leave a crawler the others. Give a fixed `clock` to hold prices and stock still."""

    feed: bool = True
    categories: bool = True
    sitemap: bool = True
    clock: Callable[[], float] = time.time
    name: str = pages.NAME
    products: list[DemoProduct] = field(default_factory=lambda: PRODUCTS)

    def __post_init__(self) -> None:
        self._by_handle = {product.handle: product for product in self.products}

    def __call__(self, request: DemoRequest) -> DemoReply:
        now = self.clock()
        match request.path.strip("/").split("/"):
            case [""]:
                return self._home()
            case ["robots.txt"]:
                sitemap = f"Sitemap: {request.origin}/sitemap.xml\n" if self.sitemap else ""
                return DemoReply(f"User-agent: *\nDisallow: /cart\n{sitemap}", "text/plain")
            case ["sitemap.xml"] if self.sitemap:
                return DemoReply(feeds.sitemap(self.products, now, request.origin), "application/xml")
            case ["products.json"] if self.feed:
                size = min(request.number("limit", 30), LARGEST_FEED_PAGE)
                products = _page_of(self.products, request.number("page", 1), size)
                return DemoReply(feeds.shopify_feed(products, now, request.origin), "application/json")
            case ["meta.json"] if self.feed:
                return DemoReply(json.dumps({"name": self.name, "currency": CURRENCY}), "application/json")
            case ["collections", slug] if self.categories and slug in BY_SLUG:
                return self._list(BY_SLUG[slug], request.number("page", 1), now)
            case ["products", handle] if handle in self._by_handle:
                return self._page(
                    self._by_handle[handle].title, pages.detail(self._by_handle[handle], now, request.origin)
                )
            case ["pictures", handle] if handle in self._by_handle:
                return DemoReply(picture(self._by_handle[handle]), "image/svg+xml")
        return NOT_FOUND

    @property
    def _menu(self) -> list[DemoCategory]:
        return CATEGORIES if self.categories else []

    def _page(self, title: str, content: str) -> DemoReply:
        return DemoReply(
            pages.layout(title, content, self._menu, feeds.SHOPIFY_SIGNS if self.feed else "", self.name)
        )

    def _home(self) -> DemoReply:
        # A different style and colour on each tile.
        tiles = {
            category: shelf[index * 9 % len(shelf)]
            for index, category in enumerate(self._menu)
            if (shelf := self._shelf(category))
        }
        return self._page(self.name, pages.home(tiles))

    def _list(self, category: DemoCategory, number: int, now: float) -> DemoReply:
        shelf = self._shelf(category)
        last = math.ceil(len(shelf) / PAGE_SIZE)
        if number > last:
            return NOT_FOUND
        cards = pages.grid(_page_of(shelf, number, PAGE_SIZE), now)
        return self._page(
            category.title, f"<h1>{category.title}</h1>{cards}{pages.pager(category, number, last)}"
        )

    def _shelf(self, category: DemoCategory) -> list[DemoProduct]:
        return [product for product in self.products if product.category == category]


def _page_of(products: list[DemoProduct], number: int, size: int) -> list[DemoProduct]:
    return products[(number - 1) * size : number * size]
