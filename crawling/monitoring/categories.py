"""A shop's sources as a tree, each under the one that it was discovered from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Case, F, IntegerField, Value, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Least

from crawling.monitoring.providers import still_failing
from sources.models import CrawlRun, ParsingSource, Provider
from sources.models.source import source_label
from sources.wording import NOTHING, ago, counted

MOST_SHOWN = 200


@dataclass(slots=True)
class CategoryRow:
    id: int
    parent_id: int | None
    name: str
    url: str
    status: str
    product_count: int
    last_run_at: datetime | None
    # Why its last run failed, while that still matters.
    reason: str
    depth: int = 0
    children: int = 0
    # Of its unfinished run.
    run_state: str = ""
    # What the shop says it has, when the last run found fewer.
    expected_count: int | None = None

    @property
    def path(self) -> str:
        return source_label("", self.url)

    @property
    def label(self) -> str:
        return source_label(self.name, self.url)

    @property
    def amount(self) -> str:
        if self.expected_count:
            return f"{self.product_count:,} of {counted(self.expected_count, 'product')}"
        if self.children and not self.product_count:
            return counted(self.children, "source")
        return counted(self.product_count, "product") if self.product_count else NOTHING

    @property
    def last_run(self) -> str:
        return ago(self.last_run_at) if self.last_run_at else "not run yet"


def category_tree(provider: Provider, product_count: int) -> list[CategoryRow]:
    """The oldest `MOST_SHOWN` that are not dormant, in reading order."""
    sources = provider.sources.exclude(status=ParsingSource.Status.DORMANT).order_by("pk")
    reason = Case(When(still_failing(), F("last_reason")), default=Value(""))
    # A source's own count also has the products that it has just begun to miss.
    last_seen = Cast(KT("trend__-1"), IntegerField())
    count = Case(
        When(last_state=CrawlRun.State.COMPLETE, external=False, then=Least("product_count", last_seen)),
        default="product_count",
        output_field=IntegerField(),
    )
    rows = sources.values_list("pk", "parent", "name", "url", "status", count, "last_run_at", reason)
    found = {row[0]: CategoryRow(*row) for row in rows[:MOST_SHOWN]}
    under_way = CrawlRun.objects.unfinished().filter(source__in=found)
    for source_id, state in under_way.values_list("source", "state"):
        found[source_id].run_state = state
    short = [one.id for one in found.values() if one.reason == CrawlRun.SHORT_OF_TOTAL]
    stated = CrawlRun.objects.filter(source__in=short, reason=CrawlRun.SHORT_OF_TOTAL).order_by(
        "source", "-id"
    )
    for source_id, expected in stated.distinct("source").values_list("source", "expected_count"):
        found[source_id].expected_count = expected
    below = defaultdict(list)
    for category in found.values():
        below[category.parent_id if category.parent_id in found else None].append(category)
    if len(roots := below[None]) == 1 and below[roots[0].id]:
        # All that the shop has was found from here.
        roots[0].product_count = product_count
    return list(_walk(below, None, 0))


def _walk(
    below: dict[int | None, list[CategoryRow]], parent_id: int | None, depth: int
) -> Iterator[CategoryRow]:
    for category in below[parent_id]:
        category.depth, category.children = depth, len(below[category.id])
        yield category
        yield from _walk(below, category.id, depth + 1)
