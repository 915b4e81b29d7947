"""Where on its page a link stands, by the elements round it."""

import re

from selectolax.lexbor import LexborNode

from scraping.extract.ancestors import lineage
from scraping.extract.pricing.amounts import has_amount
from scraping.extract.words import any_of, spaced

_PRICE_BAND = re.compile(rf"\b(?:{any_of('price_from')}|under|over|below|up to|hasta|bis|до) \W{{0,3}}\d")
_FOOTER = re.compile(r"\bfooter\b")
_MENU = re.compile(r"\b(?:header|nav|navbar|navigation|menu|megamenu|breadcrumbs?)\b")
_SWITCHER = re.compile(r"\b(?:languages?|lang|currency|locale|country) (?:switch|select|menu|list|picker)")
_CARD = re.compile(r"\bproduct (?:card|item|miniature|tile|thumb\w*|box|layout)\b")


def place_of(anchor: LexborNode, known: dict[int, str]) -> str:
    """Where the link stands; `known` remembers the answer for each ancestor."""
    chain = []
    node: LexborNode | None = anchor
    while node is not None and node.mem_id not in known and node.tag != "body":
        chain.append(node)
        node = node.parent
    place = known.get(node.mem_id, "content") if node is not None else "content"
    for each in reversed(chain):
        place = known[each.mem_id] = _place_within(each, place)
    return place


def _place_within(node: LexborNode, outer: str) -> str:
    if node.tag == "main":
        return "content"
    names = f"{node.tag} {spaced(node.attributes.get('class') or '')} {spaced(node.id or '')}"
    if _SWITCHER.search(names) or "hreflang" in node.attributes:
        return "switcher"
    if outer != "content" or not (_FOOTER.search(names) or _MENU.search(names)) or _wraps_page(node):
        return outer
    return "footer" if _FOOTER.search(names) else "menu"


def _wraps_page(node: LexborNode) -> bool:
    """Themes put names such as `sticky-footer` on the element round everything."""
    return node.tag not in ("header", "footer", "nav") and node.css_first("main, h1") is not None


def is_named(anchor: LexborNode, name: re.Pattern[str], unless: re.Pattern[str] | None = None) -> bool:
    """Whether the link or an element close round it has such a class or id, nearer than one of `unless`."""
    for node in lineage(anchor, 5):
        if node.tag in ("body", "main"):
            break
        names = spaced(f"{node.attributes.get('class') or ''} {node.id or ''}")
        if name.search(names):
            return not _wraps_page(node)
        if unless and unless.search(names):
            break
    return False


def is_priced(anchor: LexborNode, texts: dict[int, str]) -> bool:
    """Whether the link belongs to a product's card, in a carousel or a menu as well as in a grid."""
    for node in lineage(anchor, 6):
        if node.mem_id not in texts:
            targets = {(link.attributes["href"] or "").partition("#")[0] for link in node.css("a[href]")}
            is_card = len(targets - {""}) <= 1 or _CARD.search(spaced(node.attributes.get("class") or ""))
            texts[node.mem_id] = " ".join(node.text(separator=" ").split()) if is_card else ""
        text = texts[node.mem_id]
        if len(text) < 300 and has_amount(text):
            return not _PRICE_BAND.search(text.lower())
    return False
