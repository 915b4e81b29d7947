"""Liverpool's lists, in the current layout and the earlier one. Not verified against a real page."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from scraping import urls
from scraping.extract.markup.plain_text import one_line
from scraping.extract.page import Page
from scraping.extract.result import Extraction
from scraping.item import Item
from scraping.prices import parse_price, parse_stated_price
from scraping.stores import cards
from scraping.stores._store import Store

if TYPE_CHECKING:
    from parsel import Selector

_CARD_SUFFIX = "-card-card-link"
_CARD = f'a[data-testid$="{_CARD_SUFFIX}"]'
_EARLIER_CARD = "ul.m-product__listingPlp li.m-product__card"
_PAGE_INPUT = '[data-testid="plp-page-pagination-input"], #plp-page-pagination-input'
_PAGE_SEGMENT = re.compile(r"/page-(\d{1,6})$")
# A page with fewer cards is the last.
_FULL_PAGE = 50


class Liverpool(Store):
    key = "liverpool"
    hosts = ("liverpool.com.mx",)
    defaults = {
        "rate": 1,
        "concurrency": 2,
        "delay_max": 2,
        "default_currency": "MXN",
        "ready_selector": f"{_CARD}, {_EARLIER_CARD}",
    }
    id_pattern = r"/pdp/(?:[^/?#]+/)?(\d+)/?(?:[?#]|$)"
    search_template = "https://www.{host}/tienda?s={query}"

    def read(self, page: Page) -> Extraction | None:
        # A product page shows the same cards in its carousels.
        if self.product_id(page.url):
            return None
        content = cards.dig(cards.script_data(page, "script#__NEXT_DATA__"), "query.data.mainContent")
        current = [_card(card, page) for card in page.selector.css(_CARD)]
        earlier = [_earlier_card(card, page) for card in page.selector.css(_EARLIER_CARD)]
        addresses = {item.external_id: item.url for item in earlier if item}
        records = [_record(record, page, addresses) for record in cards.dig_list(content, "records")]
        items = next(filter(any, (current, records, earlier)), [])
        return self.listing(items, _next_url(page, cards.dig(content, "pageInfo.noOfPages"), len(items)))


def _card(card: "Selector", page: Page) -> Item | None:
    url = page.absolute(card.attrib.get("href"))
    block = '[data-testid$="-price"]'
    if not url:
        return None
    return Item(
        url=urls.normalise(url),
        title=cards.text(card, "h3"),
        price=_price(card, '[data-testid="discounted"]') or _price(card, block),
        old_price=_price(card, '[data-testid="original"]'),
        currency="MXN",
        external_id=card.attrib["data-testid"].removesuffix(_CARD_SUFFIX),
        brand=cards.text(card, "h4"),
        image_url=cards.image(page, card, "img"),
    )


def _price(card: "Selector", css: str) -> Decimal | None:
    # The cents are raised; their point is an invisible element, or in the earlier layout missing.
    markup = card.css(css).get("").replace("<sup", ".<sup")
    return parse_price(re.sub(r"\.+", ".", "".join((one_line(markup) or "").split())), currency="MXN")


def _earlier_card(card: "Selector", page: Page) -> Item | None:
    url = cards.link(page, card, "a[href]")
    if not url:
        return None
    return Item(
        url=urls.normalise(url),
        title=cards.text(card, ".card-title, h3, h5"),
        price=_price(card, ".a-card-discount") or _price(card, ".a-card-price"),
        old_price=_price(card, ".a-card-price"),
        currency="MXN",
        external_id=card.attrib.get("data-prodid"),
        brand=cards.text(card, ".a-card-brand"),
        image_url=cards.image(page, card, "img"),
    )


def _record(record: Any, page: Page, addresses: dict[str | None, str]) -> Item | None:
    meta = cards.dig(record, "allMeta")
    product_id, title = one_line(cards.dig(meta, "id")), one_line(cards.dig(meta, "title"))
    if not (product_id and title):
        return None
    # The shop ignores the slug.
    slug = "-".join(re.findall(r"\w+", title.lower())) or "producto"
    list_price = parse_stated_price(cards.dig(meta, "minimumListPrice"))
    return Item(
        url=addresses.get(product_id) or page.absolute(f"/tienda/pdp/{slug}/{product_id}") or page.url,
        title=title,
        price=parse_stated_price(cards.dig(meta, "minimumPromoPrice")) or list_price,
        old_price=list_price,
        currency="MXN",
        external_id=product_id,
        brand=one_line(cards.dig(meta, "brand")),
    )


def _next_url(page: Page, page_count: object, card_count: int) -> str | None:
    """The current layout links to no next page. If `/page-N` repeats a page, the crawler stops there."""
    path, mark, query = page.url.partition("#")[0].partition("?")
    segment = _PAGE_SEGMENT.search(path.rstrip("/"))
    number = int(segment[1]) if segment else 1
    pager = page.selector.css(_PAGE_INPUT)
    last = str(page_count or pager.attrib.get("max", ""))
    has_more = number < int(last) if last.isdecimal() else bool(pager) or card_count >= _FULL_PAGE
    return f"{_PAGE_SEGMENT.sub('', path.rstrip('/'))}/page-{number + 1}{mark}{query}" if has_more else None
