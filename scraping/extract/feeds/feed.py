"""What every feed format is read into."""

from collections.abc import Iterator
from dataclasses import dataclass

from scraping.extract.document import MIB
from scraping.item import Item

MAX_XML_BYTES = 512 * MIB
# JSON feeds come in pages, and a page is parsed whole.
MAX_JSON_BYTES = 64 * MIB


@dataclass(slots=True)
class Feed:
    # Raises Malformed where the document is broken, possibly after some items.
    items: Iterator[Item]
    next_url: str | None = None
