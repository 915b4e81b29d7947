"""The address of a list's next page."""

import re
from enum import IntEnum
from urllib.parse import parse_qsl, urlencode

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract.ancestors import lineage
from scraping.extract.navigation.page_numbers import (
    follows,
    is_first_page_of,
    page_number,
    same_but_for_numbers,
    with_page_number,
)
from scraping.extract.navigation.pager_controls import CONTROLS, Control, is_disabled, read_controls
from scraping.extract.page import Page

_STEP_ARROWS = frozenset(">›→❯⟩▶►▸＞⇨➔➜〉")
# These mean "next" on some pagers and "last" on others.
_JUMP_ARROWS = frozenset(("»", ">>", "››", "≫", "->"))
_PAGER = re.compile("pagin|pager")
_NUMBER_LABEL = re.compile(r"\W*(?:[^\W\d]+ ){0,3}(\d{1,5})\W*")
_CURRENT = re.compile(r"(?<![a-z])(?:active|current|selected)(?![a-z:])| (?:page|true)$", re.IGNORECASE)
_PAGE_FIELD = ':is(form *, [type="radio"]):is([name="page"], [name="p"])[value]'
_STATE_URL = re.compile(
    r'"next_?(?:[pP]age)?_?(?:[uU]rl|URL|[lL]ink|[hH]ref)?"\s?:\s?"((?:https?:|\\?/|\?)[^"]{1,2000})"'
)


class Certainty(IntEnum):
    NONE = 0
    NEXT_IN_ADDRESS_ONLY = 1
    WORD_ALONE = 2
    ARROW = 3
    NAME = 4
    NUMBER = 5
    WORD_IN_PAGER = 6
    WORD_AND_ADDRESS = 7


def find_next_url(page: Page) -> str | None:
    for node in page.tree.css('[rel~="next" i]'):
        if not is_disabled(node) and (url := onward_url(page, node.attributes.get("href"))):
            return url
    # Looking inside a pager first spares most pages a pass over their menus.
    pager = next(
        (node for node in page.tree.css('[class*="pag"]') if _PAGER.search(node.attrs["class"] or "")), None
    )
    certainty, url = _best(page, pager.css("a[href]") if pager else [])
    if certainty < Certainty.WORD_IN_PAGER:
        certainty, url = _best(page, page.tree.css(CONTROLS))
    return url or _unlinked_next(page)


def onward_url(page: Page, href: str | None) -> str | None:
    """`href` as an address, unless it leads to this very page or back to the list's first."""
    url = page.absolute(href) if href and not href.startswith("#") else None
    if url is None:
        return None
    url, here = urls.normalise(url), urls.normalise(page.url)
    return None if urls.page_key(url) == urls.page_key(here) or is_first_page_of(url, here) else url


def _best(page: Page, nodes: list[LexborNode]) -> tuple[Certainty, str | None]:
    controls = list(read_controls(nodes))
    if url := _plainly_next(page, controls):
        return Certainty.WORD_AND_ADDRESS, url
    numbered = _numbered_successor(page, controls)
    best = (Certainty.NUMBER, numbered) if numbered else (Certainty.NONE, None)
    for control in controls:
        if (
            _may_lead_on(control)
            and (url := onward_url(page, control.href))
            and not is_disabled(control.node)
        ):
            certainty = _certainty(page, control, url)
            best = (certainty, url) if certainty > best[0] else best
    # Some pagers' "next" skips a whole block of ten pages.
    if numbered and best[1] and same_but_for_numbers(numbered, best[1]):
        return Certainty.WORD_IN_PAGER, numbered
    return best


def _plainly_next(page: Page, controls: list[Control]) -> str | None:
    """The usual case, settled without weighing the rest: a pager ends in "next", whose number is one up."""
    for control in controls[:-3:-1]:
        if control.says_next() and not is_disabled(control.node) and (url := onward_url(page, control.href)):
            is_one_up = page_number(url) == (page_number(page.url) or 1) + 1
            return url if is_one_up and follows(page.url, url) else None
    return None


def _may_lead_on(control: Control) -> bool:
    if control.scripted or "page" in control.href.lower() or control.label in _STEP_ARROWS | _JUMP_ARROWS:
        return True
    return control.says_next() or control.says_more() or control.is_named_next()


def _certainty(page: Page, control: Control, url: str) -> Certainty:
    """How surely the control leads to the next page: by its words, its place and its address."""
    worded, more, named = control.says_next(), control.says_more(), control.is_named_next()
    if follows(page.url, url):
        if worded or more or named:
            return Certainty.WORD_AND_ADDRESS
        if control.is_named_otherwise():
            return Certainty.NONE
        is_arrow = control.label in _STEP_ARROWS | _JUMP_ARROWS
        return Certainty.NAME if is_arrow else Certainty.NEXT_IN_ADDRESS_ONLY
    if control.is_in_slider():
        return Certainty.NONE
    same_path = url.partition("?")[0] == page.url.partition("?")[0]
    if control.is_in_pager() or page_number(url) is not None:
        if worded or named:
            return Certainty.WORD_IN_PAGER if worded else Certainty.NAME
        return Certainty.ARROW if more or control.label in _STEP_ARROWS else Certainty.NONE
    if not urls.same_site(page.url, url):
        return Certainty.NONE
    # "Next" is also a brand, and "view more" often leads to another list.
    is_brand = url.rstrip("/").lower().endswith(control.label or "\n")
    loads_more = more and (same_path or control.scripted) and "filter" not in url
    return (
        Certainty.WORD_ALONE
        if (worded and not is_brand) or loads_more or (named and same_path)
        else Certainty.NONE
    )


def _numbered_successor(page: Page, controls: list[Control]) -> str | None:
    """The link numbered one above the current page."""
    guess = None
    for control in controls:
        match = _NUMBER_LABEL.fullmatch(control.label)
        if not match or not (url := onward_url(page, control.href)):
            continue
        number = int(match[1])
        if _comes_after_current(page, control.node, number):
            in_path = re.search(rf"(?<!\d){number}(?:\.\w+|/)?$", url.partition("?")[0])
            if page_number(url) is not None or in_path or control.is_in_pager():
                return url
        elif follows(page.url, url) and number == page_number(url) == (page_number(page.url) or 1) + 1:
            guess = guess or url
    return guess


def _comes_after_current(page: Page, link: LexborNode, number: int) -> bool:
    """Whether the pager's previous entry is the number before and stands for this page."""
    for node in lineage(link, 3):
        before = node.prev
        while before is not None and not re.search(r"\w", before.text() or ""):
            before = before.prev
        if before is not None:
            return re.findall(r"\d+", before.text())[-1:] == [str(number - 1)] and _is_current(page, before)
    return False


def _is_current(page: Page, entry: LexborNode) -> bool:
    link = entry.css_first("a[href]") if entry.is_element_node else None
    url = page.absolute(link.attributes["href"]) if link else None
    if (
        link is None
        or url is None
        or urls.page_key(urls.normalise(url)) == urls.page_key(urls.normalise(page.url))
    ):
        return True
    return any(
        _CURRENT.search(f"{node.attributes.get('class')} {node.attributes.get('aria-current')}")
        for node in (entry, link)
    )


def _unlinked_next(page: Page) -> str | None:
    """The following page's address where only a drop-down, a form or a script holds it."""
    hrefs = [option.attributes["value"] for option in page.tree.css('option[value*="="], option[value*="/"]')]
    hrefs += [_form_href(page, field) for field in page.tree.css(_PAGE_FIELD)[:20]]
    hrefs += [href.replace("\\/", "/").replace("\\u0026", "&") for href in _STATE_URL.findall(page.text)]
    numbers = [
        node.attributes["data-next-page"] or ""
        for node in page.tree.css("[data-next-page]")
        if not is_disabled(node)
    ]
    hrefs += [with_page_number(page.url, number) for number in numbers if number.isdigit()]
    onward = (onward_url(page, href) for href in hrefs)
    return next((url for url in onward if url and follows(page.url, url)), None)


def _form_href(page: Page, field: LexborNode) -> str | None:
    form = next((node for node in lineage(field) if node.tag == "form"), None)
    if form is None:
        # A script puts the chosen button's value into this page's own address.
        path, _, query = page.url.partition("?")
        chosen = {str(field.attrs["name"]): field.attrs["value"] or ""}
        return f"{path}?{urlencode(dict(parse_qsl(query)) | chosen)}"
    if (form.attributes.get("method") or "get").lower() != "get":
        return None
    fields = [node.attributes for node in (*form.css('input[type="hidden"][name]'), field)]
    action = (form.attributes.get("action") or page.url).partition("?")[0]
    return f"{action}?{urlencode({str(each['name']): each.get('value') or '' for each in fields})}"
