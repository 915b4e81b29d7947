"""A shop on loopback that tests can restock, break and watch."""

import json
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

CAPTCHA = """<html><head><title>Just a moment...</title></head><body><div id="challenge-running">Checking your
browser</div><script>window._cf_chl_opt = {cType: 'managed'};</script></body></html>"""


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Visit:
    path: str
    headers: dict
    began: float
    ended: float | None = None
    status: int = 0


def document(title, body):
    head = f'<meta charset="utf-8"><title>{escape(title)}</title>'
    return f'<!doctype html><html lang="en"><head>{head}</head><body>{body}</body></html>'


class Shop:
    """Serves /, /c/<category>?page=N, /p/<number>, /sitemap.xml, /robots.txt and, if asked, /products.json.

    `replies` overrides a path (with its query) with a Reply, or a function from the Visit to one or None;
    the key "*" stands for every path but /robots.txt.
    """

    def __init__(self, products=12, categories=("mugs",), page_size=5):
        self.categories, self.page_size = list(categories), page_size
        self.products = {
            number: {"price": f"{10 + number}.50", "category": categories[number % len(categories)]}
            for number in range(1, products + 1)
        }
        self.replies, self.log = {}, []
        self.delay, self.etags, self.has_feed, self.lastmod = 0, False, False, None
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.shop = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def paths(self, prefix=""):
        return [visit.path for visit in self.log if visit.path.startswith(prefix)]

    def most_in_flight(self):
        visits = list(self.log)
        edges = [(v.began, 1) for v in visits] + [(v.ended or time.monotonic(), -1) for v in visits]
        now = most = 0
        for _, step in sorted(edges):
            now += step
            most = max(most, now)
        return most

    def most_within(self, seconds):
        starts = sorted(visit.began for visit in self.log)
        first = most = 0
        for last, start in enumerate(starts):
            while start - starts[first] >= seconds:
                first += 1
            most = max(most, last - first + 1)
        return most

    def answer(self, visit):
        fallback = None if visit.path == "/robots.txt" else self.replies.get("*")
        reply = self.replies.get(visit.path, fallback)
        reply = reply(visit) if callable(reply) else reply
        return reply or self.usual(visit.path)

    def usual(self, address):
        parts = urlsplit(address)
        page = int(parse_qs(parts.query).get("page", ["1"])[0])
        kind, _, name = parts.path[1:].partition("/")
        if kind == "":
            links = "".join(f'<li><a href="/c/{name}">{name.title()}</a></li>' for name in self.categories)
            return Reply(document("Shop", f"<header><nav><ul>{links}</ul></nav></header><h1>Welcome</h1>"))
        if kind == "c" and name in self.categories:
            numbers = [number for number, item in self.products.items() if item["category"] == name]
            more = len(numbers) > page * self.page_size
            shown = numbers[(page - 1) * self.page_size : page * self.page_size]
            return self.list_page(shown, f"/c/{name}?page={page + 1}" if more else None)
        if kind == "p" and name.isdigit() and int(name) in self.products:
            return self.product_page(int(name))
        if kind == "sitemap.xml":
            return self.sitemap(f"/p/{number}" for number in self.products)
        if kind == "robots.txt":
            return Reply(f"User-agent: *\nDisallow: /cart\nSitemap: {self.url}/sitemap.xml\n")
        if kind == "products.json" and self.has_feed:
            return self._feed(list(self.products)[(page - 1) * 250 : page * 250])
        return Reply(document("Not found", "<h1>Not found</h1>"), 404)

    def list_page(self, numbers, next_url=None, extra=""):
        cards = "".join(
            f'<li class="card"><a href="/p/{number}"><img src="/i/{number}.jpg"><h3>Mug {number}</h3></a>'
            + (f'<span class="price">€{price}</span>' if (price := self.products[number]["price"]) else "")
            + "</li>"
            for number in numbers
        )
        pager = f'<a rel="next" href="{next_url}">Next</a>' if next_url else ""
        grid = f'<ul class="products">{cards}</ul>' if cards else "<p>There are no products here.</p>"
        return Reply(document("Mugs", f"<main><h1>Mugs</h1>{grid}{pager}{extra}</main>"))

    def product_page(self, number):
        price = self.products[number]["price"]
        offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR", "availability": "InStock"}
        markup = {"@type": "Product", "name": f"Mug {number}", "description": "Holds tea.", "offers": offer}
        script = f'<script type="application/ld+json">{json.dumps(markup)}</script>'
        return Reply(document(f"Mug {number}", f'{script}<h1>Mug {number}</h1><p class="price">€{price}</p>'))

    def sitemap(self, paths, index=False):
        root, entry = ("sitemapindex", "sitemap") if index else ("urlset", "url")
        lastmod = f"<lastmod>{self.lastmod}</lastmod>" if self.lastmod else ""
        entries = "".join(f"<{entry}><loc>{self.url}{path}</loc>{lastmod}</{entry}>" for path in paths)
        body = f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
        return Reply(body, headers={"Content-Type": "application/xml"})

    def _feed(self, numbers):
        products = [
            {
                "id": number,
                "title": f"Mug {number}",
                "handle": str(number),
                "variants": [{"id": number, "price": self.products[number]["price"], "available": True}],
            }
            for number in numbers
        ]
        return Reply(json.dumps({"products": products}), headers={"Content-Type": "application/json"})


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Crawlers that tests kill leave broken connections behind."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        shop = self.server.shop
        visit = Visit(
            self.path, {name.lower(): value for name, value in self.headers.items()}, time.monotonic()
        )
        shop.log.append(visit)
        time.sleep(shop.delay)
        reply = shop.answer(visit)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": "text/html; charset=utf-8", **reply.headers}
        visit.status = reply.status
        if shop.etags and reply.status == 200:
            headers["ETag"] = f'"{zlib.crc32(body)}"'
            if visit.headers.get("if-none-match") == headers["ETag"]:
                visit.status, body = 304, b""
        visit.ended = time.monotonic()
        with suppress(OSError):
            self.send_response(visit.status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
