"""Telling products from the banners and category tiles that look like their cards."""

import re

from scraping import urls
from scraping.extract import addresses
from scraping.extract.grid import roles as role
from scraping.extract.grid.cards import Card
from scraping.extract.page import Page
from scraping.extract.words import any_of, spaced

CARD_NAME = re.compile(r"(?:product|produ[ck]to?|produit|item|card|tile|goods|tovar|pod|miniature)$")
_PRODUCT_NAME = re.compile(r"\b(?:product|produ[ck]to?|produit|goods|tovar|sku)\b(?! cat)")
_FROM = re.compile(rf"{any_of('price_from')}\b", re.IGNORECASE)
_CATEGORY_PATH = re.compile(r"/(?:c|collections|[\w-]*categor\w+)/[^/]+/?$")
_CATEGORY_NAME = re.compile(r"categor|collection|department")


def products_among(page: Page, cards: list[Card]) -> list[Card]:
    """Without the banners and category tiles that stand in a grid or pass for one."""
    if all(map(_is_category_tile, cards)):
        return []
    sure = [card for card in cards if card.price and not is_slogan(card)]
    if len(sure) == len(cards) > 1:
        return cards
    if len(sure) == 1 and not _stands_alone(page, sure[0]):
        return []
    if not sure and _is_plain_index(page, cards):
        return cards
    if not sure:
        unpriced = [card for card in cards if _is_on_sale(card) or _is_called_product(card)]
        return unpriced if len(unpriced) > 1 or (unpriced and _is_lone_card(page, unpriced[0])) else []
    keep = {id(card) for card in sure}
    if 4 * len(sure) < len(cards):
        return [card for card in cards if id(card) in keep or _is_on_sale(card) or _is_called_product(card)]
    looks = {_look(card) for card in sure}
    return [
        card
        for card in cards
        if id(card) in keep
        or card.item.availability == "out_of_stock"
        or (_look(card) in looks and not addresses.names_category(card.item.url))
    ]


def _is_plain_index(page: Page, cards: list[Card]) -> bool:
    """A list of nothing but links to this shop's product pages, which alone show the prices."""
    return len(cards) > 1 and all(
        card.nodes[0].tag in ("li", "tr")
        and addresses.names_product(card.item.url)
        and urls.same_site(card.item.url, page.url)
        and len(card.parts.texts) == 1
        for card in cards
    )


def _is_lone_card(page: Page, card: Card) -> bool:
    return _is_called_product(card) and bool(card.item.availability) and not _is_main_product(page, card)


def _is_main_product(page: Page, card: Card) -> bool:
    """On a product's own page, its name and price stand beside a link to its brand or its reviews."""
    return any(
        " ".join(node.text().split()) == card.item.title and not node.css_first("a")
        for node in page.tree.tags("h1")[:5]
    )


def _is_category_tile(card: Card) -> bool:
    """Tiles often say where their category's prices start."""
    if card.item.availability or not any(_FROM.match(text.value) for text in card.parts.texts):
        return False
    named = re.search("categor|department", card.nodes[0].attributes.get("class") or "", re.IGNORECASE)
    url = card.item.url
    return bool(named or _CATEGORY_PATH.search(url)) and not addresses.may_name_product(url)


def is_slogan(card: Card) -> bool:
    """Its only amount is part of a sentence, as in "Gifts under $50 for everyone"."""
    price = card.price
    return price is not None and price.has("in_title") and card.item.title == card.title.value


def _stands_alone(page: Page, card: Card) -> bool:
    """One link beside one amount is as often a banner or the basket as a product."""
    url = card.item.url
    if _is_main_product(page, card):
        return False
    if addresses.may_name_product(url) or _has_all_parts(card):
        return True
    if addresses.is_home(url) or addresses.names_service(url) or not _is_linked_like_a_card(card):
        return False
    is_bare = card.price is not None and len(card.price.sighting.text.value) < 20
    return bool(card.parts.marks & role.PRICE) or (is_bare and not addresses.names_category(url))


def _has_all_parts(card: Card) -> bool:
    """A picture and a heading that lead to one page, beside an element named for the price."""
    pictured = {image.href for image in card.parts.images if image.href}
    titled = any(text.roles & role.TITLE and text.href in pictured for text in card.parts.texts)
    return titled and bool(card.parts.marks & role.PRICE) and not addresses.is_home(card.item.url)


def _is_linked_like_a_card(card: Card) -> bool:
    linked_title = any(text.href and text.value in card.title.value for text in card.parts.texts)
    named = card.parts.marks & role.TITLE and CARD_NAME.search(
        spaced(card.nodes[0].attributes.get("class") or "")
    )
    return (
        linked_title
        or any(image.href for image in card.parts.images)
        or bool(named)
        or _is_called_product(card)
    )


def _is_on_sale(card: Card) -> bool:
    return bool(card.item.availability or (card.item.image_url and addresses.names_product(card.item.url)))


def _is_called_product(card: Card) -> bool:
    names = spaced(card.nodes[0].attributes.get("class") or "")
    if (
        addresses.names_category(card.item.url)
        or _CATEGORY_NAME.search(names)
        or addresses.names_service(card.item.url)
    ):
        return False
    return bool(
        _PRODUCT_NAME.search(names) or (CARD_NAME.search(names) and addresses.names_product(card.item.url))
    )


def _look(card: Card) -> tuple[str | None, str | None, bool]:
    """What tells a product with no price from a banner: how its title is set, and where it leads."""
    node = card.title.node
    return (
        node.tag,
        None if card.title.attribute else node.attributes.get("class"),
        addresses.may_name_product(card.item.url),
    )
