"""The product list's filters. Each hands its value to the API's filter, so both select the same products."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.contrib.filters.admin import DropdownFilter, TextFilter

from ingestion.filters import ProductFilter
from ingestion.models import Product
from sources.admin.filters import ProviderFilter


class _ThroughProductFilter:
    title: str
    parameter_name: str
    used_parameters: dict[str, Any]

    def queryset(self, request: HttpRequest, products: QuerySet[Product]) -> QuerySet[Product]:
        if not any(self.used_parameters.values()):
            return products
        filtered = ProductFilter(self.used_parameters, products)
        if filtered.is_valid():
            return filtered.qs
        messages.error(request, f"Filter by {self.title}: {' '.join(filtered.errors[self.parameter_name])}")
        return products.none()


def _typed(name: str, title: str) -> type:
    return type(name, (_ThroughProductFilter, TextFilter), {"parameter_name": name, "title": title})


def _chosen(name: str, choices: Any) -> type:
    attributes = {"parameter_name": name, "title": name, "lookups": lambda *_: choices}
    return type(name, (_ThroughProductFilter, DropdownFilter), attributes)


PRODUCT_FILTERS = [
    ProviderFilter,
    _chosen("status", Product.Status.choices),
    _chosen("availability", Product.Availability.choices),
    _typed("price_min", "least price"),
    _typed("price_max", "highest price"),
    _typed("currency", "currency"),
    _typed("brand", "brand"),
    _typed("category", "category"),
    _typed("gtin", "GTIN"),
    _typed("changed_since", "changed since (2025-03-01)"),
    _typed("source", "source number"),
]
