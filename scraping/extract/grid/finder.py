"""Choosing, among a page's repeating elements, the grid of its products."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract import addresses
from scraping.extract.grid import roles as role
from scraping.extract.grid.cards import Card, read_cards
from scraping.extract.grid.groups import Group, repeating_groups
from scraping.extract.grid.survey import Box, Survey
from scraping.extract.page import Page
from scraping.extract.words import spaced

# A group scores one for each priced product, so these weights say how many it takes to match one.
_UNPRICED = 0.3
_DOUBTFUL = 0.1
_MAX_GROUPS_READ = 25
_CARD_NAME = re.compile(r"(?:product|produ[ck]to?|produit|item|card|tile|goods|tovar|pod|miniature)$")
_PRODUCT_NAME = re.compile(r"\b(?:product|produ[ck]to?|produit|goods|tovar|sku)\b(?! cat)")
_FROM = re.compile(r"(?:from|starting|desde|[aà] partir|dès|ab|da|vanaf|od|от)\b", re.IGNORECASE)
_CATEGORY_PATH = re.compile(r"/(?:c|collections|[\w-]*categor\w+)/[^/]+/?$")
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
    is_home = addresses.is_home(urls.normalise(page.url))
    best_score = 0.0
    best: list[Card] = []
    groups.sort(key=_promise, reverse=True)
    likely = [group for group in groups if is_home or not group.doubtful or _promise(group)[0] >= 1]
    for group in likely[:_MAX_GROUPS_READ]:
        if _promise(group)[0] <= best_score:
            break
        cards = products_among(page, read_cards(page, group.nodes()))
        score = _score(sum(card.prices is not None for card in cards), len(cards), group)
        if score > best_score and (score >= 1 or not group.doubtful or is_home):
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


def products_among(page: Page, cards: list[Card]) -> list[Card]:
    """Without the banners and category tiles that stand in a grid or pass for one."""
    if all(map(_is_category_tile, cards)):
        return []
    sure = [card for card in cards if card.prices and not is_slogan(card)]
    if len(sure) == len(cards) > 1:
        return cards
    if len(sure) == 1 and not _stands_alone(page, sure[0]):
        return []
    if not sure:
        unpriced = [card for card in cards if _is_on_sale(card) or _is_called_product(card)]
        return unpriced if len(unpriced) > 1 or (unpriced and _is_lone_card(page, unpriced[0])) else []
    looks = {_look(card) for card in sure} if 4 * len(sure) >= len(cards) else set()
    keep = {id(card) for card in sure}
    return [
        card
        for card in cards
        if id(card) in keep
        or _is_on_sale(card)
        or (_look(card) in looks and not addresses.names_category(card.item.url))
    ]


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
    return bool(named or _CATEGORY_PATH.search(card.item.url)) and not addresses.may_name_product(
        card.item.url
    )


def is_slogan(card: Card) -> bool:
    """Its only amount is part of a sentence, as in "Gifts under $50 for everyone"."""
    title = card.item.title or ""
    return (
        card.prices is not None
        and card.prices.price.text in title
        and card.prices.price.source.value in title
    )


def _stands_alone(page: Page, card: Card) -> bool:
    """One link beside one amount is as often a banner or the basket as a product."""
    url = card.item.url
    if _is_main_product(page, card):
        return False
    if addresses.may_name_product(url):
        return True
    if addresses.is_home(url) or addresses.names_service(url) or not _is_linked_like_a_card(card):
        return False
    is_bare = card.prices is not None and len(card.prices.price.source.value) < 20
    return bool(card.parts.marks & role.PRICE) or (is_bare and not addresses.names_category(url))


def _is_linked_like_a_card(card: Card) -> bool:
    linked_title = any(text.href and text.value in card.title.value for text in card.parts.texts)
    named = card.parts.marks & role.TITLE and _CARD_NAME.search(
        spaced(card.nodes[0].attributes.get("class") or "")
    )
    return (
        linked_title
        or any(href for _, _, href in card.parts.images)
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
        _PRODUCT_NAME.search(names) or (_CARD_NAME.search(names) and addresses.names_product(card.item.url))
    )


def _look(card: Card) -> tuple[str | None, str | None, bool]:
    """What tells a product with no price from a banner: how its title is set, and where it leads."""
    owner = card.title.owner
    style = (owner.tag, owner.attributes.get("class")) if owner else (None, None)
    return *style, addresses.may_name_product(card.item.url)
