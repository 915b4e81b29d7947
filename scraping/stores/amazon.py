"""Amazon's search results and product pages, which every country's site marks up alike."""

from typing import TYPE_CHECKING

from scraping import urls
from scraping.extract.page import Page
from scraping.extract.result import Extraction
from scraping.item import Item
from scraping.prices import find_currency, parse_price
from scraping.stores import cards
from scraping.stores._amazon_product import rating_in, read_product_page
from scraping.stores._store import Store

if TYPE_CHECKING:
    from parsel import Selector

_CARD = 'div[data-component-type="s-search-result"]'
_CURRENCIES = {
    **{"com.mx": "MXN", "com": "USD", "ca": "CAD", "com.br": "BRL", "co.uk": "GBP", "se": "SEK", "pl": "PLN"},
    **dict.fromkeys(("de", "fr", "it", "es", "nl", "com.be", "ie"), "EUR"),
    **{"com.tr": "TRY", "ae": "AED", "sa": "SAR", "eg": "EGP", "co.za": "ZAR", "in": "INR", "co.jp": "JPY"},
    **{"sg": "SGD", "com.au": "AUD", "cn": "CNY"},
}


class Amazon(Store):
    key = "amazon"
    hosts = tuple(f"amazon.{ending}" for ending in _CURRENCIES)
    defaults = {
        "rate": 0.25,
        "concurrency": 1,
        "delay_max": 5,
        "cooldown_seconds": 1800,
        "ready_selector": f"{_CARD}, #dp",
        "block_selectors": ['form[action*="validateCaptcha"]'],
        "ignored_parameters": ["crid", "sprefix", "dib", "dib_tag", "sr", "th", "psc"],
    }
    id_pattern = r"/(?:dp|gp/product|gp/aw/d|exec/obidos/ASIN)/(?:product/)?([A-Z0-9]{10})(?![A-Za-z0-9])"
    search_template = "https://www.{host}/s?k={query}"

    def read(self, page: Page) -> Extraction | None:
        local = _CURRENCIES.get((self.own_host(page.url) or "").removeprefix("amazon."))
        if not page.tree.css_first(_CARD):
            item = read_product_page(page, self.product_id(page.url), local)
            return Extraction(type="product", products=[item]) if item else None
        items = (_item(card, page, local) for card in page.selector.css(_CARD))
        return self.listing(items, cards.link(page, page.selector, "a.s-pagination-next"))


def _item(card: "Selector", page: Page, local_currency: str | None) -> Item | None:
    asin = card.attrib.get("data-asin", "").strip()
    if not asin:
        return None
    # Where there are two headings, the first is the brand.
    headings = card.css('[data-cy="title-recipe"] h2') or card.css("h2")
    # Other sellers' offers and unit prices are no `.a-price` of this kind.
    offer = (card.css('[data-cy="price-recipe"]') or [card])[0]
    shown = cards.text(offer, ".a-price:not(.a-text-price) .a-offscreen") or ""
    currency = find_currency(shown, host=urls.site_host(page.url)) or local_currency
    return Item(
        # A sponsored card links to a click counter.
        url=f"{urls.origin(page.url)}/dp/{asin}",
        title=cards.text(headings[-1], "h2") if headings else None,
        price=parse_price(shown, currency=currency),
        old_price=cards.price(offer, '.a-text-price[data-a-strike="true"] .a-offscreen', currency),
        currency=currency,
        external_id=asin,
        sku=asin,
        brand=cards.text(headings[0], "h2") if len(headings) > 1 else None,
        image_url=cards.image(page, card, "img.s-image"),
        rating=rating_in(cards.text(card, 'i[class*="a-star"] .a-icon-alt')),
    )
