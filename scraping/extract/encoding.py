"""Bytes to text, in a browser's order: byte order mark, header, the document's own label, detection.

Unlike a browser, it sets a label aside when the bytes plainly contradict it.
"""

import codecs
import re
from contextlib import suppress

from w3lib.encoding import read_bom, resolve_encoding

_CHARSET = re.compile(r"""charset\s{0,9}=[\s"']{0,9}([\w.:-]{1,40})""", re.IGNORECASE)
_LABELS = re.compile(
    r"""<!--.*?(?:-->|\Z)|<\?xml[^<>]{0,80}?encoding\s*=\s*["']([\w.:-]{1,40})|(<meta\s[^<>]*)""",
    re.IGNORECASE | re.DOTALL,
)
_LABEL_WINDOW = 32 * 1024
# Labels that browsers know and Python does not.
_ALIASES = {
    "x-cp1251": "cp1251",
    "win-1251": "cp1251",
    "x-mac-cyrillic": "mac-cyrillic",
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "x-sjis": "cp932",
    "x-euc-jp": "euc-jp",
    "x-gbk": "gb18030",
    "iso-8859-8-i": "iso-8859-8",
}
# Python also has codecs such as zlib and unicode-escape, which a page must not be able to choose.
_WEB_ENCODING = re.compile(r"utf-(8|16|32)|cp\d|iso8859|iso2022|koi8|mac-|euc|gb|big5|shift_jis|tis")
_DETECTABLE = [
    *("cp1252", "cp1251", "cp1250", "cp1253", "cp1254", "cp1255", "cp1256", "koi8_r"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949"),
]
_FOREIGN_WORDS = re.compile(rb"[\x80-\xff][^<>\n]{0,200}")
_FOREIGN_RUN = re.compile(rb"[\x80-\xff]{3,}")
_FEW_RUSSIAN_WORDS = re.compile(r"(?>(?:[\x00-\x7f\xa0«»№–—]*+[А-ЯЁ]?[а-яё]++\b){1,30})[\x00-\x7f»]*+")
_ASCII = bytes(range(128))


def decode(body: bytes, content_type: str) -> str:
    # The usual case, in one pass instead of two.
    with suppress(UnicodeDecodeError):
        if not evident_encoding(body) and not (text := body.decode()).isascii():
            return text
    return body.decode(find_encoding(body, content_type), "replace").removeprefix("\ufeff")


def find_encoding(body: bytes, content_type: str) -> str:
    """The codec for a document, of which `body` may be only the beginning."""
    if encoding := evident_encoding(body):
        return encoding
    if not body.isascii() and _is_mostly_utf8(body):
        return "utf-8"
    for label in (_charset(content_type), _own_label(body)):
        encoding = _codec(label)
        if encoding and (body.isascii() or not encoding.startswith("utf")):
            return "utf-8" if encoding.startswith("utf") else encoding
    return "utf-8" if body.isascii() else _detect(body)


def evident_encoding(body: bytes) -> str | None:
    """What the first bytes settle: a byte order mark, or the zeros of UTF-16 without one."""
    if marked := read_bom(body)[0]:
        return marked
    even, odd = body[0:16:2], body[1:16:2]
    if len(odd) == 8 and all(even) and not any(odd):
        return "utf-16-le"
    if len(odd) == 8 and all(odd) and not any(even):
        return "utf-16-be"
    return None


def _is_mostly_utf8(body: bytes) -> bool:
    """Text in another encoding is hardly ever valid UTF-8, but a UTF-8 page may hold a few stray bytes."""
    # Incremental, because a character cut off at the end is evidence of nothing.
    decoder = codecs.getincrementaldecoder("utf-8")
    try:
        return not decoder().decode(body).isascii()
    except UnicodeDecodeError:
        text = decoder("replace").decode(body)
        broken = text.count("\ufffd")
        return len(text) - len(text.encode("ascii", "ignore")) - broken >= max(broken, 1)


def _charset(text: str) -> str | None:
    match = _CHARSET.search(text)
    return match[1] if match else None


def _own_label(body: bytes) -> str | None:
    for match in _LABELS.finditer(body[:_LABEL_WINDOW].decode("latin-1")):
        if label := match[1] or _charset(match[2] or ""):
            return label
    return None


def _codec(label: str | None) -> str | None:
    encoding = label and resolve_encoding(_ALIASES.get(label.lower(), label))
    return encoding if encoding and _WEB_ENCODING.match(encoding) else None


def _detect(body: bytes) -> str:
    # Accents scattered among ASCII letters are too few for statistics; browsers assume this too.
    if 3 * sum(map(len, _FOREIGN_RUN.findall(body))) < len(body.translate(None, _ASCII)):
        return "cp1252"
    sample = b" ".join(_FOREIGN_WORDS.findall(body)[:500])
    # A few words are too few as well.
    if _FEW_RUSSIAN_WORDS.fullmatch(sample.decode("cp1251", "replace")):
        return "cp1251"
    from charset_normalizer import from_bytes  # Slow to import and seldom needed.

    best = from_bytes(sample, cp_isolation=_DETECTABLE, preemptive_behaviour=False).best()
    return best.encoding if best else "cp1252"
