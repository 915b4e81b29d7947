"""A card taken apart in one pass: its texts, links and images, each with its roles."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from scraping.extract.grid import roles as role
from scraping.extract.grid.bare_prices import bare_price

Attributes = dict[str, str | None]

UNREAD_TAGS = frozenset(("script", "style", "svg", "select", "template", "textarea", "iframe", "-comment"))
_PHRASING_TAGS = frozenset(("b", "strong", "i", "em", "mark", "u", "sup", "sub", "span", "font", "wbr"))
NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test", "data-hook", "data-price-type")
_SCRIPTED_LINK = re.compile(r"""location(?:\.href)?\s*=\s*['"]([^'"]+)""")
_BACKGROUND = re.compile(r"""url\(['"]?([^'")]+)""")
_MAX_DEPTH = 60
_MAX_TEXTS = 400


class Text(NamedTuple):
    value: str
    roles: int
    # The element that holds it, not counting inline markup, and the link round it.
    owner: LexborNode
    href: str | None


class Parts:
    __slots__ = ("images", "links", "marks", "rated", "texts")

    def __init__(self, nodes: Iterable[LexborNode], roles: int = 0) -> None:
        self.texts: list[Text] = []
        self.links: list[tuple[str, int, Attributes]] = []
        self.images: list[tuple[Attributes, int, str | None]] = []
        self.rated: list[Attributes] = []
        # The roles of all visible elements together.
        self.marks = 0
        for node in nodes:
            if node.is_text_node:
                self.texts.append(Text(" ".join(node.text().split()), roles, node, None))
            else:
                self._read(node, roles, node, None, 0)

    def _read(self, node: LexborNode, roles: int, owner: LexborNode, href: str | None, depth: int) -> None:
        tag = node.tag or ""
        attributes = node.attributes
        own = own_roles(tag, attributes)
        if own:
            if not (own | roles) & (role.HIDDEN | role.OPTION) and (depth < 2 or tag not in ("li", "input")):
                self.marks |= own
            if own & role.RATING:
                self.rated.append(attributes)
            if depth == 0:
                # A card's own classes describe its state, not its content.
                own = 0
            elif own & role.TITLE:
                roles &= ~role.NOT_TITLE
                owner = node
            elif own & role.NOT_TITLE:
                owner = node
            roles |= own
        if not roles & role.TITLE and (attributes or tag not in _PHRASING_TAGS):
            owner = node
        if tag == "img" or tag == "source":
            self.images.append((attributes, roles, href))
            return
        if attributes and (target := link_target(tag, attributes)):
            href = target
            self.links.append((href, roles, attributes))
        if (own & role.PRICE or tag == "td") and (price := bare_price(node, tag, attributes)):
            self.texts.append(Text(price, roles | role.PRICE, owner, href))
            return
        if "style" in attributes and (background := _BACKGROUND.search(attributes["style"] or "")):
            self.images.append(({"src": background[1]}, roles, href))
        child = node.first_child
        while child is not None and len(self.texts) < _MAX_TEXTS:
            tag = child.tag or ""
            if tag == "-text":
                value = (child.text_content or "").strip()
                if value:
                    self.texts.append(Text(" ".join(value.split()), roles, owner, href))
            elif tag not in UNREAD_TAGS and depth < _MAX_DEPTH:
                self._read(child, roles, owner, href, depth + 1)
            child = child.next


def own_roles(tag: str, attributes: Attributes) -> int:
    names = attributes.get("class") or ""
    if len(attributes) == bool(names):
        return role.roles_of(tag, names)
    for name in NAMING_ATTRIBUTES:
        if name in attributes:
            names = f"{names} {attributes[name]}"
    roles = role.roles_of(tag, names)
    if "hidden" in attributes:
        roles |= role.HIDDEN
    if style := attributes.get("style"):
        style = style.replace(" ", "").lower()
        roles |= role.HIDDEN if "display:none" in style else 0
        roles |= role.OLD_PRICE if "line-through" in style else 0
    return roles


def link_target(tag: str, attributes: Attributes) -> str | None:
    if tag == "a":
        return attributes.get("href")
    if "onclick" in attributes and (match := _SCRIPTED_LINK.search(attributes["onclick"] or "")):
        return match[1]
    return attributes.get("data-href") or attributes.get("data-product-url")
