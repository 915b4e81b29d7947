"""Serving a demo site on loopback."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from gifty.local.ports import LOOPBACK


@dataclass(frozen=True)
class DemoRequest:
    origin: str
    path: str
    query: dict[str, str]

    def number(self, name: str, default: int) -> int:
        text = self.query.get(name, "")
        return max(int(text), 1) if text.isdecimal() and len(text) < 10 else default


@dataclass(frozen=True)
class DemoReply:
    body: str
    media_type: str = "text/html"
    status: int = 200


Site = Callable[[DemoRequest], DemoReply]
NOT_FOUND = DemoReply("<title>Page not found</title><h1>Page not found</h1>", status=404)


@contextmanager
def serve(site: Site, port: int = 0) -> Iterator[str]:
    """Serve in the background for the duration, and give the origin: `http://127.0.0.1:PORT`."""
    with _Server(site, port) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield server.origin
        finally:
            server.shutdown()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, site: Site, port: int) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.site = site
        self.origin = f"http://{LOOPBACK}:{self.server_port}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        reply = self.server.site(
            DemoRequest(self.server.origin, address.path, dict(parse_qsl(address.query)))
        )
        body = reply.body.encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", f"{reply.media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are too many to be worth a line each."""
