"""The catalogue's filters, shared by the API, exports and the admin."""

import re
from datetime import UTC, datetime
from typing import Any

import django_filters
from django import forms
from django.db.models import F, Q, QuerySet
from django_filters.fields import IsoDateTimeField

from ingestion.models import Listing, Product
from ingestion.text import fold
from sources.api.filters import by_provider, by_source, one_of
from sources.models import ParsingSource

_SORTABLE = ("id", "price", "changed_at")
_GTIN_LENGTHS = (8, 12, 13, 14)

Products = QuerySet[Product]


def search(products: Products, text: str) -> Products:
    """Products with every word somewhere in their title, brand or SKU, or with `text` as their GTIN."""
    if not (words := fold(text).split()):
        return products.none() if text.strip() else products
    found = Q(*[("search_text__contains", word) for word in words])
    if re.fullmatch(r"[0-9]{8,14}", text.strip()):
        found |= _same_gtin(text)
    return products.filter(found)


def with_gtin(products: Products, gtin: str) -> Products:
    return products.filter(_same_gtin(gtin))


def _same_gtin(gtin: str) -> Q:
    """A UPC, its EAN and its GTIN-14 differ only in leading zeros."""
    digits = re.sub(r"[\s-]", "", gtin).lstrip("0")
    return Q(gtin__in=[digits.zfill(length) for length in _GTIN_LENGTHS])


class MomentField(IsoDateTimeField):
    default_error_messages = {"invalid": "Give a date or a time, such as 2025-03-01 or 2025-03-01T12:00:00Z."}

    def to_python(self, value: Any) -> datetime | None:
        # An offset's plus sign arrives as a space unless the caller escaped it.
        moment = super().to_python(re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$", r"\1+\2", value or ""))
        try:
            # PostgreSQL accepts fewer offsets than Python.
            return moment and moment.astimezone(UTC)
        except OverflowError:
            raise forms.ValidationError(self.error_messages["invalid"]) from None


class MomentFilter(django_filters.IsoDateTimeFilter):
    field_class = MomentField


class IdFilter(django_filters.NumberFilter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, min_value=0, max_value=2**63 - 1, **options)


class IdsFilter(django_filters.BaseInFilter, IdFilter):
    pass


def _price(lookup: str, label: str) -> django_filters.Filter:
    return django_filters.NumberFilter("price", lookup, label=label, max_digits=30, min_value=0)


class ProductFilter(django_filters.FilterSet):
    provider = by_provider()
    source = by_source("A source's id; the sources discovered from it count too.", method="of_source")
    status = one_of(Product.Status.values)
    availability = one_of(Product.Availability.values)
    search = django_filters.CharFilter(
        method="found_by", max_length=200, label="Words in the title, brand or SKU; or a GTIN."
    )
    price_min = _price("gte", "The least price, in the shop's currency.")
    price_max = _price("lte", "The highest price, in the shop's currency.")
    currency = django_filters.CharFilter(lookup_expr="iexact", label="A code such as EUR.")
    brand = django_filters.CharFilter(lookup_expr="iexact", label="The whole brand, in any case.")
    category = django_filters.CharFilter(lookup_expr="iexact", label="The whole category, in any case.")
    gtin = django_filters.CharFilter(method="of_gtin", label="With or without leading zeros.")
    changed_since = MomentFilter("changed_at", "gte", label="An ISO 8601 date or time.")
    id = IdsFilter(label="Product ids, with commas between.")
    ordering = one_of([sign + name for name in _SORTABLE for sign in ("", "-")], method="sorted_by")

    class Meta:
        model = Product
        fields: list[str] = []

    def of_source(self, products: Products, name: str, source: ParsingSource) -> Products:
        return products.filter(
            pk__in=Listing.objects.filter(source__in=source.family_ids()).values("product")
        )

    def found_by(self, products: Products, name: str, text: str) -> Products:
        return search(products, text)

    def of_gtin(self, products: Products, name: str, gtin: str) -> Products:
        return with_gtin(products, gtin)

    def sorted_by(self, products: Products, name: str, ordering: str) -> Products:
        field = F(ordering.lstrip("-"))
        return products.order_by(field.desc(nulls_last=True) if ordering[0] == "-" else field.asc(), "id")
