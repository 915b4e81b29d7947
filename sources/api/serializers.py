"""What every serializer of the API shares."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Model
from rest_framework import serializers


class Strict(serializers.Serializer):
    """Refuses unknown fields, so a typo cannot pass for a change. Read-only ones may be sent back."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            raise serializers.ValidationError({name: ["There is no such field."] for name in unknown})
        return super().to_internal_value(data)


class TextOrNull(serializers.CharField):
    """Stored text whose absence is shown as null."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(read_only=True, allow_null=True, **kwargs)

    def to_representation(self, value: str) -> Any:
        return value or None


def save_changes(record: Model, changes: Mapping[str, Any], derived: Sequence[str] = ()) -> None:
    """Validates the changed record and writes only what differs: workers update the same row meanwhile.

    `derived` names the fields that the record's own `save` works out.
    """
    before = dict(vars(record))
    for name, value in changes.items():
        setattr(record, name, value)
    fields = record._meta.concrete_fields
    record.full_clean(exclude=[field.name for field in fields if not field.editable])
    changed = [field.name for field in fields if getattr(record, field.attname) != before[field.attname]]
    record.save(update_fields=[*changed, *derived])
