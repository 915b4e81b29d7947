"""The demo shop's catalogue for machines: a Shopify-style feed and a sitemap."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from gifty.demo.catalogue import CURRENCY, DemoProduct

SHOPIFY_SIGNS = (
    '<meta name="shopify-digital-wallet" content="/1/digital_wallets/dialog">'
    '<script>var Shopify = Shopify || {}; Shopify.shop = "demo.invalid"; Shopify.theme = {"name": "Demo"};'
    f'Shopify.currency = {{"active":"{CURRENCY}","rate":"1.0"}};</script>'
)


def shopify_feed(products: Iterable[DemoProduct], now: float, origin: str) -> str:
    return json.dumps({"products": [_shopify_product(product, now, origin) for product in products]})


def sitemap(products: Iterable[DemoProduct], now: float, origin: str) -> str:
    entries = "".join(
        f"<url><loc>{origin}{product.path}</loc><lastmod>{_changed(product, now)}</lastmod></url>"
        for product in products
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>'
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
    )


def _shopify_product(product: DemoProduct, now: float, origin: str) -> dict[str, Any]:
    offer = product.offer(now)
    sizes = product.sizes or {"Default Title": 0}
    variants = [
        {
            "id": product.id * 10 + place,
            "title": size,
            "option1": size,
            "sku": f"{product.sku}-{place}" if place else product.sku,
            "price": str(offer.price + extra),
            "compare_at_price": str(offer.old_price + extra) if offer.old_price else None,
            "available": offer.in_stock,
        }
        for place, (size, extra) in enumerate(sizes.items())
    ]
    return {
        "id": product.id,
        "title": product.title,
        "handle": product.handle,
        "body_html": f"<p>{product.description}</p>",
        "vendor": product.brand,
        "product_type": product.category.title,
        "updated_at": _changed(product, now),
        "options": [{"name": "Size" if product.sizes else "Title", "position": 1, "values": list(sizes)}],
        "variants": variants,
        "images": [{"src": origin + product.picture_path}],
    }


def _changed(product: DemoProduct, now: float) -> str:
    return datetime.fromtimestamp(product.changed_at(now), UTC).isoformat()
