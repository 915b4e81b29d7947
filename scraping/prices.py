"""Amounts of money as the world's shops write them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from babel.core import Locale, UnknownLocaleError, get_global
from babel.numbers import get_decimal_symbol

from scraping import currencies

# Longer text is prose, and a larger number is a code.
MAX_TEXT = 1000
MAX_PRICE = Decimal(10**12)

_DECIMALS = {code: digits for code, (digits, *_) in get_global("currency_fractions").items()}
_THREE_DECIMALS = frozenset(code for code, digits in _DECIMALS.items() if digits == 3)
# CLDR still counts the cents of three currencies whose shops do not.
_NO_DECIMALS = frozenset(code for code, digits in _DECIMALS.items() if not digits) | {"COP", "HUF", "IDR"}

_PLAIN = str.maketrans(
    dict(zip("٫٬،⹁，．’ʼ`＄￥￡￦−–—‒", ".,,,,.'''$¥£₩----", strict=True))
    | dict.fromkeys("\u200b\u200e\u200f\u061c\u202a\u202b\u202c\u2060\u2066\u2067\u2069\ufeff\u00ad")
)
_RAISED_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_RAISED_CENTS = re.compile(r"(?<=\d)[.,]? ?([⁰¹²³⁴-⁹]{2})")
# 19€99, 19, 99 €, and € 19 99 when nothing else is said.
_SPLIT_CENTS = re.compile(
    r"(?<![\d€$£.,])(?P<whole>\d[\d.]{0,9}) ?(?P<sign>€) ?,?(?P<cents>\d\d)(?![\d%]|[.,]\d| ?[€%]| \w{4})"
    r"|(?<=\d)(?: ?[.,] | [.,])(?P<spaced>\d\d)(?![\d%]|[.,]\d)(?= ?(?:[^\s\d]{1,4})?$)"
)
_BARE_CENTS = re.compile(r"([^\d\s]{0,4} ?\d[\d.,]{0,9}(?<![.,]\d\d)(?<=\d)) (\d\d)( ?[^\d\s%]{0,4})")
# "-,99 €" is 0,99 €.
_DASH_FOR_ZERO = re.compile(r"(?<![\d.,-])--?(?=[.,]\d\d(?!\d))")
# 1万2000円, and 1만 2,000원.
_MYRIADS = re.compile(r"(?<![\d.,])(\d{1,4})[万萬만] ?(\d,\d{3}|\d{1,4})(?![\d.,])([千천])?")
_NUMBER = re.compile(
    r"(?:\d{1,3}(?P<group>[ .,'])\d{3}(?:(?P=group)\d{3})*(?!\d)|\d{1,2}(?:,\d\d){1,4},\d{3}(?!\d)|\d+"
    r"|(?<![\w.,/])(?=\.\d\d(?!\d)))(?:[.,]\d+)*"
)
_SIGN_BEFORE = re.compile(rf"({currencies.SIGN})(?:\.? ?|: )$")
_SIGN_AFTER = re.compile(rf"(?:[.,]-{{1,2}})? ?(?:de )?({currencies.SIGN})")
_MULTIPLIER = re.compile(
    rf" ?({'|'.join(sorted(currencies.MULTIPLIERS, key=len, reverse=True))})(?:\.|(?![a-zà-ÿа-я\d])|(?=đ))",
    re.IGNORECASE,
)
_NO_CENTS = re.compile(r"[.,]-{1,2}(?!\d)")
# A hundredth of the local currency. The letters are words elsewhere, so each needs its own currencies.
_CENT_SIGN = re.compile(r"(?P<any> ?¢)|(?P<GBP>p| ?pence)\b|(?P<EUR>c| ?[cC]ents?)\b")
_CENT_MONEY = {"EUR": "€", "GBP": "£"} | dict.fromkeys(("USD", "CAD", "AUD", "NZD", "SGD"), "$")
_RANGE = re.compile(r" ?(?:-|~|〜|to|bis|à|a|до|do|tot) ?", re.IGNORECASE)
# What may come before a range. "Pack of 2 - 20 €" is none.
_RANGE_START = re.compile(r"(?:^|:|\b(?:from|de|desde|от|von|da|od|van)) ?$", re.IGNORECASE)
_NEGATIVE = re.compile(r"(?:^|[ (:])-$")
_MACHINE_NUMBER = re.compile(r"\d{1,13}(?:\.(\d{1,20}))?")


class Amount(NamedTuple):
    value: Decimal
    # As written, or empty. For pence and cents it is the sign of their currency; for "19,-" it is ",-".
    sign: str
    # Its place in the `tidy` text, sign included.
    start: int
    end: int


def parse_price(text: str, *, currency: str | None = None, language: str | None = None) -> Decimal | None:
    """The first price in a shop's text, or the low end of a range. Zero is a placeholder, not a price."""
    amounts = find_amounts(tidy(text), currency=currency, language=language)
    first = next((amount for amount in amounts if amount.sign), amounts[0] if amounts else None)
    return (first.value or None) if first else None


def parse_stated_price(value: object, *, currency: str | None = None) -> Decimal | None:
    """A price from markup or a script, where a lone dot is a decimal point whatever the language."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        return None
    text = str(value).strip()
    number = _MACHINE_NUMBER.fullmatch(text)
    if not number:
        return parse_price(text, currency=currency) if isinstance(value, str) else None
    decimals = number[1] or ""
    if len(decimals) == 3 and currency in _NO_DECIMALS and text.index(".") <= 3:
        return parse_price(text, currency=currency)
    price = Decimal(text)
    if len(decimals) > 2 and currency not in _THREE_DECIMALS:
        # Float noise, padding and unrounded tax; but small parts are really priced in fractions of a cent.
        price = round(price, 2) if price >= 1 or round(price, 4) == round(price, 2) else round(price, 4)
    return price if 0 < price < MAX_PRICE else None


def valid_old_price(old: Decimal | None, price: Decimal | None) -> Decimal | None:
    """An old price counts only if it is above the price."""
    return old if old and price and old > price else None


def find_currency(text: str, *, language: str | None = None, host: str = "") -> str | None:
    """The ISO code of the currency that `text` names. The page's language and host settle `$` or `kr`."""
    text = tidy(text)
    if code := currencies.currency_code(text):
        return code
    local = next(iter(currencies.local_currencies(language, host)), None)
    beside = [amount.sign for amount in find_amounts(text, currency=local) if amount.sign.strip(",-")]
    signs = beside[:1] + currencies.signs_in(text)
    if not signs:
        return None
    # "$20 CAD": a code narrows the sign down.
    meanings = currencies.currencies_of(signs[0], local)
    return next((s for s in signs if s in meanings), None) or currencies.resolve_sign(
        signs[0], language, host
    )


def tidy(text: str) -> str:
    """`text` with plain spaces and punctuation, and with split cents joined to their amount."""
    text = " ".join(text[: 20 * MAX_TEXT].translate(_PLAIN).split())[:MAX_TEXT]
    text = _RAISED_CENTS.sub(lambda cents: "." + cents[1].translate(_RAISED_DIGITS), text)
    text = _MYRIADS.sub(_join_myriads, _DASH_FOR_ZERO.sub("0", text))
    if bare := _BARE_CENTS.fullmatch(text):
        return f"{bare[1]}.{bare[2]}{bare[3]}" if currencies.signs_in(text) else text
    return _SPLIT_CENTS.sub(_join_cents, text)


def find_amounts(text: str, *, currency: str | None = None, language: str | None = None) -> list[Amount]:
    """Every number in a `tidy` text that could be money: no percentage and nothing negative."""
    amounts = list(_amounts(text, currency, language))
    if len(amounts) > 1:
        low, high = amounts[:2]
        is_range = _RANGE.fullmatch(text, low.end, high.start) and _RANGE_START.search(text[: low.start])
        if is_range and not low.sign and low.value < high.value:
            amounts[0] = low._replace(sign=high.sign)
    return amounts


def _amounts(text: str, currency: str | None, language: str | None) -> Iterator[Amount]:
    taken = 0
    for number in _NUMBER.finditer(text):
        sign, start, end, power = _money_round(text, number, taken, currency)
        taken = end
        if text[end : end + 2].lstrip().startswith("%") or _NEGATIVE.search(text, max(0, start - 2), start):
            continue
        signed = next(iter(currencies.currencies_of(sign, currency)), None) if sign else None
        if (value := _value(number[0], signed, currency, language)) is None:
            continue
        if power:
            value = value * 10**power if power > 0 else value.scaleb(power)
        if value < MAX_PRICE:
            yield Amount(value, sign, start, end)


def _money_round(
    text: str, number: re.Match[str], taken: int, currency: str | None
) -> tuple[str, int, int, int]:
    """A number's sign, where the amount starts and ends, and the power of ten that its words give it."""
    start, end = number.span()
    word = _MULTIPLIER.match(text, end)
    if word and (power := currencies.MULTIPLIERS.get(word[1].lower())):
        found = _sign_beside(text, start, word.end(), taken, currency)
        # "$499 4K" and "$20 K-Cups" hold no thousands.
        if found[0] and not (len(word[1]) < 3 and word[0].isascii() and text[word.end() :][:1] == "-"):
            return *found, power
    sign, first, last = _sign_beside(text, start, end, taken, currency)
    if not sign and end - start < 3 and (cents := _CENT_SIGN.match(text, end)):
        money = _CENT_MONEY.get(currency or "", "$" if cents["any"] else "")
        if money and (cents["any"] or (money == "£") == bool(cents["GBP"])):
            return money, start, cents.end(), -2
    if dash := _NO_CENTS.match(text, last):
        return sign or ",-", first, dash.end(), 0
    return sign, first, last, 0


def _join_myriads(match: re.Match[str]) -> str:
    return str(int(match[1]) * 10_000 + int(match[2].replace(",", "")) * (1000 if match[3] else 1))


def _join_cents(match: re.Match[str]) -> str:
    return f".{match['spaced']}" if match["spaced"] else f"{match['whole']},{match['cents']} {match['sign']}"


def _sign_beside(text: str, start: int, end: int, taken: int, currency: str | None) -> tuple[str, int, int]:
    if before := _SIGN_BEFORE.search(text, max(taken, start - 10), start):
        return before[1], before.start(), end
    # In "2 $5.00" the sign belongs to the next number.
    if (after := _SIGN_AFTER.match(text, end)) and not (
        text[end] == " " and text[after.end() : after.end() + 1].isdigit() and after[1] in "$£¥€"
    ):
        return after[1], start, after.end()
    for sign in currencies.local_signs(currency):
        if before := re.compile(rf"(?<!\w){re.escape(sign)}\.? ?$").search(
            text, max(taken, start - 8), start
        ):
            return sign, before.start(), end
        if after := re.compile(rf" ?{re.escape(sign)}(?!\w)").match(text, end):
            return sign, start, after.end()
    return "", start, end


def _value(number: str, signed: str | None, currency: str | None, language: str | None) -> Decimal | None:
    *groups, last = re.split(r"[ .,']", number)
    if not groups:
        return Decimal(last)
    marks = re.findall(r"[ .,']", number)
    if len(groups) > 1 and any(len(group) not in (2, 3) for group in groups[1:]):
        return None
    if len(groups) > 1 and len(groups[-1]) != 3 and len(last) != 3:
        # A date or a version.
        return None
    if len(last) == 3 and _groups_thousands(groups[0], marks, {signed, currency}, language):
        return Decimal("".join(groups) + last)
    return Decimal(f"{''.join(groups) or 0}.{last}")


@lru_cache(maxsize=256)
def _decimal_mark(language: str | None) -> str:
    try:
        return get_decimal_symbol(Locale.parse(language or "en", sep="-"))
    except (UnknownLocaleError, ValueError):
        return "."


def _groups_thousands(first: str, marks: list[str], codes: set[str | None], language: str | None) -> bool:
    """Whether the last mark, which has three digits after it, groups thousands or starts the decimals."""
    if marks[-1] in " '" or len(marks) > 1:
        return marks[-1] == marks[0] or marks[-1] in " '"
    if len(first) > 3 or not int(first):
        return False
    if codes & _THREE_DECIMALS:
        return marks[0] == "," and "TND" not in codes and _decimal_mark(language) != ","
    english = (language or "").startswith("en")
    return not (marks[0] == "." and english and None not in codes and codes <= {"USD", "GBP"})
