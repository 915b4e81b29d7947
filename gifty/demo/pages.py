"""The demo shop's HTML. Lists are plain cards with no markup; product pages carry JSON-LD."""

import json
from collections.abc import Iterable

from gifty.demo.catalogue import CURRENCY, DemoCategory, DemoOffer, DemoProduct

NAME = "Fern and Kiln"
STYLE = """
body{font:16px/1.5 system-ui,sans-serif;color:#33302c;max-width:70rem;margin:auto;padding:1rem}
a{color:inherit;text-decoration:none}img{width:100%;height:auto;border-radius:.6rem}h3{font-size:1rem;margin:0}
header,nav{display:flex;flex-wrap:wrap;gap:1.2rem;align-items:baseline}.logo{font:1.7rem Georgia,serif}
.grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(13rem,1fr));gap:1.5rem;padding:0;list-style:none}
.detail{display:grid;grid-template-columns:1fr 1fr;gap:2rem;margin-top:2rem}p{margin:.3rem 0}
del,.stock,footer{color:#7d766d}footer{margin-top:3rem}
"""


def layout(title: str, content: str, menu: Iterable[DemoCategory], head: str, name: str) -> str:
    links = "".join(f'<a href="{category.path}">{category.title}</a>' for category in menu)
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f'<meta name="viewport" content="width=device-width"><style>{STYLE}</style>{head}</head><body>'
        f'<header><a class="logo" href="/">{name}</a><nav>{links}</nav></header><main>{content}</main>'
        "<footer>Gifty's demo shop. Nothing here is for sale.</footer></body></html>"
    )


def home(tiles: dict[DemoCategory, DemoProduct]) -> str:
    welcome = (
        "<h1>Things for a slower home</h1><p>Tableware, light and textiles from four small workshops. "
        "Prices and stock change every few minutes, so that there is always something new to notice.</p>"
    )
    cards = "".join(
        f'<li class="category"><a href="{category.path}"><img src="{product.picture_path}" alt="">'
        f"<h3>{category.title}</h3></a></li>"
        for category, product in tiles.items()
    )
    return f'{welcome}<ul class="grid">{cards}</ul>'


def grid(products: Iterable[DemoProduct], now: float) -> str:
    cards = "".join(
        f'<li class="card"><a href="{product.path}"><img src="{product.picture_path}" alt="{product.title}">'
        f"<h3>{product.title}</h3></a>{_price_and_stock(product.offer(now))}</li>"
        for product in products
    )
    return f'<ul class="grid">{cards}</ul>'


def pager(category: DemoCategory, current: int, last: int) -> str:
    paths = {1: category.path} | {number: f"{category.path}?page={number}" for number in range(2, last + 1)}
    links = [
        f"<b>{number}</b>" if number == current else f'<a href="{path}">{number}</a>'
        for number, path in paths.items()
    ]
    if current < last:
        links.append(f'<a rel="next" href="{paths[current + 1]}">Next</a>')
    return f'<nav class="pagination">{"".join(links)}</nav>'


def detail(product: DemoProduct, now: float, origin: str) -> str:
    offer = product.offer(now)
    markup = {
        "@context": "https://schema.org",
        "@type": "Product",
        "name": product.title,
        "url": origin + product.path,
        "image": origin + product.picture_path,
        "sku": product.sku,
        "brand": {"@type": "Brand", "name": product.brand},
        "category": product.category.title,
        "description": product.description,
        "offers": {
            "@type": "Offer",
            "price": str(offer.price),
            "priceCurrency": CURRENCY,
            "availability": f"https://schema.org/{'InStock' if offer.in_stock else 'OutOfStock'}",
        },
    }
    return (
        f'<article class="detail"><img src="{product.picture_path}" alt="{product.title}"><div>'
        f"<h1>{product.title}</h1>{_price_and_stock(offer)}<p>{product.description}</p>"
        f"<table><tr><th>Material</th><td>{product.category.material}</td></tr>"
        f"<tr><th>Colour</th><td>{product.colour}</td></tr></table></div></article>"
        f'<script type="application/ld+json">{json.dumps(markup)}</script>'
    )


def _price_and_stock(offer: DemoOffer) -> str:
    old = f" <del>€{offer.old_price}</del>" if offer.old_price else ""
    stock = "In stock" if offer.in_stock else "Sold out"
    return f'<p><span class="price">€{offer.price}</span>{old}</p><p class="stock">{stock}</p>'
