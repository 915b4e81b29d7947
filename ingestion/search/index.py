"""Writing the search entries of products."""

import html
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Q

from ingestion.models import Product, SearchEntry
from ingestion.search.words import as_code, spaced, stemmer_for
from ingestion.text import fold
from sources import sql
from sources.models import Provider

DESCRIPTION_LENGTH = 10_000
_BATCH_SIZE = 1000
_BATCHES_A_CHORE = 20
_TAG = re.compile(r"<[^<>]*>")
_CORRECTABLE = re.compile(r"\b[^\W\d_]{3,30}\b")

_WRITE_ENTRIES = """
INSERT INTO ingestion_searchentry (product_id, provider_id, stemmer, text, names, details)
SELECT id, provider, stemmer, text, strip(to_tsvector(stemmer::regconfig, names)),
       setweight(to_tsvector(stemmer::regconfig, labels), 'B')
           || strip(to_tsvector(stemmer::regconfig, prose))
FROM json_to_recordset(%(entries)s::json)
    AS given(id bigint, provider bigint, stemmer text, text text, names text, labels text, prose text)
ON CONFLICT (product_id) DO UPDATE
SET stemmer = excluded.stemmer, text = excluded.text, names = excluded.names, details = excluded.details
"""
_ADD_WORDS = """
INSERT INTO ingestion_searchword (word)
SELECT given FROM unnest(%(words)s::text[]) AS given
WHERE (SELECT true FROM ingestion_searchword WHERE word = given LIMIT 1) IS NULL
"""
_TEXTS = f"""
SELECT json_agg(product)::text FROM (
    SELECT id, provider_id, title, brand, sku, mpn, category, tags,
           left(description, {DESCRIPTION_LENGTH}) AS description,
           (SELECT language FROM sources_provider WHERE id = p.provider_id),
           ARRAY(SELECT json_build_object('title', title, 'options', options, 'sku', sku, 'mpn', mpn)
                 FROM ingestion_variant WHERE product_id = p.id ORDER BY id) AS variants
    FROM ingestion_product p WHERE id = {sql.any_of("ids")}
) product
"""


def index_products(ids: Collection[int]) -> None:
    """Call it in the transaction that changed the products' texts or variants."""
    [(texts,)] = sql.run(_TEXTS, ids=sql.array(ids))
    entries = list(map(_entry, msgspec.json.decode(texts or "[]")))
    words = {word for entry in entries for name in ("names", "labels") for word in entry[name].split()}
    sql.run(_WRITE_ENTRIES, entries=sql.as_json(entries))
    sql.run(_ADD_WORDS, words=list(set(_CORRECTABLE.findall(fold(" ".join(words))))))


def restem() -> None:
    """Writes again the entries of shops whose language has changed, as far as one chore may."""
    batches = 0
    for provider_id, language in Provider.objects.values_list("pk", "language"):
        stemmer = stemmer_for(language)
        # Two ranges can use the index, and "not equal" cannot.
        outdated = SearchEntry.objects.filter(
            Q(stemmer__lt=stemmer) | Q(stemmer__gt=stemmer), provider_id=provider_id
        )
        while ids := list(outdated.values_list("pk", flat=True)[:_BATCH_SIZE]):
            with transaction.atomic():
                # Those that ingest is writing wait for the next chore, so that older text never wins.
                free = Product.objects.filter(pk__in=ids).select_for_update(no_key=True, skip_locked=True)
                index_products(list(free.values_list("pk", flat=True)))
            batches += 1
            if batches == _BATCHES_A_CHORE:
                return


def _entry(product: Mapping[str, Any]) -> dict[str, Any]:
    variants = product["variants"]
    codes = [offer[name] for offer in (product, *variants) for name in ("sku", "mpn")]
    names = _present([product["title"], product["brand"], *codes])
    options = [text for variant in variants for text in (variant["title"], *variant["options"].values())]
    folded = [fold(name) for name in names]
    prose = html.unescape(_TAG.sub(" ", product["description"] or ""))
    return {
        "id": product["id"],
        "provider": product["provider_id"],
        "stemmer": stemmer_for(product["language"]),
        "text": " ".join([*folded, *_present(map(as_code, folded))]),
        "names": _with_and_without_accents(" ".join(names)),
        "labels": _with_and_without_accents(
            " ".join(_present([product["category"], *product["tags"], *options]))
        ),
        "prose": _with_and_without_accents(prose),
    }


def _present(texts: Iterable[str | None]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]


def _with_and_without_accents(text: str) -> str:
    """Stemmers need the accents, and shoppers often leave them out."""
    text = text and spaced(text)
    if text.isascii():
        return text
    return " ".join([text, *(set(fold(text).split()) - set(text.lower().split()))])
