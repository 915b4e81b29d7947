"""What a run has met, kept as arrays of product ids so that an unchanged item costs no row of its own."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime

from ingestion import sql
from ingestion.models import Sighting
from sources.models import CrawlRun

READ, SKIPPED, SHIELDED, GONE = Sighting.How.values
_BUCKET_BITS = 12
_COLUMNS = ("source_id", "run_id", "bucket", "kind", "how", "at", "product_ids")
_AMONG = """
SELECT ids.id, kind, how, at FROM ingestion_sighting, unnest(product_ids) AS ids (id)
WHERE source_id = %(source)s AND {runs} AND bucket = ANY(%(buckets)s::bigint[])
  AND ids.id = ANY(%(ids)s::bigint[])
"""


def record(run: CrawlRun, at: datetime, met: Iterable[tuple[int, str, str]]) -> None:
    """Note each (product id, kind, how)."""
    groups = defaultdict(list)
    for product_id, kind, how in met:
        groups[product_id >> _BUCKET_BITS, kind, how].append(product_id)
    rows = [(run.source_id, run.pk, *group, at, sql.array(ids)) for group, ids in groups.items()]
    sql.copy(Sighting, _COLUMNS, rows)


def among(
    source_id: int, run: CrawlRun | None, product_ids: Collection[int]
) -> Iterator[tuple[int, str, str, datetime]]:
    """(product id, kind, how, when) each time the run saw one of these; with no run, any run still kept."""
    if product_ids:
        statement = _AMONG.format(runs="run_id = %(run)s" if run else "true")
        buckets = sql.array({product_id >> _BUCKET_BITS for product_id in product_ids})
        ids = sql.array(product_ids)
        for row in sql.run(statement, source=source_id, run=run and run.pk, buckets=buckets, ids=ids):
            if row[2] in (READ, SKIPPED):
                yield row


def forget_earlier(run: CrawlRun) -> None:
    Sighting.objects.filter(source_id=run.source_id, run_id__lt=run.pk).delete()
