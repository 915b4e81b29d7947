from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from ingestion.models import ExchangeRate
from sources.admin.base import PanelAdmin


@admin.register(ExchangeRate)
class ExchangeRateAdmin(PanelAdmin):
    list_display = ["pair", "worth", "date", "origin"]
    list_filter = ["origin"]
    search_fields = ["currency", "quote"]
    fields = ["currency", "rate", "quote", "date"]
    list_before_template = "ingestion/base_currency.html"

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        return super().changelist_view(request, {"base_currency": settings.BASE_CURRENCY})

    def has_change_permission(self, request: HttpRequest, obj: ExchangeRate | None = None) -> bool:
        # A bank's rate would be overwritten the next day. One entered by hand takes precedence over it.
        by_hand = obj is None or obj.origin == ExchangeRate.Origin.MANUAL
        return by_hand and super().has_change_permission(request, obj)

    @admin.display(description="Currency", ordering="currency")
    def pair(self, rate: ExchangeRate) -> str:
        return f"1 {rate.currency}"

    @admin.display(description="Costs", ordering="quote")
    def worth(self, rate: ExchangeRate) -> str:
        return f"{rate.rate.normalize():f} {rate.quote}"
