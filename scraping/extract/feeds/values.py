"""Money and pictures as feeds write it."""

import re
from collections.abc import Iterable
from decimal import Decimal

import msgspec

from scraping import urls
from scraping.prices import parse_stated_price

_NUMBER_AND_CODE = re.compile(r"(-?[\d.]+) ?[A-Za-z]{3}")
_RETIRED_CODES = {"RUR": "RUB"}


class FeedImage(msgspec.Struct):
    src: str | None = None


def amount(value: str | float | None, currency: str | None = None) -> Decimal | None:
    """A price such as `159.00` or `159.00 USD`. Zero stands for "ask us"."""
    if isinstance(value, str) and (coded := _NUMBER_AND_CODE.fullmatch(value)):
        value = coded[1]
    return None if not value or str(value).startswith("-") else parse_stated_price(value, currency=currency)


def currency_code(text: str | None) -> str | None:
    code = (text or "").strip().upper()
    return _RETIRED_CODES.get(code, code) if re.fullmatch("[A-Z]{3}", code) else None


def pictures(base: str, addresses: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, (urls.absolute(base, address) for address in addresses))))
