"""Small shop pages to read."""

from scraping.extract import extract
from scraping.response import Response

SHOP = "https://shop.example"
MENU = """<header><a href="/">Claybarn</a>
<nav><ul><li><a href="/mugs">Mugs</a><li><a href="/jugs">Jugs</a><li><a href="/about">About us</a></ul></nav>
<a href="/cart">Cart £0.00</a><p>Free shipping over £50</p></header>"""
FOOTER = '<footer><a href="/privacy">Privacy</a> <a href="/contact">Contact</a></footer>'
GOODS = [("blue-mug", "Blue Mug", "8.00"), ("tall-jug", "Tall Jug", "21.50"), ("egg-cup", "Egg Cup", "4.25")]
OTHERS = [(f"tray-{number}", f"Tray {number}", "9.99") for number in range(1, 7)]
CARD = (
    '<li class="product"><a href="/{slug}"><img src="/i/{slug}.jpg" alt=""><h3>{name}</h3></a>'
    '<span class="price">£{price}</span></li>'
)


def cards(template=CARD, goods=GOODS):
    return "\n".join(template.format(slug=slug, name=name, price=price) for slug, name, price in goods)


def grid(template=CARD, goods=GOODS):
    return f'<ul class="products">{cards(template, goods)}</ul>'


def document(content, *, head="", language="en-GB", heading="Pottery"):
    return (
        f'<!doctype html><html lang="{language}"><head><title>{heading} | Claybarn</title>{head}</head>'
        f"<body>{MENU}<main><h1>{heading}</h1>{content}</main>{FOOTER}</body></html>"
    )


def read_html(html, type="list", path="/pottery", **options):
    result = extract(Response(SHOP + path, html.encode()), type, **options)
    assert result.error is None
    return result


def read(content, type="list", path="/pottery", **options):
    return read_html(document(content), type, path, **options)


def goods_of(result):
    return [
        (item.url.removeprefix(f"{SHOP}/"), item.title, item.price and f"{item.price:.2f}")
        for item in result.products
    ]


def links_of(result):
    return [link.url.removeprefix(SHOP) for link in result.links]
