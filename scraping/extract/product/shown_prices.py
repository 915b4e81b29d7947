"""The amounts of money that a page shows, and what each of them is."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from scraping.extract.product.layout import Layout, Line
from scraping.extract.product.wording import PHRASES, meanings
from scraping.phrases import words_of
from scraping.prices import Amount, find_amounts, tidy

Kind = Literal["plain", "current", "regular", "former", "net", "other"]

# Scores: below the first an amount is no price; from the second it can overrule markup.
CREDIBLE = 1.0
CONVINCING = 3.5

_MAX_LINES = 150
_MAX_LINE_LENGTH = 200
_LABEL_WORDS = 6
# Lines between the amounts of one price block.
_BLOCK = 5
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d]{2}")
_UNSEEN = frozenset(("hidden", "overlay", "reviews"))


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
    """The amounts nearest to the heading or to a buy button, the likeliest price first."""

    def distance(line: Line) -> int:
        to_buttons = (4 + 2 * abs(line.place - button.place) for button in buttons[:2])
        return min([layout.distance(line), *to_buttons])

    numbered = [
        line
        for line in lines
        if len(line.text) <= _MAX_LINE_LENGTH and _UNSEEN.isdisjoint(line.roles) and _DIGIT.search(line.text)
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
    rivals = {p.value for p in payable if p.score > best.score - 1 and not p.is_beside(best)} - {best.value}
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


def _replaces(other: ShownPrice, best: ShownPrice) -> bool:
    if best.kind == "net":
        return other.kind != "net" and best.value < other.value <= best.value * Decimal("1.3")
    reduced = (best.kind, other.kind) in (("regular", "plain"), ("regular", "current"), ("plain", "current"))
    if reduced:
        return best.value / 10 < other.value < best.value
    return best.kind == other.kind == "plain" and _are_pair(best, other)


def _are_pair(higher: ShownPrice, lower: ShownPrice) -> bool:
    """Two bare amounts side by side: a style sheet strikes the higher one out."""
    adjacent = abs(higher.line.place - lower.line.place) <= 1 and higher.sign == lower.sign
    bare = not any(_WORD.search(price.line.text.replace(price.sign, "")) for price in (higher, lower))
    return adjacent and bare and higher.value * Decimal("0.35") < lower.value < higher.value


def _prices_in(
    line: Line, layout: Layout, distance: int, currency: str | None, language: str | None
) -> Iterator[ShownPrice]:
    text = tidy(line.text)
    amounts = find_amounts(text, currency=currency, language=language)
    money = [amount for amount in amounts if amount.sign] or _bare_price(amounts, text, line)
    for place, amount in enumerate(money):
        before = text[money[place - 1].end if place else 0 : amount.start]
        after = text[amount.end : money[place + 1].start if place + 1 < len(money) else len(text)]
        wordiness = len(before.split()) + len(after.split()) / 2
        label = meanings(" ".join((before or _neighbour(layout, line, -1)).split()[-_LABEL_WORDS:]))
        if place and _opening(before) & {"net", "gross"} and not before.rstrip().endswith(":"):
            # Those words belong to the amount before.
            label -= {"net", "gross"}
        kind = _kind(line, label, _opening(after or _neighbour(layout, line, 1, glued=True)))
        if amount.value:
            score = _score(amount, line, label, distance) - min(3, max(0, wordiness - 3) / 2) - place / 10
            yield ShownPrice(amount.value, kind, score, amount.sign, line)


def _bare_price(amounts: list[Amount], text: str, line: Line) -> list[Amount]:
    """A number with no sign is money only when it stands nearly alone in a price's element."""
    alone = len(amounts) == 1 and len(text) - (amounts[0].end - amounts[0].start) <= 3
    labelled = len(amounts) == 1 and len(text) < 30 and "price" in meanings(text[: amounts[0].start])
    return amounts if labelled or (alone and "price" in line.roles and "button" not in line.roles) else []


def _neighbour(layout: Layout, line: Line, step: int, *, glued: bool = False) -> str:
    """The line before or after, if it is only a label that stands in one small element with this line."""
    place = line.place + step
    if not 0 <= place < len(layout.lines) or place == layout.anchor:
        return ""
    other = layout.lines[place]
    box = line.box
    for _ in range(6):
        if box.parent and not box.first <= place < box.end:
            box = box.parent
    together = box.first <= place < box.end and box.end - box.first <= (2 if glued else 4)
    if "hidden" in other.roles or len(other.text) > 40 or _DIGIT.search(other.text):
        return ""
    marked = other.text.startswith("/") if glued else other.text.endswith(":")
    return other.text if marked or (together and not box.holds_heading) else ""


def _opening(text: str) -> set[str]:
    """The meaning of the phrase that `text` starts with."""
    return {phrase.meaning for phrase in PHRASES.find(words_of(text[:40])) if phrase.start == 0}


def _kind(line: Line, label: set[str], sequel: set[str]) -> Kind:
    if "struck" in line.roles:
        return "former"
    if "net" in label | sequel and "gross" not in label | sequel:
        return "net"
    if "other_amount" in line.roles or "not_the_price" in label or "per_measure" in sequel:
        return "other"
    for said in (label, line.roles):
        for kind in ("former", "regular", "current"):
            if kind in said:
                return "former" if "former" in line.roles else kind
    return "plain"


def _score(amount: Amount, line: Line, label: set[str], distance: int) -> float:
    signs = (
        (2.5, bool(amount.sign)),
        (3.0, "price" in line.roles),
        (1.5, "price" not in line.roles and ("large" in line.roles or bool(label & {"price", "current"}))),
        (0.5, "current" in line.roles),
        (-2.5, line.box.linked),
        (-1.5, "description" in line.roles and "price" not in line.roles),
        (-1.0, "other_stock" in line.roles),
    )
    return 1 + sum(weight for weight, present in signs if present) - math.log2(1 + distance / 3)
