"""Refusing markup that has too many elements, or is nested too deeply, to read in good time.

HTML parsers search their open elements at every tag, so their time grows with the square of the depth.
"""

import re
from collections import Counter
from itertools import takewhile

# Large shops' lists have about 15,000 elements, 60 deep.
MAX_ELEMENTS = 150_000
MAX_DEPTH = 1500
# Attributes, and the words in them, of all tags together.
MAX_WORDS_IN_TAGS = 2_000_000
# Formatting left open is copied into every later paragraph.
MAX_OPEN_FORMATTING = 200
# A page with fewer tags than this, most of them closed, parses quickly however it is nested.
_FEW_TAGS = 8000
_FEW_UNCLOSED = 800
_SHORT_TAG = 500
# Each attribute of a tag is compared with all before it.
MAX_ATTRIBUTES = 2000

_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b[^<]*+(?:<(?!/\1)[^<]*+)*(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*)([^<>]*)",
    re.IGNORECASE | re.DOTALL,
)
_NEVER_NESTED = re.compile("a|area|base|br|col|embed|hr|img|input|link|meta|option|p|param|source|track|wbr")
_FORMATTING = frozenset(("b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"))
# These end where the next one starts, together with any plain element left open in them.
_SELF_ENDING = frozenset(("li", "dd", "dt", "td", "th", "tr"))
_PLAIN = _FORMATTING | _SELF_ENDING | {"div", "span"}


class PageTooComplex(ValueError):
    """The message names the limit."""


_TOO_DEEP = f"The page's elements are nested too deeply to read: the limit is {MAX_DEPTH:,} levels."


def check_limits(html: str) -> None:
    tags, closing_tags = html.count("<"), html.count("</")
    if max(tags - closing_tags, tags // 2) > MAX_ELEMENTS:
        raise PageTooComplex(f"The page has too many elements to read: the limit is {MAX_ELEMENTS:,}.")
    if tags < _FEW_TAGS and tags - 2 * closing_tags < _FEW_UNCLOSED and len(html) < _SHORT_TAG * tags:
        return
    stack: list[str] = []
    open_now: Counter[str] = Counter()
    formatting: list[str] = []
    words = 0
    for _, closing, name, attributes in _TAG.findall(html):
        name = name.lower()
        words += len(attributes.split(maxsplit=MAX_WORDS_IN_TAGS))
        is_crowded = len(attributes) > MAX_ATTRIBUTES and _count_attributes(attributes) > MAX_ATTRIBUTES
        if words > MAX_WORDS_IN_TAGS or is_crowded:
            raise PageTooComplex(
                f"The page has too many attributes to read: the limit is {MAX_ATTRIBUTES:,} a tag, "
                f"and {MAX_WORDS_IN_TAGS:,} words in all tags."
            )
        if not name or _NEVER_NESTED.fullmatch(name):
            continue
        if closing:
            if name in _FORMATTING and formatting:
                formatting.pop()
            _close(name, stack, open_now)
        elif not (open_now["svg"] and attributes.endswith("/")):
            if name in _SELF_ENDING and name in takewhile(_PLAIN.__contains__, reversed(stack[-10:])):
                _close(name, stack, open_now)
            stack.append(name)
            open_now[name] += 1
            # Parsers keep only three copies of identical formatting.
            if name in _FORMATTING and formatting.count(attributes) < 3:
                formatting.append(attributes)
            if len(stack) > MAX_DEPTH or len(formatting) > MAX_OPEN_FORMATTING:
                raise PageTooComplex(_TOO_DEEP)


def _count_attributes(attributes: str) -> int:
    return len(re.sub(r"""=\s?(?:"[^"]*"?|'[^']*'?)""", " ", attributes).split(maxsplit=MAX_ATTRIBUTES))


def _close(name: str, stack: list[str], open_now: Counter[str]) -> None:
    while open_now[name]:
        closed = stack.pop()
        open_now[closed] -= 1
        if closed == name:
            return
