"""A barcode or brand that only the page's embedded data holds, in a script or an attribute."""

import re
from collections.abc import Iterator
from itertools import islice

from scraping.extract.markup.embedded_json import unescape
from scraping.extract.markup.plain_text import one_line
from scraping.extract.page import Page
from scraping.gtin import valid_gtin
from scraping.item import Item

_QUOTE = r"""(?:\\{0,3}["']|&quot;)"""
# After the key: `": "`, or `", "value": ["` where the key is a specification's label.
_TO_VALUE = rf"{_QUOTE}?(?:\s?[:=]|,\s?{_QUOTE}values?{_QUOTE}:)\s?\[?"
# Each starts with plain letters, which makes searching a large page quick.
_BARCODES = [
    re.compile(rf"{key}(?<![a-z]{key})\w{{0,5}}{_TO_VALUE}{_QUOTE}?(\d{{8,14}})(?!\d)")
    for name in ("gtin", "ean", "upc", "barcode")
    for key in (name, name.upper(), name.title())
]
_BRAND = re.compile(
    rf"rand(?<=[bB]rand)(?:_?[nN]ame)?{_TO_VALUE}(?:\{{[^{{}}]{{0,100}}?name{_QUOTE}:\s?)?"
    rf"{_QUOTE}([^\"<>{{}}]{{2,60}}?){_QUOTE}\s?[,}}\]>]"
)
# Characters between a value and the product's name or SKU, for both to be in one record.
_REACH = 4000
_MAX_MATCHES = 50


def embedded_gtin(page: Page, item: Item, names: list[str]) -> str | None:
    """The page's only barcode, by any of the product's names. Several are variants' or other products'."""
    matches = [match for pattern in _BARCODES for match in _first(pattern, page) if valid_gtin(match[1])]
    is_alone = len({match[1].lstrip("0") for match in matches}) == 1 and not item.variants
    return (
        valid_gtin(matches[0][1]) if is_alone and any(_is_beside(m, item, *names) for m in matches) else None
    )


def embedded_brand(page: Page, item: Item) -> str | None:
    """The page's only brand, or the one of several that the product's name starts with."""
    found = [(name, match) for match in _first(_BRAND, page) if (name := one_line(unescape(match[1])))]
    names = {name.casefold() for name, _ in found}
    title = (item.title or "").casefold()
    own = (
        name
        for name, match in found
        if title.startswith(f"{name.casefold()} ") or (len(names) == 1 and _is_beside(match, item))
    )
    # Analytics tags fill in the category where a shop has no brands.
    return next((name for name in own if not name.isdigit() and f'ategory":"{name}"' not in page.text), None)


def _first(pattern: re.Pattern[str], page: Page) -> Iterator[re.Match[str]]:
    return islice(pattern.finditer(page.text), _MAX_MATCHES)


def _is_beside(match: re.Match[str], item: Item, *names: str) -> bool:
    around = match.string[max(0, match.start() - _REACH) : match.end() + _REACH]
    starts = (name[:30] for name in (item.title or "", *names))
    return any(mark in around for mark in (item.sku, item.external_id, *starts) if mark)
