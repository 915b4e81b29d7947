"""Sitemaps, recognised by content: XML, index, plain text, RSS and Atom."""

import re
from collections.abc import Callable, Iterator
from email.utils import parsedate_to_datetime

from scraping import urls
from scraping.extract.documents.stream import Document
from scraping.extract.documents.xml_records import Element, atom_link, fields_of, local_name, records, text_of
from scraping.extract.feeds.merchant import is_merchant_feed
from scraping.extract.result import Link
from scraping.response import Response

_ABSOLUTE = re.compile(r"https?://", re.IGNORECASE)
_ADDRESS_LIST = re.compile(r"(?>(?:#[^\r\n]*+\s*+)*)https?://[^\s<>]++[ \t]*+(?:[\r\n]|\Z)", re.IGNORECASE)
_SITEMAP_FILE = re.compile(r"sitemap[^?#]{0,200}\.(?:xml|txt)(?:\.gz)?(?:\?|$)", re.IGNORECASE)

# An address as written, and when it last changed.
_Address = tuple[str, str | None]


def read_sitemap(response: Response) -> Iterator[Link] | None:
    """The entries, or None when the body is no sitemap. The iterator raises `Malformed`."""
    document = Document(response)
    if document.root in _XML_FORMATS and not is_merchant_feed(document):
        names, read_entry = _XML_FORMATS[document.root]
        return _links(document, map(read_entry, records(document.text(), names)))
    if _ADDRESS_LIST.match(document.head):
        return _links(document, _text_entries(document))
    return None


def _links(document: Document, entries: Iterator[_Address]) -> Iterator[Link]:
    for address, lastmod in entries:
        if url := _resolve(document.url, address):
            # Some sites list their sitemaps in a urlset.
            is_sitemap = document.root == "sitemapindex" or _SITEMAP_FILE.search(url)
            yield Link(url, "sitemap" if is_sitemap else "product", lastmod)


def _resolve(base: str, address: str) -> str | None:
    # Generators escape twice, or escape inside CDATA.
    address = address.replace("&amp;", "&")
    if _ABSOLUTE.match(address) or address.startswith("/"):
        return urls.absolute(base, address)
    if urls.same_site(f"https://{address}", base):
        return urls.absolute(base, f"//{address}")
    return urls.absolute(base, address) if "/" in address or "." in address else None


def _text_entries(document: Document) -> Iterator[_Address]:
    return ((line, None) for line in map(str.strip, document.lines()) if _ABSOLUTE.match(line))


def _sitemap_entry(record: Element) -> _Address:
    # The prefix must be the entry's own, or a stray image:loc would pass for the page.
    prefix = record.tag.lower().removesuffix(local_name(record.tag))
    fields = {child.tag.lower().removeprefix(prefix): text_of(child) for child in reversed(record)}
    return fields.get("loc") or (record.text or "").strip(), fields.get("lastmod") or None


def _rss_entry(record: Element) -> _Address:
    fields = fields_of(record)
    guid = fields.get("guid", "")
    address = fields.get("link") or (guid if _ABSOLUTE.match(guid) else "")
    try:
        return address, parsedate_to_datetime(fields.get("pubdate", "")).isoformat()
    except (ValueError, OverflowError):
        return address, fields.get("date")


def _atom_entry(record: Element) -> _Address:
    return atom_link(record), fields_of(record).get("updated")


# Root element -> the elements that hold an entry, and their reader.
_XML_FORMATS: dict[str | None, tuple[set[str], Callable[[Element], _Address]]] = {
    "urlset": ({"url", "sitemap", "loc"}, _sitemap_entry),
    "sitemapindex": ({"url", "sitemap", "loc"}, _sitemap_entry),
    "rss": ({"item"}, _rss_entry),
    "rdf": ({"item"}, _rss_entry),
    "feed": ({"entry"}, _atom_entry),
}
