"""One page of a category: about 120 KB with 36 products."""

import json
from html import escape

from benchmarks.shop import frame
from benchmarks.shop.goods import Good

PATH = "/collections/tableware"
_CRUMBS = {
    "@context": "https://schema.org",
    "@type": "BreadcrumbList",
    "itemListElement": [
        {"@type": "ListItem", "position": position, "name": name, "item": path}
        for position, (name, path) in enumerate([("Home", "/"), ("Tableware", PATH)], 1)
    ],
}


def list_page(goods: list[Good], page: int, pages: int, token: str) -> str:
    impressions = [{"item_id": good.number, "index": index} for index, good in enumerate(goods)]
    event = {"event": "view_item_list", "request": token, "items": impressions}
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Tableware, page {page} | Hearth &amp; Table</title>
<meta name="csrf-token" content="{token}"><link rel="canonical" href="{PATH}?page={page}">
{frame.HEAD}<script type="application/ld+json">{json.dumps(_CRUMBS)}</script></head>
<body class="template-collection">{frame.HEADER}
<main><nav class="breadcrumbs"><a href="/">Home</a> / <span>Tableware</span></nav><h1>Tableware</h1>
{frame.FILTERS}<section class="collection"><div class="toolbar"><select name="sort"><option>Featured</option>
<option>Price, low to high</option><option>Newest</option></select></div>
<ul class="product-grid">{"".join(card(good, token) for good in goods)}</ul>
{_pager(page, pages)}</section></main>
<script>tagManager.push({json.dumps(event)});</script>
{frame.FOOTER}</body></html>"""


def card(good: Good, token: str) -> str:
    title, image = escape(good.title), good.image_path
    badge = '<span class="badge badge--sale">Sale</span>' if good.old_price else ""
    was = f'<s class="price price--old">€{good.old_price}</s>' if good.old_price else ""
    stock = ("in", "In stock") if good.in_stock else ("out", "Out of stock")
    return f"""
<li class="grid__item">
  <div class="product-card" data-product-id="{good.number}">
    <a class="product-card__media" href="{good.path}" tabindex="-1">{badge}
      <img src="{image}" srcset="{image}?w=720 2x" alt="{title}" width="360" height="360" loading="lazy">
    </a>
    <button class="wishlist" type="button" aria-label="Add to wishlist">{frame.icon("heart")}</button>
    <div class="product-card__body">
      <span class="product-card__brand">{good.brand}</span>
      <h3 class="product-card__title"><a href="{good.path}">{title}</a></h3>
      {_rating(good)}
      <div class="product-card__prices"><span class="price price--current">€{good.price}</span>{was}</div>
      <p class="stock stock--{stock[0]}">{stock[1]}</p>
      <form action="/cart/add" method="post">
        <input type="hidden" name="form_key" value="{token}">
        <input type="hidden" name="id" value="{good.number}">
        <button class="button button--primary"{"" if good.in_stock else " disabled"}>Add to cart</button>
      </form>
    </div>
  </div>
</li>"""


def _rating(good: Good) -> str:
    if good.rating is None:
        return ""
    return (
        f'<div class="rating"><span class="rating__stars" role="img" '
        f'aria-label="{good.rating} out of 5 stars"></span>'
        f'<span class="rating__count">{good.review_count} reviews</span></div>'
    )


def _pager(page: int, pages: int) -> str:
    near = sorted({1, pages, *range(max(page - 2, 1), min(page + 2, pages) + 1)})
    numbers = "".join(
        f'<li><span aria-current="page">{number}</span></li>'
        if number == page
        else f'<li><a href="{PATH}?page={number}">{number}</a></li>'
        for number in near
    )
    onward = (
        f'<li><a class="pagination__next" href="{PATH}?page={page + 1}">Next</a></li>' if page < pages else ""
    )
    return f'<nav class="pagination" aria-label="Pagination"><ul>{numbers}{onward}</ul></nav>'
