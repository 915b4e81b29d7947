"""The comparison as an Excel workbook."""

import io
import tempfile
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone
from xlsxwriter import Workbook
from xlsxwriter.format import Format

from comparison.models import IndexPoint, Item
from comparison.positions import ComparisonRow, Position, RivalOffer, rows
from comparison.price_index import index_points
from ingestion.export import FORMATS, stream
from ingestion.export.tables import ExportTable
from ingestion.export.xlsx import cell_text

INDEX_DAYS = 90
_MONEY = {"num_format": "#,##0.00##"}
_STYLES: dict[str, dict[str, Any]] = {
    "header": {"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"},
    "money": _MONEY,
    "percent": {"num_format": "0.0"},
    "day": {"num_format": "yyyy-mm-dd"},
    "moment": {"num_format": "yyyy-mm-dd hh:mm"},
    "bad": {**_MONEY, "font_color": "#9f1239", "bg_color": "#ffe4e6"},
    "good": {**_MONEY, "font_color": "#065f46", "bg_color": "#d1fae5"},
    "aside": {"font_color": "#6b7280", "italic": True},
}
_TONES: dict[str, str] = {Position.UNDERCUT: "bad", Position.CHEAPEST: "good"}
_ITEM_COLUMNS = (
    *(
        "SKU",
        "Title",
        "Brand",
        "Category",
        "Currency",
        "Price",
        "Position",
        "Cheapest rival",
        "Rival's price",
    ),
    *("Gap", "Gap %", "Rank", "Sellers", "Cost", "Margin %", "Margin if matched %", "MAP", "MAP breached by"),
)
_OFFER_COLUMNS = (
    *("SKU", "Title", "Shop", "Their title", "Standing", "Price", "Currency", "For our pack"),
    *("Shop's price", "Shop's currency", "Last seen", "Address"),
)
_BREACH_COLUMNS = ("SKU", "Title", "Shop", "Price", "MAP", "Below by", "Currency", "Last seen", "Address")
_WIDTHS = {"Title": 40, "Their title": 40, "Address": 50, "Last seen": 17, "Name": 28}

# A value, or a value and the name of its style.
Cell = Any


def workbook(items: QuerySet[Item] | None = None) -> bytes:
    compared = list(rows(items))
    shops = shops_in(compared)
    file = io.BytesIO()
    with (
        tempfile.TemporaryDirectory(prefix="gifty-report-") as folder,
        Workbook(file, {"constant_memory": True, "remove_timezone": True, "tmpdir": folder}) as book,
    ):
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        for name, columns, lines in (
            ("Comparison", (*_ITEM_COLUMNS, *shops), (_item_line(row, shops) for row in compared)),
            ("Offers", _OFFER_COLUMNS, (_offer_line(row, one) for row in compared for one in row.offers)),
            (
                "MAP breaches",
                _BREACH_COLUMNS,
                (_breach_line(row, one) for row in compared for one in row.breaches),
            ),
            (
                "Price index",
                ("By", "Name", "Date", "Index", "Offers"),
                _index_lines(compared, items is None),
            ),
        ):
            _write_sheet(book.add_worksheet(name), columns, lines, styles)
    return file.getvalue()


def comparison_csv(items: QuerySet[Item] | None = None) -> bytes:
    """The workbook's first sheet."""
    compared = list(rows(items))
    shops = shops_in(compared)
    lines = [
        tuple(cell[0] if isinstance(cell, tuple) else cell for cell in _item_line(row, shops))
        for row in compared
    ]
    return b"".join(stream(ExportTable("comparison", (*_ITEM_COLUMNS, *shops), iter([lines])), "csv"))


def download(items: QuerySet[Item]) -> HttpResponse:
    content = workbook(items if items.query.has_filters() else None)
    name = f"comparison-{timezone.localdate()}.xlsx"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(content, content_type=FORMATS["xlsx"].content_type, headers=headers)


def shops_in(compared: Sequence[ComparisonRow]) -> list[str]:
    return sorted({offer.provider for row in compared for offer in row.offers})


def _item_line(row: ComparisonRow, shops: Sequence[str]) -> list[Cell]:
    item, cheapest, offers = row.item, row.cheapest, row.by_shop
    return [
        *(item.sku, item.title, item.brand, item.category, row.currency, (item.price, "money")),
        (row.position, _TONES.get(row.position)),
        *((cheapest.provider, (cheapest.price, "money")) if cheapest else (None, None)),
        *((row.gap, "money"), (row.gap_percent, "percent"), row.rank, row.rank and row.sellers),
        *((item.cost, "money"), (row.margin_percent, "percent"), (row.margin_if_matched_percent, "percent")),
        *((item.map_price, "money"), (", ".join(dict.fromkeys(one.provider for one in row.breaches)), "bad")),
        *(_shop_cell(row, offers[shop]) if shop in offers else None for shop in shops),
    ]


def _shop_cell(row: ComparisonRow, offer: RivalOffer) -> Cell:
    """A price that does not count is text, so that no formula takes it for one that does."""
    if offer.is_live:
        return offer.price, "bad" if offer.price and offer.price < (row.item.price or 0) else "money"
    price = f"{offer.shop_price} {offer.shop_currency or ''}".strip() if offer.shop_price else ""
    return f"{price} ({offer.standing_label.lower()})".strip(), "aside"


def _offer_line(row: ComparisonRow, offer: RivalOffer) -> list[Cell]:
    return [
        *(row.item.sku, row.item.title, offer.provider, offer.full_title, offer.standing_label.lower()),
        *((offer.price, "money"), offer.currency, (offer.price_for_our_pack, "money")),
        *((offer.shop_price, "money"), offer.shop_currency, offer.last_seen_at, offer.url),
    ]


def _breach_line(row: ComparisonRow, offer: RivalOffer) -> list[Cell]:
    amounts = offer.price, offer.map_price, (offer.map_price or 0) - (offer.price or 0)
    return [
        *(row.item.sku, row.item.title, offer.provider, *((amount, "money") for amount in amounts)),
        *(offer.currency, offer.last_seen_at, offer.url),
    ]


def _index_lines(compared: Sequence[ComparisonRow], with_history: bool) -> list[list[Cell]]:
    today, points = timezone.localdate(), index_points(compared)
    if with_history:
        earlier = IndexPoint.objects.filter(date__lt=today, date__gte=today - timedelta(days=INDEX_DAYS))
        points += earlier.order_by("-date", "by", "name")
    return [[point.by, point.name, point.date, (point.index, "percent"), point.offers] for point in points]


def _write_sheet(
    sheet: Any, columns: Sequence[str], lines: Iterable[list[Cell]], styles: dict[str, Format]
) -> None:
    """Each cell's type is stated, so no text can become a formula, a link or a number."""
    for place, name in enumerate(columns):
        sheet.set_column(place, place, _WIDTHS.get(name, 15))
        sheet.write_string(0, place, name, styles["header"])
    number = 0
    for number, line in enumerate(lines, 1):
        for place, cell in enumerate(line):
            value, style = cell if isinstance(cell, tuple) else (cell, None)
            if isinstance(value, datetime):
                sheet.write_datetime(number, place, timezone.localtime(value), styles["moment"])
            elif isinstance(value, date):
                sheet.write_datetime(number, place, value, styles["day"])
            elif isinstance(value, str) and value:
                sheet.write_string(number, place, cell_text(value), styles.get(style))
            elif value not in (None, ""):
                sheet.write_number(number, place, float(value), styles.get(style))
    sheet.freeze_panes(1, 2)
    sheet.autofilter(0, 0, number, len(columns) - 1)
