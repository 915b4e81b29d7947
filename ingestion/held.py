"""Items that wait outside the catalogue, and their way in. Except for `confirm`, the run is locked."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import cast

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from ingestion import lifecycle
from ingestion.models import HeldItem
from ingestion.service import Ingested, Kind, Observation, PageAddresses, ingest
from scraping.item import Item
from sources.models import CrawlRun

Why = HeldItem.Why

_CHUNK = 1000
_decode = msgspec.json.Decoder(tuple[Item, PageAddresses | None]).decode


def encode(item: Item, page: PageAddresses | None) -> str:
    return msgspec.json.encode((item, page)).decode()


def item_of(held: HeldItem) -> Item:
    return _decode(held.data)[0]


def hold(items: Sequence[HeldItem]) -> None:
    HeldItem.objects.bulk_create(items, batch_size=_CHUNK)


def forget(items: QuerySet[HeldItem]) -> None:
    items.delete()


def note_witness(items: QuerySet[HeldItem], *, contradicted: bool) -> None:
    items.update(contradicted=contradicted)


def note_codes(card: HeldItem, page: Item) -> None:
    """Adds the codes of the product's own page to its card, so that they help to identify it."""
    item = item_of(card)
    # A number that was only read off the address changes with it.
    is_from_address = page.sku and page.sku.isdigit() and page.sku in page.url
    item.sku, item.gtin = item.sku or (None if is_from_address else page.sku), item.gtin or page.gtin
    card.data = encode(item, None)
    card.save(update_fields=["data"])


def in_chunks(items: QuerySet[HeldItem]) -> Iterator[list[HeldItem]]:
    """In the order in which they were read, so that a card is stored before its product's page."""
    last = 0
    while chunk := list(items.filter(pk__gt=last).order_by("pk")[:_CHUNK]):
        yield chunk
        last = chunk[-1].pk


def store(
    run: CrawlRun, items: Iterable[HeldItem], finds_are_news: bool = True
) -> tuple[list[int], Ingested]:
    """Ingests the items. Returns the key of each observation's page, and the result."""
    pages = [list(page) for _, page in groupby(items, attrgetter("page_key", "why"))]
    observations = [_observation(page, finds_are_news) for page in pages]
    return [page[0].page_key for page in pages], ingest(run.source, observations, run)


@transaction.atomic
def confirm(run: CrawlRun) -> None:
    """The operator accepts a doubtful run, with all that it held back. Else raises RunConflict."""
    run.refresh_from_db(from_queryset=CrawlRun.objects.select_for_update())
    if run.reason == CrawlRun.SUSPICIOUS_RESULT:
        # The rows stay: they tell the next run which pages to read in full.
        for chunk in in_chunks(run.held_items.exclude(why=Why.SOLD_OUT)):
            store(run, chunk)
    lifecycle.confirm(run)


def _observation(page: list[HeldItem], finds_are_news: bool) -> Observation:
    first, read = page[0], [_decode(held.data) for held in page]
    # A product's page may only add to a card that was stored a moment earlier, which ingest can tell.
    correction = None if first.kind == "product" and first.why != Why.SOLD_OUT else False
    if first.why == Why.NEW and not finds_are_news:
        correction = True
    items = [item for item, _ in read]
    return Observation(items, cast(Kind, first.kind), first.at, page=read[0][1], correction=correction)
