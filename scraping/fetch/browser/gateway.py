"""The loopback proxy that carries all of one context's traffic past the address guard.

Interception inside the browser misses redirect hops, WebSockets and workers, and would leave DNS to
Chromium. Here every connection is made by Gifty, to the address that was checked.
"""

import asyncio
from asyncio import StreamReader, StreamWriter
from collections.abc import Mapping
from contextlib import suppress

from scraping.failures import FetchError, ScrapeFailure
from scraping.fetch import dns
from scraping.fetch.connections import cause_of, connect_failure, tls_context
from scraping.fetch.guard import AddressGuard
from scraping.fetch.proxies import Proxy, ProxyFailure
from scraping.fetch.target import Target

Stream = tuple[StreamReader, StreamWriter]

_BUFFER_BYTES = 256 * 1024
_NEXT_ADDRESS_SECONDS = 3
_HEAD_END = b"\r\n\r\n"
_HOP_HEADERS = (b"connection:", b"proxy-connection:", b"keep-alive:", b"proxy-authorization:")
_CLOSE = {"Connection": "close"}
_BROKEN_STREAM = (OSError, EOFError, ValueError, asyncio.LimitOverrunError)


class Gateway:
    def __init__(self, guard: AddressGuard, proxy: Proxy | None) -> None:
        self._guard = guard
        self._proxy = proxy
        self._server: asyncio.Server | None = None
        self._connections: set[asyncio.Task[None]] = set()
        # By host and port. All that Chromium learns is that its connection was closed.
        self.failures: dict[str, FetchError] = {}

    async def open(self) -> str:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=_BUFFER_BYTES)
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def close(self) -> None:
        if self._server:
            self._server.close()
        for connection in self._connections:
            connection.cancel()

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        connection = asyncio.create_task(self._serve((reader, writer)))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, browser: Stream) -> None:
        with suppress(ScrapeFailure, *_BROKEN_STREAM):
            request_line, *headers = await _read_head(browser[0])
            method, address, _ = request_line.decode("latin-1").split(" ")
            target = Target.parse(f"https://{address}" if method == "CONNECT" else address)
            try:
                await self._carry(method, target, headers, browser)
            except ScrapeFailure as failure:
                self.failures[target.authority] = failure

    async def _carry(self, method: str, target: Target, headers: list[bytes], browser: Stream) -> None:
        upstream = await self._connect(target)
        self.failures.pop(target.authority, None)
        try:
            if method == "CONNECT":
                await self._tunnel(target, browser, upstream)
            else:
                await self._forward(method, target, headers, browser, upstream)
        finally:
            upstream[1].transport.abort()

    async def _connect(self, target: Target) -> Stream:
        proxy = self._proxy
        if proxy is None:
            try:
                return await _open(await self._guard.resolve(target.host, target.port), target.port)
            except OSError as error:
                raise connect_failure(target, error) from None
        await self._guard.check_behind_proxy(target.host, target.port)
        try:
            reader, writer = await _open(await dns.lookup(proxy.host), proxy.port)
            if proxy.url.startswith("https:"):
                await writer.start_tls(tls_context(), server_hostname=proxy.host)
        except OSError as error:
            raise proxy.unreachable(cause_of(error)) from None
        return reader, writer

    async def _tunnel(self, target: Target, browser: Stream, upstream: Stream) -> None:
        if self._proxy:
            await _open_tunnel(self._proxy, target, upstream)
        browser[1].write(b"HTTP/1.1 200 OK" + _HEAD_END)
        sending = asyncio.create_task(_pipe(browser[0], upstream[1]))
        try:
            await _pipe(upstream[0], browser[1])
        finally:
            sending.cancel()

    async def _forward(
        self, method: str, target: Target, headers: list[bytes], browser: Stream, upstream: Stream
    ) -> None:
        """One plain request and no more, since a second on this connection could name another host."""
        address = target.url if self._proxy else target.url.removeprefix(target.origin)
        added = _CLOSE | (self._proxy.headers if self._proxy else {})
        upstream[1].write(_head([f"{method} {address} HTTP/1.1".encode(), *headers], added))
        upstream[1].write(await browser[0].readexactly(_content_length(headers)))
        while _status(reply := await _read_head(upstream[0])) < 200:
            continue
        if self._proxy and _status(reply) == 407:
            raise self._proxy.refusal(407)
        browser[1].write(_head(reply, _CLOSE))
        await _pipe(upstream[0], browser[1])


async def _open(addresses: list[str], port: int) -> Stream:
    for address in addresses[:-1]:
        with suppress(OSError):
            async with asyncio.timeout(_NEXT_ADDRESS_SECONDS):
                return await asyncio.open_connection(address, port, limit=_BUFFER_BYTES)
    return await asyncio.open_connection(addresses[-1], port, limit=_BUFFER_BYTES)


async def _open_tunnel(proxy: Proxy, target: Target, upstream: Stream) -> None:
    request_line = f"CONNECT {target.authority} HTTP/1.1".encode()
    upstream[1].write(_head([request_line], {"Host": target.authority, **proxy.headers}))
    try:
        status = _status(await _read_head(upstream[0]))
    except _BROKEN_STREAM:
        raise ProxyFailure(f"{proxy.url} gave no valid answer.") from None
    if status != 200:
        raise proxy.refusal(status)


async def _pipe(reader: StreamReader, writer: StreamWriter) -> None:
    try:
        with suppress(OSError):
            while data := await reader.read(_BUFFER_BYTES):
                writer.write(data)
                await writer.drain()
    finally:
        writer.close()


async def _read_head(reader: StreamReader) -> list[bytes]:
    lines: list[bytes] = []
    while line := (await reader.readuntil(b"\n")).rstrip(b"\r\n"):
        lines.append(line)
        if sum(map(len, lines)) > _BUFFER_BYTES or len(lines) > 1000:
            raise ValueError("The headers are too long.")
    return lines


def _head(lines: list[bytes], added: Mapping[str, str]) -> bytes:
    kept = [line for line in lines if not line.lower().startswith(_HOP_HEADERS)]
    return b"\r\n".join(kept + [f"{name}: {value}".encode() for name, value in added.items()]) + _HEAD_END


def _status(head: list[bytes]) -> int:
    status_line, *_ = head
    _, status, *_ = status_line.split()
    return int(status)


def _content_length(headers: list[bytes]) -> int:
    lengths = (line.partition(b":")[2] for line in headers if line.lower().startswith(b"content-length:"))
    return int(next(lengths, b"0"))
