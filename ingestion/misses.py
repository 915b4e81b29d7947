"""Counting a complete run's misses, and the sources' vote on each product."""

from collections.abc import Iterable

from django.utils import timezone

from ingestion import changes, sql
from ingestion.tally import MISSES_UNTIL_GONE
from sources.models import CrawlRun

_MISS = f"""
UPDATE ingestion_listing SET misses = misses + 1, stale_since = %(now)s
WHERE product_id = ANY((SELECT %(ids)s::bigint[])::bigint[]) AND source_id + 0 = %(source)s
  AND misses < {MISSES_UNTIL_GONE}
"""
# A product is as missing as the voter that missed it least says. Only being seen brings one back.
_VOTE = f"""
WITH votes AS MATERIALIZED (
    SELECT id, status AS was, (
        SELECT min(misses) FROM ingestion_listing l
        WHERE product_id = p.id
          AND (SELECT id = %(source)s OR status = 'active' FROM sources_parsingsource WHERE id = l.source_id)
    ) AS misses
    FROM ingestion_product p WHERE id = ANY((SELECT %(ids)s::bigint[])::bigint[]) AND status <> 'gone'
), verdicts AS MATERIALIZED (
    SELECT id, was, CASE WHEN misses < {MISSES_UNTIL_GONE} THEN 'on_hold' ELSE 'gone' END AS status
    FROM votes WHERE misses >= CASE was WHEN 'active' THEN 1 ELSE {MISSES_UNTIL_GONE} END
), moved AS (
    UPDATE ingestion_product p SET status = v.status, changed_at = %(now)s FROM verdicts v WHERE p.id = v.id
)
INSERT INTO ingestion_change (product_id, kind, old, new, at, run_id, source_id)
SELECT id, status, to_jsonb(was), to_jsonb(status), %(now)s, %(run)s, %(source)s FROM verdicts ORDER BY id
"""


def apply(run: CrawlRun, product_ids: Iterable[int]) -> None:
    parameters = {
        "ids": sql.array(product_ids),
        "source": run.source_id,
        "run": run.pk,
        "now": timezone.now(),
    }
    sql.run(_MISS, **parameters)
    changes.announce()
    sql.run(_VOTE, **parameters)
