"""Reading a page by a recipe, and filling what it leaves out from the next level of trust."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from html import escape
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract import addresses
from scraping.extract.ancestors import lineage
from scraping.extract.automatic import AutomaticReader
from scraping.extract.classify.empty_pages import says_not_found
from scraping.extract.grid.cards import read_cards
from scraping.extract.merging import ItemIndex, fill_gaps, origins_of
from scraping.extract.navigation.pagination import onward_url
from scraping.extract.page import Page
from scraping.extract.recipe.values import addresses_in, as_node, is_element, read_fields, select
from scraping.extract.result import Extraction, Link, PageType

if TYPE_CHECKING:
    from parsel import Selector


# With `item`, other selectors describe a card, and on a product page would match the wrong things.
_DETAILS = ("description", "specs", "sku", "gtin", "category")
# Without `item`, these mean the same on a card as on a product page.
_ON_CARDS = ("title", "price", "old_price", "currency", "availability", "brand")


def type_by_recipe(page: Page, recipe: Mapping[str, str], automatic: PageType) -> PageType:
    """A recipe is written where automatic extraction fails, so what it matches also decides the type."""
    if not recipe or says_not_found(page):
        return automatic
    if addresses.is_home(urls.normalise(page.url)) and automatic == "hub":
        return automatic
    if recipe.get("item"):
        if _cards(page, recipe) and automatic != "product":
            return "list"
    elif automatic in ("other", "hub") and read_fields(page, page.selector, recipe).price:
        return "product"
    return "hub" if automatic == "other" and _links(page, recipe) else automatic


def _cards(page: Page, recipe: Mapping[str, str]) -> list["Selector"]:
    return [card for card in select(page.selector, recipe.get("item")) if is_element(card)]


def apply_recipe(reader: AutomaticReader, recipe: Mapping[str, str], result: Extraction) -> None:
    """Overrule `result`, which a store adapter or automatic extraction gave."""
    page = reader.page
    if says_not_found(page):
        return
    if result.type == "list":
        if recipe.get("item"):
            _overrule_list(page, recipe, result)
        else:
            _overrule_found_cards(reader, recipe, result)
        onward = (
            onward_url(page, url) for url in addresses_in(page, select(page.selector, recipe.get("next")))
        )
        if url := next(filter(None, onward), None):
            result.next_url, result.origins["next"] = url, "recipe"
    elif result.type == "product":
        _overrule_product(page, recipe, result)
    elif result.type == "hub" and (links := _links(page, recipe)):
        result.links, result.origins["links"] = links, "recipe"


def _links(page: Page, recipe: Mapping[str, str]) -> list[Link]:
    found = addresses_in(page, select(page.selector, recipe.get("links")))
    return [Link(url, "list") for url in dict.fromkeys(found) if url != urls.normalise(page.url)]


def _overrule_product(page: Page, recipe: Mapping[str, str], result: Extraction) -> None:
    scope = page.selector
    if recipe.get("item"):
        scope = _without_cards(page, recipe["item"])
        recipe = {name: selector for name, selector in recipe.items() if name in _DETAILS}
    item = read_fields(page, scope, recipe)
    if not (result.products or item.price or (item.title and item.availability)):
        return
    result.origins |= origins_of([item], "recipe")
    for other in result.products:
        fill_gaps(item, other)
    item.url = item.url or urls.normalise(page.url)
    result.products = [item]


def _without_cards(page: Page, card_selector: str) -> "Selector":
    scope = type(page.selector)(root=deepcopy(page.selector.root), type="html")
    for card in select(scope, card_selector):
        if is_element(card) and card.root.getparent() is not None and not card.css("h1"):
            card.drop()
    return scope


def _overrule_list(page: Page, recipe: Mapping[str, str], result: Extraction) -> None:
    known = ItemIndex(result.products)
    items = []
    origins: dict[str, str] = {}
    for card in _cards(page, recipe):
        item = read_fields(page, card, recipe)
        origins |= origins_of([item], "recipe")
        node = as_node(card)
        unaided = [each.item for each in read_cards(page, [[node]])] if node else []
        item.url = item.url or (unaided[0].url if unaided else next(addresses_in(page, [card]), ""))
        for other in filter(None, [known.get(item.url), *unaided]):
            fill_gaps(item, other)
        if item.url and item.title:
            items.append(item)
    if items:
        result.products = ItemIndex(items).items
        result.origins = origins_of(result.products, "grid") | result.origins | origins


def _overrule_found_cards(reader: AutomaticReader, recipe: Mapping[str, str], result: Extraction) -> None:
    """With no `item`, the selectors are tried on the cards that automatic extraction finds."""
    if not (recipe := {name: recipe[name] for name in _ON_CARDS if recipe.get(name)}):
        return
    from parsel import Selector

    cards = {card.item.url: card for card in reader.listed.cards}
    for place, unaided in enumerate(result.products):
        if card := cards.get(unaided.url):
            item = read_fields(reader.page, Selector(text=_within_ancestors(card.nodes)), recipe)
            result.origins |= origins_of([item], "recipe")
            fill_gaps(item, unaided)
            result.products[place] = item


def _within_ancestors(nodes: Sequence[LexborNode]) -> str:
    """A card's markup inside the elements round it, so that a selector such as `#list .price` matches."""
    starts = [
        f'<{outer.tag} id="{escape(outer.id or "")}" class="{escape(outer.attrs.get("class") or "")}">'
        for outer in lineage(nodes[0].parent)
    ]
    return "".join([*reversed(starts), *(node.html or "" for node in nodes)])
