"""The visible page as lines of text, each knowing the elements round it. Built in one pass."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract.ancestors import lineage
from scraping.extract.page import Page
from scraping.extract.product.roles import NO_ROLES, Roles, roles_of

_UNREAD = frozenset(("script", "style", "svg", "noscript", "template", "iframe", "textarea", "-comment"))
_UNREAD_ROLES = frozenset(("elsewhere", "overlay", "reviews"))
_INLINE = frozenset(
    ("a", "abbr", "b", "bdi", "bdo", "big", "data", "em", "font", "i", "img", "mark", "meta", "link", "nobr",
     "small", "span", "strong", "sub", "sup", "time", "u", "wbr")
)  # fmt: skip
# An inline element in one of these roles says something of its own, so it gets its own line.
_APART = frozenset(("hidden", "button", "stock"))
# These describe a few lines. On a large wrapper, such as `in-stock-layout`, they mean something else.
_NARROW = frozenset(("button", "stock", "price", "buy", "disabled"))
_NARROW_LINES = 16
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|webp|gif|avif)\b", re.IGNORECASE)
_INSIDE_NUMBER = re.compile(r"\d[.,]\d|\d[.,]$")


@dataclass(slots=True, eq=False)
class LayoutBox:
    """An element. It holds the lines from `first` up to `end`."""

    node: LexborNode
    tag: str
    parent: "LayoutBox | None"
    # The elements round the product's heading have no roles.
    own_roles: Roles
    # Its own and those it inherits.
    roles: Roles
    first: int
    holds_heading: bool = False
    apart: bool = True
    end: int = 0
    children: "list[LayoutBox]" = field(default_factory=list)
    # It is, or is in, a link to another page.
    linked: bool = False
    # It holds such a link, or a picture in one.
    has_link: bool = False
    has_linked_picture: bool = False


@dataclass(slots=True, eq=False)
class Line:
    text: str
    place: int
    # The element that its text starts in.
    box: LayoutBox
    # The elements that the rest of its text is in.
    later_boxes: list[LayoutBox]
    roles: Roles = NO_ROLES
    # Its text as the page splits it, each piece with the element that holds it.
    pieces: list[tuple[str, LayoutBox]] = field(default_factory=list)


class Layout:
    def __init__(self, page: Page, heading: LexborNode | None) -> None:
        self.lines: list[Line] = []
        # Every element that holds text, the inner before the outer.
        self.boxes: list[LayoutBox] = []
        # The place of the heading's first line.
        self.anchor = 0
        self._heading = heading.mem_id if heading else None
        self._heading_is_ahead = heading is not None
        self._styles = page.styles
        self.round_heading = {node.mem_id for node in lineage(heading)}
        self._own_path = urls.without_query(page.url)
        self._pieces: list[str] = []
        self._line_is_open = False
        if body := page.tree.body:
            self._walk(body)
            self._settle_roles()

    def __del__(self) -> None:
        # Parents and children form cycles, which would keep the page's whole tree until the next collection.
        for box in self.boxes:
            if box.parent:
                box.parent.children.clear()

    def distance(self, line: Line) -> int:
        """Lines from the heading. Shops say more after it than before, so those before count threefold."""
        return line.place - self.anchor if line.place >= self.anchor else 3 * (self.anchor - line.place)

    def lines_of(self, box: LayoutBox) -> list[Line]:
        return self.lines[box.first : box.end]

    def _walk(self, body: LexborNode) -> None:
        box = LayoutBox(body, "body", None, NO_ROLES, NO_ROLES, 0, holds_heading=True)
        node = body.first_child
        while node is not None or box.parent is not None:
            if node is None:
                self._leave(box)
                node, box = box.node.next, box.parent or box
            elif (tag := node.tag or "") == "-text":
                self._add_text(node.text_content or "", box)
                node = node.next
            elif tag not in _UNREAD and not _is_empty(node, tag) and (inner := self._enter(node, tag, box)):
                node, box = node.first_child, inner
            else:
                node = node.next
        self._finish_line()

    def _enter(self, node: LexborNode, tag: str, parent: LayoutBox) -> LayoutBox | None:
        attributes = node.attributes
        holds_heading = parent.holds_heading and node.mem_id in self.round_heading
        own = NO_ROLES if holds_heading else roles_of(tag, attributes)
        if attributes and not holds_heading and self._styles.hide(node, attributes):
            own |= {"hidden"}
        if not holds_heading and self._is_elsewhere(tag, own, parent):
            return None
        apart = tag not in _INLINE or holds_heading or not _APART.isdisjoint(own)
        if apart:
            self._line_is_open = False
        roles = parent.roles | own
        box = LayoutBox(
            node, tag, parent, own, roles, len(self.lines), holds_heading, apart, linked=parent.linked
        )
        if holds_heading and node.mem_id == self._heading:
            self.anchor, self._heading_is_ahead = box.first, False
        if tag == "a":
            box.linked = box.has_link = self._leads_away(attributes.get("href") or "")
        elif tag == "img":
            box.has_linked_picture = box.linked
        elif tag == "select":
            box.own_roles |= {"other_stock"}
        elif tag == "input" and (attributes.get("type") or "").lower() in ("submit", "button", "image"):
            box.own_roles |= {"button"}
            self._add_text(attributes.get("value") or attributes.get("alt") or "", box)
        return box

    def _is_elsewhere(self, tag: str, own: Roles, parent: LayoutBox) -> bool:
        if (tag in ("header", "footer") or "footer" in own) and parent.holds_heading:
            # The site's own, unlike a buy box's, stand far from the heading in the tree.
            return parent.parent is None or parent.parent.parent is None
        # Lists and hidden parts ahead of the heading are menus, often larger than the rest of the page.
        is_menu = self._heading_is_ahead and (tag == "ul" or "hidden" in own)
        return is_menu or not _UNREAD_ROLES.isdisjoint(own)

    def _leave(self, box: LayoutBox) -> None:
        box.end = len(self.lines)
        if box.apart:
            self._line_is_open = False
        if box.parent is not None:
            box.parent.has_link |= box.has_link
            box.parent.has_linked_picture |= box.has_linked_picture
            if box.end > box.first:
                box.parent.children.append(box)
                self.boxes.append(box)

    def _leads_away(self, href: str) -> bool:
        path, _, query = href.partition("#")[0].partition("?")
        # Where one script serves every page, only the query tells them apart.
        is_here = self._own_path.endswith(path) and not (query and path.endswith((".php", ".asp", ".aspx")))
        return not (is_here or path.startswith("javascript:") or _PICTURE_FILE.search(path))

    def _add_text(self, raw: str, box: LayoutBox) -> None:
        text = piece = " ".join(raw.split())
        if not text:
            return
        if not self._line_is_open:
            self._finish_line()
            self.lines.append(Line("", len(self.lines), box, [], box.roles))
        elif text[0] not in ".,:" and not _INSIDE_NUMBER.fullmatch("".join(self._pieces[-2:])[-2:] + text[0]):
            text = f" {text}"
        if self._pieces and box.roles:
            self.lines[-1].later_boxes.append(box)
        self._pieces.append(text)
        self.lines[-1].pieces.append((piece, box))
        self._line_is_open = True

    def _settle_roles(self) -> None:
        """Only now is each element's size known."""
        for box in reversed(self.boxes):
            is_wide = box.end - box.first > _NARROW_LINES
            own = box.own_roles - _NARROW if is_wide else box.own_roles
            box.roles = box.parent.roles | own if box.parent else own
        for line in self.lines:
            inner = (box.own_roles for box in line.later_boxes)
            line.roles = line.box.roles.union(*inner) if line.later_boxes else line.box.roles

    def _finish_line(self) -> None:
        if self._pieces:
            self.lines[-1].text = "".join(self._pieces)
            self._pieces = []


def _is_empty(node: LexborNode, tag: str) -> bool:
    """Icons, spacers and unchosen options, which are many. They neither show text nor end a line."""
    if tag == "option":
        return "selected" not in node.attrs
    return tag in ("i", "span", "meta", "link", "source") and node.first_child is None
