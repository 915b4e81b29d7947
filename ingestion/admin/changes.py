from decimal import Decimal
from typing import Any

from django.contrib import admin
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.text import Truncator
from unfold.contrib.filters.admin import DropdownFilter

from ingestion.models import Change, Product
from sources.admin import display
from sources.admin.base import ReadOnlyAdmin

# Only price changes have an index of their own, and a rare kind must not cost a scan of the whole history.
KIND_WINDOW = 100_000


class KindFilter(DropdownFilter):
    title = f"kind (latest {KIND_WINDOW:,} changes; all for price)"
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return Change.Kind.choices

    def queryset(self, request: HttpRequest, changes: QuerySet[Change]) -> QuerySet[Change]:
        if not self.value():
            return changes
        if self.value() != Change.Kind.PRICE and "product" not in request.GET:
            newest = Change.objects.aggregate(id=Max("id", default=0))["id"]
            changes = changes.filter(id__gt=newest - KIND_WINDOW)
        return changes.filter(kind=self.value())


@admin.register(Change)
class ChangeAdmin(ReadOnlyAdmin):
    list_display = ["item", "event", "summary", "when"]
    list_filter = [KindFilter]
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Change]:
        return super().get_queryset(request).prefetch_related("product__provider")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        """A change is best read in its product's log."""
        change = self.get_object(request, object_id) if self.has_view_permission(request) else None
        if change is None:
            return super().change_view(request, object_id, *args, **kwargs)
        return redirect(display.admin_url(change.product))

    @admin.display(description="Product")
    def item(self, change: Change) -> str:
        return product_cell(change.product)

    @admin.display(description="Kind")
    def event(self, change: Change) -> str:
        return display.badge(change.kind)

    @admin.display(description="Change")
    def summary(self, change: Change) -> str:
        return change_summary(change, change.product)

    @admin.display(description="When")
    def when(self, change: Change) -> str:
        return display.moment(change.at)


def product_cell(product: Product) -> str:
    about = " · ".join(filter(None, [product.provider.key, product.brand, product.category]))
    lines = display.two_lines(product, about)
    return format_html('<span class="g-pictured">{}{}</span>', display.thumbnail(product.image_url), lines)


def change_summary(change: Change, product: Product) -> str:
    """Plain text."""
    old, new = change.old, change.new
    match change.kind:
        case Change.Kind.NEW:
            return (
                f"First seen at {display.money(new['price'], new.get('currency'))}"
                if new and new.get("price")
                else "First seen"
            )
        case Change.Kind.PRICE:
            share = f" ({Decimal(new) / Decimal(old) - 1:+.0%})" if old and new and Decimal(old) else ""
            return f"{display.money(old)} → {display.money(new, product.currency)}{share}"
        case Change.Kind.AVAILABILITY:
            return " → ".join((value or "unknown").replace("_", " ") for value in (old, new))
        case Change.Kind.TITLE:
            return f"{_brief(old)} → {_brief(new)}"
        case Change.Kind.UPDATED:
            return "; ".join(
                _field_summary(field, (old or {}).get(field), value) for field, value in (new or {}).items()
            )
        case Change.Kind.RETURNED:
            return "Listed again"
    return "No longer listed"


def _field_summary(field: str, old: object, new: object) -> str:
    name = field.replace("_", " ")
    bulky = field == "description" or isinstance(old or new, list | dict)
    return f"{name} changed" if bulky else f"{name}: {_brief(old)} → {_brief(new)}"


def _brief(value: object) -> str:
    return "none" if value is None else Truncator(str(value)).chars(60)
