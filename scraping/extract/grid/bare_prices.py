"""Prices that only their surroundings give away: a bare number in a table's price column, or an attribute."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from scraping.extract.grid.roles import PRICE_WORD

_NUMBER = re.compile(r"\d[\d .,]{0,14}")
_PRICE_COLUMN = re.compile(
    rf"(?:{PRICE_WORD}|preço|цена|ціна)\b\W*(?:in )?([A-Z]{{3}}\b|[$€£¥₽])?", re.IGNORECASE
)
_MAX_COLUMNS = 30


def bare_price(node: LexborNode, tag: str, attributes: dict[str, str | None]) -> str | None:
    """Ask only about table cells and elements that are named as prices."""
    child = node.first_child
    if child is None:
        value = attributes.get("data-price") or attributes.get("content") or ""
        return value if _NUMBER.fullmatch(value) else None
    if (
        tag != "td"
        or child.next is not None
        or not _NUMBER.fullmatch(number := (child.text_content or "").strip())
    ):
        return None
    column = _PRICE_COLUMN.match(_column_heading(node))
    return f"{number} {column[1] or ''}".strip() if column else None


def _column_heading(cell: LexborNode) -> str:
    row = cell.parent
    table = row and row.parent and row.parent.parent
    section = table and next((part for part in table.iter() if part.tag in ("thead", "tbody")), None)
    first_row = section and next(section.iter(), None)
    if row is None or first_row is None:
        return ""
    pairs = islice(zip(first_row.iter(), row.iter(), strict=False), _MAX_COLUMNS)
    return next((heading.text().strip() for heading, own in pairs if own.mem_id == cell.mem_id), "")
