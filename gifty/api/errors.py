"""Turns whatever a view raises into `{"code", "detail"}`, plus `fields` where input was wrong."""

import logging
from collections.abc import Mapping
from typing import Any

import redis
from django import db
from django.core import exceptions as django_errors
from django.http import Http404
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import set_rollback

from sources.api.errors import ApiError, InvalidInput
from sources.runs import RunConflict

logger = logging.getLogger(__name__)


def error_response(error: Exception, context: Mapping[str, Any]) -> Response:
    set_rollback()
    return _api_error(error).response()


def _api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case exceptions.ValidationError() | django_errors.ValidationError():
            return InvalidInput.of(error)
        case exceptions.APIException():
            return ApiError(error.status_code, error.default_code, str(error.detail))
        case RunConflict():
            return ApiError(409, "conflict", str(error))
        case Http404() | django_errors.ObjectDoesNotExist():
            return ApiError(404, "not_found", "There is no such record.")
        case django_errors.SuspiciousOperation() | django_errors.BadRequest():
            return ApiError(400, "bad_request", str(error))
        case db.IntegrityError():
            return ApiError(409, "conflict", "Another request changed the same record. Send this one again.")
        case db.OperationalError() | db.InterfaceError():
            logger.warning("The database did not answer: %s", error)
            return ApiError(503, "database_unavailable", "The database does not answer.", retry_after=5)
        case redis.ConnectionError() | redis.TimeoutError():
            logger.warning("Redis did not answer: %s", error)
            return ApiError(503, "redis_unavailable", "Redis does not answer.", retry_after=5)
    logger.error("An API request failed", exc_info=error)
    return ApiError(500, "server_error", "Gifty failed. The web process's log has the cause.")
