from typing import Any

from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.request import Request

from sources.api.errors import InvalidInput


class StrictFilterBackend(DjangoFilterBackend):
    """Refuses unknown parameters: a mistyped filter must not answer with everything."""

    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> QuerySet[Any]:
        filterset = self.get_filterset_class(view, queryset)
        known = list(filterset.base_filters) if filterset else []
        if view.paginator:
            known += [parameter["name"] for parameter in view.paginator.get_schema_operation_parameters(view)]
        advice = f"There is no such parameter. Use {', '.join(known)}."
        problems = {name: [advice] for name in request.query_params if name not in [*known, "format"]}
        repeated = [name for name, values in request.query_params.lists() if len(set(values)) > 1]
        if problems := {name: ["Give it once."] for name in repeated} | problems:
            raise InvalidInput(problems)
        return super().filter_queryset(request, queryset, view)
