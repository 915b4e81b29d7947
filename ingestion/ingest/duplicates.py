"""Folding duplicates into one product, and undoing that. The caller holds the shop's lock."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from django.db.models import Count, Model, Q, QuerySet
from django.utils import timezone

from ingestion import changes, signals
from ingestion.ingest import sightings, stored
from ingestion.ingest.resolve import resolve
from ingestion.ingest.write import write
from ingestion.models import Alias, Catalogue, Change, Listing, Merge, Product, Variant, last_seen
from ingestion.models.fields import PriceField
from ingestion.search.index import index_products
from scraping.urls import AddressRule
from sources import product_counts, sql

Row = TypeVar("Row", bound=Model)

_MOVED: dict[str, Any] = {"change": Change.objects, "variant": Variant.with_removed, "merge": Merge.objects}
_PAIRS = """(
    SELECT (row ->> 0)::bigint, (row ->> 1)::bigint, row ->> 2
    FROM jsonb_array_elements(%(pairs)s::jsonb) AS row
) AS pair (old_id, kept_id, why)"""
# Prices as text, which keeps their digits.
_BACKUP = """to_jsonb({0}) || jsonb_build_object(
    'price', {0}.price::text, 'old_price', {0}.old_price::text, 'held_price', NULL, 'held_since', NULL
)"""
_IDS = ", ".join(
    f"'{name}', ARRAY(SELECT id FROM ingestion_{name} WHERE product_id = old.id)" for name in _MOVED
)
_FOLD = [
    f"""
    INSERT INTO ingestion_merge (product_id, old_id, url, reason, evidence, at, refused, backup)
    SELECT kept.id, old.id, old.url, why, %(evidence)s, %(now)s, false, jsonb_build_object(
        'product', {_BACKUP.format("old")}, 'kept', {_BACKUP.format("kept")}, {_IDS},
        'url_keys', ARRAY(SELECT url_key FROM ingestion_alias WHERE product_id = old.id) || old.url_key,
        'urls', ARRAY(SELECT url FROM ingestion_alias WHERE product_id = old.id AND url <> '') || old.url,
        'listings', ARRAY(SELECT to_jsonb(l) FROM ingestion_listing l WHERE product_id IN (old.id, kept.id)),
        'offered', ARRAY(
            SELECT id FROM ingestion_variant WHERE product_id IN (old.id, kept.id) AND removed_at IS NULL
        )
    ) FROM {_PAIRS}
    JOIN ingestion_product old ON old.id = old_id JOIN ingestion_product kept ON kept.id = kept_id
    """,
    # Of the listings of one source and kind, the freshest stays, but not one in another language.
    f"""
    DELETE FROM ingestion_listing WHERE id IN (SELECT id FROM (
        SELECT l.id, row_number() OVER (
            PARTITION BY kept_id, source_id, kind
            ORDER BY misses, stale_since DESC, translated, observed_at DESC, l.id
        ) AS place
        FROM (
            SELECT old_id AS id, kept_id, why = 'translation' AS translated FROM {_PAIRS}
            UNION SELECT kept_id, kept_id, false FROM {_PAIRS}
        ) family
        JOIN ingestion_listing l ON l.product_id = family.id
    ) ranked WHERE place > 1)
    """,
    f"""
    INSERT INTO ingestion_alias (product_id, url_key, url, reason, at, claimed)
    SELECT kept_id, url_key, url, why, %(now)s, false FROM {_PAIRS} JOIN ingestion_product ON id = old_id
    UNION ALL
    SELECT kept_id, url_key, url, reason, at, claimed
    FROM {_PAIRS} JOIN ingestion_alias ON product_id = old_id
    ON CONFLICT DO NOTHING
    """,
    # Those that the kept product's listings still name come back when it is resolved.
    f"""
    UPDATE ingestion_variant SET removed_at = coalesce(removed_at, %(now)s)
    FROM {_PAIRS} WHERE product_id = old_id
    """,
    *(
        f"UPDATE ingestion_{name} SET product_id = kept_id FROM {_PAIRS} WHERE product_id = pair.old_id"
        for name in ("listing", "change", "variant", "merge")
    ),
]

# A pair of product ids, and why they are one product.
Duplicate = tuple[int, int, str]


def fold(provider_id: int, duplicates: Iterable[Duplicate], evidence: str = "") -> dict[int, int]:
    """Each group becomes its oldest product. Returns the kept id for each merged one."""
    pairs = _grouped(list(duplicates))
    if not pairs:
        return {}
    kept_as = {old: kept for old, kept, _ in pairs}
    family = Product.objects.filter(pk__in=[*kept_as, *kept_as.values()])
    rows = {
        row.id: row
        for row in family.annotate(seen=last_seen()).values_list("id", "url", "status", "seen", named=True)
    }
    listed = _listed(rows)
    for statement in _FOLD:
        sql.run(statement, pairs=sql.as_json(pairs), evidence=evidence, now=timezone.now())
    sightings.inherit(listed, kept_as)
    sightings.note_seen(provider_id, [(kept, rows[old].seen) for old, kept in kept_as.items()])
    for old, kept in kept_as.items():
        signals.merging.send(Merge, kept_id=kept, merged_id=old)
    Product.objects.filter(pk__in=kept_as).delete()
    Catalogue.add_active(provider_id, -sum(rows[old].status == "active" for old in kept_as))
    _announce(Change.Kind.MERGED, [(rows[old], rows[kept]) for old, kept in kept_as.items()])
    active = {kept for old, kept in kept_as.items() if rows[old].status == "active"}
    _settle(provider_id, set(kept_as.values()), listed, active)
    return kept_as


def split(merge: Merge, rule: AddressRule) -> None:
    """Restores the merged product under its old id, with its history and addresses."""
    kept = merge.product
    listed = _listed([kept.pk])
    product = _restore_product(merge, rule)
    _give_back_rows(merge, product)
    _restore_listings(merge, product)
    Merge.objects.filter(pk=merge.pk).update(undone_at=timezone.now(), refused=merge.refused)
    _announce(Change.Kind.SPLIT, [(kept, product)])
    _settle(kept.provider_id, {kept.pk, product.pk}, listed, set())
    signals.split.send(Merge, provider_id=kept.provider_id)


def _restore_product(merge: Merge, rule: AddressRule) -> Product:
    kept, backup = merge.product, merge.backup
    # The kept product gives back what it took over.
    for name in (*stored.COLUMNS, "id_key"):
        if _restored(Product, backup["product"], name) == getattr(kept, name):
            setattr(kept, name, _restored(Product, backup["kept"], name))
    kept.save()
    product = _rebuilt(Product, backup["product"])
    product.url_key, product.changed_at = rule.key(product.url), timezone.now()
    product.save(force_insert=True)
    Catalogue.add_active(kept.provider_id, product.status == "active")
    return product


def _give_back_rows(merge: Merge, product: Product) -> None:
    kept, backup = merge.product, merge.backup
    for name, rows in _MOVED.items():
        rows.filter(pk__in=backup[name], product=kept).update(product=product)
    Change.objects.filter(variant__product=product).update(product=product)
    Variant.with_removed.filter(pk__in=backup["offered"], product__in=[kept, product]).update(removed_at=None)
    for each in (kept, product):
        Product.objects.filter(pk=each.pk).update(variant_count=each.variants.count())
    _aliases_from(merge).filter(url=product.url).delete()
    _aliases_from(merge).update(product=product)


def _restore_listings(merge: Merge, product: Product) -> None:
    """Which of the two the listings have followed since is unknown, so both start again from the backup."""
    kept = merge.product
    sources = set(kept.provider.sources.values_list("pk", flat=True))
    listings = [_rebuilt(Listing, row) for row in merge.backup["listings"] if row["source_id"] in sources]
    kept.listings.filter(pk__in=[listing.pk for listing in listings]).delete()
    for listing in listings:
        listing.product = product if listing.product_id == product.pk else kept
        listing.stale_since, listing.digest = listing.stale_since or timezone.now(), stored.RESTORED
    Listing.objects.bulk_create(listings, ignore_conflicts=True)
    sightings.inherit({listing.source_id for listing in listings}, {kept.pk: product.pk})


def dissolve(aliases: Sequence[Alias], rule: AddressRule) -> None:
    """Forgets wrong aliases, and undoes the merges that they came from."""
    for alias in aliases:
        for merge in Merge.objects.filter(product=alias.product_id, undone_at=None).order_by("-id"):
            if _aliases_from(merge).filter(pk=alias.pk).exists():
                split(merge, rule)
                break
        Alias.objects.filter(pk=alias.pk, product=alias.product_id).delete()


def refused_pairs(product_ids: Iterable[int]) -> set[frozenset[int]]:
    """Those that the operator has separated."""
    refused = Merge.objects.filter(refused=True, old_id__in=product_ids)
    return set(map(frozenset, refused.values_list("old_id", "product")))


def _aliases_from(merge: Merge) -> QuerySet[Alias]:
    """Keys change with the shop's address rule, and some released aliases have nothing else."""
    brought = Q(url__in=merge.backup["urls"]) | Q(url_key__in=merge.backup["url_keys"])
    return Alias.objects.filter(brought, product=merge.product_id)


def _grouped(duplicates: list[Duplicate]) -> list[Duplicate]:
    """As (merged id, kept id, reason), with chains followed to their end."""
    refused = (
        refused_pairs({pk for one, other, _ in duplicates for pk in (one, other)}) if duplicates else set()
    )
    groups: dict[int, set[int]] = {}
    reasons: dict[int, str] = {}
    for one, other, reason in duplicates:
        group = groups.get(one, {one}) | groups.get(other, {other})
        if not any(pair <= group for pair in refused):
            groups.update(dict.fromkeys(group, group))
            reasons[one] = reasons[other] = reason
    return [(pk, min(group), reasons[pk]) for pk, group in groups.items() if pk != min(group)]


def _announce(kind: str, moves: Sequence[tuple[Any, Any]]) -> None:
    changes.announce()
    Change.objects.bulk_create(
        Change(
            product_id=new.id,
            kind=kind,
            old={"id": old.id, "url": old.url},
            new={"id": new.id, "url": new.url},
            quiet=True,
        )
        for old, new in moves
    )


def _settle(provider_id: int, product_ids: set[int], listed: Counter[int], active: set[int]) -> None:
    products = stored.loaded(None, product_ids)
    for product in products:
        product.corrected = True
        if product.id in active:
            product.status = "active"
    resolve(products, timezone.now())
    write(provider_id, products)
    Product.objects.filter(pk__in=product_ids).update(changed_at=timezone.now())
    index_products(product_ids)
    now_listed = _listed(product_ids)
    now_listed.subtract(listed)
    product_counts.add(now_listed)


def _listed(product_ids: Iterable[int]) -> Counter[int]:
    """How many of the products each source lists."""
    by_source = Listing.objects.filter(product__in=product_ids).values_list("source")
    return Counter(dict(by_source.annotate(Count("product", distinct=True))))


def _rebuilt(model: type[Row], row: Mapping[str, Any]) -> Row:
    names = [field.attname for field in model._meta.concrete_fields if field.attname in row]
    return model(**{name: _restored(model, row, name) for name in names})


def _restored(model: type[Model], row: Mapping[str, Any], name: str) -> Any:
    field = model._meta.get_field(name)
    return Decimal(row[name]) if isinstance(field, PriceField) and row[name] else row[name]
