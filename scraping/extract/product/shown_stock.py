"""What the visible page says about stock, and its buy buttons."""

from typing import NamedTuple

from scraping.availability import find_stock_phrase
from scraping.extract.product.layout import Layout, Line
from scraping.extract.product.wording import meanings
from scraping.item import Availability
from scraping.phrases import words_of

# Lines from the heading.
_REACH = 150
_NEAR = 40
_MAX_LENGTH = 120
_UNSEEN = frozenset(("hidden", "overlay", "reviews"))


class ShownStock(NamedTuple):
    # What the nearest statement says.
    stated: Availability | None
    # It is on a button or in an element named for stock.
    prominent: bool
    can_buy: bool


def find_buy_buttons(layout: Layout, lines: list[Line]) -> list[Line]:
    """The nearest to the heading first."""
    buttons = [
        line
        for line in lines
        if ("button" in line.roles or "buy" in line.roles or line.box.tag == "a")
        and len(line.text) < 50
        and _UNSEEN.isdisjoint(line.roles)
        and layout.distance(line) <= _REACH
        and "buy" in meanings(line.text)
    ]
    return sorted(buttons, key=layout.distance)


def read_shown_stock(layout: Layout, lines: list[Line], buttons: list[Line]) -> ShownStock:
    can_buy = bool(buttons) and "disabled" not in buttons[0].roles
    near = (line for line in lines if len(line.text) <= _MAX_LENGTH and layout.distance(line) <= _REACH)
    statements = []
    for line in sorted(near, key=layout.distance):
        if stock := _statement(line, layout.distance(line)):
            statements.append(ShownStock(stock, _is_prominent(line), can_buy))
    if can_buy:
        # Beside a working button, a passing "sold out" is about a size, a branch or another seller.
        statements = [s for s in statements if s.stated != "out_of_stock" or s.prominent]
        if any(s.stated == "in_stock" for s in statements):
            statements = [s for s in statements if s.stated != "out_of_stock"]
    return max(statements, key=lambda s: s.prominent, default=ShownStock(None, False, can_buy))


def _is_prominent(line: Line) -> bool:
    return "stock" in line.roles or "button" in line.roles


def _statement(line: Line, distance: int) -> Availability | None:
    if not _UNSEEN.isdisjoint(line.roles) or ("other_stock" in line.roles and "buy" not in line.roles):
        return None
    if line.text.endswith("?") or (line.box.linked and "button" not in line.roles):
        return None
    if not _is_prominent(line) and distance > _NEAR:
        return None
    phrase = find_stock_phrase(words_of(line.text))
    if phrase is None:
        return None
    # "Free delivery available" is no statement, but "This item is currently sold out" is.
    spare_words = 10 if "stock" in line.roles else 2 if phrase.availability == "in_stock" else 5
    return phrase.availability if phrase.other_words <= spare_words and distance else None
