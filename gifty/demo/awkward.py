"""Shops that show what trouble looks like: one blocks crawlers, and one is blank without a browser."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from gifty.demo import pages
from gifty.demo.catalogue import PRODUCTS
from gifty.demo.server import NOT_FOUND, DemoReply, DemoRequest
from gifty.demo.shop import Shop

SCRIPTED_PRODUCTS = PRODUCTS[::27]
CHALLENGE = (
    "<!doctype html><html><head><title>Just a moment...</title></head><body>"
    '<h1>Verify you are human</h1><form id="challenge-form"><div class="cf-turnstile"></div></form>'
    "<p>Enable JavaScript and cookies to continue</p><script>window._cf_chl_opt = {};</script></body></html>"
)
SHELL = (
    '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Outlet</title>'
    f'<style>{pages.STYLE}</style></head><body><div id="root"></div>'
    "<noscript>You need to enable JavaScript to run this app.</noscript>"
    '<script src="/app.js"></script></body></html>'
)
SCRIPT = (
    'fetch("/shelf").then(r => r.text()).then(html => { document.getElementById("root").innerHTML = html });'
)


class BlockingShop:
    def __call__(self, request: DemoRequest) -> DemoReply:
        return NOT_FOUND if request.path == "/robots.txt" else DemoReply(CHALLENGE, status=403)


@dataclass
class ScriptedShop:
    """Its one list is at /outlet."""

    clock: Callable[[], float] = time.time

    def __call__(self, request: DemoRequest) -> DemoReply:
        match request.path:
            case "/" | "/outlet":
                return DemoReply(SHELL)
            case "/app.js":
                return DemoReply(SCRIPT, "text/javascript")
            case "/shelf":
                return DemoReply(f"<h1>Outlet</h1>{pages.grid(SCRIPTED_PRODUCTS, self.clock())}")
        return Shop(feed=False, categories=False, sitemap=False, clock=self.clock)(request)
