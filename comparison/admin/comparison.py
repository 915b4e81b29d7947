"""The pages that answer "where am I undercut?"."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from comparison.filters import ComparisonFilter
from comparison.models import IndexPoint, Item, Match
from comparison.positions import by_gap, position_counts, rows_of
from comparison.report import download, shops_in
from comparison.updating import backlog
from sources.admin.base import admin_page
from sources.admin.time_chart import Series, time_chart
from sources.models import Provider

ROWS_A_PAGE = 50
CHOICES_LISTED = 500
LINES_DRAWN = 8
INDEX_SPAN = timedelta(days=365)
_ORDERS = (("", "Deepest undercut first"), ("room", "Most room to raise first"), ("sku", "By SKU"))
_TILES = (
    ("undercut", "Undercut", "bad"),
    ("level", "Level", "busy"),
    ("cheapest", "Cheapest", "good"),
    ("unmatched", "No live offer", "plain"),
)


def comparison(request: HttpRequest) -> HttpResponse:
    counts = position_counts(_filtered(request, "position", "map_breach"))
    total = sum(counts[position] for position, _, _ in _TILES)
    items, order = _filtered(request), request.GET.get("order")
    items = items.order_by("sku") if order == "sku" else by_gap(items, reverse=order == "room")
    page = Paginator(items, ROWS_A_PAGE).get_page(request.GET.get("page"))
    rows = rows_of(list(page))
    shops = shops_in(rows)
    return admin_page(
        request,
        "comparison/comparison.html",
        "Comparison",
        has_items=bool(total) or Item.objects.exists(),
        tiles=[(position, label, tone, counts[position]) for position, label, tone in _TILES],
        breaches=counts["map_breach"],
        page=page,
        shops=shops,
        rows=[(row, [(shop, row.by_shop.get(shop)) for shop in shops]) for row in rows],
        choices={name: _values(name) for name in ("brand", "category")},
        rivals=Provider.objects.filter(removed_at=None, own=None).order_by("key")[:CHOICES_LISTED],
        orders=_ORDERS,
        suggestions=Match.objects.filter(state=Match.State.SUGGESTED, item__isnull=False).count(),
        waiting=backlog(),
    )


def report(request: HttpRequest) -> HttpResponse:
    return download(_filtered(request).order_by("sku"))


def price_index(request: HttpRequest) -> HttpResponse:
    by = request.GET.get("by", "")
    by = by if by in IndexPoint.By.values else IndexPoint.By.SHOP.value
    points = IndexPoint.objects.filter(by=by)
    day = points.aggregate(latest=Max("date"))["latest"] or timezone.localdate()
    latest = list(points.filter(date=day).order_by("-offers", "name")[:CHOICES_LISTED])
    earlier = [
        dict(points.filter(date=day - timedelta(days)).values_list("name", "index")) for days in (7, 30)
    ]
    lines = defaultdict(list)
    drawn = points.filter(name__in=[point.name for point in latest[:LINES_DRAWN]], date__gte=day - INDEX_SPAN)
    for point in drawn.order_by("date"):
        lines[point.name].append((_start_of(point.date), Decimal(str(point.index))))
    end = min(timezone.now(), _start_of(day + timedelta(1)))
    series = [Series(name, [*line, (end, line[-1][1])]) for name, line in lines.items()]
    return admin_page(
        request,
        "comparison/price_index.html",
        "Price index",
        by=by,
        day=day,
        kinds=IndexPoint.By.choices,
        rows=[(point, *(then.get(point.name) for then in earlier)) for point in latest],
        chart=time_chart(series, "% of your price"),
    )


def _filtered(request: HttpRequest, *ignored: str) -> QuerySet[Item]:
    filters = ComparisonFilter({name: value for name, value in request.GET.items() if name not in ignored})
    if not filters.is_valid():
        raise BadRequest(filters.errors.as_text())
    return filters.qs


def _values(name: str) -> list[str]:
    values = Item.objects.exclude(**{name: ""}).order_by(name).values_list(name, flat=True)
    return list(values.distinct()[:CHOICES_LISTED])


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_current_timezone())
