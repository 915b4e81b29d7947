"""Turning what a recipe's selectors match into a product's values."""

import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.availability import parse_availability
from scraping.extract.grid.card_prices import price_in
from scraping.extract.grid.images import image_source
from scraping.extract.page import Page
from scraping.extract.page.parsing import parse_html
from scraping.extract.recipe import BadRecipe, as_xpath
from scraping.gtin import valid_gtin
from scraping.item import Item
from scraping.prices import find_currency, parse_price, parse_stated_price

if TYPE_CHECKING:
    from parsel import Selector

Value = TypeVar("Value")

_BLOCK_END = re.compile(r"(</(?:p|div|li|h\d|td|th|dt|dd)>|<br>)")
_PLAIN_FIELDS = ("title", "external_id", "sku", "brand")


def select(scope: "Selector", selector: str | None) -> list["Selector"]:
    if not selector:
        return []
    try:
        return list(scope.xpath(as_xpath(selector)))
    except ValueError as error:
        raise BadRecipe(f"The selector {selector[:80]!r} cannot be applied: {error}") from None


def addresses_in(page: Page, matches: list["Selector"]) -> Iterator[str]:
    """Matched attributes as addresses; for a matched element, the links in it or round it."""
    for match in matches:
        hrefs = [match.get()] if not is_element(match) else _links_of(match)
        yield from (urls.normalise(url) for href in hrefs if href[:1] != "#" and (url := page.absolute(href)))


def read_fields(page: Page, scope: "Selector", recipe: Mapping[str, str]) -> Item:
    """What the recipe finds in a card or a page. `url` is empty if it finds none."""
    found = {
        name: select(scope, selector)
        for name, selector in recipe.items()
        if name not in ("item", "next", "links")
    }

    def texts(name: str) -> list[str]:
        return [text for match in found.get(name, ()) if (text := _text(match))]

    item = Item(url=next(addresses_in(page, found.get("url", [])), ""))
    for name in _PLAIN_FIELDS:
        setattr(item, name, next(iter(texts(name)), None))
    item.currency = _first(
        texts("currency") + texts("price"),
        lambda text: find_currency(text, language=page.language, host=page.host),
    )
    item.price = _price(page, found.get("price", []), item.currency)
    old_price = _price(page, found.get("old_price", []), item.currency)
    item.old_price = old_price if old_price and (item.price is None or old_price > item.price) else None
    item.availability = _first(texts("availability"), parse_availability)
    item.gtin = _first(texts("gtin"), lambda text: valid_gtin(text.rpartition(":")[2].strip()))
    item.image_url = _first([_image(match) for match in found.get("image_url", ())], page.absolute)
    item.category = " > ".join(texts("category")) or None
    item.description = "\n".join(texts("description")) or None
    item.specs = dict(pair for match in found.get("specs", ()) if (pair := _spec(match)))
    item.rating = _first(texts("rating"), _rating)
    item.review_count = _first(texts("review_count"), _count)
    return item


def _first(texts: list[str], parse: Callable[[str], Value | None]) -> Value | None:
    return next((value for text in texts if (value := parse(text)) is not None), None)


def is_element(match: "Selector") -> bool:
    return hasattr(match.root, "tag")


def _links_of(match: "Selector") -> list[str]:
    links = match.xpath("descendant-or-self::*/@href").getall()
    return links or match.xpath("ancestor::a[1]/@href | @data-url | @data-href").getall()


def as_node(match: "Selector") -> LexborNode | None:
    """A copy of a matched element for the readers of automatic extraction."""
    html = match.get()
    row = re.match(r"<(?:tr|td|th|tbody)\b", html)
    body = parse_html(f"<body><table>{html}</table>" if row else f"<body>{html}").body
    return body.css_first(row[0][1:]) if body and row else body and body.first_child


def _text(match: "Selector") -> str:
    if not is_element(match):
        return " ".join(str(match.get()).split())
    if match.root.tag in ("meta", "link", "input", "img"):
        values = (match.attrib.get(name) for name in ("content", "href", "value", "alt"))
        return next(filter(None, values), "").strip()
    tree = parse_html(_BLOCK_END.sub(r" \1", match.get()))
    if match.root.tag != "script":
        tree.strip_tags(["script", "style"])
    return " ".join((tree.root.text() if tree.root else "").split())


def _price(page: Page, matches: list["Selector"], currency: str | None) -> Decimal | None:
    """An element may hold split cents or a struck price too, so it is read as a card's would be."""
    for match in matches:
        node = as_node(match) if is_element(match) and len(match.root) else None
        if node and (price := price_in(page, node, currency)):
            return price
        text = _text(match)
        is_stated = getattr(match.root, "tag", None) == "meta" or re.fullmatch(r"\d+\.\d{4,}", text)
        parse = parse_stated_price if is_stated else partial(parse_price, language=page.language)
        if price := parse(text, currency=currency):
            return price
    return None


def _image(match: "Selector") -> str:
    if not is_element(match):
        text = _text(match)
        is_srcset = re.search(r" \d+[wx]\b", text)
        return text.partition(", ")[0].rsplit(" ", 1)[0] if is_srcset else text
    sources = (
        image_source(dict(image.attrib)) for image in match.xpath("descendant-or-self::img | .//source")
    )
    return next(filter(None, sources), match.attrib.get("content") or match.attrib.get("href") or "")


def _spec(row: "Selector") -> tuple[str, str] | None:
    """A row of two cells, a `dt` with its `dd`, or a line such as "Weight: 2 kg"."""
    cells = (
        row.xpath("self::dt | self::dt/following-sibling::dd[1] | self::*[not(self::dt)]/*")
        if is_element(row)
        else []
    )
    name, value = (_text(cell) for cell in cells) if len(cells) == 2 else _text(row).partition(":")[::2]
    return (name.rstrip(": "), value.strip()) if name and value.strip() else None


def _rating(text: str) -> float | None:
    number = re.search(r"\d{1,3}(?:[.,]\d{1,3})?", text)
    return float(number[0].replace(",", ".")) if number else None


def _count(text: str) -> int | None:
    number = re.search(r"\d{1,9}(?:[., ]\d{3}){0,2}", text)
    return int(re.sub(r"\D", "", number[0])) if number else None
