"""The fast way to read a list: by the templates of cards that the full reader read and product pages proved.

A card's markup is cut into pieces at its tags and quotes. A template knows which pieces hold the fields and
which are free to vary. All the others must be as on a card that the full reader has seen.
"""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from html import unescape
from operator import itemgetter
from typing import NamedTuple

import msgspec
import xxhash
from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract import addresses
from scraping.extract.ancestors import lineage
from scraping.extract.grid.cards import says_advert
from scraping.extract.grid.images import image_source
from scraping.extract.grid.links import product_url
from scraping.extract.grid.ratings import parse_rating
from scraping.extract.grid.regions import heads_showcase
from scraping.extract.grid.stated import StatedProducts
from scraping.extract.grid.stock import stock_of
from scraping.extract.grid.titles import can_name
from scraping.extract.page import Page
from scraping.extract.profile.evidence import lasting_classes
from scraping.item import Availability, Item
from scraping.lazy import cached_property

# Fewer cards may be a banner or a side box, which only the full reader can tell.
FEWEST_CARDS = 3

_COUNT = re.compile(r"[1-9][0-9]*")
_NOT_DIGITS = re.compile(r"[^0-9]+")
_CURRENCY_SYMBOL = re.compile("[$¢-¥₠-₿]")
_NINES = str.maketrans("012345678", "999999999")
_FIRST_NUMBER = re.compile("9+")
_NO_HEADINGS = frozenset(("h1", "head", "script", "style", "svg", "nav", "footer"))
# An amount's ratio to the price decides whether it can be a former price, a net one or a charge.
_RATIOS = (0.05, 0.2, 1 / 1.3, 1 - 1e-9, 1 + 1e-9, 1.3, 5, 20)


class Template(msgspec.Struct, frozen=True, array_like=True, dict=True):
    """Each number but `size` is the index of a piece."""

    size: int
    # Every copy of the product's link, and of its title.
    links: tuple[int, ...]
    titles: tuple[int, ...]
    # Each with its number of decimals. The price is the first, and the old price, if any, the second.
    amounts: tuple[tuple[int, int], ...]
    has_old_price: bool
    brand: int | None
    ratings: tuple[int, ...]
    # The picture's attributes, by name.
    picture: tuple[tuple[str, int], ...]
    # Descriptions and the like, and attributes such as ids and tokens.
    free_texts: tuple[int, ...]
    free_attributes: tuple[int, ...]

    @cached_property
    def fixed(self) -> Callable[[list[str]], tuple[str, ...]]:
        fields = (*self.links, *self.titles, self.brand, *self.ratings)
        fields += (*(index for index, _ in self.amounts), *(index for _, index in self.picture))
        return itemgetter(*sorted(set(range(self.size)) - {*fields, *self.free_texts, *self.free_attributes}))


class ListLayout(msgspec.Struct, dict=True):
    """One kind of list page."""

    # A selector for the elements whose children are the cards.
    grid: str
    # The currency's sign, and any code that stands after the price.
    sign: str
    code: str
    # A digest of what changes how the same card is read: the page's language and style sheets.
    look: int
    # Digests of the surroundings in which this grid was the page's list.
    frames: set[int]
    # For each template, the digests of the cards seen with it, and their stock.
    templates: list[tuple[Template, dict[int, Availability | None]]]
    # Texts that mean "sold out" in this shop alone.
    marks: frozenset[str] = frozenset()


class GridMarkup(NamedTuple):
    nodes: list[LexborNode]
    # The markup of their children that hold a link, and the other children, such as spacers and headings.
    cards: list[str]
    others: list[LexborNode]


def read_by_layouts(page: Page, layouts: Sequence[ListLayout]) -> list[Item] | None:
    """None unless one layout covers the page and every card on it."""
    if not layouts or StatedProducts(page).marked_up.items:
        return None
    look = look_of(page)
    return next(filter(None, (_read_page(page, layout) for layout in layouts if layout.look == look)), None)


def _read_page(page: Page, layout: ListLayout) -> list[Item] | None:
    grid, items = grid_at(page, layout.grid), []
    for markup in grid.cards:
        if (item := read_known_card(page, layout, pieces_of(markup))) is None:
            return None
        items.append(item)
    if not _is_plain_list(page, items) or frame_of(page, grid, layout.sign, items[0]) not in layout.frames:
        return None
    currency = page.currencies.meaning(layout.sign, layout.code)
    for item in items:
        item.currency = currency
    return items


def read_known_card(page: Page, layout: ListLayout, pieces: list[str]) -> Item | None:
    for template, seen in layout.templates:
        if template.size == len(pieces) and (read := read_card(page, layout, template, pieces)):
            digest, item = read
            if digest in seen:
                item.availability = seen[digest]
                return item
    return None


def grid_at(page: Page, selector: str) -> GridMarkup:
    grid = GridMarkup(page.tree.css(selector), [], [])
    for child in (child for node in grid.nodes for child in node.iter()):
        if "href" in (markup := child.html or ""):
            grid.cards.append(markup)
        else:
            grid.others.append(child)
    return grid


def pieces_of(markup: str) -> list[str]:
    return markup.replace("<", '"').replace(">", '"').split('"')


def read_card(
    page: Page, layout: ListLayout, template: Template, pieces: list[str]
) -> tuple[int, Item] | None:
    """The card's digest and its product, or None if a piece holds what does not belong there."""
    href, written = pieces[template.links[0]], pieces[template.titles[0]]
    title = text_of(written)
    if any(pieces[index] != href for index in template.links[1:]) or not _is_title(title, layout):
        return None
    if any(pieces[at] != written and text_of(pieces[at]) != title for at in template.titles[1:]):
        return None
    if not all(_is_mute(text_of(pieces[index]), layout) for index in template.free_texts):
        return None
    digits = [_NOT_DIGITS.sub("", pieces[index])[:15] for index, _ in template.amounts]
    if not all(each.strip("0") for each in digits) or not addresses.leads_to_page(href := unescape(href)):
        return None
    if (url := product_url(page, href)) is None:
        return None
    values = [
        Decimal(each).scaleb(-decimals) for each, (_, decimals) in zip(digits, template.amounts, strict=True)
    ]
    item = Item(
        url=url, title=title, price=values[0], old_price=values[1] if template.has_old_price else None
    )
    if template.brand is not None:
        item.brand = brand = text_of(pieces[template.brand])
        if brand == title or len(brand) >= 60 or brand.endswith(":"):
            return None
    if template.picture:
        item.image_url = page.absolute(
            image_source({name: unescape(pieces[at]) for name, at in template.picture})
        )
        if item.image_url is None:
            return None
    if template.ratings:
        item.rating, item.review_count = parse_rating(tuple(text_of(pieces[at]) for at in template.ratings))
    path, _, query = url.partition("?")
    likeness = (
        _without_counts('"'.join(template.fixed(pieces))),
        [_number_format(pieces[index].translate(_NINES)) for index, _ in template.amounts],
        [bisect(_RATIOS, value / values[0]) for value in values[1:]],
        (path.split("/", 3)[2], path.rstrip("/").count("/"), query and sorted(urls.parameters(url))),
    )
    return _digest(likeness), item


def look_of(page: Page) -> int:
    return _digest(
        (page.language, _without_counts("".join(style.text() for style in page.tree.tags("style"))))
    )


def frame_of(page: Page, grid: GridMarkup, sign: str, first: Item) -> int:
    """All that could make another part of the page its list."""
    spine = {node.mem_id: node for own in grid.nodes for node in lineage(own)}
    above = {
        parent.mem_id: parent for node in spine.values() if node.tag != "body" and (parent := node.parent)
    }
    siblings = [child for parent in above.values() for child in parent.iter()]
    outline = {
        _outline(node, node.mem_id in spine) for node in (*siblings, *grid.others) if node.is_element_node
    }
    body = page.tree.body
    prices_elsewhere = (body.text() if body else "").count(sign) - sum(
        node.text().count(sign) for node in grid.nodes
    )
    return _digest((sorted(outline), prices_elsewhere, addresses.names_category(first.url)))


def _outline(node: LexborNode, holds_grid: bool) -> tuple[str, tuple[str, ...], bool]:
    """With whether it is a heading such as "You may also like"."""
    tag = node.tag or ""
    text = "" if holds_grid or tag in _NO_HEADINGS else node.text()
    announces = 0 < len(text) < 400 and heads_showcase(" ".join(text.lower().split()))
    return tag, lasting_classes(node.attrs.get("class") or ""), announces


def _is_plain_list(page: Page, items: Sequence[Item]) -> bool:
    """Repeats, links to the page itself and a page that is all sold out need the full reader's judgement."""
    keys = {urls.product_key(item.url) for item in items}
    return (
        len(keys) == len(items) >= FEWEST_CARDS
        and urls.product_key(page.url) not in keys
        and not any(addresses.refines(item.url, page.url) for item in items if "?" in item.url)
        and not all(item.availability == "out_of_stock" for item in items)
    )


def _is_title(text: str, layout: ListLayout) -> bool:
    return not text.endswith(("...", "…")) and not _has_money(text, layout) and can_name(text, False)


def _is_mute(text: str, layout: ListLayout) -> bool:
    is_sign = text in layout.marks or stock_of(text, 3) or says_advert(text)
    return bool(text) and not is_sign and not _has_money(text, layout)


def _has_money(text: str, layout: ListLayout) -> bool:
    return layout.sign in text or _CURRENCY_SYMBOL.search(text) is not None


def text_of(piece: str) -> str:
    return " ".join(unescape(piece).split())


@lru_cache(maxsize=128)
def _without_counts(markup: str) -> int:
    return _digest(_COUNT.sub("9", markup))


@lru_cache(maxsize=1024)
def _number_format(nines: str) -> str:
    return _FIRST_NUMBER.sub("9", nines, 1)


def _digest(value: object) -> int:
    return xxhash.xxh3_64_intdigest(msgspec.json.encode(value)) >> 11
