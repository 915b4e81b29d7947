"""The things in a page's microdata and RDFa."""

from typing import NamedTuple

from selectolax.lexbor import LexborNode

from scraping.extract.markup.element_text import element_text
from scraping.extract.markup.things import Thing, term
from scraping.extract.page import Page

_ADDRESS_PROPERTIES = frozenset(("url", "image", "availability", "contenturl", "item", "pricetype"))


class _Syntax(NamedTuple):
    selector: str
    scope: tuple[str, ...]
    type: str
    property: str


_MICRODATA = _Syntax(
    ":is([itemscope], [itemtype], [itemprop])", ("itemscope", "itemtype"), "itemtype", "itemprop"
)
_RDFA = _Syntax("body :is([typeof], [property])", ("typeof",), "typeof", "property")


def read_microdata(page: Page) -> list[Thing]:
    return _read(page, _MICRODATA)


def read_rdfa(page: Page) -> list[Thing]:
    return _read(page, _RDFA) if page.tree.css_first("[typeof]") else []


def _read(page: Page, syntax: _Syntax) -> list[Thing]:
    """Every thing, nested ones too. `@node` is its element; properties outside any scope form a last thing."""
    found: list[Thing] = []
    unscoped: Thing = {"@type": "unscoped"}
    scopes: dict[int, Thing] = {}
    for node in page.tree.css(syntax.selector):
        attributes = node.attributes
        owner = _scope_of(node.parent, scopes, unscoped)
        opens_scope = any(name in attributes for name in syntax.scope)
        written = attributes.get(syntax.property) or (opens_scope and attributes.get("rel")) or ""
        names = [term(name) for name in written.split()[:5]]
        if opens_scope:
            kinds = (attributes.get(syntax.type) or "").split()
            thing = {"@type": kinds, "@node": node, "@under": names[0] if names else ""}
            scopes[node.mem_id] = thing
            found.append(thing)
            # An offer often sits inside its product without saying so.
            if not names and kinds and term(kinds[0]) in ("offer", "aggregateoffer"):
                names = ["offers"]
        for name in names:
            if not name.startswith("@"):
                owner.setdefault(name, []).append(
                    found[-1] if opens_scope else _value(node, attributes, name)
                )
    return [*found, unscoped]


def _scope_of(node: LexborNode | None, scopes: dict[int, Thing], unscoped: Thing) -> Thing:
    """The nearest scope at or above `node`. Elements passed on the way remember it, so none is climbed twice."""
    passed = []
    while node is not None and node.mem_id not in scopes:
        passed.append(node.mem_id)
        node = node.parent
    scope = unscoped if node is None else scopes[node.mem_id]
    scopes.update(dict.fromkeys(passed, scope))
    return scope


def _value(node: LexborNode, attributes: dict[str, str | None], name: str) -> str:
    sources = ["content", "datetime", "value"]
    if name in _ADDRESS_PROPERTIES:
        sources += ["href", "data-src", "src", "resource"]
    stated = next(filter(None, map(attributes.get, sources)), None)
    return stated or element_text(node, long=name in ("description", "reviewbody"))
