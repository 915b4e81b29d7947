"""What a run found of all that its source lists."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from ingestion.models import Product
from sources import sql
from sources.models import CrawlRun, ParsingSource

MISSES_UNTIL_GONE = 3

# Listings and sightings meet in one aggregation instead of a join, so no plan can make this quadratic.
_TALLY = f"""
WITH evidence AS (
    SELECT product_id, NULL AS how, kind, misses, first_run_id < %(first_run)s AS established,
           stale_since IS NULL AS fresh, priced, sold_out,
           lacks IS NOT NULL AS lacking, coalesce('price' = ANY(lacks), false) AS lacks_price
    FROM ingestion_listing WHERE source_id = %(source)s
    UNION ALL
    SELECT unnest(product_ids), how, kind, NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM ingestion_sighting WHERE source_id = %(source)s AND run_id = %(run)s
), products AS (
    SELECT product_id AS id, min(misses) AS misses,
           bool_or(established) AND min(misses) = 0 AS expected,
           bool_or(how IN ('read', 'skipped')) IS TRUE AS seen,
           bool_or(how = 'shielded') IS TRUE AS shielded,
           bool_or(how = 'gone') IS TRUE AS gone,
           bool_or(priced AND fresh) AND NOT bool_or(sold_out AND fresh) AS priced,
           bool_or(priced AND fresh AND NOT lacks_price) AS still_priced,
           bool_or(lacking) AS lacking
    FROM evidence GROUP BY product_id
)
SELECT count(*) FILTER (WHERE seen AND misses IS NOT NULL),
       count(*) FILTER (WHERE expected AND (seen OR NOT shielded)),
       count(*) FILTER (WHERE expected AND NOT seen AND NOT shielded),
       count(*) FILTER (WHERE expected AND seen AND priced),
       count(*) FILTER (WHERE expected AND seen AND priced AND NOT still_priced),
       bool_or(gone) IS TRUE,
       count(*) FILTER (WHERE NOT seen AND NOT shielded AND misses < {MISSES_UNTIL_GONE}),
       coalesce(array_agg(id) FILTER (WHERE NOT seen AND NOT shielded), '{{}}'),
       coalesce(array_agg(id) FILTER (WHERE seen AND lacking), '{{}}')
FROM products
"""


class Tally(NamedTuple):
    seen: int
    expected: int
    lost: int
    priced: int
    prices_lost: int
    page_gone: bool
    # Leaves out products that the source gave up long ago, which `absent_ids` includes.
    missing: int
    absent_ids: list[int]
    # Seen without a field that they had.
    lacking_ids: list[int]

    def losses(self, source: ParsingSource) -> str:
        """Why what the run lost is hard to believe, or nothing."""
        if self.page_gone and source.type == ParsingSource.Type.PRODUCT:
            return ""
        if 2 * self.lost > self.expected:
            return f"{self.lost} of {self.expected} products were not found."
        if 2 * self.prices_lost > self.priced:
            return f"{self.prices_lost} of {self.priced} products have lost their price."
        return ""

    def leaps(self, source: ParsingSource) -> str:
        held = held_products(source).count()
        if 2 * held > self.seen > 0:
            return f"{held} of {self.seen} prices leapt tenfold or more. They wait a day unless you confirm."
        return ""


def held_products(source: ParsingSource) -> QuerySet[Product]:
    listed = Exists(source.listings.filter(product=OuterRef("pk")))
    return Product.objects.filter(listed, provider=source.provider_id, held_since__isnull=False)


def take(run: CrawlRun, source: ParsingSource) -> Tally:
    first_run = _first_doubted(run) if source.suspicious_streak else run.pk
    [row] = sql.run(_TALLY, source=source.pk, run=run.pk, first_run=first_run)
    return Tally(*row)


def _first_doubted(run: CrawlRun) -> int:
    """The first suspicious run since the last complete one. Products added since must not hide losses."""
    runs = CrawlRun.objects.filter(source_id=run.source_id).order_by("-pk").values_list("pk", flat=True)
    trusted = runs.filter(state=CrawlRun.State.COMPLETE).first() or 0
    return runs.filter(pk__gt=trusted, reason=CrawlRun.SUSPICIOUS_RESULT).last() or run.pk
