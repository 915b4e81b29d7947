"""Mercado Libre's lists, from the cards or from the data that the page carries for its scripts."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from scraping import urls
from scraping.extract.markup.plain_text import one_line
from scraping.extract.page import Page
from scraping.extract.result import Extraction
from scraping.item import Item
from scraping.prices import parse_stated_price
from scraping.stores import cards
from scraping.stores._store import Store

if TYPE_CHECKING:
    from parsel import Selector

_CURRENCIES = {
    **{"mercadolibre.com.mx": "MXN", "mercadolivre.com.br": "BRL", "mercadolibre.com.ar": "ARS"},
    **{"mercadolibre.cl": "CLP", "mercadolibre.com.co": "COP", "mercadolibre.com.pe": "PEN"},
    **{"mercadolibre.com.uy": "UYU", "mercadolibre.com.ec": "USD", "mercadolibre.com.ve": "VES"},
    **{"mercadolibre.com.bo": "BOB", "mercadolibre.com.py": "PYG", "mercadolibre.co.cr": "CRC"},
    **{"mercadolibre.com.do": "DOP", "mercadolibre.com.gt": "GTQ", "mercadolibre.com.pa": "USD"},
}
_STATE_PATHS = ("appProps.pageProps.initialState", "pageState.initialState", "initialState")
_TITLE = ".poly-component__title, .ui-search-item__title"
_LINK = "a.poly-component__title, .poly-component__title a, a.ui-search-link"
_CURRENT_PRICE = ".poly-price__current, .ui-search-price__second-line"
_AMOUNT = ".andes-money-amount:not(.andes-money-amount--previous)"
_AD_COUNTER = re.compile(r"https?://click\d*\.")
# The id in a /p/ or /up/ path names a catalogue product that many sellers share, not their listing.
_LISTING_ID = re.compile(r"(?:[#&?]wid=|item_id(?::|%3A)|/(?=[A-Z]{3}-\d))(M[A-Z]{2})-?(\d{6,})")


class MercadoLibre(Store):
    key = "mercadolibre"
    hosts = tuple(_CURRENCIES)
    defaults = {
        "rate": 0.16,
        "concurrency": 1,
        "delay_max": 6,
        "cooldown_seconds": 3600,
        "tier": "3",
        "ready_selector": "section.ui-search-results, .ui-search-rescue, .ui-pdp-container",
        "block_url_fragments": ["account-verification", "suspicious-traffic"],
    }
    search_template = "https://listado.{host}/{query}"

    def read(self, page: Page) -> Extraction | None:
        currency = _CURRENCIES.get(self.own_host(page.url) or "")
        data = cards.script_data(page, "script#__NORDIC_RENDERING_CTX__, script#__PRELOADED_STATE__")
        state = next(filter(None, (cards.dig(data, path) for path in _STATE_PATHS)), None)
        shown = (self._card(card, page, currency) for card in page.selector.css("li.ui-search-layout__item"))
        carried = (_record(result, page, currency) for result in cards.dig_list(state, "results"))
        next_url = _next_url(page, state)
        return self.listing(shown, next_url) or self.listing(carried, next_url)

    def product_id(self, url: str) -> str | None:
        match = _LISTING_ID.search(url)
        return match[1] + match[2] if match else None

    def search_url(self, query: str, host: str | None = None) -> str | None:
        url = super().search_url(query, host)
        return url and url.replace("//listado.mercadolivre.", "//lista.mercadolivre.")

    def spell_query(self, query: str) -> str:
        # An underscore would begin an option, such as _Desde_49.
        return quote("-".join(query.lower().replace("_", " ").split()), safe="")

    def _card(self, card: "Selector", page: Page, currency: str | None) -> Item | None:
        url = cards.link(page, card, _LINK)
        if not url or _AD_COUNTER.match(url):
            return None
        current = card.css(_CURRENT_PRICE).css(_AMOUNT)
        symbol = current.css(".andes-money-amount__currency-symbol::text").get("").strip()
        return Item(
            url=urls.normalise(url),
            title=cards.text(card, _TITLE),
            price=_amount(current[0]) if current else None,
            old_price=next(map(_amount, card.css(".andes-money-amount--previous")), None),
            currency="USD" if symbol in ("US$", "U$S") else currency,
            external_id=self.product_id(url),
            brand=cards.text(card, ".poly-component__brand"),
            image_url=cards.image(
                page, card, "img.poly-component__picture, img.ui-search-result-image__element"
            ),
        )


def _amount(node: "Selector") -> Decimal | None:
    # The thousands mark differs by country, and the cents are an element of their own.
    whole = re.sub(r"\D", "", cards.text(node, ".andes-money-amount__fraction") or "")
    cents = cards.text(node, ".andes-money-amount__cents")
    return parse_stated_price(f"{whole}.{cents}" if cents else whole)


def _record(result: Any, page: Page, currency: str | None) -> Item | None:
    metadata = cards.dig(result, "polycard.metadata")
    address = one_line(cards.dig(metadata, "url"))
    url = address and page.absolute(address if "://" in address else f"//{address}")
    if not url or cards.dig(metadata, "is_pad") in (True, "true"):
        return None
    parts = {str(cards.dig(part, "type")): part for part in cards.dig_list(result, "polycard.components")}
    prices = cards.dig(parts, "price.price")
    return Item(
        url=urls.normalise(url),
        title=one_line(cards.dig(parts, "title.title.text")),
        price=parse_stated_price(cards.dig(prices, "current_price.value")),
        old_price=parse_stated_price(cards.dig(prices, "previous_price.value")),
        currency=one_line(cards.dig(prices, "current_price.currency")) or currency,
        external_id=one_line(cards.dig(metadata, "id")),
    )


def _next_url(page: Page, state: Any) -> str | None:
    # The "Siguiente" link has an address only in the 2023 layout.
    if following := cards.dig(state, "pagination.next_page"):
        return page.absolute(one_line(cards.dig(following, "url"))) if cards.dig(following, "show") else None
    return cards.link(page, page.selector, ".andes-pagination__button--next a")
