"""Shops that list their products in sitemaps and in a feed."""

import gzip
import json
from html import escape
from pathlib import Path

from aiohttp import web

from benchmarks.shop import frame
from benchmarks.shop.goods import Good, make_good

URLS_A_SITEMAP = 50_000
_NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
_CARE = (
    "Made in small batches and finished by hand, so no two are quite alike. Safe in the dishwasher and the "
    "microwave; let it cool before washing. It comes wrapped in recycled paper, with a card from the maker."
)


class SitemapShop:
    """/sitemap.xml is an index of gzipped sitemaps, which list product pages."""

    def __init__(self, products: int) -> None:
        self._products = products
        self.sitemaps: dict[str, bytes] = {}

    def publish(self, site: str) -> None:
        for first in range(0, self._products, URLS_A_SITEMAP):
            entries = "".join(
                f"<url><loc>{site}{make_good(number).path}</loc><lastmod>2025-03-01</lastmod></url>\n"
                for number in range(first, min(first + URLS_A_SITEMAP, self._products))
            )
            self.sitemaps[f"/sitemap-{first}.xml.gz"] = _packed(f"<urlset {_NAMESPACE}>{entries}</urlset>")
        parts = "".join(f"<sitemap><loc>{site}{path}</loc></sitemap>" for path in self.sitemaps)
        self.sitemaps["/sitemap.xml"] = f"<sitemapindex {_NAMESPACE}>{parts}</sitemapindex>".encode()

    def answer(self, request: web.BaseRequest) -> web.Response:
        if request.path in self.sitemaps:
            return web.Response(body=self.sitemaps[request.path], content_type="application/xml")
        good = make_good(int(request.path.rpartition("-")[2]) - 100_000)
        return web.Response(text=_product_page(good), content_type="text/html")


def write_feed(path: Path, site: str, size: int) -> int:
    """A Google Merchant feed of `size` bytes. Returns the number of its products."""
    count = 0
    with path.open("wb") as file:
        file.write(
            b'<?xml version="1.0"?><rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel>'
        )
        while file.tell() < size:
            file.write(_feed_item(make_good(count), site).encode())
            count += 1
        file.write(b"</channel></rss>")
    return count


def _feed_item(good: Good, site: str) -> str:
    fields = {
        "id": good.number,
        "title": good.title,
        "description": f"{good.title} by {good.brand}. {_CARE}",
        "link": site + good.path,
        "image_link": site + good.image_path,
        "additional_image_link": f"{site}{good.image_path}?view=2",
        "availability": "in_stock" if good.in_stock else "out_of_stock",
        "price": f"{good.price} EUR",
        "brand": good.brand,
        "mpn": f"HT-{good.number:07}",
        "condition": "new",
        "product_type": "Home > Kitchen > Tableware",
    }
    lines = "".join(f"  <g:{name}>{escape(str(value))}</g:{name}>\n" for name, value in fields.items())
    return f"<item>\n{lines}</item>\n"


def _product_page(good: Good) -> str:
    offer = {"@type": "Offer", "price": str(good.price), "priceCurrency": "EUR", "availability": "InStock"}
    markup = {"@context": "https://schema.org", "@type": "Product", "name": good.title, "offers": offer}
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(good.title)}</title>
{frame.HEAD}<script type="application/ld+json">{json.dumps(markup)}</script></head><body>{frame.HEADER}
<main><img src="{good.image_path}" alt=""><h1>{escape(good.title)}</h1><p class="price">€{good.price}</p>
<button>Add to cart</button><div class="description">{_CARE}</div></main>{frame.FOOTER}</body></html>"""


def _packed(text: str) -> bytes:
    return gzip.compress(text.encode(), 1)
