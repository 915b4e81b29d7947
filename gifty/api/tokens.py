"""Making, finding and revoking API tokens."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from gifty.models import Token

# Recording every use would turn each read into a write.
USE_RECORDED_EVERY = timedelta(minutes=1)


def issue(name: str, rights: Iterable[str]) -> tuple[Token, str]:
    """A new token and its secret, which cannot be shown again. Raises ValidationError."""
    secret = f"gifty_{secrets.token_hex(24)}"
    token = Token(name=name, rights=list(dict.fromkeys(map(str, rights))))
    token.prefix, token.digest = secret[:12], _digest(secret)
    token.full_clean()
    token.save()
    return token, secret


def revoke(tokens: QuerySet[Token]) -> int:
    return tokens.filter(revoked_at=None).update(revoked_at=timezone.now())


def with_secret(secret: str) -> QuerySet[Token]:
    return Token.objects.filter(digest=_digest(secret))


def token_for(request: HttpRequest) -> Token | None:
    """The live token in the request's Authorization header. `Bearer` is what Prometheus sends."""
    scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
    if scheme.lower() not in ("token", "bearer"):
        return None
    live = with_secret(secret.strip()).filter(revoked_at=None)
    token, now = live.first(), timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > USE_RECORDED_EVERY):
        live.update(last_used_at=now)
    return token


def _digest(secret: str) -> str:
    # The secret is 192 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
