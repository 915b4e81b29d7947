import django_filters
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from comparison import report
from comparison.api.items import AmountField
from comparison.filters import ComparisonFilter
from comparison.models import IndexPoint, Item
from comparison.offers import Standing
from comparison.positions import Position, rows_of
from ingestion.export import FORMATS
from sources.api.filters import one_of


class RivalOfferSerializer(serializers.Serializer):
    provider = serializers.CharField()
    product = serializers.IntegerField()
    variant = serializers.IntegerField(allow_null=True)
    match = serializers.IntegerField()
    title = serializers.CharField(source="full_title")
    url = serializers.CharField()
    price = AmountField(help_text="In the item's currency. Null without a rate.")
    currency = serializers.CharField()
    shop_price = AmountField()
    shop_currency = serializers.CharField(allow_null=True)
    standing = serializers.ChoiceField(Standing.values, help_text="Only `live` counts toward the position.")
    last_seen_at = serializers.DateTimeField()
    map_breach = serializers.BooleanField()
    price_for_our_pack = AmountField(help_text="Of another pack size, what the item's quantity would cost.")


class ComparisonRowSerializer(serializers.Serializer):
    item = serializers.IntegerField(source="item.pk")
    sku = serializers.CharField(source="item.sku")
    title = serializers.CharField(source="item.title")
    brand = serializers.CharField(source="item.brand")
    category = serializers.CharField(source="item.category")
    price = AmountField(source="item.price")
    cost = AmountField(source="item.cost")
    map_price = AmountField(source="item.map_price")
    currency = serializers.CharField()
    position = serializers.ChoiceField(Position.values)
    cheapest = RivalOfferSerializer(allow_null=True, help_text="The cheapest live offer.")
    gap = AmountField(help_text="The item's price less the cheapest rival's.")
    gap_percent = serializers.FloatField(allow_null=True)
    rank = serializers.IntegerField(allow_null=True)
    sellers = serializers.IntegerField()
    margin_percent = serializers.FloatField(allow_null=True)
    margin_if_matched_percent = serializers.FloatField(allow_null=True)
    map_breach = serializers.BooleanField(source="is_breached")
    offers = RivalOfferSerializer(many=True, help_text="The live ones first, cheapest first.")


class ComparisonViewSet(viewsets.GenericViewSet):
    queryset = Item.objects.order_by("id")
    serializer_class = ComparisonRowSerializer
    filterset_class = ComparisonFilter

    def list(self, request: Request) -> Response:
        """Where each item's price stands among its rivals'."""
        page = self.paginate_queryset(self.filter_queryset(self.get_queryset())) or []
        return self.get_paginated_response(ComparisonRowSerializer(rows_of(page), many=True).data)

    @extend_schema(filters=True, responses={(200, FORMATS["xlsx"].content_type): OpenApiTypes.BINARY})
    @action(detail=False, pagination_class=None)
    def export(self, request: Request) -> HttpResponse:
        """The same as an XLSX report."""
        return report.download(self.filter_queryset(Item.objects.order_by("sku")))


class IndexPointSerializer(serializers.ModelSerializer):
    class Meta:
        model = IndexPoint
        exclude = ["id"]


class IndexFilter(django_filters.FilterSet):
    by = one_of(IndexPoint.By.values)
    name = django_filters.CharFilter()
    since = django_filters.DateFilter("date", "gte")


class PriceIndexViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Rivals' prices as a percentage of yours, for each day and each shop, brand and category."""

    queryset = IndexPoint.objects.order_by("date")
    serializer_class = IndexPointSerializer
    filterset_class = IndexFilter
