"""Adding a batch of rows with a handful of queries. The outcome is that of `add_source` on each in turn."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from rest_framework import serializers

from scraping.urls import site_host
from sources.api.errors import InvalidInput
from sources.api.source_serializer import SourceSerializer
from sources.bulk import insert_all
from sources.importing.report import ImportReport, ImportRow
from sources.importing.values import source_fields
from sources.models import Host, ParsingSource, Provider, ProviderState
from sources.registry import new_provider, search_address
from sources.validators import cleaned_url


class SourceAdder:
    def __init__(self, report: ImportReport) -> None:
        self._report = report
        self._serializer = SourceSerializer()
        self._ids: dict[str, int] = dict(Provider.objects.values_list("key", "pk"))
        self._key_of_host = dict(Host.objects.order_by("-id").values_list("name", "provider__key"))
        self._first_host = {key: host for host, key in self._key_of_host.items()}
        self._new_providers: dict[str, Provider] = {}

    @transaction.atomic
    def add(self, rows: Sequence[ImportRow]) -> None:
        keyed = []
        for row in rows:
            try:
                keyed.append(self._source(self._serializer.run_validation(source_fields(row.values))))
            except (ValidationError, serializers.ValidationError) as error:
                self._report.errors.append((row.line, str(InvalidInput.of(error))))
        self._save_providers()
        for key, source in keyed:
            source.provider_id = self._ids[key]
        created = insert_all([source for _, source in keyed])
        removed = Provider.objects.filter(
            pk__in={self._ids[key] for key, _ in keyed}, removed_at__isnull=False
        )
        removed.update(removed_at=None, paused=False)
        self._report.created += created
        self._report.existing += len(keyed) - created

    def _source(self, fields: dict[str, Any]) -> tuple[str, ParsingSource]:
        """The key of its shop, and the unsaved source."""
        key, url = fields.pop("site_key", ""), fields.pop("url", "")
        key = key if key in self._ids else key.lower()
        if fields.get("query") and not url:
            url = search_address(key, fields["query"], self._first_host.get(key))
            fields.setdefault("type", ParsingSource.Type.LIST)
        source = ParsingSource(url=cleaned_url(url), **fields)
        source.check_interval_bounds()
        source.fill_defaults()
        return self._shop(key, site_host(source.url)), source

    def _shop(self, key: str, host: str) -> str:
        key = key or self._key_of_host.get(host, host)
        if key not in self._ids and key not in self._new_providers:
            try:
                Provider._meta.get_field("key").run_validators(key)
            except ValidationError as error:
                raise ValidationError({"site_key": error.messages}) from None
            provider = self._new_providers[key] = new_provider(key, [host])
            if self._key_of_host.setdefault(host, key) == key:
                self._first_host[key] = host
            else:
                # A second shop on one host is reached by its key alone.
                provider.hosts = []
        return key

    def _save_providers(self) -> None:
        new, self._new_providers = self._new_providers, {}
        insert_all(list(new.values()))
        self._ids.update(Provider.objects.filter(key__in=new).values_list("key", "pk"))
        insert_all([ProviderState(provider_id=self._ids[key]) for key in new])
        insert_all([Host(provider_id=self._ids[key], name=host) for key in new for host in new[key].hosts])
