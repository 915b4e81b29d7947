"""The address of a list's next page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlencode

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract.page import Page
from scraping.extract.page_numbers import follows, page_number, same_but_for_numbers
from scraping.extract.words import any_of, spaced

_URL_ATTRIBUTES = (
    *(
        "data-next-url",
        "data-next-page-url",
        "data-next-href",
        "data-next-link",
        "data-next-page",
        "data-next",
    ),
    *("data-load-more-url", "data-url", "data-href", "data-link", "hx-get", "formaction"),
)
_CONTROLS = ", ".join(("a[href]", "[onclick]", *(f"[{name}]" for name in _URL_ATTRIBUTES)))
_PAGER = re.compile(
    r"pagin|pager|paging|page ?(?:nav|num|link|list|bar)|\bpages\b|\bseiten|load ?more|show more|infinite"
)
_NEXT_LABEL = re.compile(
    rf"(?:{any_of('next_filler')} )*{any_of('next')}(?: (?:{any_of('next_filler')}|{any_of('next')}))*"
)
_MORE_LABEL = re.compile(any_of("more"))
_NEXT_NAME = re.compile(
    r"\b(?:next(?:page|postslink|link)?|forward|suivant|siguiente|weiter|older|load ?more|show more)\b"
)
_OTHER_NAME = re.compile(r"\b(?:prev|previous|last|first)\b")
_SLIDER = re.compile(r"carousel|slick|swiper|\bowl\b|slide|gallery|calendar|lightbox")
_DISABLED = re.compile(r"(?<![\w:-])(?:[\w-]*[-_])?disabled(?![\w:])")
_STEP_ARROWS = frozenset(">›→❯⟩▶►▸＞⇨➔➜〉")
# These mean "next" on some pagers and "last" on others.
_JUMP_ARROWS = frozenset(("»", ">>", "››", "≫", "->"))
_SCRIPTED_URL = re.compile(r"""(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\()\s*['"]([^'"]+)""")
_STATE_URL = re.compile(
    r'"next_?(?:[pP]age)?_?(?:[uU]rl|URL|[lL]ink|[hH]ref)?"\s*:\s*"((?:https?:|\\?/|\?)[^"]{1,2000})"'
)
_SURE = 6


@dataclass(slots=True)
class _Control:
    node: LexborNode
    href: str
    label: str


def find_next_url(page: Page) -> str | None:
    for node in page.tree.css('[rel~="next" i]'):
        if not _is_disabled(node) and (url := onward_url(page, node.attributes.get("href"))):
            return url
    # Looking inside pagers first spares most pages a pass over their menus.
    pagers = page.tree.css('[class*="pagin" i], [class*="pager" i]')[:1]
    score, url = _best(page, [node for pager in pagers for node in pager.css(_CONTROLS)])
    if score < _SURE:
        score, url = _best(page, page.tree.css(_CONTROLS))
    return url or _unlinked_next(page)


def onward_url(page: Page, href: str | None) -> str | None:
    """`href` as an address, unless it leads to this very page or back to an earlier one."""
    url = page.absolute(href) if href and not href.startswith("#") else None
    if url is None:
        return None
    url, here = urls.normalise(url), urls.normalise(page.url)
    return None if urls.page_key(url) == urls.page_key(here) else url


def _best(page: Page, nodes: list[LexborNode]) -> tuple[int, str | None]:
    controls = list(_controls(nodes))
    numbered = _numbered_successor(page, controls)
    best = (_SURE - 1, numbered) if numbered else (0, None)
    for control in controls:
        score, url = _score(page, control)
        if url and score > best[0]:
            best = score, url
    # Some pagers' "next" skips a whole block of ten pages.
    if numbered and best[1] and same_but_for_numbers(numbered, best[1]):
        return _SURE, numbered
    return best


def _controls(nodes: list[LexborNode]) -> Iterator[_Control]:
    for node in nodes:
        attributes = node.attributes
        href = attributes.get("href")
        if not href or href.startswith(("#", "javascript:")):
            href = _scripted_href(attributes)
        if href:
            yield _Control(node, href, " ".join(node.text(separator=" ")[:400].lower().split()))


def _scripted_href(attributes: dict[str, str | None]) -> str | None:
    for name in _URL_ATTRIBUTES:
        if (value := attributes.get(name)) and ("/" in value or "?" in value):
            return value
    match = _SCRIPTED_URL.search(f"{attributes.get('onclick')} {attributes.get('href')}")
    return match[1] if match else None


def _score(page: Page, control: _Control) -> tuple[int, str | None]:
    """How surely the control leads to the next page: by its words, its place and its address."""
    if len(control.label) > 60 and control.node.tag == "a":
        return 0, None
    worded = any(_NEXT_LABEL.fullmatch(label) for label in _labels(control))
    more = _MORE_LABEL.search(control.label[:60]) is not None
    named = _is_named_next(control.node)
    arrow = control.label in _STEP_ARROWS
    if not (worded or more or named or arrow or control.label in _JUMP_ARROWS):
        return 0, None
    url = onward_url(page, control.href)
    if url is None or _is_disabled(control.node):
        return 0, None
    if follows(page.url, url):
        return (8 if worded or named or more else 4), url
    surroundings = _names_around(control.node)
    in_pager = _PAGER.search(surroundings) is not None
    number = page_number(url)
    if _SLIDER.search(surroundings) or _goes_back(page, url):
        return 0, None
    if in_pager or number is not None:
        return (7 if worded else 4 if named else 3 if arrow or (more and in_pager) else 0), url
    return (2 if worded and urls.same_site(page.url, url) else 0), url


def _goes_back(page: Page, url: str) -> bool:
    """On their last page, some pagers point "next" at the first."""
    here, there = page_number(page.url), page_number(url)
    return here is not None and there is not None and there <= min(here, 1)


def _labels(control: _Control) -> Iterator[str]:
    attributes = control.node.attributes
    texts = [control.label, attributes.get("aria-label"), attributes.get("title"), attributes.get("value")]
    if not control.label and (image := control.node.css_first("img")):
        texts += [image.attributes.get("alt"), image.attributes.get("title")]
    for text in texts:
        if text and len(text) <= 60:
            yield " ".join(re.findall(r"[^\s!-/:-@\[-`{-~«»‹›\u2190-\u27ff]+", text.lower()))


def _is_named_next(node: LexborNode) -> bool:
    own = " ".join(name if name.startswith("data-next") else value or "" for name, value in _naming(node))
    parent = node.parent
    names = f"{own} {parent.attributes.get('class') if parent else ''}"
    if not re.search("next|forward|suivant|siguiente|weiter|older|more", names, re.IGNORECASE):
        return False
    return bool(_NEXT_NAME.search(spaced(names))) and not _OTHER_NAME.search(spaced(own))


def _naming(node: LexborNode) -> Iterator[tuple[str, str | None]]:
    return (
        pair
        for pair in node.attributes.items()
        if pair[0].startswith(("class", "id", "data-next", "data-test"))
    )


def _names_around(node: LexborNode | None) -> str:
    names = []
    for _ in range(4):
        if node is None or node.tag == "body":
            break
        names += [spaced(node.attributes.get(name) or "") for name in ("class", "id", "aria-label")]
        node = node.parent
    return " ".join(names)


def _is_disabled(node: LexborNode) -> bool:
    attributes = node.attributes
    if "disabled" in attributes or attributes.get("aria-disabled") == "true":
        return True
    parent = node.parent
    classes = (
        f"{attributes.get('class')} {parent.attributes.get('class') if parent and parent.tag == 'li' else ''}"
    )
    return _DISABLED.search(classes) is not None


def _numbered_successor(page: Page, controls: list[_Control]) -> str | None:
    """The link numbered one above the current page."""
    guess = None
    for control in controls:
        match = re.fullmatch(r"\W*(?:[^\W\d]+ ){0,3}(\d{1,5})\W*", control.label)
        if not match or not (url := onward_url(page, control.href)):
            continue
        number = int(match[1])
        if _comes_after_current(page, control.node, number):
            if page_number(url) is not None or _PAGER.search(_names_around(control.node)):
                return url
        elif (
            number > 1
            and follows(page.url, url)
            and number == page_number(url) == (page_number(page.url) or 1) + 1
        ):
            guess = guess or url
    return guess


def _comes_after_current(page: Page, link: LexborNode, number: int) -> bool:
    """Whether the pager's previous entry is the number before and stands for this page."""
    node: LexborNode | None = link
    for _ in range(3):
        if node is None:
            break
        before = node.prev
        while before is not None and not re.search(r"\w", before.text() or ""):
            before = before.prev
        if before is not None:
            return re.findall(r"\d+", before.text())[-1:] == [str(number - 1)] and _is_current(page, before)
        node = node.parent
    return False


def _is_current(page: Page, entry: LexborNode) -> bool:
    link = entry.css_first("a[href]") if entry.is_element_node else None
    if link is None or onward_url(page, link.attributes["href"]) is None:
        return True
    marks = " ".join(
        f"{node.attributes.get('class')} {node.attributes.get('aria-current')}" for node in (entry, link)
    )
    return (
        re.search(r"(?<![a-z])(?:active|current|selected)(?![a-z:])| (?:page|true)$", marks, re.IGNORECASE)
        is not None
    )


def _unlinked_next(page: Page) -> str | None:
    """The following page's address where only a drop-down, a form or a script holds it."""
    hrefs = [option.attributes["value"] for option in page.tree.css('option[value*="="], option[value*="/"]')]
    hrefs += [
        _form_href(page, field)
        for field in page.tree.css('form [name="page"][value], form [name="p"][value]')
    ]
    hrefs += [href.replace("\\/", "/").replace("\\u0026", "&") for href in _STATE_URL.findall(page.text)]
    onward = (onward_url(page, href) for href in hrefs)
    return next((url for url in onward if url and follows(page.url, url)), None)


def _form_href(page: Page, field: LexborNode) -> str | None:
    form: LexborNode | None = field
    while form is not None and form.tag != "form":
        form = form.parent
    if form is None or (form.attributes.get("method") or "get").lower() != "get":
        return None
    fields = [node.attributes for node in (*form.css('input[type="hidden"][name]'), field)]
    action = (form.attributes.get("action") or page.url).partition("?")[0]
    return f"{action}?{urlencode({each['name']: each.get('value') or '' for each in fields})}"
