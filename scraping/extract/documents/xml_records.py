"""The repeating elements of an XML document, one at a time and in flat memory.

The parser is given the document from its root element on. It never sees a DOCTYPE, so no DTD is
loaded and no entity is defined. Slips that lose nothing are tolerated; any other fault is `Malformed`.
"""

import html
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from html.entities import html5
from itertools import chain

from lxml import etree
from lxml.etree import _Element as Element

from scraping.extract.documents.stream import Malformed, find_root
from scraping.size_caps import MIB

_MAX_RECORD = 4 * MIB
_TOO_LONG = f"An XML element is longer than {_MAX_RECORD // MIB} MiB, or is never closed."
# Left to recover by itself, lxml drops "&" from there on, which turns one product's address into another's.
_UNESCAPED = re.compile(
    r"(<!\[CDATA\[.*?\]\]>)|&(?!(?:amp|lt|gt|quot|apos);)(#?\w{1,32};)?|<(?=[\s\d=])", re.S
)
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def records(text: Iterator[str], names: Collection[str]) -> Iterator[Element]:
    """Each outermost element whose `local_name` is among `names`."""
    first = next(text, "")
    if (root := find_root(first)) is None:
        raise Malformed("The XML has no root element.")
    # Blank lines stand in for what is dropped, so that errors name the right line.
    first = "\n" * first.count("\n", 0, root.start("tag")) + first[root.start("tag") :]
    parser = etree.XMLPullParser(("start", "end"), recover=True, remove_comments=True, remove_pis=True)
    pieces = _whole_pieces(chain([first], text))
    depth = unfinished = 0
    for piece in pieces:
        parser.feed(_FORBIDDEN.sub("", _UNESCAPED.sub(_escape, piece)))
        unfinished += len(piece)
        if fault := next((each for each in parser.feed_error_log if _is_fatal(each)), None):
            raise Malformed(f"The XML is broken at line {fault.line}: {fault.message}.")
        for event, element in parser.read_events():
            is_record = local_name(element.tag) in names
            if event == "start":
                depth += is_record
                continue
            depth -= is_record
            if depth:
                continue
            if (parent := element.getparent()) is None:
                return _refuse_second_document(root["tag"], piece, pieces)
            if is_record:
                yield element
            del parent[: parent.index(element)]
            unfinished = 0
        if unfinished > _MAX_RECORD:
            raise Malformed(_TOO_LONG)
    raise Malformed("The XML is cut short.")


@lru_cache(maxsize=1024)
def local_name(tag: str) -> str:
    return re.split("[}:]", tag)[-1].lower()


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


def _is_fatal(error: etree._LogEntry) -> bool:
    """An undeclared prefix is tolerated, and so is text after the root element."""
    return error.level_name == "FATAL" and error.type_name != "ERR_DOCUMENT_END"


def _refuse_second_document(root_tag: str, piece: str, rest: Iterator[str]) -> None:
    """A cache's footer or a script may follow the root element, but a second root may not."""
    if any(root_tag in text for text in chain([piece.partition(f"</{root_tag[1:]}")[2]], rest)):
        raise Malformed("A second XML document follows the first.")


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


def _escape(match: re.Match[str]) -> str:
    """CDATA stays, HTML's references become their characters, and the rest is plain text."""
    name = match[2] or ""
    return match[1] or html.escape(html.unescape(match[0]) if name[:1] == "#" else html5.get(name, match[0]))
