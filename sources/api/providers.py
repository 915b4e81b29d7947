from typing import Any

from django.db import transaction
from rest_framework import mixins, serializers, viewsets

from scraping.fetch.proxies import redact
from scraping.stores import find_store
from sources import validators
from sources.api.serializers import Strict, TextOrNull, save_changes
from sources.models import Provider, Proxy


class ProxyList(serializers.ListField):
    child = serializers.CharField(max_length=500)

    def to_representation(self, proxies: Any) -> list[str]:
        return [redact(proxy.url) for proxy in sorted(proxies.all(), key=lambda proxy: proxy.pk)]


class ProviderSerializer(Strict, serializers.ModelSerializer):
    proxies = ProxyList(
        required=False, max_length=1000, help_text="Passwords come back as ***; sending that back keeps them."
    )
    cooldown_reason = TextOrNull()
    last_error = TextOrNull()

    class Meta:
        model = Provider
        exclude = ["id", "http_tried_at", "not_before", "error_streak"]

    def validate_key(self, key: str) -> str:
        if self.instance and key != self.instance.key:
            raise serializers.ValidationError("A provider's key cannot change: it names the queue.")
        return key

    def validate_proxies(self, given: list[str]) -> list[str]:
        stored = [proxy.url for proxy in self.instance.proxies.order_by("pk")] if self.instance else []
        urls = []
        for url in given:
            # Proxies that differ only in their passwords look alike, and are all kept.
            meant = [known for known in stored if redact(known) == url]
            if not meant and ":***@" in url:
                raise serializers.ValidationError(f"{redact(url)} is new here. Give its real password.")
            validators.proxy_url(url)
            urls += meant or [url]
        return list(dict.fromkeys(urls))

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Provider:
        proxies = validated_data.pop("proxies", [])
        defaults = _adapter_defaults(validated_data["key"], validated_data.get("hosts", []))
        provider = Provider(**{**defaults, **validated_data})
        provider.full_clean()
        provider.save()
        _replace_proxies(provider, proxies)
        return provider

    @transaction.atomic
    def update(self, provider: Provider, validated_data: dict[str, Any]) -> Provider:
        proxies = validated_data.pop("proxies", None)
        save_changes(provider, validated_data)
        if proxies is not None:
            _replace_proxies(provider, proxies)
        return provider


class ProviderViewSet(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet):
    """Shops, with their limits. `key` and `hosts` suffice to create one."""

    queryset = Provider.objects.prefetch_related("proxies").order_by("key")
    serializer_class = ProviderSerializer
    lookup_field = "key"
    lookup_value_regex = r"[^/\x00]+"


def _adapter_defaults(key: str, hosts: list[str]) -> dict[str, Any]:
    stores = (find_store(key, f"https://{host.split('://')[-1]}/") for host in [*hosts, key])
    return next((dict(store.defaults) for store in stores if store), {})


def _replace_proxies(provider: Provider, urls: list[str]) -> None:
    """Proxies that stay keep their health record."""
    provider.proxies.exclude(url__in=urls).delete()
    Proxy.objects.bulk_create([Proxy(provider=provider, url=url) for url in urls], ignore_conflicts=True)
