"""The fast path: reading the cards that an earlier page's selector names, without surveying the page.

At any doubt the answer is None, and automatic extraction takes over.
"""

from collections.abc import Mapping

from selectolax.lexbor import LexborNode, SelectolaxError

from scraping import urls
from scraping.extract.grid.cards import Card, read_cards
from scraping.extract.grid.regions import heads_showcase, region_of
from scraping.extract.grid.sifting import is_slogan
from scraping.extract.grid.stencil import read_by_stencil
from scraping.extract.page import Page
from scraping.item import Item

_HEADINGS = 'h2, h3, h4, h5, [class*="title"], [class*="heading"]'


def read_known_grid(page: Page, selectors: Mapping[str, str]) -> list[Item] | None:
    try:
        nodes = page.tree.css(selectors.get("item", ""))
    except SelectolaxError:
        return None
    parents = list({parent.mem_id: parent for node in nodes if (parent := node.parent) is not None}.values())
    if len(nodes) < 2 or _misses_cards(page, nodes, parents) or _any_set_apart(parents):
        return None
    items = [
        item for each in read_by_stencil(page, nodes, selectors["item"]) if (item := _surely_product(each))
    ]
    keys = {urls.product_key(item.url) for item in items} - {urls.product_key(urls.normalise(page.url))}
    if len(keys) < len(nodes) or len({item.url.split("/", 3)[2] for item in items}) > 1:
        return None
    kept = all(
        2 * sum(bool(getattr(item, name)) for item in items) > len(items)
        for name in ("price", "image_url")
        if name in selectors
    )
    return items if kept else None


def _surely_product(found: Item | Card | None) -> Item | None:
    if not isinstance(found, Card):
        return found
    return (
        found.item
        if found.item.availability == "out_of_stock" or (found.prices and not is_slogan(found))
        else None
    )


def _misses_cards(page: Page, nodes: list[LexborNode], parents: list[LexborNode]) -> bool:
    matched = {node.mem_id for node in nodes}
    others = [[child] for parent in parents for child in parent.iter() if child.mem_id not in matched]
    return bool(others) and any(map(_surely_product, read_cards(page, others)))


def _any_set_apart(parents: list[LexborNode]) -> bool:
    """Whether a container lies in a carousel, a side column or the like."""
    seen: set[int] = set()
    for start in parents:
        node: LexborNode | None = start
        while node is not None and node.tag not in ("body", "main") and node.mem_id not in seen:
            seen.add(node.mem_id)
            region = region_of(node.tag or "", f"{node.attributes.get('class') or ''} {node.id or ''}")
            if (region or _announced(node)) and not node.css_first("h1, main"):
                return True
            node = node.parent
    return False


def _announced(node: LexborNode) -> bool:
    """Whether a heading just before an element, or at its start, calls it a showcase."""
    first = next(node.iter(), None)
    neighbours = [first] if first is not None and first.css_first("img") is None else []
    before = node.prev
    while before is not None and len(neighbours) < 3:
        neighbours += [before] if before.is_element_node else []
        before = before.prev
    headings = [heading for each in neighbours if (heading := each.css_first(_HEADINGS))]
    return any(heads_showcase(" ".join(each.text().lower().split())) for each in headings)
