"""A login form that makes each guess after the first few wait twice as long as the last."""

import hashlib
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from unfold.forms import AuthenticationForm

from gifty.dashboard.models import LoginAttempts
from sources.wording import span

FREE_FOR_A_NAME = 5
# Higher, because a whole office may share one address.
FREE_FOR_AN_ADDRESS = 30
FIRST_WAIT = timedelta(seconds=10)
LONGEST_WAIT = timedelta(minutes=15)
FORGET_AFTER = timedelta(hours=1)


class SlowingLoginForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        address = _address(self.request)
        by_address, by_name = _key(address), _key(address, self.cleaned_data["username"].casefold())
        # Counted before the password is checked, so that guesses sent together cannot all slip through.
        _count_attempt({by_address: FREE_FOR_AN_ADDRESS, by_name: FREE_FOR_A_NAME})
        cleaned = super().clean()
        LoginAttempts.objects.filter(key=by_name).delete()
        LoginAttempts.objects.filter(key=by_address, failures__gt=0).update(failures=F("failures") - 1)
        return cleaned


def _address(request: HttpRequest) -> str:
    """Behind a TLS proxy, the address that the proxy appended; a client can write any of the earlier ones."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")


def _key(*parts: str) -> str:
    # Hashed, since people type passwords into the name's box.
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _count_attempt(allowances: dict[str, int]) -> None:
    now = timezone.now()
    LoginAttempts.objects.filter(last_at__lt=now - FORGET_AFTER).delete()
    with transaction.atomic():
        fresh = [LoginAttempts(key=key, last_at=now) for key in sorted(allowances)]
        LoginAttempts.objects.bulk_create(fresh, ignore_conflicts=True)
        records = LoginAttempts.objects.filter(key__in=allowances)
        for record in records.select_for_update().order_by("key"):
            if (excess := record.failures - allowances[record.key]) >= 0:
                wait = record.last_at + min(FIRST_WAIT * 2 ** min(excess, 10), LONGEST_WAIT) - now
                if wait > timedelta():
                    raise ValidationError(
                        f"Too many failed logins. Try again in {span(wait)}.", code="slowed"
                    )
        records.update(failures=F("failures") + 1, last_at=now)
