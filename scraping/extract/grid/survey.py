"""One pass over a page that keeps only the elements with links, and notes what each holds."""

import re
from dataclasses import dataclass, field
from itertools import count, islice

from selectolax.lexbor import LexborNode

from scraping.extract.addresses import leads_to_page
from scraping.extract.ancestors import lineage
from scraping.extract.grid import roles as role
from scraping.extract.grid.bare_prices import bare_price
from scraping.extract.grid.parts import UNREAD_TAGS, link_target, own_roles
from scraping.extract.grid.regions import Region, heads_showcase, is_control, region_of
from scraping.extract.page import Page
from scraping.extract.page.styles import is_hidden
from scraping.extract.pricing.amounts import looks_like_price
from scraping.extract.words import spaced

_PAGER_LINK = 'a:is([href*="page=2"], [href*="/page/2"], [rel="next"], [rel="prev"])'
_CENTS = re.compile(r"\s*[.,]?\d\d\s*")
_TAB = re.compile(r"\btab(?:s|panel|pane|content)?\b")
_MAX_TABS = 30
_MAX_DEPTH = 300
_LINKS_OF_A_FRAME = 5


@dataclass(slots=True)
class SurveyBox:
    node: LexborNode
    tag: str
    classes: str
    # Its place in the page's order.
    place: int = 0
    # The place of what follows it.
    end: int = 0
    children: list["SurveyBox"] = field(default_factory=list)
    links: int = 0
    first_link: str = ""
    priced: bool = False
    pictured: bool = False
    # Holds several cards, so it is none itself.
    plural: bool = False
    # Those cards have pictures. Without, they may be the several offers of one product.
    holds_pictured_cards: bool = False
    # Holds several linked pictures that lead to different pages.
    gallery: bool = False
    # Probably not the page's own list.
    doubtful: bool = False
    # Whether its last heading announces a showcase; None once products have followed.
    announces: bool | None = None


class Survey:
    def __init__(self, page: Page, *, unveil: bool = False) -> None:
        """`unveil` takes the hidden grids of the page's main part for visible ones."""
        self._unveil = unveil
        self._places = count()
        self._currency = page.currencies.likely
        self.has_veiled_grid = False
        self.left_out: list[LexborNode] = []
        # The places of the subheadings.
        self.headings: list[int] = []
        self.headline_place = 0
        headline = page.tree.css("h1")[:3]
        self._own_names = " ".join(
            node.text() for node in (*headline, *page.tree.css("head title")[:1])
        ).lower()
        # What encloses the page's heading or its pager is no showcase, whatever it is called.
        self._spine = _with_ancestors(
            [*headline, *page.tree.css("main")[:1], *page.tree.css(_PAGER_LINK)[-1:]]
        )
        self.headline = _with_ancestors(headline) if len(headline) == 1 else set()
        body = page.tree.body
        self.root = self._visit(body, "body", 0, 0) if body is not None else None

    def _visit(self, node: LexborNode, tag: str, roles: int, depth: int) -> SurveyBox | None:
        attributes = node.attributes
        box = SurveyBox(node, tag, attributes.get("class") or "", next(self._places), pictured=tag == "img")
        region = region_of(tag, f"{box.classes} {attributes['id']}" if "id" in attributes else box.classes)
        if region and (depth == 0 or node.mem_id in self._spine):
            region = Region.PLAIN
        if region is Region.FOREIGN:
            self.left_out.append(node)
            return None
        own = own_roles(tag, attributes)
        if attributes and (href := link_target(tag, attributes)) and leads_to_page(href):
            box.links, box.first_link = 1, href
        if own & role.PRICE or tag == "td":
            box.priced = bare_price(node, tag, attributes) is not None
        elif tag == "sup":
            # Raised cents make a price of a bare number.
            box.priced = _CENTS.fullmatch(node.text()) is not None
        self._visit_children(box, (roles & role.PRICE if not box.links else 0) | own, depth)
        box.end = next(self._places)
        if tag == "h1":
            self.headline_place = box.place if self.headline else 0
        elif own & role.HEADING:
            self.headings.append(box.place)
        if own & role.TITLE and not box.links and not box.priced:
            box.announces = self._announced(node, tag)
        if box.announces and is_control(tag, box.classes):
            box.announces = None
        if own & role.HIDDEN and box.plural and not _is_tab(node):
            is_veiled = any(above.tag == "main" for above in lineage(node))
            self.has_veiled_grid |= is_veiled
            box.doubtful = not (is_veiled and self._unveil)
        if not box.links:
            box.children = [child for child in box.children if child.links or child.children]
        return self._judged(box, region) if region else box

    def _visit_children(self, box: SurveyBox, roles: int, depth: int) -> None:
        child = box.node.first_child
        while child is not None:
            tag = child.tag or ""
            if tag == "-text":
                text = (child.text_content or "").strip()
                if text and looks_like_price(
                    " ".join(text.split()), bool(roles & role.PRICE), self._currency
                ):
                    self._adopt(box, SurveyBox(child, tag, "", priced=True))
            elif (
                tag not in UNREAD_TAGS
                and depth < _MAX_DEPTH
                and (inner := self._visit(child, tag, roles, depth + 1))
            ):
                self._adopt(box, inner)
            child = child.next
        if box.priced or box.links > 1:
            box.announces = None
        if box.priced:
            priced = [child for child in box.children if child.priced]
            if _holds_several(priced):
                box.plural = True
                box.holds_pictured_cards |= _holds_several([child for child in priced if child.pictured])
        elif box.links > 1 and box.pictured and not box.gallery:
            box.gallery = _holds_several([child for child in box.children if child.pictured])

    def _adopt(self, box: SurveyBox, inner: SurveyBox) -> None:
        if inner.announces is not None:
            box.announces = inner.announces
        elif box.announces and inner.links and (inner.priced or inner.gallery):
            inner.doubtful = inner.node.mem_id not in self._spine
            if inner.plural or inner.gallery:
                box.announces = None
        if inner.links or inner.priced or inner.children:
            box.children.append(inner)
        if not inner.doubtful:
            box.links += inner.links
            box.first_link = box.first_link or inner.first_link
            box.priced |= inner.priced
            box.pictured |= inner.pictured
            box.plural |= inner.plural
            box.gallery |= inner.gallery
            box.holds_pictured_cards |= inner.holds_pictured_cards

    def _announced(self, heading: LexborNode, tag: str) -> bool:
        text = " ".join(heading.text()[:200].lower().split())
        return tag != "h1" and text not in self._own_names and heads_showcase(text)

    def _judged(self, box: SurveyBox, region: Region) -> SurveyBox | None:
        if region is not Region.FRAME:
            box.announces = None
        several = box.plural or (box.gallery and not box.priced)
        if region is Region.SHOWCASE and several:
            self.left_out.append(box.node)
            return None
        if region is Region.FRAME:
            box.doubtful = box.plural or box.links >= _LINKS_OF_A_FRAME
        elif region is Region.SIDE:
            box.doubtful = box.links > 0
        else:
            box.doubtful = several
        return box


def _is_tab(node: LexborNode) -> bool:
    """A hidden part that takes turns with a shown one of its kind, when the shopper picks its tab."""
    parent = node.parent or node
    names = set((node.attributes.get("class") or "").split())
    said = " ".join(f"{n.attributes.get('class')} {n.attributes.get('role')}" for n in (node, parent))
    return _TAB.search(spaced(said)) is not None and any(
        not is_hidden(other.attributes)
        and (not names or not names.isdisjoint((other.attributes.get("class") or "").split()))
        for other in islice(parent.iter(), _MAX_TABS)
    )


def _holds_several(children: list[SurveyBox]) -> bool:
    if len(children) < 2:
        return False
    first_links: dict[tuple[str, str, bool], str] = {}
    for child in children:
        if child.links and not child.doubtful:
            kind = child.tag, child.classes.strip().partition(" ")[0], child.pictured
            link = child.first_link.partition("#")[0]
            if first_links.setdefault(kind, link) != link:
                return True
    return False


def _with_ancestors(nodes: list[LexborNode]) -> set[int]:
    return {above.mem_id for node in nodes for above in lineage(node)}
