"""The links and buttons that may turn a list's page, and what they call themselves."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from scraping.extract.ancestors import lineage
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
    *("data-load-more-url", "data-load-more", "data-url", "data-href", "data-link", "hx-get", "formaction"),
)
CONTROLS = ":is({})".format(", ".join(("a[href]", "[onclick]", *(f"[{name}]" for name in _URL_ATTRIBUTES))))

_SCRIPTED_URL = re.compile(r"""(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\()\s*['"]([^'"]+)""")
_NEXT, _FILLER = any_of("next"), any_of("next_filler")
_NEXT_LABEL = re.compile(rf"(?:{_FILLER} )*{_NEXT}(?: (?:{_FILLER}|{_NEXT}))*")
_MORE_LABEL = re.compile(any_of("more"))
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~«»‹›\u2190-\u27ff]+")
_NEXT_NAME = re.compile(r"\b(?:next\w*|forward|suivant|siguiente|weiter|older|load ?more|show more)\b")
_OTHER_NAME = re.compile(r"\b(?:prev|previous|last|first|back)\b")
_PAGER_NAME = re.compile(
    r"pagin|pager|paging|page ?(?:nav|num|link|list|bar)|\bpages\b|\bseiten|load ?more|infinite"
)
_SLIDER_NAME = re.compile(r"carousel|slick|swiper|\bowl\b|slide|gallery|calendar|lightbox")
_DISABLED = re.compile(r"(?:^|[\s_-])disabled(?![\w:])")
_ONWARD_ICON = re.compile(r"(?<!double-)(?:chevron|arrow|angle|caret)[-_]right(?!-double)")
_MAX_LABEL = 60


@dataclass(slots=True)
class Control:
    node: LexborNode
    href: str
    label: str
    # Its address is for a script, not for the browser.
    scripted: bool

    def says_next(self) -> bool:
        attributes = self.node.attributes
        texts = [self.label, attributes.get("aria-label"), attributes.get("title"), attributes.get("value")]
        if not self.label and (image := self.node.css_first("img")):
            texts += [image.attributes.get("alt"), image.attributes.get("title")]
        labels = (" ".join(_WORD.findall(text.lower())) for text in texts if text and len(text) <= _MAX_LABEL)
        return any(_NEXT_LABEL.fullmatch(label) for label in labels)

    def says_more(self) -> bool:
        return _MORE_LABEL.search(self.label[:_MAX_LABEL]) is not None

    def is_named_next(self) -> bool:
        own = _own_names(self.node)
        return bool(
            _NEXT_NAME.search(f"{own} {_names_from(self.node.parent, 1)}")
        ) and not _OTHER_NAME.search(own)

    def is_named_otherwise(self) -> bool:
        return _OTHER_NAME.search(f"{_own_names(self.node)} {_names_from(self.node.parent, 1)}") is not None

    def is_in_pager(self) -> bool:
        return _PAGER_NAME.search(_names_from(self.node, 4)) is not None

    def is_in_slider(self) -> bool:
        return _SLIDER_NAME.search(_names_from(self.node, 4)) is not None


def read_controls(nodes: Iterable[LexborNode]) -> Iterator[Control]:
    for node in nodes:
        attributes = node.attributes
        href = attributes.get("href")
        scripted = not href or href.startswith(("#", "javascript:"))
        if href := _scripted_href(attributes) if scripted else href:
            yield Control(node, href, _label(node), scripted)


def is_disabled(node: LexborNode) -> bool:
    attributes = node.attributes
    if "disabled" in attributes or attributes.get("aria-disabled") == "true":
        return True
    parent = node.parent
    outer = parent.attributes.get("class") if parent and parent.tag == "li" else ""
    return _DISABLED.search(f"{attributes.get('class')} {outer}") is not None


def _label(node: LexborNode) -> str:
    """A grid that carries its next page's address has no label, however much text it holds."""
    text = node.text(separator=" ").strip()
    if not text and (icon := node.css_first("i, svg, span")) and _ONWARD_ICON.search((icon.html or "")[:300]):
        return "›"
    return " ".join(text.lower().split()) if len(text) < 400 else ""


def _scripted_href(attributes: dict[str, str | None]) -> str | None:
    for name in _URL_ATTRIBUTES:
        if (value := attributes.get(name)) and ("/" in value or "?" in value):
            return value
    match = _SCRIPTED_URL.search(f"{attributes.get('onclick')} {attributes.get('href')}")
    return match[1] if match else None


def _own_names(node: LexborNode) -> str:
    names = [
        name if name.startswith(("data-next", "data-load")) else value or ""
        for name, value in node.attributes.items()
        if name.startswith(("class", "id", "data-next", "data-load", "data-test"))
    ]
    return spaced(" ".join(names))


def _names_from(node: LexborNode | None, levels: int) -> str:
    names = []
    for above in lineage(node, levels):
        if above.tag == "body":
            break
        attributes = above.attributes
        names += [spaced(value) for name in ("class", "id", "aria-label") if (value := attributes.get(name))]
    return " ".join(names)
