"""The fast path: reading the cards that an earlier page's selector names, without surveying the page.

Cards are read exactly as automatic extraction reads them. At any doubt the answer is None.
"""

from collections.abc import Mapping

from selectolax.lexbor import LexborNode, SelectolaxError

from scraping.extract.grid.cards import Card, read_cards
from scraping.extract.grid.finder import products_among
from scraping.extract.grid.regions import Region, region_of, region_under
from scraping.extract.page import Page

_HEADINGS = 'h2, h3, h4, h5, [class*="title"], [class*="heading"]'


def read_known_grid(page: Page, selectors: Mapping[str, str]) -> list[Card] | None:
    try:
        nodes = page.tree.css(selectors.get("item", ""))
    except SelectolaxError:
        return None
    parents = {parent.mem_id: parent for node in nodes if (parent := node.parent) is not None}
    if not nodes or _misses_cards(nodes, list(parents.values())) or _any_set_apart(list(parents.values())):
        return None
    cards = products_among(page, read_cards(page, [[node] for node in nodes]))
    fields = [name for name in ("price", "image_url") if name in selectors]
    if len(cards) < len(nodes) or any(
        2 * sum(bool(getattr(card.item, name)) for card in cards) < len(cards) for name in fields
    ):
        return None
    return cards


def _misses_cards(nodes: list[LexborNode], parents: list[LexborNode]) -> bool:
    matched = {node.mem_id for node in nodes}
    others = (child for parent in parents for child in parent.iter() if child.mem_id not in matched)
    return any(
        child.tag == nodes[0].tag and child.css_first("a[href]") and not _is_pager(child) for child in others
    )


def _is_pager(node: LexborNode) -> bool:
    return "pag" in (node.attributes.get("class") or "").lower() and not node.css_first("img")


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


def _announced(node: LexborNode) -> Region:
    """What the nearest heading before an element, or at its start, says about it."""
    neighbours = [next(node.iter(), None)]
    before = node.prev
    while before is not None and len(neighbours) < 3:
        neighbours += [before] if before.is_element_node else []
        before = before.prev
    headings = [heading for each in neighbours if each is not None and (heading := each.css_first(_HEADINGS))]
    return max(
        (region_under(" ".join(each.text().lower().split())) for each in headings), default=Region.PLAIN
    )
