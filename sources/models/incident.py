from django.db import models
from django.db.models import Q
from django.utils import timezone

from sources.models.provider import Provider
from sources.models.source import ParsingSource


class Incident(models.Model):
    """One spell of trouble, from its first sign to recovery, so that each end is announced once."""

    class Kind(models.TextChoices):
        PROVIDER_BLOCKED = "provider_blocked"
        SOURCE_BROKEN = "source_broken"
        SUSPICIOUS_RESULT = "suspicious_result"
        CARDS_DISAGREE = "cards_disagree"

    kind = models.CharField(max_length=20, choices=Kind)
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="incidents")
    source = models.ForeignKey(ParsingSource, models.CASCADE, null=True, related_name="incidents")
    detail = models.TextField(blank=True)
    opened_at = models.DateTimeField(default=timezone.now)
    resolved_at = models.DateTimeField(null=True)
    opening_announced = models.BooleanField(default=False)
    recovery_announced = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "provider", "source"],
                condition=Q(resolved_at=None),
                nulls_distinct=False,
                name="one_open_incident",
            )
        ]
        indexes = [
            models.Index(fields=["id"], condition=Q(recovery_announced=False), name="incident_to_announce")
        ]

    def __str__(self) -> str:
        return f"{self.kind} at {self.source or self.provider}"

    @classmethod
    def open(cls, kind: str, provider_id: int, source_id: int | None, detail: str) -> None:
        incident = cls(kind=kind, provider_id=provider_id, source_id=source_id, detail=detail)
        Incident.objects.bulk_create([incident], ignore_conflicts=True)

    @classmethod
    def resolve(cls, kind: str, provider_id: int, source_id: int | None) -> None:
        open_ones = cls.objects.filter(
            kind=kind, provider_id=provider_id, source_id=source_id, resolved_at=None
        )
        open_ones.update(resolved_at=timezone.now())

    @classmethod
    def resolve_source_trouble(cls, source: ParsingSource) -> None:
        for kind in (cls.Kind.SOURCE_BROKEN, cls.Kind.SUSPICIOUS_RESULT):
            cls.resolve(kind, source.provider_id, source.pk)
