from typing import Any

import django_filters
from django.db.models import QuerySet
from rest_framework import mixins, serializers, viewsets
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from ingestion.changes import settled_id
from ingestion.filters import IdFilter
from ingestion.models import Change
from sources.api.filters import by_provider, one_of
from sources.api.paging import KeysetPagination, page_size


class ChangeSerializer(serializers.ModelSerializer):
    run = serializers.IntegerField(source="run_id", read_only=True, allow_null=True)
    source = serializers.IntegerField(source="source_id", read_only=True, allow_null=True)  # type: ignore[assignment]

    class Meta:
        model = Change
        fields = read_only_fields = ("id", "kind", "product", "old", "new", "at", "run", "source")


class ChangeFilter(django_filters.FilterSet):
    after = IdFilter("id", "gt", label="The id of the last change that you have.")
    kind = one_of(Change.Kind.values)
    product = IdFilter("product_id", label="A product's id.")
    provider = by_provider(field_name="product__provider")

    class Meta:
        model = Change
        fields: list[str] = []


class AfterPagination(KeysetPagination):
    """The feed's cursor is `after` itself, so following `next` and keeping the last id come to the same."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        size = page_size(request)
        rows = list(queryset[: size + 1])
        if len(rows) > size:
            self.next_url = replace_query_param(request.build_absolute_uri(), "after", rows[size - 1].pk)
        return rows[:size]

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return [found for found in super().get_schema_operation_parameters(view) if found["name"] != "cursor"]


class ChangeViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Every change to the catalogue, oldest first. A reader that follows `after` misses none."""

    queryset = Change.objects.order_by("id")
    serializer_class = ChangeSerializer
    filterset_class = ChangeFilter
    pagination_class = AfterPagination

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        # Beyond this id, a transaction may yet commit a change in front of one that is already visible.
        return super().filter_queryset(queryset).filter(id__lte=settled_id())
