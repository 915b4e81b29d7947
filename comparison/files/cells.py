"""Prices and barcodes as spreadsheets hold them. What is unclear raises ValueError, and is never guessed."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from scraping import currencies
from scraping.gtin import isbn_as_gtin
from sources.tables import NumberCell

_NOTHING = {"", "-", "–", "—", "n/a", "na", "none", "null"}
_MONEY = re.compile(
    r"(?P<before>[^\d.,(−-]{0,5}?) ?(?P<number>[\d.,][\d.,'’ ]*?)(?:[.,]-+)? ?"
    r"(?P<after>[^\d.,%-][^\d%]{0,4})?"
)
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WELL_GROUPED = re.compile(r"\d*|\d{1,3}(?:[ '’.,]\d{2,3})*[ '’.,]\d{3}")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?E\+\d\d", re.IGNORECASE)
_MOST = 10**11


def is_empty(cell: str) -> bool:
    return cell.lower() in _NOTHING


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that a file's clear amounts use, if they agree. It settles what 1,299 means."""
    numbers = (
        found["number"] for cell in cells if not isinstance(cell, NumberCell) and (found := _split(cell))
    )
    marks = {_own_mark(number) for number in numbers if not _AMBIGUOUS.fullmatch(number)} - {None}
    return marks.pop() if len(marks) == 1 else None


def read_money(cell: str, mark: str | None) -> tuple[Decimal, str]:
    """The amount, and the currency sign or code that stands beside it."""
    found = _split(cell)
    sign = (found["before"] or found["after"] or "").strip() if found else ""
    if not found or (sign and not currencies_meant(sign)):
        raise ValueError(f"{cell[:40]!r} is not an amount. Write it like 12.50.")
    number = found["number"]
    if isinstance(cell, NumberCell):
        mark = "."
    elif not _AMBIGUOUS.fullmatch(number):
        mark = _own_mark(number)
    elif mark is None:
        whole = re.sub("[.,]", "", number)
        raise ValueError(f"{cell} may mean thousands or a fraction. Write it like {whole} or {whole}.00.")
    whole, _, fraction = number.partition(mark or "#")
    if not _WELL_GROUPED.fullmatch(whole) or not (fraction or whole[-1:]).isdecimal() or len(number) > 30:
        raise ValueError(f"{cell[:40]!r} is not an amount. Write it like 12.50.")
    amount = Decimal(re.sub(r"\D", "", whole) + (f".{fraction}" if fraction else ""))
    if amount >= _MOST:
        raise ValueError(f"{cell[:40]} is too large for a price. Is this the right column?")
    return round(amount, 4 if len(fraction) > 4 else max(len(fraction), 2)), sign


def currencies_meant(sign: str) -> tuple[str, ...]:
    if code := currencies.currency_code(sign.upper()):
        return (code,)
    return tuple(currencies.currencies_of(sign) or currencies.currencies_of(sign.rstrip(".")))


def read_gtin(cell: str) -> str:
    digits = re.sub(r"[.,]0+$", "", unicodedata.normalize("NFKC", cell))
    # Saved again, 4.00638E+12 becomes 4006380000000, and one time in ten its check digit is right.
    if is_scientific(cell) or (len(digits) > 11 and digits.endswith("000000")):
        raise ValueError(
            f"A spreadsheet rounded the GTIN to {cell}. Format the column as text and enter it again."
        )
    # A number loses its leading zeros, which are no part of a GTIN's value.
    gtin = isbn_as_gtin(digits) or (isbn_as_gtin(digits.zfill(12)) if 9 < len(digits) < 12 else None)
    if gtin is None:
        raise ValueError(f"{cell[:40]!r} is not a GTIN: its length or its check digit is wrong.")
    return gtin


def is_scientific(cell: str) -> bool:
    return _SCIENTIFIC.fullmatch(cell) is not None


def _split(cell: str) -> re.Match[str] | None:
    return _MONEY.fullmatch(unicodedata.normalize("NFKC", cell[:60]))


def _own_mark(number: str) -> str | None:
    marks = re.findall("[.,]", number)
    if len(marks) > 1 and len(set(marks)) == 1:
        return "," if marks[0] == "." else "."
    return marks[-1] if marks else None
