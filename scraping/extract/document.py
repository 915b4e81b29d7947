"""A body that may be too big for memory, read as a stream of text: unpacked, decoded and capped."""

import codecs
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from scraping.extract.encoding import evident_encoding, find_encoding
from scraping.extract.malformed import Malformed
from scraping.response import Response

MIB = 1024 * 1024
GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 64 * 1024
# A .gz file that the server packs again has two layers; none has a reason for more than three.
_GZIP_LAYERS = 3
_ROOT = re.compile(
    r"""
    # A script's warnings, printed ahead of the declaration.
    (?> (?: (?= \s*+ (?:[^<] | <(?:br|b|p|div|pre|font)\b) ) .{1,2000}? (?=<\?xml\s) )? )
    (?> (?: [\s\ufeff\x00]+ | <\?.*?> | <!--.*?--> | <!doctype [^\[>]*+ (?:\[.*?\]\s*)? > )* )
    (?P<tag> < (?:[\w.-]+:)? (?P<name>[\w.-]+) )
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


class Document:
    """Building one reads only the first bytes, and never fails."""

    def __init__(self, response: Response) -> None:
        self.response = response
        self.url = response.url
        start = b""
        with suppress(Malformed):
            for chunk in self.unpacked(MIB):
                start += chunk
                if len(start) >= _CHUNK:
                    break
        # Good for recognising a format only: letters outside ASCII may be wrong.
        self.head = start.decode(evident_encoding(start) or "latin-1", "replace").lstrip("\ufeff \t\r\n")
        root = find_root(self.head)
        self.root = root["name"].lower() if root else None

    def unpacked(self, limit: int) -> Iterator[bytes]:
        chunks: Iterator[bytes] = iter(partial(self.response.open().read, _CHUNK), b"")
        for _ in range(_GZIP_LAYERS):
            chunks = _capped(_gunzip(chunks), limit)
        return chunks

    def text(self, limit: int) -> Iterator[str]:
        chunks = self.unpacked(limit)
        declaration = b""
        # Plain ASCII says nothing of the encoding, so the choice waits for the first other byte.
        for chunk in chunks:
            if not chunk.isascii() or (not declaration and evident_encoding(chunk)):
                yield from self._decode(declaration, chunk + next(chunks, b""), chunks)
                return
            declaration = declaration or chunk[:1024]
            yield chunk.decode("ascii")

    def _decode(self, declaration: bytes, sample: bytes, rest: Iterator[bytes]) -> Iterator[str]:
        encoding = find_encoding(declaration + sample, self.response.headers.get("content-type", ""))
        decoder = codecs.getincrementaldecoder(encoding)("replace")
        yield decoder.decode(sample).lstrip("\ufeff")
        yield from map(decoder.decode, rest)


def find_root(text: str) -> re.Match[str] | None:
    """An XML document's first element: group `tag` is where it begins, and `name` has no prefix."""
    return _ROOT.match(text)


def _gunzip(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Unpacks gzip, of one member or several, and passes anything else through."""
    data = next(chunks, b"")
    if not data.startswith(GZIP_MAGIC):
        yield from chain([data], chunks)
        return
    while data.startswith(GZIP_MAGIC):
        member = zlib.decompressobj(wbits=31)
        while not member.eof:
            data = data or next(chunks, b"")
            try:
                unpacked = member.decompress(data, _CHUNK)
            except zlib.error as error:
                raise Malformed(f"The gzip data is damaged ({error}).") from None
            if unpacked:
                yield unpacked
            elif not data:
                raise Malformed("The gzip data is cut short.")
            data = member.unconsumed_tail
        data = member.unused_data
        if len(data) < len(GZIP_MAGIC):
            data += next(chunks, b"")


def _capped(chunks: Iterator[bytes], limit: int) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise Malformed(f"The document is larger than {limit // MIB} MiB.")
        yield chunk
