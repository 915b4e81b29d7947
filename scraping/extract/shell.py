"""Telling an empty frame that JavaScript fills from a page that simply has no products."""

import re

from selectolax.lexbor import LexborNode

from scraping.extract.page import Page
from scraping.extract.words import any_of

_APP_ROOT = "#root, #app, #__next, #__nuxt, #___gatsby, #q-app, #react-root, app-root, [ng-view], [ui-view]"
_MOUNT_POINT = (
    f'{_APP_ROOT}, main, #main, #content, #grid, #list, #catalog, [id^="product"], .products, .product-grid'
)
_BUNDLE = re.compile(r"\b(?:app|main|bundle|chunk|index|shop|catalog\w*|products?)\b[^/]*\.m?js")
_SCRIPT = 'script:not([type*="json" i])'
_ASKS_FOR_SCRIPTS = re.compile(r"javascript", re.IGNORECASE)
_SAYS_EMPTY = re.compile(any_of("nothing_found"))
_LOADING = re.compile(rf"\W*(?:{any_of('loading')}[\w ]{{0,20}})?\W*")
# Scripts that build the page, as opposed to counting its visitors.
_BUILDS_PAGE = re.compile(
    r"innerHTML|appendChild|\.append\(|insertAdjacent|document\.write|fetch\(|XMLHttpRequest|\.render\("
)
_LITTLE_TEXT = 200


def is_empty_shell(page: Page) -> bool:
    """Ask only about a page on which nothing was found."""
    scripts = page.tree.css(_SCRIPT)
    if not scripts or page.tree.body is None:
        return False
    text = _visible_text(page.tree.body)
    if _SAYS_EMPTY.search(text):
        return False
    if _LOADING.fullmatch(text):
        return True
    waiting = [node for node in page.tree.css(_MOUNT_POINT)[:20] if _LOADING.fullmatch(_visible_text(node))]
    if any(node.css_matches(_APP_ROOT) or _visible_text(node) for node in waiting):
        return True
    if len(page.tree.css('[class*="skeleton" i]')) >= 3:
        return True
    if not waiting and len(text) > _LITTLE_TEXT:
        return False
    warned = any(_ASKS_FOR_SCRIPTS.search(node.text()) for node in page.tree.css("noscript"))
    return (warned and len(text) <= _LITTLE_TEXT) or any(_fills(script, waiting) for script in scripts)


def _fills(script: LexborNode, waiting: list[LexborNode]) -> bool:
    if source := script.attributes.get("src"):
        return bool(waiting) and _BUNDLE.search(source) is not None and any(node.id for node in waiting)
    code = script.text()
    named = not waiting or any(
        (node.id or node.attributes.get("class") or node.tag or "") in code for node in waiting
    )
    return named and _BUILDS_PAGE.search(code) is not None


def _visible_text(root: LexborNode) -> str:
    texts = (
        node.text_content or ""
        for node in root.traverse(include_text=True)
        if node.is_text_node
        and node.parent is not None
        and node.parent.tag not in ("script", "style", "noscript")
    )
    return " ".join(" ".join(texts).lower().split())
