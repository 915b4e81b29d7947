"""The amounts of money in a card's or page's texts, each with its kind and its score as the price."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Literal, cast

from selectolax.lexbor import LexborNode

from scraping import currencies
from scraping.extract import evidence
from scraping.extract.page import Page
from scraping.extract.pricing.elements import Element, Elements, is_chosen_option
from scraping.extract.pricing.fragments import ShownText, is_lone_sign, join_fragments
from scraping.extract.pricing.labels import AmountInText, is_other_amount, read_labels, says_price
from scraping.extract.pricing.tiers import mark_bulk_prices
from scraping.prices import Amount, find_amounts, tidy

# "conditional" is for members, subscribers or bulk buyers; "other" is an instalment, a saving or a charge.
Kind = Literal["plain", "current", "regular", "net", "former", "conditional", "per_measure", "other"]

_NOT_PAYABLE: tuple[Kind, ...] = ("other", "per_measure", "conditional", "former")
_DIGIT = re.compile(r"\d")
# "S/" is the sign of the Peruvian sol, but "S/4HANA" is a name.
_REST_OF_A_NAME = re.compile(r"(?<=\d)(?<![.,]\d\d)(?!OFF)[A-Z]{3,}")
_MAX_TEXT = 200
_MAX_PRICE_TEXT = 60
_MAX_AMOUNTS = 200
# Lines between the amounts of one price block.
BLOCK = 5


@dataclass(slots=True, eq=False)
class ShownAmount:
    value: Decimal
    sign: str
    kind: Kind
    # False when only a neighbouring element or a wrapper's name suggests the kind.
    is_sure: bool
    score: float
    observed: dict[str, float]
    sighting: AmountInText
    # Whether it stands in the chosen one of several options. None if in no option.
    is_chosen: bool | None

    @property
    def node(self) -> LexborNode:
        return self.sighting.text.node

    @property
    def line(self) -> int:
        return self.sighting.text.line

    @property
    def is_payable(self) -> bool:
        return self.kind not in _NOT_PAYABLE or not self.is_sure

    @property
    def is_bare(self) -> bool:
        return self.sighting.other_words < 1

    @property
    def is_one_of_several(self) -> bool:
        """It is one size's, seller's or quantity's, which need not be what the page offers."""
        if self.is_chosen is not None:
            return not self.is_chosen
        is_worded = self.sighting.other_words + self.sighting.other_words_nearby > 0
        in_row = any(outer.tag in ("li", "label", "button") for outer in self.sighting.element.lineage()[:3])
        return (is_worded and in_row) or self.is_called("from") or self.is_called("second_hand")

    def has(self, *observations: str) -> bool:
        return any(map(self.observed.get, observations))

    def observe(self, **observed: float) -> None:
        """Adds evidence that only the caller has, such as what the other cards show."""
        self.observed |= observed
        self.score = evidence.score(evidence.PRICE, **self.observed)

    def is_called(self, meaning: str) -> bool:
        return meaning in self.sighting.said or meaning in self.sighting.said_nearby

    def is_beside(self, other: "ShownAmount") -> bool:
        return abs(self.line - other.line) <= BLOCK


def read_amounts(
    page: Page, texts: Sequence[ShownText], frames: set[int], currency: str | None = None
) -> list[ShownAmount]:
    """In the page's order. `frames` are the ids of the card's nodes, or of those round the page's heading."""
    elements = Elements(page.styles, frames)
    texts = join_fragments(texts, elements)
    currency = currency or page.currencies.likely
    sightings = list(_sightings(texts, elements, currency, page.language))[:_MAX_AMOUNTS]
    read_labels(sightings, texts, elements)
    sightings = mark_bulk_prices(sightings, texts)
    _mark_parts_of_packs(sightings, elements)
    held: defaultdict[Element, set[Decimal]] = defaultdict(set)
    for sighting in sightings:
        for element in sighting.element.lineage() if "range_end" not in sighting.said else ():
            held[element].add(sighting.value)
    several = len({sighting.value for sighting in sightings}) > 1
    amounts = [_weighed(sighting, elements, held, several) for sighting in sightings]
    if {amount.kind for amount in amounts if amount.is_chosen} == {"conditional"}:
        # A subscription that is ticked beforehand does not make the single purchase less the price.
        for amount in amounts:
            amount.is_chosen = None
            amount.observe(option_not_chosen=False)
    return amounts


def _sightings(
    texts: Sequence[ShownText], elements: Elements, currency: str | None, language: str | None
) -> Iterator[AmountInText]:
    for index, shown in enumerate(texts):
        if len(shown.value) > _MAX_TEXT or not _DIGIT.search(shown.value):
            continue
        text, numbers = _numbers(shown.value, currency, language)
        money = [amount for amount in numbers if _is_money(amount, text, currency)]
        if not money and _could_be_price(text, numbers):
            is_labelled = says_price(text[: numbers[0].start]) or (
                index and says_price(texts[index - 1].value)
            )
            is_named = shown.observed.keys() & {"named_price", "stands_out"} or is_labelled
            if is_named or (
                "in_title" not in shown.observed and elements.is_marked(elements.of(shown.node), "price")
            ):
                money = list(numbers)
        for place, amount in enumerate(money):
            before = text[money[place - 1].end if place else 0 : amount.start]
            after = text[amount.end : money[place + 1].start if place + 1 < len(money) else len(text)]
            if amount.value:
                yield AmountInText(
                    amount.value, amount.sign, shown, index, elements.of(shown.node), before, after
                )


def _mark_parts_of_packs(sightings: list[AmountInText], elements: Elements) -> None:
    """In "$12.00, $2.00 each" the second amount is a unit price. Alone, "$2.00 each" is the price."""
    for one, other in pairwise(sightings):
        piece, pack = sorted((one, other), key=lambda sighting: sighting.value)
        count = round(pack.value / piece.value)
        is_share = count > 1 and abs(pack.value / count - piece.value) <= Decimal("0.01")
        is_plain = not (pack.said | pack.said_nearby) & {"per_piece", "former", "regular", "other"}
        if (
            is_share
            and is_plain
            and "per_piece" in piece.said | piece.said_nearby
            and not elements.is_marked(pack.element, "struck")
        ):
            piece.said.add("per_measure")


@lru_cache(maxsize=8192)
def _numbers(value: str, currency: str | None, language: str | None) -> tuple[str, tuple[Amount, ...]]:
    text = tidy(value)
    return text, tuple(find_amounts(text, currency=currency, language=language))


def _is_money(amount: Amount, text: str, currency: str | None) -> bool:
    sign = amount.sign
    is_alone = amount.end - amount.start >= len(text) - 1
    if sign and text[amount.end - 1] in "pc" and text[amount.start].isdigit() and amount.value < 1:
        # "24p" in a name is a frame rate.
        return len(text) < 25
    if (rest := _REST_OF_A_NAME.match(text, amount.end)) and not currencies.currency_code(rest[0]):
        return False
    if not sign or not currencies.is_also_a_word(sign):
        return bool(sign) and (len(sign) > 1 or not sign.isascii() or not sign.isalpha() or len(text) < 25)
    return currency in currencies.currencies_of(sign, currency) or (
        is_alone and not sign.islower() and len(sign) < 3
    )


def _could_be_price(text: str, numbers: Sequence[Amount]) -> bool:
    """One number with at most a short label, and what may be a sign that is not known."""
    if len(numbers) != 1:
        return False
    before, after = text[: numbers[0].start].strip(), text[numbers[0].end :].strip()
    if numbers[0].sign:
        return len(text) < 30
    is_sign_after = (
        len(after) <= 5 and "%" not in after and not after.endswith(")") and not _DIGIT.search(after)
    )
    return is_sign_after and not _DIGIT.search(before) and (len(before) <= 4 or says_price(before))


def _weighed(
    sighting: AmountInText, elements: Elements, held: dict[Element, set[Decimal]], several: bool
) -> ShownAmount:
    marks, outer_marks = _marks(sighting.element, elements, held)
    said, nearby = sighting.said, sighting.said_nearby
    kind, is_sure = _kind(said, nearby, marks, outer_marks)
    is_named = "price" in marks or bool(sighting.text.observed.get("named_price"))
    if not several and is_named and kind not in said | nearby and "struck" not in marks:
        # A name such as `price-and-delivery` cannot rule out the only amount there is.
        is_sure = kind not in _NOT_PAYABLE
    is_chosen = is_chosen_option(sighting.element) if several else None
    doubted = kind in _NOT_PAYABLE and not is_sure
    observed = sighting.text.observed | {
        "number": 1,
        "signed": bool(sighting.sign),
        "named_price": is_named,
        "stands_out": not is_named and _stands_out(sighting, marks),
        "on_its_own": not is_named and bool(sighting.sign) and not (sighting.before or sighting.after),
        "called_current": kind == "current",
        "wordy": min(1, max(0, sighting.other_words - 2) / 6),
        "label_nearby": doubted and kind in nearby | {"former"},
        "named_otherwise": doubted and kind not in nearby | {"former"},
        "second_hand": "second_hand" in said | nearby,
        "option_not_chosen": is_chosen is False,
    }
    if is_named:
        observed.pop("in_description", None)
    score = evidence.score(evidence.PRICE, **observed)
    return ShownAmount(sighting.value, sighting.sign, kind, is_sure, score, observed, sighting, is_chosen)


def _stands_out(sighting: AmountInText, marks: set[str]) -> bool:
    is_large = "large" in marks and len(sighting.text.value) < 15
    is_labelled = not {"price", "current"}.isdisjoint(sighting.said | sighting.said_nearby)
    return is_large or is_labelled or "stands_out" in sighting.text.observed


def _marks(
    element: Element, elements: Elements, held: dict[Element, set[Decimal]]
) -> tuple[set[str], set[str]]:
    """The marks of the amount's own elements, and those of wrappers that may be about more than it."""
    marks: set[str] = set()
    outer_marks: set[str] = set()
    for outer in element.lineage():
        own = elements.marks(outer)
        if not marks.isdisjoint(("current", "regular", "former")):
            own -= {"current", "regular", "former"} if "current" in marks else {"current"}
        if len(held.get(outer, ())) > 1:
            # The name of an element round several amounts does not say which of them it is about.
            marks |= own & {"price"}
            outer_marks |= own & {"conditional", "other"} if "price" not in own else own & {"conditional"}
        elif "price" in marks:
            marks |= own - {"other", "per_measure", "conditional"}
            outer_marks |= own
        else:
            marks |= own
    return marks, outer_marks


def _kind(said: set[str], nearby: set[str], marks: set[str], outer_marks: set[str]) -> tuple[Kind, bool]:
    if said & {"negative", "range_end"}:
        return "other", True
    if "struck" in marks and "per_measure" not in said | marks:
        return "former", True
    for kind in _NOT_PAYABLE:
        if kind in said:
            return kind, True
    for kind in _NOT_PAYABLE:
        if kind in marks:
            # Some shops call their only price the unit price, or the old one.
            return kind, kind in ("other", "conditional") or kind in nearby
    for kind in _NOT_PAYABLE:
        if kind in nearby | outer_marks and "regular" not in said | nearby:
            return kind, False
    for source in (said, nearby, marks):
        if "net" in source and "gross" not in said | source:
            return "net", True
    found = (kind for source in (said, nearby, marks) for kind in ("regular", "current") if kind in source)
    return cast(Kind, next(found, "plain")), True


@lru_cache(maxsize=8192)
def looks_like_price(text: str, is_named: bool, currency: str | None) -> bool:
    """Whether a text is a price, or a piece of one. `is_named`: its element is named for a price."""
    if len(text) > _MAX_PRICE_TEXT:
        return False
    if not _DIGIT.search(text):
        return len(text) < 20 and is_lone_sign(text)
    text, numbers = _numbers(text, currency, None)
    if money := next((amount for amount in numbers if _is_money(amount, text, currency)), None):
        return bool(money.value) and not is_other_amount(text[: money.start], text[money.end :])
    return _could_be_price(text, numbers) and (is_named or says_price(text[: numbers[0].start]))


def amounts_in(text: str) -> tuple[str, list[Amount]]:
    """The text made tidy, and the amounts in it that have a currency sign."""
    if not _DIGIT.search(text):
        return text, []
    text, numbers = _numbers(text, None, None)
    return text, [amount for amount in numbers if _is_money(amount, text, None)]


def has_amount(text: str) -> bool:
    return bool(amounts_in(text)[1])
