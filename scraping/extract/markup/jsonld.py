"""The things in a page's JSON-LD."""

from typing import Any

from scraping.extract.markup.loose_json import read_documents
from scraping.extract.markup.things import Thing, term
from scraping.extract.page import Page

MAX_DEPTH = 30


def read_jsonld(page: Page) -> list[Thing]:
    """Every thing, nested ones too, in the page's order and with `@id` references filled in."""
    found: list[Thing] = []
    for script in page.tree.css('script[type*="ld+json" i]'):
        for document in read_documents(script.text()):
            _collect(document, found, 0)
    _resolve_references(found)
    return found


def _collect(value: Any, found: list[Thing], depth: int, parent_key: str = "") -> Any:
    if not isinstance(value, dict | list):
        return value
    if depth > MAX_DEPTH:
        return None
    if isinstance(value, list):
        members = [_collect(member, found, depth + 1, parent_key) for member in value]
        return [inner for member in members for inner in (member if isinstance(member, list) else [member])]
    thing: Thing = {"@under": parent_key}
    found.append(thing)
    for name, inner in value.items():
        key = term(name)
        if key not in ("@context", "@under", "@node"):
            thing[key] = _collect(inner, found, depth + 1, key)
    return thing


def _resolve_references(found: list[Thing]) -> None:
    """Things with one `@id` are one thing, wherever its properties were written."""
    described: dict[str, Thing] = {}
    named = [thing for thing in found if isinstance(thing.get("@id"), str) and thing["@id"]]
    for thing in named:
        first = described.setdefault(thing["@id"], thing)
        # Shops also give a product's address as the id of its page, crumb, offer and variants.
        if all(first.get(key, thing.get(key)) == thing[key] for key in _identifying(thing)):
            first.update({key: value for key, value in thing.items() if key not in first})
    for thing in named:
        whole = described[thing["@id"]]
        if thing is not whole and thing.keys() <= {"@id", "@type", "@under"} and len(whole) < 100:
            thing.update(whole | {"@under": thing["@under"]})


def _identifying(thing: Thing) -> list[str]:
    return [key for key in ("@type", "sku") if isinstance(thing.get(key), str)]
