"""Barcodes: EAN, UPC and ISBN."""

import re

_SEPARATORS = re.compile(r"[\s\u2010-\u2015-]")
_GTIN = re.compile(r"[0-9]{8}|[0-9]{12,14}")
_ISBN_10 = re.compile(r"[0-9]{9}[0-9X]")


def valid_gtin(text: str) -> str | None:
    """The digits of a GTIN whose check digit is right, or None."""
    digits = _SEPARATORS.sub("", text)
    if not _GTIN.fullmatch(digits) or not digits.strip("0"):
        return None
    return digits if digits[-1] == _check_digit(digits[:-1]) else None


def isbn_as_gtin(text: str) -> str | None:
    """As `valid_gtin`, but an old ten-character ISBN is also accepted and given in its 13-digit form."""
    isbn = _SEPARATORS.sub("", text).upper()
    if not _ISBN_10.fullmatch(isbn):
        return valid_gtin(text)
    if sum((10 - place) * "0123456789X".index(digit) for place, digit in enumerate(isbn)) % 11:
        return None
    body = "978" + isbn[:9]
    return body + _check_digit(body)


def _check_digit(body: str) -> str:
    total = sum(int(digit) * (1 if place % 2 else 3) for place, digit in enumerate(reversed(body)))
    return str(-total % 10)
