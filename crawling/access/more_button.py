"""A list whose first products are in its HTML, and whose others only a script can fetch."""

import re

from selectolax.lexbor import LexborNode

from scraping.extract.navigation.pager_controls import Control, is_disabled
from scraping.extract.page import Page
from scraping.extract.result import Extraction
from scraping.extract.words import any_of
from scraping.response import Response
from scraping.urls import normalise, product_key

_MORE = re.compile(any_of("more"))
_LONGEST_LABEL = 40
_HIDDEN = re.compile(r"display:\s*none|(?:^|\s)(?:hidden|hide|d-none)(?:\s|$)")
_SCRIPT = 'script:not([type*="json" i])'
_ELSEWHERE = ("aside", "footer")


def hides_products(response: Response, found: Extraction) -> bool:
    """Whether a button with no address follows the last product, or scripts may bring a stated rest."""
    if found.type != "list" or found.next_url or not found.products:
        return False
    page = found.page or Page(response)
    if (found.stated_total or 0) > len(found.products) and page.tree.css_first(_SCRIPT):
        return True
    return offers_more(page, [normalise(item.url) for item in found.products])


def offers_more(page: Page, product_urls: list[str]) -> bool:
    products = set(map(product_key, product_urls))
    for node in reversed(page.tree.css(":is(a, button, [role=button], [onclick])")):
        href = node.attributes.get("href") or "#"
        if href.startswith(("#", "javascript:")):
            if (_says_more(node) or _turns_page(node)) and _is_offered(node):
                return True
        elif (url := page.absolute(href)) and product_key(normalise(url)) in products:
            break
    return False


def _says_more(node: LexborNode) -> bool:
    label = " ".join(node.text(separator=" ").lower().split())
    return len(label) <= _LONGEST_LABEL and _MORE.search(label) is not None


def _turns_page(node: LexborNode) -> bool:
    control = Control(node, "", " ".join(node.text(separator=" ").lower().split()), scripted=True)
    leads_on = control.label == "2" or control.says_next()
    return leads_on and control.is_in_pager() and not control.is_in_slider()


def _is_offered(control: LexborNode) -> bool:
    node: LexborNode | None = control
    while node and node.tag != "body":
        attributes = node.attributes
        looks = f"{attributes.get('style')} {attributes.get('class')}"
        if node.tag in _ELSEWHERE or "hidden" in attributes or _HIDDEN.search(looks):
            return False
        node = node.parent
    return not is_disabled(control)
