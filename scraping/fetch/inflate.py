"""Decompression in small steps, so that a bomb is stopped before it is in memory."""

import zlib
from collections.abc import Iterator

from scraping.failures import Reason, ScrapeFailure

ACCEPT_ENCODING = "gzip, deflate"

_STEP_BYTES = 256 * 1024
_GZIP_MAGIC = b"\x1f\x8b"
_NOT_ASKED_FOR = ("br", "zstd", "compress")


class Inflater:
    """Undoes a body's Content-Encoding, and the gzip of a file such as sitemap.xml.gz beneath it."""

    def __init__(self, content_encoding: str) -> None:
        declared = content_encoding.lower().replace(",", " ").split()
        for name in _NOT_ASKED_FOR:
            if name in declared:
                detail = f"The response is compressed with {name}, which was not asked for."
                raise ScrapeFailure(Reason.FETCH_FAILED, detail)
        self._outer = _Layer(deflate="deflate" in declared)
        self._inner = _Layer(deflate=False)

    @property
    def compressed(self) -> bool:
        return self._outer.stream is not None

    def feed(self, data: bytes) -> Iterator[bytes]:
        """Yields after every step, even one that gave no bytes, so the caller can keep its deadline."""
        for piece in self._outer.feed(data):
            yield from self._inner.feed(piece)

    def finish(self) -> bytes:
        leftover = b"".join(self._inner.feed(self._outer.finish()))
        return leftover + self._inner.finish()


class _Layer:
    """Servers mislabel gzip both ways, so it is recognised by its first two bytes."""

    def __init__(self, *, deflate: bool) -> None:
        self.stream: zlib._Decompress | None = None
        self._deflate = deflate
        self._plain = False
        self._held = b""

    def feed(self, data: bytes) -> Iterator[bytes]:
        if self._plain:
            yield data
            return
        data, self._held = self._held + data, b""
        while data:
            if self.stream is None or self.stream.eof:
                if len(data) < len(_GZIP_MAGIC):
                    self._held = data
                    break
                window = self._window_bits(data)
                if window is None:
                    # Bytes after a finished stream are padding.
                    self._plain = self.stream is None
                    yield data if self._plain else b""
                    return
                self.stream = zlib.decompressobj(window)
            yield from _steps(self.stream, data)
            data = self.stream.unused_data
        yield b""

    def finish(self) -> bytes:
        if self.stream is None:
            return self._held
        if not self.stream.eof:
            raise ScrapeFailure(Reason.FETCH_FAILED, "The compressed response was cut short.", retryable=True)
        return b""

    def _window_bits(self, data: bytes) -> int | None:
        if data.startswith(_GZIP_MAGIC):
            return 16 + zlib.MAX_WBITS
        if not self._deflate or self.stream is not None:
            return None
        has_zlib_header = data[0] & 0x0F == 8 and int.from_bytes(data[:2]) % 31 == 0
        return zlib.MAX_WBITS if has_zlib_header else -zlib.MAX_WBITS


def _steps(stream: "zlib._Decompress", data: bytes) -> Iterator[bytes]:
    while True:
        try:
            piece = stream.decompress(data, _STEP_BYTES)
        except zlib.error:
            detail = "The compressed response is damaged."
            raise ScrapeFailure(Reason.FETCH_FAILED, detail, retryable=True) from None
        yield piece
        data = stream.unconsumed_tail
        if stream.eof or (not data and len(piece) < _STEP_BYTES):
            return
