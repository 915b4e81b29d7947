"""The element that names a page's product: everything else is judged by how near it is."""

import re

from selectolax.lexbor import LexborNode

from scraping.extract.ancestors import lineage
from scraping.extract.markup.element_text import element_text
from scraping.extract.markup.plain_text import one_line
from scraping.extract.page import Page
from scraping.extract.product.roles import roles_of

_MAX_CANDIDATES = 15
_NAMED = ':is([itemprop="name"], [class*="prod" i]:is([class*="title" i], [class*="name" i]))'
# Selector -> how much such an element looks like the product's name before its text is read.
_CANDIDATES = {"h1": 0.5, "h2": 0.0, f"body {_NAMED}": 0.0}
_CONVINCING = 1.0
_PLAUSIBLE = 0.45
_TITLE_SEPARATOR = re.compile(r" [|–—:·-]{1,2} |[|｜]")


def find_heading(page: Page, titles: list[str]) -> LexborNode | None:
    """`titles` are what the page calls itself elsewhere."""
    best, best_score = None, _PLAUSIBLE
    for selector, prior in _CANDIDATES.items():
        for node in page.tree.css(selector)[:_MAX_CANDIDATES]:
            text = heading_text(node)
            score = prior + max((likeness(text, title) for title in titles), default=0) if text else 0
            if score > best_score and (score := score - _obscurity(node)) > best_score:
                best, best_score = node, score
        if best_score >= _CONVINCING:
            break
    return best or _only_subheading(page)


def _only_subheading(page: Page) -> LexborNode | None:
    found = page.tree.tags("h2")
    return found[0] if len(found) == 1 and heading_text(found[0]) and not _obscurity(found[0]) else None


def heading_text(node: LexborNode) -> str:
    return one_line(element_text(node)) or ""


def without_shop_name(title: str) -> str:
    return max(_TITLE_SEPARATOR.split(title)[:2], key=len).strip()


def likeness(one: str, other: str) -> float:
    """From 0 to 1, the share of words that two names have in common."""
    first, second = (set(re.findall(r"\w+", name.casefold())) for name in (one, other))
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def _obscurity(node: LexborNode) -> float:
    """A copy of the name in a hidden bar, a dialog, a logo or a card is a worse landmark than the heading."""
    for above in lineage(node, 6):
        attributes = above.attributes
        if above.tag in ("body", "main"):
            break
        named_logo = "logo" in (attributes.get("class") or "")
        if named_logo or roles_of(above.tag or "", attributes) & {"hidden", "overlay", "elsewhere"}:
            return 0.3
    return 0.0
