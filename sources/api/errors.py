"""The error that any API view may raise."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error


class ApiError(Exception):
    """Answers `{"code", "detail", **extra}`. A `retry_after` in seconds also sets the Retry-After header."""

    def __init__(self, status: int, code: str, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.status = status
        self.body = {"code": code, "detail": detail, **extra}

    def response(self) -> Response:
        response = Response(self.body, self.status)
        if (seconds := self.body.get("retry_after")) is not None:
            response["Retry-After"] = max(1, math.ceil(seconds))
        if self.status == 401:
            response["WWW-Authenticate"] = "Token"
        return response


class InvalidInput(ApiError):
    """A 400 that names each wrong field or parameter, in `fields` and in `detail`."""

    def __init__(self, fields: Mapping[str, Sequence[str]]) -> None:
        detail = " ".join(f"{name}: {' '.join(messages)}" for name, messages in fields.items())
        super().__init__(400, "invalid", detail, fields=fields)

    @classmethod
    def of(cls, error: Exception) -> Self:
        """From Django's or DRF's ValidationError."""
        return cls({name: list(_messages(found)) for name, found in as_serializer_error(error).items()})


def _messages(problems: object) -> Iterator[str]:
    """DRF nests the errors of lists and objects; callers get one flat list a field."""
    if isinstance(problems, Mapping):
        for place, inner in problems.items():
            yield from (f"[{place}] {message}" for message in _messages(inner))
    elif isinstance(problems, list):
        for inner in problems:
            yield from _messages(inner)
    else:
        yield str(problems)
