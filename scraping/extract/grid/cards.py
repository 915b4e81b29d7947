"""Reading a grid's cards into products."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract.addresses import refines
from scraping.extract.grid import roles as role
from scraping.extract.grid.card_prices import card_amounts, compare_amounts, is_contested, unsigned_prices
from scraping.extract.grid.ids import ids_in
from scraping.extract.grid.images import card_image
from scraping.extract.grid.links import main_link, product_url
from scraping.extract.grid.parts import Parts
from scraping.extract.grid.ratings import parse_rating, rating_texts
from scraping.extract.grid.stated import StatedProducts
from scraping.extract.grid.stock import has_buy_button, has_dead_button, read_stock
from scraping.extract.grid.titles import (
    Title,
    compare_titles,
    lines_under_brands,
    observe_titles,
    title_candidates,
    whole_name,
    without_price,
)
from scraping.extract.page import Page
from scraping.extract.pricing.amounts import ShownAmount
from scraping.extract.pricing.choice import former_price, price_to_pay, unit_price
from scraping.extract.words import any_of
from scraping.item import Item

_ADVERT = re.compile(rf"{any_of('advert')}\W*", re.IGNORECASE)
# Scripts are costly to search, so they are asked only when two titles score this close, or amounts compete.
_CLOSE_SCORES = 1.5
_MANY_CARDS = 4
_TOO_MANY_TO_SELL_OUT = 12


@dataclass(slots=True, eq=False)
class Card:
    item: Item
    nodes: Sequence[LexborNode]
    parts: Parts
    # The card's links to its product.
    hrefs: set[str]
    # Every candidate, and the chosen ones.
    titles: list[Title]
    amounts: list[ShownAmount] = field(default_factory=list)
    price: ShownAmount | None = None

    @property
    def title(self) -> Title:
        return max(self.titles, key=lambda title: title.score)

    @property
    def ids(self) -> dict[str, str]:
        return ids_in(self.nodes)


def read_cards(
    page: Page, members: Sequence[Sequence[LexborNode]], stated: StatedProducts | None = None
) -> list[Card]:
    """One card for each distinct product. A member is one element, or a run of siblings with no wrapper."""
    stated = stated or StatedProducts(page)
    cards = _linked_cards(page, members)
    _name(cards, stated)
    cards = _without_strangers(_distinct(page, cards))
    _price(page, cards, stated)
    for card in cards:
        _describe(page, card)
    if all(card.item.availability == "out_of_stock" for card in cards):
        _doubt_sold_out(page, cards)
    return cards


def _doubt_sold_out(page: Page, cards: list[Card]) -> None:
    """A theme may put "Sold out" on every card, and hide it with a style sheet that is not read."""
    on_sale = sum(has_buy_button(card.parts) for card in cards)
    is_suspect = page.styles.are_incomplete and (on_sale > 0 or len(cards) >= _TOO_MANY_TO_SELL_OUT)
    if is_suspect or on_sale == len(cards) >= _MANY_CARDS:
        for card in cards:
            if has_buy_button(card.parts) or not has_dead_button(card.parts):
                card.item.availability = None


def _linked_cards(page: Page, members: Sequence[Sequence[LexborNode]]) -> list[Card]:
    taken_apart = [Parts(nodes, page.styles) for nodes in members]
    linked_from = Counter(href for parts in taken_apart for href in {link.href for link in parts.links})
    cards = []
    for nodes, parts in zip(members, taken_apart, strict=True):
        href = None if _is_advert(parts) else main_link(parts, lambda href: linked_from[href] > 1)
        if href and (url := product_url(page, href)):
            path = urls.without_query(href)
            hrefs = {href, *(link.href for link in parts.links if path and link.href.startswith(path))}
            if titles := title_candidates(parts, hrefs):
                cards.append(Card(Item(url=url), nodes, parts, hrefs, titles))
    return cards


def _name(cards: list[Card], stated: StatedProducts) -> None:
    for search_scripts in (False, True):
        for card in cards:
            known = stated.about(card.item.url, search_scripts=search_scripts)
            observe_titles(
                card.titles, card.item.url, card.hrefs, known.title if known else None, stated.brands
            )
        compare_titles([card.titles for card in cards])
        if (
            4 * sum(map(_has_rival_titles, cards)) <= len(cards)
            or len(cards) < 2
            or not stated.in_scripts.items
        ):
            break
    for card in cards:
        card.item.title = whole_name(card.title, card.titles, card.item.url, card.hrefs)
    for card, line in zip(cards, lines_under_brands([card.titles for card in cards]), strict=False):
        card.item.title = f"{card.item.title} {line}"


def _has_rival_titles(card: Card) -> bool:
    best = card.title
    return any(
        title.value != best.value and title.score > best.score - _CLOSE_SCORES for title in card.titles
    )


def _distinct(page: Page, cards: list[Card]) -> list[Card]:
    rule = urls.AddressRule().telling_apart((card.item.url, card.item.title) for card in cards)
    distinct: dict[int, Card] = {}
    for card in cards:
        distinct.setdefault(rule.key(card.item.url), card)
    distinct.pop(rule.key(urls.normalise(page.url)), None)
    return [card for card in distinct.values() if not refines(card.item.url, page.url)]


def _price(page: Page, cards: list[Card], stated: StatedProducts) -> None:
    for card in cards:
        card.amounts = card_amounts(page, card.nodes, card.parts, card.title.texts)
    if not any(card.amounts for card in cards) and all(card.parts.images for card in cards):
        for card, number in zip(cards, unsigned_prices([card.parts for card in cards]), strict=True):
            card.amounts = (
                card_amounts(page, card.nodes, card.parts, card.title.texts, number) if number else []
            )
    for card in cards:
        if (
            len(cards) > 1
            and is_contested(card.amounts)
            and (known := stated.about(card.item.url, search_scripts=True))
        ):
            for amount in card.amounts:
                amount.observe(
                    stated_in_data=amount.value == known.price and amount.kind in ("plain", "current")
                )
    compare_amounts([card.amounts for card in cards])
    for card in cards:
        if price := price_to_pay(card.amounts):
            item, former = card.item, former_price(card.amounts, price)
            card.price, item.price = price, price.value
            item.old_price = former.value if former else None
            item.currency = page.currencies.meaning(price.sign, price.sighting.after)
            item.unit_price = unit_price(card.amounts, price)
            if price.has("in_title"):
                item.title = without_price(item.title or "")


def _describe(page: Page, card: Card) -> None:
    item, parts, title = card.item, card.parts, card.title.value
    item.image_url = page.absolute(card_image(parts, card.hrefs))
    item.availability = read_stock(parts, title)
    item.rating, item.review_count = parse_rating(rating_texts(parts))
    names = (
        text.value for text in parts.texts if text.roles & (role.BRAND | role.SCREEN_READER) == role.BRAND
    )
    item.brand = next(
        (name for name in names if len(name) < 60 and name != title and not name.endswith(":")), None
    )


def _is_advert(parts: Parts) -> bool:
    if parts.marks & role.ADVERT:
        return True
    return any(
        says_advert(text.value) and not text.roles & (role.HIDDEN | role.TITLE | role.BRAND)
        for text in parts.texts
        if len(text.value) < 16
    )


def _without_strangers(cards: list[Card]) -> list[Card]:
    """A few cards that lead to other sites are advertisements."""
    hosts = [card.item.url.split("/", 3)[2].removeprefix("www.") for card in cards]
    if len(set(hosts)) < 2:
        return cards
    usual, count = Counter(hosts).most_common(1)[0]
    domain = usual.partition(".")[2] if usual.count(".") > 1 and usual[-1].isalpha() else usual
    return [
        card
        for card, host in zip(cards, hosts, strict=True)
        if host.endswith(domain) or 2 * count <= len(cards)
    ]


@lru_cache(maxsize=1024)
def says_advert(text: str) -> bool:
    return _ADVERT.fullmatch(text) is not None
