"""A saved file's bytes as text with plain line ends."""

import codecs
import re
import unicodedata

from sources.importing.report import Unreadable

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BINARY = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"{\\rtf")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_HIGH_BYTE = re.compile(rb"[\xc0-\xff]")
_HIGH_WORD = re.compile(rb"[\xc0-\xff]{3,}")


def decode(data: bytes) -> str:
    if data.startswith(_BINARY):
        raise Unreadable(1, "This is a workbook, a document or an archive. Save it as CSV or plain text.")
    text = _INVISIBLE.sub("", data.decode(_encoding(data), errors="replace")).replace("\u00a0", " ")
    return unicodedata.normalize("NFC", _CODE_FENCE.sub("", re.sub(r"\r*\n|\r", "\n", text)))


def _encoding(data: bytes) -> str:
    if marked := next((name for mark, name in _MARKS.items() if data.startswith(mark)), None):
        return marked
    if data.count(0) > len(data) / 5:
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    if len(data.decode(errors="ignore").encode()) >= (len(data) + len(data.decode("ascii", "ignore"))) / 2:
        # Most bytes beyond ASCII are valid UTF-8, so the rest are damage and cost only their rows.
        return "utf-8"
    # Too little text for a statistical guess: Cyrillic fills whole words, Western accents stand alone.
    in_words = sum(map(len, _HIGH_WORD.findall(data)))
    return "cp1251" if in_words > len(_HIGH_BYTE.findall(data)) / 2 else "cp1252"
