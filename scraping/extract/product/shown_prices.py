"""The amounts of money that a page shows, and what each of them is."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from scraping.currencies import currencies_of
from scraping.extract.product.amount_kinds import Kind, amount_kind, read_label
from scraping.extract.product.layout import Layout, Line
from scraping.extract.product.wording import meanings, whole_meaning
from scraping.prices import Amount, find_amounts, tidy

# Scores: below the first an amount is no price; from the second it can overrule markup.
CREDIBLE = 1.0
CONVINCING = 3.5

# Where no element is named for the price, an amount with a line to itself is likelier than one in a phrase.
_ON_ITS_OWN = 0.8

_MAX_LINES = 80
_MAX_LINE_LENGTH = 200
# Lines between the amounts of one price block.
_BLOCK = 5
_DIGIT = re.compile(r"\d")
_PERCENT_OFF = re.compile(r"% ?[^\W\d]+")
_WORD = re.compile(r"[^\W\d]{2}")


@dataclass(slots=True)
class ShownPrice:
    value: Decimal
    kind: Kind
    score: float
    sign: str
    line: Line

    @property
    def payable(self) -> bool:
        return self.kind not in ("former", "other")

    def is_beside(self, other: "ShownPrice") -> bool:
        return abs(self.line.place - other.line.place) <= _BLOCK


def read_shown_prices(
    layout: Layout, lines: list[Line], buttons: list[Line], currency: str | None, language: str | None
) -> list[ShownPrice]:
    """The amounts nearest to the heading or to its buy button, the likeliest price first."""

    def distance(line: Line) -> int:
        to_buttons = (4 + 2 * abs(line.place - button.place) for button in buttons[:1])
        return min([layout.distance(line), *to_buttons])

    numbered = [
        line
        for line in lines
        if len(line.text) <= _MAX_LINE_LENGTH and "hidden" not in line.roles and _DIGIT.search(line.text)
    ]
    shown = [
        price
        for line in sorted(numbered, key=distance)[:_MAX_LINES]
        for price in _prices_in(line, layout, distance(line), currency, language)
    ]
    return sorted(shown, key=lambda price: -price.score)


def price_to_pay(shown: list[ShownPrice]) -> ShownPrice | None:
    """The likeliest price, or its neighbour if that is the reduced one or the one with tax."""
    payable = [price for price in shown if price.payable]
    if not payable or payable[0].score < CREDIBLE:
        return None
    best = payable[0]
    close = (price for price in payable if price.kind == best.kind and price.score > best.score - 1)
    rivals = {price.value for price in close if not price.is_beside(best)} - {best.value}
    if best.score < CONVINCING and len(rivals) > 1:
        return None
    for other in payable[1:]:
        if other.is_beside(best) and other.score >= CREDIBLE and _replaces(other, best):
            return other
    return best


def former_price(shown: list[ShownPrice], price: Decimal) -> Decimal | None:
    """A higher amount that is struck out, or called the regular price, beside `price`."""
    places = [own for own in shown if own.value == price][:3]
    formers = (old for old in shown if old.kind in ("former", "regular") and price < old.value < 20 * price)
    return next((old.value for old in formers if any(map(old.is_beside, places))), None)


def other_offers_places(shown: list[ShownPrice], price: Decimal | None) -> set[int]:
    """The lines that stand by another price and not by `price`, if the page shows that at all."""

    def places(prices: list[ShownPrice], reach: int) -> set[int]:
        return {own.line.place + step for own in prices for step in range(-reach, reach + 1)}

    own = [one for one in shown if one.value == price]
    others = [one for one in shown if one.value != price and one.kind in ("plain", "current")]
    return places(others, 2) - places(own, _BLOCK) if own else set()


def _replaces(other: ShownPrice, best: ShownPrice) -> bool:
    if best.kind == "net":
        return other.kind in ("plain", "current") and best.value < other.value <= best.value * Decimal("1.3")
    reduced = (best.kind, other.kind) in (("regular", "plain"), ("regular", "current"), ("plain", "current"))
    if reduced:
        return best.value / 10 < other.value < best.value
    return best.kind == other.kind == "plain" and _are_pair(best, other)


def _are_pair(higher: ShownPrice, lower: ShownPrice) -> bool:
    """Two bare amounts side by side: a style sheet strikes the higher one out."""
    adjacent = abs(higher.line.place - lower.line.place) <= 1 and higher.sign == lower.sign
    texts = (_PERCENT_OFF.sub("", price.line.text.replace(price.sign, "")) for price in (higher, lower))
    bare = not any(map(_WORD.search, texts))
    return adjacent and bare and higher.value * Decimal("0.35") < lower.value < higher.value


def _prices_in(
    line: Line, layout: Layout, distance: int, currency: str | None, language: str | None
) -> Iterator[ShownPrice]:
    text = tidy(line.text)
    amounts = find_amounts(text, currency=currency, language=language)
    signed = [amount for amount in amounts if _is_money(amount, line, currency)]
    money = signed or _bare_price(amounts, text, line, layout)
    for place, amount in enumerate(money):
        before = text[money[place - 1].end if place else 0 : amount.start]
        after = text[amount.end : money[place + 1].start if place + 1 < len(money) else len(text)]
        wordiness = len(before.split()) + len(after.split()) / 2
        label = read_label(layout, line, before, is_first=not place)
        kind = amount_kind(layout, line, label, after)
        if amount.value:
            score = _score(amount, line, label, distance) - min(3, max(0, wordiness - 3) / 2) - place / 10
            if amount.sign and not wordiness and "price" not in line.roles:
                score += _ON_ITS_OWN
            yield ShownPrice(amount.value, kind, score, amount.sign, line)


def _is_money(amount: Amount, line: Line, currency: str | None) -> bool:
    """A sign of two letters is a word or a unit abroad: "10 ft" is no forints."""
    is_word = len(amount.sign) < 3 and amount.sign.isascii() and amount.sign.isalpha()
    return bool(amount.sign) and (
        not is_word or "price" in line.roles or currency in currencies_of(amount.sign)
    )


def _bare_price(amounts: list[Amount], text: str, line: Line, layout: Layout) -> list[Amount]:
    """A number with no sign is money only after the word "price", or nearly alone in a price's element."""
    alone = len(amounts) == 1 and len(text) - (amounts[0].end - amounts[0].start) <= 3
    labelled = len(amounts) == 1 and len(text) < 30 and "price" in meanings(text[: amounts[0].start])
    labelled |= alone and line.place > 0 and whole_meaning(layout.lines[line.place - 1].text) == "price"
    return amounts if labelled or (alone and "price" in line.roles and "button" not in line.roles) else []


def _score(amount: Amount, line: Line, label: set[str], distance: int) -> float:
    stands_out = "large" in line.roles or ("heading" in line.roles and len(line.text) < 15)
    signs = (
        (2.5, bool(amount.sign)),
        (3.0, "price" in line.roles),
        (
            1.5,
            "price" not in line.roles and (stands_out or bool(label & {"price", "current"})),
        ),
        (0.5, "current" in line.roles),
        (-2.5, line.box.linked),
        # As in "$50 Gift Card".
        (-1.5, not distance and "price" not in line.roles),
        (-1.5, "description" in line.roles and "price" not in line.roles),
        (-1.0, "other_stock" in line.roles),
    )
    return 1 + sum(weight for weight, present in signs if present) - math.log2(1 + distance / 3)
