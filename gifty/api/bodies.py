"""Request bodies: JSON only, bounded, and holding nothing that PostgreSQL cannot store."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import IO, Any

from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from sources.api.errors import ApiError, InvalidInput

MAX_BYTES = 2**20
MAX_DEPTH = 20
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class AlwaysJson(BaseContentNegotiation):
    """Ignores Content-Type and Accept, so that a bare `curl -d` works."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class StorableJsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        body = stream.read(MAX_BYTES + 1)
        if len(body) > MAX_BYTES:
            raise ApiError(413, "too_large", "The body is larger than 1 MiB.")
        try:
            data = json.loads(body)
        except (ValueError, RecursionError) as error:
            raise ApiError(400, "malformed_json", f"The body is not valid JSON: {error}.") from None
        if not isinstance(data, dict):
            raise ApiError(400, "malformed_json", "The body must be a JSON object.")
        problems = {
            _UNSTORABLE.sub("\ufffd", name): [problem]
            for name, value in data.items()
            if (problem := _problem([name, value]))
        }
        if problems:
            raise InvalidInput(problems)
        return data


def _problem(value: object, depth: int = 0) -> str | None:
    if depth > MAX_DEPTH:
        return "It is nested too deeply."
    if isinstance(value, str) and _UNSTORABLE.search(value):
        return "It holds a NUL character or half of a surrogate pair."
    if isinstance(value, int | float) and (abs(value) >= 2**63 or math.isnan(value)):
        return "It holds NaN, infinity or an absurdly large number."
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return next(filter(None, (_problem(part, depth + 1) for part in value)), None)
    return None
