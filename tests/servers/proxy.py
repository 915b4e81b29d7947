"""An HTTP proxy with a password, which connects to loopback only."""

import base64
import select
import socket
from urllib.parse import quote, urlsplit

from tests.servers.loopback import Handler, LoopbackServer

PASSWORD = "s3cr@t:/#pass"


class LocalProxy(LoopbackServer):
    def __init__(self, **options):
        # The method and target of every request that had the right password.
        self.requests = []
        super().__init__(ProxyHandler, **options)

    def address(self, password=PASSWORD):
        return self.url.replace("://", f"://gifty:{quote(password, safe='')}@")


class ProxyHandler(Handler):
    def do_CONNECT(self):
        if upstream := self._connect(urlsplit(f"//{self.path}")):
            self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            self._relay(upstream)

    def do_GET(self):
        target = urlsplit(self.path)
        if upstream := self._connect(target):
            dropped = ("proxy-authorization", "proxy-connection", "connection")
            lines = [
                f"{name}: {value}" for name, value in self.headers.items() if name.lower() not in dropped
            ]
            request_line = f"{self.command} {self.path.removeprefix(f'http://{target.netloc}')} HTTP/1.1"
            upstream.sendall("\r\n".join([request_line, *lines, "Connection: close", "", ""]).encode())
            upstream.sendall(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self._relay(upstream, both_ways=False)

    do_POST = do_GET

    def _connect(self, target):
        self.close_connection = True
        expected = "Basic " + base64.b64encode(f"gifty:{PASSWORD}".encode()).decode()
        if self.headers["Proxy-Authorization"] != expected:
            return self.reply("", 407, {"Proxy-Authenticate": 'Basic realm="proxy"', "Connection": "close"})
        self.server.requests.append((self.command, self.path))
        if target.hostname not in ("127.0.0.1", "localhost"):
            return self.reply("", 403)
        try:
            return socket.create_connection(("127.0.0.1", target.port))
        except OSError:
            return self.reply("", 502)

    def _relay(self, upstream, both_ways=True):
        peers = {upstream: self.connection} | ({self.connection: upstream} if both_ways else {})
        with upstream:
            while not self.server.closing.is_set():
                for source in select.select(list(peers), [], [], 0.2)[0]:
                    if not (data := source.recv(65536)):
                        return
                    peers[source].sendall(data)
