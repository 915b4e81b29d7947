"""The one way into the catalogue, for workers and outside scrapers alike."""

from collections.abc import Sequence

import msgspec
from django.db import transaction

from ingestion import catalogue, readings, sql
from ingestion.batch import Batch
from ingestion.facts import json_text
from ingestion.readings import Observation, Rejection
from sources.models import CrawlRun, ParsingSource

__all__ = ["Ingested", "Observation", "Rejection", "ingest"]

KEPT_REJECTIONS = 20

_COUNT = f"""
WITH run AS (
    UPDATE sources_crawlrun SET
        created = created + %(created)s, updated = updated + %(updated)s,
        unchanged = unchanged + %(unchanged)s, rejected = rejected + %(rejected)s,
        products_seen = products_seen + %(seen)s,
        rejections =
            jsonb_path_query_array(rejections || %(rejections)s::jsonb, '$[0 to {KEPT_REJECTIONS - 1}]')
    WHERE id = %(run)s
)
UPDATE sources_parsingsource SET product_count = product_count + %(listed)s, last_ingest_at = now()
WHERE id = %(source)s RETURNING id
"""


class Ingested(msgspec.Struct):
    """Every item is counted once. A product's second item in a call is `unchanged`."""

    created: int
    updated: int
    unchanged: int
    rejected: list[Rejection]
    # For each observation.
    product_ids: list[list[int]]


def ingest(
    source: ParsingSource, observations: Sequence[Observation], run: CrawlRun | None = None
) -> Ingested:
    """Store what was observed, in the caller's transaction. With a run, the caller holds its row lock.

    Raises ParsingSource.DoesNotExist if the source has been deleted meanwhile.
    """
    accepted, rejected = readings.read(source, observations)
    with transaction.atomic(savepoint=False):
        catalogue.lock(source.provider_id)
        batch = Batch(source, run, accepted)
        batch.apply()
        batch.save()
        result = _summarise(batch, observations, rejected)
        _count(batch, result)
    return result


def _summarise(batch: Batch, observations: Sequence[Observation], rejected: list[Rejection]) -> Ingested:
    created = sum(entry.before is None for entry in batch.entries.values())
    updated = sum(entry.changed for entry in batch.entries.values()) - created
    stored = sum(len(observation.items) for observation in observations) - len(rejected)
    ids: list[dict[int, None]] = [{} for _ in observations]
    for reading, found in batch.pairs:
        ids[reading.observation][found.id] = None
    return Ingested(created, updated, stored - created - updated, rejected, [list(page) for page in ids])


def _count(batch: Batch, result: Ingested) -> None:
    examples = [{"url": item.url, "reason": item.reason} for item in result.rejected[:KEPT_REJECTIONS]]
    if not sql.run(
        _COUNT,
        run=batch.run and batch.run.pk,
        source=batch.source.pk,
        created=result.created,
        updated=result.updated,
        unchanged=result.unchanged,
        rejected=len(result.rejected),
        rejections=json_text(examples),
        seen=len({found for reading, found in batch.pairs if reading.facts}),
        listed=batch.newly_listed,
    ):
        raise ParsingSource.DoesNotExist(f"Source {batch.source.pk} has been deleted.")
