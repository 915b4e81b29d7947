"""The error that any API view may raise."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework.response import Response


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
