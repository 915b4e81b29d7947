"""The base of the test servers: threads on a free loopback port."""

import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class LoopbackServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, handler, tls=None, address=("127.0.0.1", 0)):
        super().__init__(address, handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.port = self.server_address[1]
        self.authority = f"{address[0]}:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.authority}"
        self.connections = 0
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_bind(self):
        # Skips the reverse name lookup of HTTPServer.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def handle_error(self, request, client_address):
        """Clients that hang up are what these servers are for."""

    def __exit__(self, *exc_info):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        """The servers keep their own records."""

    def reply(self, body=b"", status=200, headers=(), *, length=True):
        """`length` is True for the right Content-Length, a number for a wrong one, and None for none."""
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | dict(headers)).items():
            self.send_header(name, value)
        if length is not None:
            self.send_header("Content-Length", len(body) if length is True else length)
        self.end_headers()
        self.wfile.write(body)
        if length is not True:
            self.close_connection = True

    def reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.rfile.close()
        self.connection.close()
        self.close_connection = True
