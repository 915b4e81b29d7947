"""The repeating elements of an XML document, one at a time and in flat memory.

The parser is given the document from its root element on. It never sees a DOCTYPE, so no DTD is
loaded and no entity is defined. Slips that lose nothing are repaired; any other fault is `Malformed`.
"""

import html
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from html.entities import html5
from itertools import chain
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from scraping.extract.document import MIB, find_root
from scraping.extract.malformed import Malformed

_MAX_PROLOGUE = 64 * 1024
_MAX_RECORD = 4 * MIB
_MAX_RECORD_DEPTH = 5
_TOO_LONG = f"An XML element is longer than {_MAX_RECORD // MIB} MiB, or is never closed."
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LOOSE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(#?\w{1,32};)?")
_LOOSE_BRACKET = re.compile(r"<(?=[\s\d=])")
_CDATA = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))", re.DOTALL)
_AFTER_THE_END = expat.errors.codes[expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT]


def records(text: Iterator[str], names: Collection[str]) -> Iterator[Element]:
    """Each outermost element whose `local_name` is among `names`."""
    builder = TreeBuilder()
    holder = builder.start("document", {})
    # Without namespace processing, because shops use prefixes that they never declare.
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    pieces = _whole_pieces(_from_root(text))
    unfinished = 0
    for piece in pieces:
        try:
            parser.Parse(_repair(piece), False)
        except expat.ExpatError as error:
            if error.code != _AFTER_THE_END or _continues(holder[0].tag, piece, pieces):
                raise Malformed(f"The XML is broken: {error}.") from None
            break
        finished = _take_finished(holder, names)
        unfinished = 0 if finished else unfinished + len(piece)
        if unfinished > _MAX_RECORD:
            raise Malformed(_TOO_LONG)
        yield from _find(finished, names)
    else:
        try:
            parser.Parse("", True)
        except expat.ExpatError as error:
            raise Malformed(f"The XML is cut short at line {error.lineno}.") from None
    yield from _find(list(holder), names)


@lru_cache(maxsize=1024)
def local_name(tag: str) -> str:
    return tag.rpartition(":")[2].lower()


def text_of(element: Element) -> str:
    return (" ".join(element.itertext()) if len(element) else element.text or "").strip()


def fields_of(record: Element) -> dict[str, str]:
    """The text of the direct children by local name; the first with any text wins."""
    return {local_name(child.tag): text for child in reversed(record) if (text := text_of(child))}


def attributes_of(element: Element) -> dict[str, str]:
    return {name.lower(): value.strip() for name, value in element.items()}


def atom_link(entry: Element) -> str:
    """The page that an Atom entry is about, or nothing."""
    links = (attributes_of(child) for child in entry if local_name(child.tag) == "link")
    pages = (link.get("href", "") for link in links if link.get("rel", "alternate").lower() == "alternate")
    return next(pages, "")


def _take_finished(parent: Element, names: Collection[str]) -> list[Element]:
    """Detaches what the parser is done with: at each level, all but the last child."""
    finished: list[Element] = []
    for _ in range(_MAX_RECORD_DEPTH):
        if not len(parent) or local_name(parent.tag) in names:
            break
        finished += parent[:-1]
        del parent[:-1]
        parent = parent[0]
    return finished


def _find(elements: list[Element], names: Collection[str], depth: int = 0) -> Iterator[Element]:
    for element in elements:
        if local_name(element.tag) in names:
            yield element
        elif depth < _MAX_RECORD_DEPTH:
            yield from _find(list(element), names, depth + 1)


def _continues(root: str, piece: str, rest: Iterator[str]) -> bool:
    """Whether a second document follows the first, and not merely a cache's footer or a script."""
    return any(f"<{root}" in text for text in chain([piece.partition(f"</{root}")[2]], rest))


def _from_root(text: Iterator[str]) -> Iterator[str]:
    start = ""
    for chunk in text:
        start += chunk
        if len(start) > _MAX_PROLOGUE:
            break
    root = find_root(start)
    if root is None:
        raise Malformed("The XML has no root element.")
    # Blank lines stand in for what is dropped, so that errors name the right line.
    yield "\n" * start.count("\n", 0, root.start("tag")) + start[root.start("tag") :]
    yield from text


def _whole_pieces(text: Iterator[str]) -> Iterator[str]:
    """The text, cut only where no reference or CDATA section is open."""
    held = ""
    for chunk in text:
        held += chunk
        cut = held.rfind("<![CDATA[")
        if cut < 0 or held.find("]]>", cut) >= 0:
            cut = held.rfind(">") + 1
        yield held[:cut]
        held = held[cut:]
        if len(held) > _MAX_RECORD:
            raise Malformed(_TOO_LONG)
    yield held


def _repair(piece: str) -> str:
    piece = _FORBIDDEN.sub("", piece)
    if not (_LOOSE_AMPERSAND.search(piece) or _LOOSE_BRACKET.search(piece)):
        return piece
    parts = _CDATA.split(piece)
    parts[::2] = [_LOOSE_BRACKET.sub("&lt;", _LOOSE_AMPERSAND.sub(_escape, part)) for part in parts[::2]]
    return "".join(parts)


def _escape(match: re.Match[str]) -> str:
    """HTML's references become their characters; anything else after an ampersand is plain text."""
    name = match[1] or ""
    text = html.unescape(match[0]) if name.startswith("#") else html5.get(name, match[0])
    return html.escape(_FORBIDDEN.sub("", text))
