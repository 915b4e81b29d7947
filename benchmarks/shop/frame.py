"""What surrounds a shop's products on every page: styles, scripts, menus, filters and the footer."""

import json
from html import escape

from benchmarks.shop.goods import BRANDS, COLOURS, MATERIALS, STYLES, THINGS

_DEPARTMENTS = [
    "Kitchen",
    "Dining",
    "Living",
    "Garden",
    "Bedroom",
    "Bath",
    "Kids",
    "Gifts",
    "New in",
    "Outlet",
]
_SERVICES = ["Delivery", "Returns", "Contact us", "Our story", "Careers", "Stores", "Privacy", "Terms"]


def icon(name: str) -> str:
    return f'<svg class="icon" aria-hidden="true"><use href="#icon-{name}"></use></svg>'


def _links(css_class: str, path: str, names: list[str]) -> str:
    return "".join(
        f'\n<li class="{css_class}__item"><a class="{css_class}__link" href="{path}/{_slug(name)}">'
        f"{escape(name)}</a></li>"
        for name in names
    )


def _slug(name: str) -> str:
    return name.lower().replace(" & ", "-").replace(" ", "-").replace("é", "e")


def _department(name: str) -> str:
    path = f"/collections/{_slug(name)}"
    groups = {"Type": THINGS, "Material": MATERIALS, "Style": STYLES, "Colour": COLOURS, "Brand": BRANDS}
    columns = "".join(
        f'\n<div class="mega-menu__column"><p class="mega-menu__heading">Shop by {title}</p>'
        f"<ul>{_links('menu', path, names)}</ul></div>"
        for title, names in groups.items()
    )
    return (
        f'\n<li class="nav__item has-children"><a href="{path}" aria-haspopup="true">{name}{icon("down")}</a>'
        f'<div class="mega-menu">{columns}</div></li>'
    )


def _filter(title: str, values: list[str]) -> str:
    choices = "".join(
        f'\n<li><label><input type="checkbox" name="{_slug(title)}" value="{_slug(value)}"> {escape(value)} '
        f'<span class="facet__count">({37 * len(value)})</span></label></li>'
        for value in values
    )
    return f'<details class="facet" open><summary>{title}</summary><ul>{choices}</ul></details>'


_STYLE = "".join(
    f".{block}__{part}{{display:flex;margin:0 {step}px;color:#{step * 7919 % 4096:03x};gap:.{step}rem}}"
    for block in ("header", "nav", "menu", "facet", "card", "pager", "footer", "modal")
    for step, part in enumerate(("inner", "title", "link", "item", "icon", "body", "media", "label"), 1)
)
_SETTINGS = {
    "currency": "EUR",
    "routes": {name: f"/{name}" for name in ("cart", "cart/add", "search", "account", "wishlist")},
    "strings": {_slug(f"{a} {b}"): f"See all {a} in {b}" for a in _DEPARTMENTS for b in _SERVICES},
}
_LOADERS = "".join(
    f'\n<script>(function(w,d){{w.{name}=w.{name}||[];var s=d.createElement("script");s.async=true;'
    f's.src="/assets/{name}.js";for(var i=0;i<w.{name}.length;i++){{w.{name}[i](d)}}'
    "d.head.appendChild(s)})(window,document);</script>"
    for name in ("tagManager", "consent", "reviews", "chat", "search", "pixel")
)
_ORGANISATION = {"@context": "https://schema.org", "@type": "Organization", "name": "Hearth & Table"}

HEAD = f"""<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="description" content="Tableware for every day, from small makers across Europe.">
<meta property="og:type" content="website"><meta property="og:site_name" content="Hearth &amp; Table">
<link rel="stylesheet" href="/assets/theme.css"><link rel="icon" href="/favicon.svg">
<style>{_STYLE}</style>
<script>window.theme = {json.dumps(_SETTINGS)};</script>{_LOADERS}
<script type="application/ld+json">{json.dumps(_ORGANISATION)}</script>"""

HEADER = f"""<div class="announcement">Free delivery on orders over €50.00</div>
<header class="header"><a class="logo" href="/"><img src="/assets/logo.svg" alt="Hearth &amp; Table"></a>
<form role="search" action="/search"><input name="q" placeholder="Search">
<button>{icon("search")}</button></form>
<a href="/account/login">{icon("user")}Sign in</a><a class="mini-cart" href="/cart">{icon("bag")}€0.00</a>
<nav class="nav" aria-label="Main"><ul>{"".join(map(_department, _DEPARTMENTS))}</ul></nav></header>"""

FILTERS = f"""<aside class="sidebar"><form class="facets">{_filter("Brand", BRANDS)}
{_filter("Material", MATERIALS)}{_filter("Colour", COLOURS)}
{_filter("Price", ["Under €20", "€20 to €50", "€50 to €100", "Over €100"])}</form></aside>"""

FOOTER = f"""<footer class="footer"><div><h4>Help</h4><ul>{_links("footer", "/pages", _SERVICES)}</ul></div>
<div><h4>Shop</h4><ul>{_links("footer", "/collections", _DEPARTMENTS)}</ul></div>
<div><h4>Brands</h4><ul>{_links("footer", "/brands", BRANDS)}</ul></div>
<form action="/newsletter" method="post"><label>Get €10 off your first order <input type="email" name="email">
</label><button>Subscribe</button></form>
<p>This site is protected by reCAPTCHA. All prices include VAT. © Hearth &amp; Table</p></footer>
<div class="cookie-banner" role="dialog" hidden><p>We use cookies.</p><button>Accept</button></div>
<script src="/assets/vendor.js" defer></script><script src="/assets/theme.js" defer></script>"""
