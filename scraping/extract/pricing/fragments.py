"""The texts of a card or page, with each amount that markup has split (`$`, `12`, `99`) made whole."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborNode

from scraping import currencies
from scraping.extract.pricing.elements import Element, Elements

_SIGN = rf"(?:{currencies.SIGN})\.?"
_NUMBER = r"\d[\d.,' ]{0,14}"
_LONE_SIGN = re.compile(rf"({_SIGN})( ?(?:\*|/.{{0,12}}))?")
# Pence, a multiplier word or a sign that is only known locally.
_LONE_SUFFIX = re.compile(
    rf"[^\W\d]{{1,2}}\.?|¢|[.,][-–—]{{1,2}}|(?i:{'|'.join(currencies.MULTIPLIERS)})\.?(?: ?{_SIGN})?"
)
_STARTS_NUMBER = re.compile(r"\d|[-–]?[.,]\d\d")
_SIGNED_END = re.compile(rf"{_SIGN} ?{_NUMBER}$")
_ENDS_WHOLE = re.compile(
    rf"(?P<head>.{{0,30}}?(?<![\d.,])(?:\d{{1,3}}(?:[ .,']\d{{3}})+|\d+))"
    rf" ?(?P<mark>[.,]?) ?(?P<sign>{_SIGN})?"
)
_CENTS = re.compile(
    rf"(?P<before>{_SIGN})? ?(?P<mark>[.,]?) ?(?P<cents>\d\d|(?<=[.,])\d)"
    rf" ?(?P<after>{_SIGN})?(?P<rest> ?(?:\*|/.*))?"
)
_THOUSANDS = re.compile(r"\d{3}(?!\d).{0,8}")
_LEADING_SIGNS = "$£¥￥₹₩₱₦"
_MAX_FRAGMENT = 20


@dataclass(slots=True, eq=False)
class ShownText:
    value: str
    # The element that holds it.
    node: LexborNode
    # Amounts within a few lines of each other can be one price block. A card is one line.
    line: int = 0
    # What the caller has observed about its place, by the names in `evidence.PRICE`.
    observed: dict[str, float] = field(default_factory=dict)


def join_fragments(texts: Sequence[ShownText], elements: Elements) -> list[ShownText]:
    joined: list[ShownText] = []
    sign_ahead = ""
    for text, following in zip(texts, [*texts[1:], None], strict=False):
        if sign_ahead:
            text, sign_ahead = ShownText(sign_ahead + text.value, text.node, text.line, text.observed), ""
        last = joined[-1] if joined else None
        if len(text.value) > _MAX_FRAGMENT or not _may_be_fragment(text.value):
            joined.append(text)
        elif following and _leads_number(last, text, following, elements):
            sign_ahead = text.value if len(text.value) == 1 else f"{text.value} "
        elif (
            last
            and not _is_whole(last, text, following, elements)
            and (whole := _continued(last, text, elements))
        ):
            has_cents = text.value[-1].isdigit() and elements.is_marked(elements.of(text.node), "cents")
            observed = last.observed | {"stands_out": True} if has_cents else last.observed
            joined[-1] = ShownText(whole, last.node, last.line, observed)
        else:
            joined.append(text)
    return joined


@lru_cache(maxsize=4096)
def _may_be_fragment(value: str) -> bool:
    patterns = (_LONE_SIGN, _LONE_SUFFIX, _CENTS, _THOUSANDS)
    return value in ".," or any(pattern.fullmatch(value) for pattern in patterns)


def is_lone_sign(value: str) -> bool:
    return _LONE_SIGN.fullmatch(value) is not None


def _leads_number(last: ShownText | None, text: ShownText, following: ShownText, elements: Elements) -> bool:
    """Whether `text` is a sign that belongs to the number after it rather than the one before."""
    sign = _LONE_SIGN.fullmatch(text.value)
    is_letters = text.value.isalpha() and text.value[0].isupper() and len(text.value) < 3
    if not ((sign and not sign[2]) or is_letters) or not _STARTS_NUMBER.match(following.value):
        return False
    own, ahead = elements.of(text.node), elements.of(following.node)
    if not sign and not elements.is_marked(own.common_ancestor(ahead), "price"):
        return False
    if last is None or not last.value.rstrip(".,-–")[-1:].isdigit() or _SIGNED_END.search(last.value):
        return True
    behind = own.closeness(elements.of(last.node))
    if behind != own.closeness(ahead):
        return behind < own.closeness(ahead)
    return text.value[-1] in _LEADING_SIGNS and not elements.is_marked(ahead, "cents")


def _is_whole(last: ShownText, text: ShownText, following: ShownText | None, elements: Elements) -> bool:
    """Whether `text` is a number with a sign of its own after it, and so not the cents of `last`."""
    if following is None or not text.value.isdigit():
        return False
    own = elements.of(text.node)
    is_signed = is_lone_sign(following.value) and bool(currencies.signs_in(last.value))
    is_nearer = own.closeness(elements.of(following.node)) > own.closeness(elements.of(last.node))
    return following.value[0] == "%" or (is_signed and is_nearer)


def _continued(last: ShownText, text: ShownText, elements: Elements) -> str | None:
    """The amount that `last` begins and `text` continues, if they are one."""
    if not any(map(str.isdigit, last.value[-8:])):
        return None
    first, second = elements.of(last.node), elements.of(text.node)
    around = first.common_ancestor(second)
    inline = first.block() is second.block()
    if first.depth - around.depth > 3 or not (inline or not around.is_frame or is_lone_sign(text.value)):
        return None
    if is_lone_sign(text.value) or (inline and _LONE_SUFFIX.fullmatch(text.value)):
        return _with_suffix(last.value, text.value)
    whole = _ENDS_WHOLE.fullmatch(last.value)
    if not whole or any(
        elements.is_marked(first, m) != elements.is_marked(second, m) for m in ("struck", "former")
    ):
        return None
    if text.value in ".,":
        return None if whole["sign"] else whole["head"] + text.value
    in_one_price = elements.is_marked(around, "price")
    if not (cents := _CENTS.fullmatch(text.value)):
        is_group = (
            _THOUSANDS.fullmatch(text.value)
            and not whole["sign"]
            and (whole["mark"] or (in_one_price and inline))
        )
        is_group = is_group and not (currencies.signs_in(text.value[3:]) and _SIGNED_END.search(last.value))
        return f"{whole['head']}{whole['mark'] or ' '}{text.value}" if is_group else None
    is_signed = bool(whole["sign"] or _SIGNED_END.search(whole["head"]))
    if is_signed and (cents["before"] or cents["after"]):
        return None
    is_set_apart = elements.is_marked(second, "cents") and (inline or in_one_price)
    is_alone_with = inline and is_signed and _text_of(around) == (last.value + text.value).replace(" ", "")
    if not (
        whole["mark"]
        or cents["mark"]
        or is_set_apart
        or is_alone_with
        or (in_one_price and not cents["before"])
    ):
        return None
    mark = "," if "." in whole["head"][-4:] else "."
    sign = whole["sign"] or cents["before"] or cents["after"] or ""
    return f"{whole['head']}{mark}{cents['cents']} {sign}".rstrip() + (cents["rest"] or "")


def _with_suffix(amount: str, suffix: str) -> str | None:
    if not amount.rstrip(".,-–")[-1:].isdigit():
        return None
    if suffix[0] in _LEADING_SIGNS and _SIGNED_END.search(amount):
        return None
    return amount + suffix if suffix[0] in ".," or suffix in ("p", "c") else f"{amount} {suffix}"


def _text_of(element: Element) -> str:
    return "" if element.is_frame else "".join(element.node.text().split())
