from decimal import Decimal

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from sources.validators import currency_code


class ExchangeRate(models.Model):
    """One unit of `currency` costs `rate` units of `quote`. Each origin's latest rate is kept."""

    class Origin(models.TextChoices):
        """Most trusted first."""

        MANUAL = "manual", "Entered by hand"
        ECB = "ecb", "European Central Bank"
        CBR = "cbr", "Bank of Russia"

    currency = models.CharField(max_length=3, validators=[currency_code], help_text="One unit of this…")
    rate = models.DecimalField(
        max_digits=24,
        decimal_places=12,
        validators=[MinValueValidator(Decimal("1e-12"))],
        help_text="…costs this many…",
    )
    quote = models.CharField(max_length=3, validators=[currency_code], help_text="…of this.")
    date = models.DateField(default=timezone.localdate)
    origin = models.CharField(max_length=6, choices=Origin, default=Origin.MANUAL, editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["currency", "quote", "origin"]
        constraints = [
            models.UniqueConstraint(fields=["origin", "currency", "quote"], name="one_rate_a_pair"),
            models.CheckConstraint(condition=Q(rate__gt=0), name="rate_positive"),
        ]

    def __str__(self) -> str:
        return f"{self.currency} in {self.quote}"

    def clean(self) -> None:
        if self.currency == self.quote:
            raise ValidationError({"quote": "Choose two different currencies."})
        pair = [self.currency, self.quote]
        twins = ExchangeRate.objects.filter(origin=self.origin, currency__in=pair, quote__in=pair)
        if twins.exclude(pk=self.pk).exists():
            raise ValidationError("These two currencies already have a rate. Edit that one.")
