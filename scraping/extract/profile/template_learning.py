"""From a list that the full reader has read to the layout that reads it the same, without any search."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from html import unescape
from itertools import takewhile
from operator import attrgetter

from selectolax.lexbor import LexborNode

from scraping.extract.ancestors import lineage
from scraping.extract.grid import roles as role
from scraping.extract.grid.card_prices import card_amounts, is_contested
from scraping.extract.grid.cards import Card
from scraping.extract.grid.images import image_source
from scraping.extract.grid.links import product_url
from scraping.extract.grid.parts import NAMING_ATTRIBUTES
from scraping.extract.grid.ratings import rating_texts
from scraping.extract.grid.stock import read_stock
from scraping.extract.page import Page
from scraping.extract.pricing.choice import former_price, price_to_pay
from scraping.extract.profile import templates
from scraping.extract.profile.templates import ListLayout, Template, text_of
from scraping.item import Availability, Item

MOST_LAYOUTS = 6
MOST_FRAMES = 200
MOST_TEMPLATES = 60
MOST_CARDS_A_TEMPLATE = 60

_TEXT, _MARKUP = "#text", "#markup"
# Attributes by which the full reader tells what an element is for, or whether it is shown.
_TELLING = frozenset(("class", "style", "type", "hidden", *NAMING_ATTRIBUTES))
_NEVER_A_SOURCE = ("alt", "title", "class", "style", "width", "height", "loading")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*")
_NUMBER = re.compile(r"[^0-9]*[0-9](?:[0-9., ']*[0-9])?[^0-9]*")
_CODE = re.compile(r"\b[A-Z]{3}\b")
_SHORTEST_PROSE = 60
_KIND = attrgetter("grid", "sign", "code", "look")


def learn_layout(
    page: Page, cards: Sequence[Card], items: Sequence[Item], marks: Collection[str]
) -> ListLayout | None:
    """`items` are the cards' products as the profile reads them. None unless the layout gives just those."""
    is_grid = len(cards) == len(items) >= templates.FEWEST_CARDS
    if not (is_grid and all(card.price and len(card.nodes) == 1 for card in cards)):
        return None
    # A template takes any two numbers in the markup for the same, and `stock-1` is not `stock-3`.
    if any(character.isdigit() for mark in marks for character in mark):
        return None
    signs = {
        (card.price.sign, " ".join(_CODE.findall(card.price.sighting.after))) for card in cards if card.price
    }
    wrapper = _outermost_wrapper(cards)
    grid = templates.grid_at(page, selector := _selector(wrapper.parent or wrapper))
    if len(grid.cards) > len(cards):
        # The toolbar and the pager may stand in rows of the same name as the grid.
        grid = templates.grid_at(page, selector := f"{selector}:has(> {_step(wrapper)})")
    if len(signs) != 1 or len(grid.cards) != len(cards):
        return None
    [(sign, code)] = signs
    frame = templates.frame_of(page, grid, sign, items[0])
    layout = ListLayout(selector, sign, code, templates.look_of(page), {frame}, [], frozenset(marks))
    seen: dict[Template, dict[int, Availability | None]] = {}
    for markup, card, item in zip(grid.cards, cards, items, strict=True):
        if _leans_on_neighbours(page, card, item):
            return None
        if templates.read_known_card(page, layout, pieces := templates.pieces_of(markup)):
            continue
        template = _template(page, markup, card, item)
        if not (template and (read := templates.read_card(page, layout, template, pieces))):
            return None
        seen.setdefault(template, {})[read[0]] = item.availability
        layout.templates = list(seen.items())
    return layout if templates.read_by_layouts(page, [layout]) == list(items) else None


def with_layout(layouts: Sequence[ListLayout], new: ListLayout) -> list[ListLayout]:
    """The newest first. What has not been seen for longest makes room."""
    same = [each for each in layouts if _KIND(each) == _KIND(new)]
    for old in same:
        seen = dict(new.templates)
        for template, cards in old.templates:
            both = seen.get(template, {}) | cards | seen.get(template, {})
            seen[template] = dict(list(both.items())[:MOST_CARDS_A_TEMPLATE])
        new.templates = list(seen.items())[:MOST_TEMPLATES]
        new.frames |= set(list(old.frames)[: MOST_FRAMES - 1])
    return [new, *(each for each in layouts if each not in same)][:MOST_LAYOUTS]


def _leans_on_neighbours(page: Page, card: Card, item: Item) -> bool:
    """Whether the full reader could read the same card otherwise among other cards."""
    read = card.item
    if read_stock(card.parts, card.title.value) != read.availability:
        return True
    if not is_contested(card.amounts) or item.price != read.price:
        return False
    for usual in {None, *(amount.value for amount in card.amounts if amount.is_payable)}:
        amounts = card_amounts(page, card.nodes, card.parts, card.title.texts)
        for amount in amounts:
            amount.observe(in_usual_place=amount.value == usual)
        price = price_to_pay(amounts)
        former = price and former_price(amounts, price)
        if (price and price.value, former and former.value) != (read.price, read.old_price):
            return True
    return False


def _outermost_wrapper(cards: Sequence[Card]) -> LexborNode:
    """Of the first card. Its parent is the grid."""
    others = {node.mem_id for card in cards[1:] for node in lineage(card.nodes[0])}
    own = takewhile(lambda node: node.mem_id not in others, lineage(cards[0].nodes[0]))
    return [cards[0].nodes[0], *own][-1]


def _selector(node: LexborNode) -> str:
    inside = takewhile(lambda above: above.tag not in ("body", "html", "-document"), lineage(node))
    return " > ".join(["body", *reversed(list(map(_step, inside)))])


def _step(node: LexborNode) -> str:
    tag = node.tag if _PLAIN_NAME.fullmatch(node.tag or "") else "*"
    names = [name for name in (node.attrs.get("class") or "").split() if _PLAIN_NAME.fullmatch(name)]
    return ".".join([tag or "*", *names[:2]])


def _template(page: Page, markup: str, card: Card, item: Item) -> Template | None:
    if (kinds := _kinds(markup)) is None:
        return None
    pieces = templates.pieces_of(markup)
    values = {index: text_of(piece) for index, piece in enumerate(pieces) if kinds[index] != _MARKUP}
    texts = {index: value for index, value in values.items() if kinds[index] == _TEXT and value}
    attributes = {index: value for index, value in values.items() if kinds[index] != _TEXT}

    def holding(value: str | None, among: dict[int, str]) -> tuple[int, ...]:
        return tuple(index for index, each in among.items() if each == value)

    href = next((each for each in sorted(card.hrefs) if product_url(page, each) == item.url), None)
    links, titles = holding(href, attributes), holding(item.title, texts) or holding(item.title, attributes)
    amounts = _amounts(texts, card, item)
    ratings = [holding(text, values) for text in rating_texts(card.parts)]
    if not (links and titles and amounts and all(len(found) == 1 for found in ratings)):
        return None
    picture = _picture(page, kinds, pieces, card, item)
    prose = role.DESCRIPTION | role.OPTION
    free = {
        text.value for text in card.parts.texts if text.roles & prose or len(text.value) >= _SHORTEST_PROSE
    }
    free.add(item.brand or "")
    fields = {*titles, *(index for index, _ in amounts), *(index for [index] in ratings)}
    # What could hold a rating or a picture on another card must stay as it is on this one.
    watched = [*card.parts.rated, *(image.attributes for image in card.parts.images if not picture)]
    kept = {"", *(text_of(value or "") for each in watched for value in each.values())}
    return Template(
        size=len(pieces),
        links=links,
        titles=titles,
        amounts=amounts,
        has_old_price=item.old_price is not None,
        brand=next(iter(holding(item.brand, texts)), None),
        ratings=tuple(index for [index] in ratings),
        picture=picture,
        free_texts=tuple(index for index, text in texts.items() if text in free and index not in fields),
        free_attributes=tuple(
            index
            for index, value in attributes.items()
            if kinds[index] not in _TELLING and (value not in kept or value == item.title)
        ),
    )


def _kinds(markup: str) -> list[str] | None:
    """For each piece: text, markup, or its attribute's name. None if a text holds a quote."""
    kinds, kind = [], _TEXT
    for piece, cut in re.findall(r'([^<>"]*)([<>"])', markup):
        kinds.append(kind)
        if (kind, cut) == (_MARKUP, '"'):
            kind = piece.rpartition(" ")[2].removesuffix("=")
        elif (kind, cut) == (_MARKUP, ">"):
            kind = _TEXT
        elif cut == ("<" if kind == _TEXT else '"'):
            kind = _MARKUP
        else:
            return None
    return [*kinds, kind]


def _amounts(texts: dict[int, str], card: Card, item: Item) -> tuple[tuple[int, int], ...]:
    """Empty unless each amount is the only number in a text of its own."""
    shown = {amount.sighting.text.value: amount.value for amount in card.amounts}
    found: list[tuple[Decimal, int, int]] = []
    for index, text in texts.items():
        if _NUMBER.fullmatch(text):
            digits = Decimal(re.sub(r"[^0-9]", "", text)[:15])
            values = (value for whole, value in shown.items() if text in whole)
            found += [(value, index, n) for value in values for n in range(4) if digits.scaleb(-n) == value][
                :1
            ]
    if {value for value, *_ in found} != {amount.value for amount in card.amounts}:
        return ()
    first = [
        next((each for each in found if each[0] == value), None) for value in (item.price, item.old_price)
    ]
    return tuple(dict.fromkeys((index, decimals) for _, index, decimals in [*filter(None, first), *found]))


def _picture(
    page: Page, kinds: list[str], pieces: list[str], card: Card, item: Item
) -> tuple[tuple[str, int], ...]:
    for image in card.parts.images:
        if item.image_url and page.absolute(image_source(image.attributes)) == item.image_url:
            places = {
                (kind, unescape(piece)): index
                for index, (kind, piece) in reversed([*enumerate(zip(kinds, pieces, strict=True))])
            }
            named = ((name, places.get((name, value or ""))) for name, value in image.attributes.items())
            return tuple((name, index) for name, index in named if index and name not in _NEVER_A_SOURCE)
    return ()
