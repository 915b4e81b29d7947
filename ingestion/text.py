"""Shops' text made fit to store and to search."""

import html
import re
import unicodedata

import nh3

_UNSTORABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff\ufffe\uffff]")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
# Letters whose mark is no separate character, and the apostrophes that keyboards lack.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‘": "'"})

_TAGS = "p br ul ol li dl dt dd b strong i em u sub sup h2 h3 h4 blockquote table thead tbody tr th td a"
_BOXES = re.compile(r"</(?:div|section|article|h[156])\s*>", re.IGNORECASE)
_CLEANER = nh3.Cleaner(
    tags=set(_TAGS.split()),
    attributes={"*": set(), "a": {"href"}},
    url_schemes={"http", "https"},
    url_relative="deny",
    link_rel="nofollow noopener noreferrer",
)


def line(text: str, limit: int) -> str | None:
    """One line of plain text with its entities read, or None when nothing is left."""
    text = text[: 8 * limit]
    if "&" in text:
        # Twice, because many shops escape text that was escaped already.
        text = _ENTITY.sub(_character, _ENTITY.sub(_character, text))
    if not text.isprintable():
        text = " ".join(_UNSTORABLE.sub("", text).split())
    elif "  " in text:
        text = " ".join(text.split())
    return text[:limit].strip() or None


def safe_html(text: str, limit: int) -> str | None:
    """The text with only harmless markup left."""
    text = _UNSTORABLE.sub("", text[:limit])
    if "<" in text:
        # Without the space, the words of two dropped boxes would run together.
        text = _CLEANER.clean(_BOXES.sub(r"\g<0> ", text))
    elif "&" in text:
        plain = _UNSTORABLE.sub("", _ENTITY.sub(_character, text))
        text = html.escape(plain, quote=False) if "<" in plain else plain
    return text.strip() or None


def fold(text: str) -> str:
    """Lower case without accents: the form of `Product.search_text`, and so of a query."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0])
