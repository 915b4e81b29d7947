"""From observations to readings: each item cleaned, keyed and hashed, or rejected with its reason."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

import msgspec
from django.utils import timezone

from ingestion import facts, loose_items
from ingestion.facts import Facts
from ingestion.text import line
from ingestion.validation import BadItem, Cleaner
from scraping.item import Item
from scraping.urls import MAX_URL_LENGTH, product_key
from sources.models import ParsingSource

Kind = Literal["product", "feed", "list"]


class Observation(NamedTuple):
    """The items of one page or batch, and when they were read."""

    items: Sequence[Item | Mapping[str, Any]]
    kind: Kind
    at: datetime
    # The scraper itself gave the time, so this may correct what its run saw earlier.
    dated: bool = False
    # For a product's own page: further normalised addresses that show it, by redirect or canonical link.
    also_at: Sequence[str] = ()


class Rejection(msgspec.Struct):
    # Counted through all the observations of a call.
    index: int
    reason: str
    url: str = ""


class Reading(msgspec.Struct, gc=False):
    observation: int
    kind: Kind
    at: datetime
    dated: bool
    url_key: int
    external_id: str | None
    # None for a rejected item, whose product is then at least not taken for missing.
    facts: Facts | None = None
    data: bytes = b""
    digest: int = 0
    other_keys: tuple[int, ...] = ()


def usual_kind(source: ParsingSource) -> Kind:
    """The kind of page on which a source of this type has its products."""
    if source.type in (ParsingSource.Type.PRODUCT, ParsingSource.Type.SITEMAP):
        return "product"
    return "feed" if source.type == ParsingSource.Type.FEED else "list"


def read(source: ParsingSource, observations: Sequence[Observation]) -> tuple[list[Reading], list[Rejection]]:
    cleaner, now = Cleaner(source), timezone.now()
    readings, rejections = [], []
    index = 0
    for number, (items, kind, at, dated, also_at) in enumerate(observations):
        other_keys = tuple(map(product_key, also_at))
        for given in items:
            item, when = given if isinstance(given, Item) else None, None
            try:
                if item is None:
                    loose = loose_items.parse(given)
                    item = loose_items.address_only(loose, cleaner.base)
                    loose_items.complete(item, loose, cleaner.currency)
                    when = None if loose.observed_at is None else loose_items.moment(loose.observed_at, now)
                clean = cleaner.clean(item)
            except BadItem as fault:
                url = line(item.url, MAX_URL_LENGTH) if item else None
                rejections.append(Rejection(index, str(fault), url or ""))
                if item and (identity := _identity(cleaner, item)):
                    readings.append(Reading(number, kind, at, dated, *identity))
            else:
                data = facts.encode(clean)
                readings.append(
                    Reading(
                        number,
                        kind,
                        when or at,
                        dated or when is not None,
                        product_key(clean.url),
                        clean.external_id,
                        clean,
                        data,
                        facts.digest(data),
                        other_keys,
                    )
                )
            index += 1
    return readings, rejections


def _identity(cleaner: Cleaner, item: Item) -> tuple[int, str | None] | None:
    try:
        url, external_id = cleaner.identity(item)
    except BadItem:
        return None
    return product_key(url), external_id
