from datetime import datetime
from typing import Any

from django.db import transaction
from rest_framework import serializers

from sources import control
from sources.api.serializers import Strict, TextOrNull
from sources.editing import edit_source
from sources.models import ParsingSource
from sources.models.inheritance import DEFAULTS
from sources.registry import add_source

_STATUS_CHANGES = {ParsingSource.Status.ACTIVE: control.resume, ParsingSource.Status.PAUSED: control.pause}


class SourceSerializer(Strict, serializers.ModelSerializer):
    site_key = serializers.CharField(
        required=False, allow_blank=True, max_length=260, help_text="The provider's key. Empty: by the host."
    )
    provider = serializers.CharField(
        required=False, allow_blank=True, max_length=260, help_text="Another name for `site_key`."
    )
    success_rate = serializers.FloatField(read_only=True, allow_null=True)
    overrides = serializers.ListField(
        child=serializers.CharField(),
        read_only=True,
        help_text="The settings that this source sets itself. Send null for one to inherit it again.",
    )
    last_state = TextOrNull()
    last_reason = TextOrNull()
    last_error = TextOrNull()

    class Meta:
        model = ParsingSource
        exclude = ["url_key", "stretch", "activated_at"]
        extra_kwargs = {
            "url": {"required": False, "help_text": "Required, unless a store's `query` is given."},
            # These always have a value in force.
            **{
                name: {"allow_null": False}
                for name in DEFAULTS
                if name not in ("min_interval", "max_interval")
            },
        }

    def to_representation(self, source: ParsingSource) -> dict[str, Any]:
        """Settings are shown as they are in force. The recipe is the source's own part."""
        settings = source.settings
        in_force = {name: getattr(settings, name) for name in DEFAULTS if name != "recipe"}
        return super().to_representation(source) | in_force

    def to_internal_value(self, data: Any) -> Any:
        """Null makes a setting inherited."""
        nulls = [name for name in DEFAULTS if data.get(name, 0) is None] if isinstance(data, dict) else []
        if not nulls:
            return super().to_internal_value(data)
        given = super().to_internal_value({name: data[name] for name in data if name not in nulls})
        return given | {name: getattr(ParsingSource(), name) for name in nulls}

    def validate_next_sync_at(self, moment: datetime) -> datetime:
        # At the calendar's ends, a time can be stored and then overflow in every list that shows it.
        if not 1900 <= moment.year <= 9000:
            raise serializers.ValidationError("Give a time between the years 1900 and 9000.")
        return moment

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        keys = {attrs.pop("site_key", ""), attrs.pop("provider", "")} - {""}
        if self.instance and keys - {self.instance.site_key}:
            problem = "A source cannot move to another provider, which would split its products. Add it anew."
            raise serializers.ValidationError({"site_key": problem})
        if len(keys) > 1:
            raise serializers.ValidationError({"provider": "It differs from site_key. Give one of them."})
        return {**attrs, "site_key": keys.pop()} if keys and not self.instance else attrs

    def add(self, data: Any) -> tuple[ParsingSource, bool]:
        """The source that `data` describes, and whether it is new. Raises ValidationError."""
        return add_source(**self.run_validation(data))

    @transaction.atomic
    def update(self, source: ParsingSource, validated_data: dict[str, Any]) -> ParsingSource:
        if not self.partial or "overrides" in self.initial_data:
            # What was read and sent back is no change: inherited values must not turn into overrides.
            shown = self.to_representation(source)
            echoed = [name for name in DEFAULTS if validated_data.get(name) == shown[name]]
            validated_data = {name: value for name, value in validated_data.items() if name not in echoed}
        status = validated_data.get("status")
        if status != source.status and status in _STATUS_CHANGES:
            _STATUS_CHANGES[status](ParsingSource.objects.filter(pk=source.pk))
            source.refresh_from_db()
        edit_source(source, validated_data)
        return source
