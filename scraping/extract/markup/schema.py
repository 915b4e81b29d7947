"""A page's schema.org markup in all three syntaxes, read once."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from scraping.extract.markup import things
from scraping.extract.markup.jsonld import read_jsonld
from scraping.extract.markup.microdata import read_microdata, read_rdfa
from scraping.extract.markup.products import is_product, read_item
from scraping.extract.markup.things import Thing
from scraping.extract.page import Page
from scraping.item import Item

MAX_PRODUCTS = 2000

_READERS = {"JSON-LD": read_jsonld, "microdata": read_microdata, "RDFa": read_rdfa}


class MarkedProduct(NamedTuple):
    syntax: str
    thing: Thing
    # Shared between readers, who copy it before changing it.
    item: Item


class Schema(NamedTuple):
    # Syntax -> every thing written in it.
    things: dict[str, list[Thing]]
    products: list[MarkedProduct]

    def of_type(self, *kinds: str) -> list[Thing]:
        return [t for found in self.things.values() for t in found if not things.types(t).isdisjoint(kinds)]


_read: WeakKeyDictionary[Page, Schema] = WeakKeyDictionary()


def read_schema(page: Page) -> Schema:
    if page not in _read:
        found = {syntax: read(page) for syntax, read in _READERS.items()}
        products = [
            MarkedProduct(syntax, thing, read_item(thing, page))
            for syntax, written in found.items()
            for thing in _products(written)[:MAX_PRODUCTS]
        ]
        _read[page] = Schema(found, products)
    return _read[page]


def _products(found: list[Thing]) -> list[Thing]:
    for thing in found:
        _turn_inside_out(thing)
    parts = {id(part) for thing in found for part in things.children(thing, "hasvariant", "isvariantof")}
    return [thing for thing in found if is_product(thing) and id(thing) not in parts]


def _turn_inside_out(thing: Thing) -> None:
    """Give a product what was written round it: the offer that holds it, or its list entry's address."""
    if thing.get("@under") != "offers":
        for product in things.children(thing, "itemoffered"):
            product.setdefault("offers", thing)
    if "url" in thing:
        for product in things.children(thing, "item"):
            product.setdefault("url", thing["url"])
