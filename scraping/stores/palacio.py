"""El Palacio de Hierro's lists and menu. Not verified against a real page."""

from decimal import Decimal
from typing import TYPE_CHECKING

from scraping import urls
from scraping.extract.markup.plain_text import one_line
from scraping.extract.page import Page
from scraping.extract.result import Extraction, Link
from scraping.item import Item
from scraping.prices import parse_stated_price
from scraping.stores import cards
from scraping.stores._store import Store

if TYPE_CHECKING:
    from parsel import Selector

_TILE = "article.l-plp-grid_item.m-product[data-pid]"
_MENU_LINKS = ", ".join(f"a.b-categories_navigation-link_{level}::attr(href)" for level in (1, 2, 3))
# Tiles add the category that they were found in.
_IGNORED = ["cid"]


class Palacio(Store):
    key = "palacio"
    hosts = ("elpalaciodehierro.com",)
    defaults = {
        "rate": 1,
        "concurrency": 2,
        "delay_max": 2,
        "default_currency": "MXN",
        "ready_selector": _TILE,
        "ignored_parameters": _IGNORED,
    }
    id_pattern = r"[-/](\d+)\.html(?:[?#]|$)"
    search_template = "https://www.{host}/buscar?q={query}"

    def read(self, page: Page) -> Extraction | None:
        if self.product_id(page.url):
            return None
        items = (_item(tile, page) for tile in page.selector.css(_TILE))
        return self.listing(items, cards.link(page, page.selector, "li.b-next-btn a")) or _home(page)


def _item(tile: "Selector", page: Page) -> Item | None:
    url = cards.link(page, tile, ".b-product_tile-name a") or cards.link(page, tile, 'a[href*=".html"]')
    tracked = tile.css("[data-cnstrc-item-id]").attrib
    if not url:
        return None
    return Item(
        url=urls.normalise(url, _IGNORED),
        title=one_line(tracked.get("data-cnstrc-item-name")) or cards.text(tile, ".b-product_tile-name"),
        price=_price(tile, "sales") or parse_stated_price(tracked.get("data-cnstrc-item-price")),
        old_price=_price(tile, "old"),
        currency="MXN",
        external_id=tile.attrib["data-pid"] or None,
        brand=cards.text(tile, ".b-product_tile-brand"),
        image_url=cards.image(page, tile, "img"),
    )


def _price(tile: "Selector", kind: str) -> Decimal | None:
    css = f".b-product_price-{kind} .b-product_price-value"
    return parse_stated_price(tile.css(css).attrib.get("content")) or cards.price(tile, css, "MXN")


def _home(page: Page) -> Extraction | None:
    """The menu is on every page, but only the home page is about it."""
    if page.url.partition("?")[0].rstrip("/") != urls.origin(page.url):
        return None
    found = filter(None, map(page.absolute, page.selector.css(_MENU_LINKS).getall()))
    addresses = dict.fromkeys(urls.normalise(url, _IGNORED) for url in found if urls.same_site(url, page.url))
    links = [Link(url, "list") for url in addresses if url != urls.normalise(page.url)]
    return Extraction(type="hub", links=links) if links else None
