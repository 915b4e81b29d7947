"""Rivals' prices as a percentage of ours: 95 means that they are 5% cheaper."""

import math
from collections import defaultdict
from collections.abc import Iterable

from django.utils import timezone

from comparison.models import IndexPoint, Item, Match
from comparison.positions import ComparisonRow, rows

By = IndexPoint.By


def index_points(compared: Iterable[ComparisonRow]) -> list[IndexPoint]:
    """Today's, unsaved. Each is a geometric mean, so that half the price and twice the price cancel out."""
    ratios = defaultdict(list)
    for row in compared:
        item = row.item
        for shop, price in row.live_prices.items():
            for by, name in ((By.SHOP, shop), (By.BRAND, item.brand), (By.CATEGORY, item.category)):
                if name and item.price:
                    ratios[by.value, name].append(math.log(price / item.price))
    today = timezone.localdate()
    return [
        IndexPoint(
            date=today,
            by=by,
            name=name,
            index=round(100 * math.exp(sum(logs) / len(logs)), 1),
            offers=len(logs),
        )
        for (by, name), logs in sorted(ratios.items())
    ]


def record_today() -> None:
    """A day keeps its last figures."""
    matched = Item.objects.filter(pk__in=Match.objects.filter(state__in=Match.SAME).values("item"))
    points = index_points(rows(matched))
    stored = IndexPoint.objects.filter(date=timezone.localdate())
    figures = {(point.by, point.name, point.index, point.offers) for point in points}
    if set(stored.values_list("by", "name", "index", "offers")) != figures:
        stored.delete()
        IndexPoint.objects.bulk_create(points, batch_size=1000)
