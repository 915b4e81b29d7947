"""Loading products into memory and writing back what changed, a few statements for any number."""

from collections.abc import Iterable, Sequence
from itertools import compress
from operator import attrgetter
from typing import Any

import msgspec
from django.utils import timezone

from ingestion import changes, facts, precedence, sql
from ingestion.entry import Entry, Held
from ingestion.facts import FIELDS, Facts, json_text
from ingestion.identity import id_key
from ingestion.models import Change, Listing, Product
from ingestion.text import fold
from scraping.item import Review, Variant
from sources.models import CrawlRun, ParsingSource

_LOCK_SPACE = 0x67696674
_DOCUMENTS = ("specs", "reviews", "variants")
_SCALARS = tuple(name for name in FIELDS if name not in _DOCUMENTS)
_PRODUCT = (*_SCALARS, *_DOCUMENTS, "id", "id_key", "search_text", "status", "basis", "changed_at")
_LISTING = ("data", "digest", "observed_at", "stale_since", "misses", "lacks", "priced", "sold_out")

_PRODUCTS = f"""
SELECT id, url_key, status, basis, specs::text, reviews::text, variants::text, {", ".join(_SCALARS)}
FROM ingestion_product WHERE id = ANY((SELECT %(ids)s::bigint[])::bigint[])
"""
_LISTINGS = f"""
SELECT product_id, l.id, source_id, kind, {precedence.IN_SQL},
       data, digest, observed_at, stale_since, misses, lacks
FROM ingestion_listing l,
     LATERAL (SELECT id, status FROM sources_parsingsource WHERE id = l.source_id OFFSET 0) s
WHERE product_id = ANY((SELECT %(ids)s::bigint[])::bigint[])
"""
_NEW_IDS = "SELECT array_agg(nextval('ingestion_product_id_seq')) FROM generate_series(1, %(count)s)"

_scalars = attrgetter(*_SCALARS)
_specs = msgspec.json.Decoder(dict[str, str]).decode
_reviews = msgspec.json.Decoder(list[Review]).decode
_variants = msgspec.json.Decoder(list[Variant]).decode


def lock(provider_id: int) -> None:
    """Be the provider's only writer until the commit. Take it after a run's row, before a source's."""
    sql.run("SELECT pg_advisory_xact_lock(%(space)s, %(key)s)", space=_LOCK_SPACE, key=provider_id % 2**31)


def load(source: ParsingSource, product_ids: Iterable[int]) -> dict[int, Entry]:
    ids = sql.array(product_ids)
    entries = {}
    for pk, url_key, status, basis, specs, reviews, variants, *scalars in sql.run(_PRODUCTS, ids=ids):
        stored = Facts(
            **dict(zip(_SCALARS, scalars, strict=True)),
            specs=_specs(specs),
            reviews=_reviews(reviews),
            variants=_variants(variants),
        )
        entries[pk] = Entry(pk, url_key, stored, [], status, basis, before=stored, was=status)
    rows = sql.run(_LISTINGS, ids=ids, source=source.pk, handicap=precedence.handicap(source))
    for product, pk, source_id, kind, rank, text, digest, at, stale_since, misses, lacks in rows:
        data = text.encode()
        said = facts.decode(data)
        held = Held(
            pk, source_id, kind, rank, said, data, digest, at, stale_since, misses, tuple(lacks or ())
        )
        entries[product].listings.append(held)
        entries[product].said.append(said)
    return entries


def save(source: ParsingSource, run: CrawlRun | None, entries: Sequence[Entry]) -> None:
    """Write merged entries with their listings and Changes. New ones get their ids."""
    now = timezone.now().isoformat()
    run_id, source_id = run.pk if run else None, source.pk
    _save_products(source.provider_id, entries, now)
    _save_listings(entries, run_id or 0)
    rows = [
        (entry.id, *difference, now, run_id, source_id)
        for entry in entries
        for difference in _differences(entry)
    ]
    if rows:
        changes.announce()
        sql.copy(Change, ("product_id", "kind", "old", "new", "at", "run_id", "source_id"), rows)


def _save_products(provider_id: int, entries: Sequence[Entry], now: str) -> None:
    if new := [entry for entry in entries if entry.before is None]:
        [(ids,)] = sql.run(_NEW_IDS, count=len(new))
        for entry, pk in zip(new, ids, strict=True):
            entry.id = pk
        rows = [(*_product_row(e, provider_id, now), provider_id, e.url_key, now) for e in new]
        sql.copy(Product, (*_PRODUCT, "provider_id", "url_key", "first_seen_at"), rows)
    old = [entry for entry in entries if entry.before is not None]
    changed = [entry for entry in old if entry.changed]
    # Mostly a few prices move, and then no description needs to be sent and stored again.
    moved = {name for entry in changed for name in facts.differing(entry.before or entry.facts, entry.facts)}
    wanted = [name in moved or name not in FIELDS for name in _PRODUCT]
    rows = [tuple(compress(_product_row(entry, provider_id, now), wanted)) for entry in changed]
    sql.update(Product, list(compress(_PRODUCT, wanted)), rows)
    rebased = [(entry.id, sql.array(entry.basis)) for entry in old if entry.rebased and not entry.changed]
    sql.update(Product, ("id", "basis"), rebased)


def _product_row(entry: Entry, provider_id: int, now: str) -> tuple[Any, ...]:
    item = entry.facts
    return (
        *_scalars(item),
        json_text(item.specs) if item.specs else "{}",
        json_text(item.reviews) if item.reviews else "[]",
        json_text(item.variants) if item.variants else "[]",
        entry.id,
        id_key(provider_id, item.external_id) if item.external_id else None,
        fold(" ".join(filter(None, (item.title, item.brand, item.sku)))),
        entry.status,
        sql.array(entry.basis),
        now,
    )


def _save_listings(entries: Sequence[Entry], run_id: int) -> None:
    new, changed = [], []
    for entry in entries:
        for held in entry.listings:
            if not held.id:
                new.append((*_listing_row(held), entry.id, held.source_id, held.kind, run_id))
            elif held.dirty:
                changed.append((*_listing_row(held), held.id))
    sql.copy(Listing, (*_LISTING, "product_id", "source_id", "kind", "first_run_id"), new)
    sql.update(Listing, (*_LISTING, "id"), changed)


def _listing_row(held: Held) -> tuple[Any, ...]:
    return (
        held.data.decode(),
        held.digest,
        held.observed_at,
        held.stale_since,
        held.misses,
        "{" + ",".join(held.lacks) + "}" if held.lacks else None,
        held.facts.price is not None,
        held.facts.availability == "out_of_stock" and "availability" not in held.lacks,
    )


def _differences(entry: Entry) -> list[changes.Difference]:
    if entry.before is None:
        return [changes.first(entry.facts)]
    returned = [("returned", json_text(entry.was), '"active"')] if entry.status != entry.was else []
    return [*returned, *changes.between(entry.before, entry.facts)]
