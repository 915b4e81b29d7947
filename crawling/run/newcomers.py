"""A card at a new address while a known product is unseen: the same product, or another? The run is locked.

The card cannot tell. A successor may keep the title and picture, and a renamed product loses its title.
So the card's own page is asked for its SKU before either is concluded.
"""

from crawling.models import Page
from crawling.run import frontier
from crawling.run.frontier import RunPage
from ingestion import held, lifecycle
from ingestion.ingest.likeness import picture
from ingestion.models import HeldItem
from scraping.item import Item
from sources.models import CrawlRun, ParsingSource

# Of more new cards than this, only those that are half like an unseen product are asked about.
FEW_CARDS = 20


def pages_to_ask(run: CrawlRun, source: ParsingSource) -> list[RunPage]:
    rows = run.held_items.filter(why=HeldItem.Why.NEW, kind="list")
    if not rows.exists():
        return []
    coded = lifecycle.unseen_products(run).exclude(sku=None, gtin=None)
    unseen = [Item(**row) for row in coded.values("url", "title", "price", "image_url").iterator()]
    if not unseen:
        return []
    cards = [card for card in map(held.item_of, rows.iterator()) if not (card.sku or card.gtin)]
    asked = cards if len(cards) <= FEW_CARDS else _half_alike(cards, unseen)
    return frontier.product_pages(run, source, [(None, card.url) for card in asked], Page.Via.WITNESS)


def _half_alike(cards: list[Item], unseen: list[Item]) -> list[Item]:
    """When a whole shop changes its paths, its cards stay as they were and need no asking."""
    whole = {(product.title, product.price) for product in unseen}
    parts = {part for product in unseen for part in (product.title, picture(product)) if part}
    return [
        card
        for card in cards
        if (card.title, card.price) not in whole and not parts.isdisjoint((card.title, picture(card)))
    ]
