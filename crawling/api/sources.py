import django_filters
from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from crawling.shops.removal import remove_sources
from sources import control
from sources.api.filters import by_provider, by_source, one_of
from sources.api.runs import RunSerializer
from sources.api.source_serializer import SourceSerializer
from sources.models import ParsingSource
from sources.runs import start_run


class SourceFilter(django_filters.FilterSet):
    provider = by_provider()
    site_key = by_provider(field_name="provider")
    parent = by_source("The id of the source that discovered them.")
    status = one_of(ParsingSource.Status.values)
    type = one_of(ParsingSource.Type.values)
    job_id = django_filters.CharFilter(label="Your own name for the source.")


class SourceViewSet(viewsets.ModelViewSet):
    """Addresses to keep fresh."""

    queryset = ParsingSource.objects.with_settings().order_by("id")
    serializer_class = SourceSerializer
    filterset_class = SourceFilter

    @extend_schema(responses={200: SourceSerializer, 201: SourceSerializer})
    def create(self, request: Request) -> Response:
        """`url` suffices, and the source is due at once. An address that is already a source answers 200."""
        source, created = SourceSerializer().add(request.data)
        return Response(SourceSerializer(source).data, 201 if created else 200)

    def perform_destroy(self, source: ParsingSource) -> None:
        remove_sources(ParsingSource.objects.filter(pk=source.pk))

    @extend_schema(request=None, responses={202: RunSerializer})
    @action(["post"], detail=True)
    def run(self, request: Request, pk: str) -> Response:
        """Queues a run of it and of the sources discovered from it. Answers with its own unfinished run."""
        source = self.get_object()
        with transaction.atomic():
            control.run_now(ParsingSource.objects.filter(pk=source.pk))
            run = start_run(source)
        return Response(RunSerializer(run).data, 202)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def pause(self, request: Request, pk: str) -> Response:
        """Stops crawling it and the sources discovered from it. Their products stay."""
        control.pause(ParsingSource.objects.filter(pk=self.get_object().pk))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def resume(self, request: Request, pk: str) -> Response:
        """Makes it active, and the paused or broken sources discovered from it."""
        control.resume(ParsingSource.objects.filter(pk=self.get_object().pk))
        return self.retrieve(request)
