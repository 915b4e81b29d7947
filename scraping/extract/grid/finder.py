"""Choosing, among a page's repeating elements, the grid of its products."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract import addresses
from scraping.extract.grid import roles as role
from scraping.extract.grid.cards import Card, read_cards
from scraping.extract.grid.groups import Group, repeating_groups
from scraping.extract.grid.stock import has_buy_button
from scraping.extract.grid.survey import Box, Survey
from scraping.extract.page import Page
from scraping.extract.words import spaced

# A group scores one for each priced product, so these weights say how many it takes to match one.
_UNPRICED = 0.3
_DOUBTFUL = 0.1
_MAX_GROUPS_READ = 25
_CARD_NAME = re.compile(r"(?:product|produ[ck]to?|produit|item|card|tile|goods|tovar|pod|miniature)$")
_PRODUCT_NAME = re.compile(r"\b(?:product|produ[ck]to?|produit|goods|tovar|sku)\b(?! cat)")
_CATEGORY_NAME = re.compile(r"categor|collection|department")


@dataclass(slots=True)
class Grid:
    cards: list[Card] = field(default_factory=list)
    # Carousels, suggestions and the like.
    left_out: list[LexborNode] = field(default_factory=list)


def find_grid(page: Page) -> Grid:
    survey = Survey(page)
    groups = list(repeating_groups(survey.root)) if survey.root else []
    for group in groups:
        group.members = [member for member in group.members if member[0].node.mem_id not in survey.headline]
    # A home page's featured products are all the list it has.
    best_score = 0.0 if addresses.is_home(urls.normalise(page.url)) else _UNPRICED - 0.01
    best: list[Card] = []
    for group in sorted(groups, key=_promise, reverse=True)[:_MAX_GROUPS_READ]:
        if _promise(group)[0] <= best_score:
            break
        cards = _products_among(read_cards(page, group.nodes()))
        score = _score(sum(card.prices is not None for card in cards), len(cards), group)
        if score > best_score and (score >= 1 or not group.doubtful or not best_score):
            best_score, best = score, cards
    doubtful = [box.node for group in groups if group.doubtful for member in group.members for box in member]
    return Grid(best, survey.left_out + doubtful)


def _score(priced: int, total: int, group: Group) -> float:
    return (priced + _UNPRICED * (total - priced)) * (_DOUBTFUL if group.doubtful else 1)


def _promise(group: Group) -> tuple[float, bool, bool, int]:
    """The most that a group can score, then what decides between a card and its wrappers or parts."""
    boxes = [box for member in group.members for box in member]
    priced = sum(any(box.priced for box in member) for member in group.members)
    pictured = any(box.pictured for box in boxes)
    named = bool(boxes) and _is_named_card(boxes[0])
    if not (priced or pictured or named):
        return 0, False, False, 0
    score = _score(priced, len(group.members), group)
    if len(group.members) > 1:
        return score, True, True, -group.depth
    return score, pictured, named, -group.depth if named else group.depth


def _is_named_card(box: Box) -> bool:
    return box.tag in ("li", "article", "tr") or any(
        _CARD_NAME.search(spaced(name)) for name in box.classes.split()
    )


def _products_among(cards: list[Card]) -> list[Card]:
    """Without the banners and category tiles that stand in or pass for a grid."""
    priced = [card for card in cards if card.prices]
    if len(priced) == 1 and not _stands_alone(priced[0]):
        return []
    if 2 * len(priced) < len(cards):
        return [card for card in cards if card.prices or _is_product_without_price(card)]
    folders = {_folder(card) for card in priced}
    return [
        card
        for card in cards
        if card.prices
        or _is_product_without_price(card)
        or (_folder(card) in folders and _resembles(card, priced[0]))
    ]


def _stands_alone(card: Card) -> bool:
    """One link beside one amount is as often a banner or the basket as a product."""
    source = card.prices.price.source.value if card.prices else ""
    if (
        addresses.is_home(card.item.url)
        or (addresses.names_category(card.item.url)
        and not card.parts.marks & role.PRICE)
    ):
        return False
    if card.title.value == source and not addresses.may_name_product(card.item.url):
        return False
    return (
        len(source) < 20 or bool(card.parts.marks & role.PRICE) or addresses.may_name_product(card.item.url)
    )


def _is_product_without_price(card: Card) -> bool:
    names = spaced(card.nodes[0].attributes.get("class") or "")
    if addresses.names_product(card.item.url) or card.item.availability or has_buy_button(card.parts):
        return True
    if addresses.names_category(card.item.url) or _CATEGORY_NAME.search(names):
        return False
    return _PRODUCT_NAME.search(names) is not None


def _folder(card: Card) -> str:
    return addresses.path_and_query(card.item.url).partition("?")[0].rstrip("/").rpartition("/")[0]


def _resembles(card: Card, other: Card) -> bool:
    titles = card.title.owner, other.title.owner
    if titles[0] is None or titles[1] is None:
        return titles[0] is titles[1]
    return (titles[0].tag, titles[0].attributes.get("class")) == (
        titles[1].tag,
        titles[1].attributes.get("class"),
    )
