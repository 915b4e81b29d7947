"""What the serializers of channels, rules, watches and reports share."""

from typing import Any, cast

from django.db import transaction
from django.db.models import Model
from rest_framework import serializers

from alerts.models import Channel
from ingestion.models.fields import PriceField
from sources.api.serializers import Strict


class PriceInput(serializers.DecimalField):
    """Gives back the digits that it was given."""

    def quantize(self, value: Any) -> Any:
        return value


class RecordSerializer(Strict, serializers.ModelSerializer):
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        PriceField: PriceInput,
    }

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Model:
        return self._write(cast(Any, self.Meta.model)(), validated_data)

    @transaction.atomic
    def update(self, record: Model, validated_data: dict[str, Any]) -> Model:
        # Read afresh under a lock: workers write other fields of the same row.
        locked = type(record)._default_manager.select_for_update(no_key=True).get(pk=record.pk)
        return self._write(locked, validated_data)

    def _write(self, record: Any, changes: dict[str, Any]) -> Model:
        for name, value in changes.items():
            setattr(record, name, value)
        record.full_clean(exclude=[field.name for field in record._meta.fields if field.name not in changes])
        self._save(record)
        return record

    def _save(self, record: Any) -> None:
        record.save()


class SenderSerializer(RecordSerializer):
    """Of a record that sends to a channel."""

    channel = serializers.CharField(
        help_text="A saved channel's name or id, or an address. Shown as its address, with *** for secrets."
    )
    channel_name = serializers.CharField(source="channel.name", read_only=True)
    channel_type = serializers.CharField(
        source="channel.transport.kind", read_only=True, help_text="webhook, telegram or apprise."
    )
    secret = serializers.CharField(
        source="channel.generated_secret",
        read_only=True,
        allow_null=True,
        help_text="The signing secret of a webhook that this call saved as a channel; otherwise null.",
    )

    def validate_channel(self, typed: str) -> Channel | str:
        return Channel.chosen(typed, self.instance.channel if self.instance else None)

    def to_representation(self, record: Any) -> dict[str, Any]:
        return super().to_representation(record) | {"channel": record.channel.transport.redacted}

    def _write(self, record: Any, changes: dict[str, Any]) -> Model:
        if isinstance(address := changes.get("channel"), str):
            changes["channel"] = Channel.at(address)
        return super()._write(record, changes)
