"""The views that monitoring systems call."""

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from gifty.api.tokens import token_for
from gifty.dashboard import database
from gifty.dashboard.health import health_report
from gifty.dashboard.metrics import ClusterCollector
from gifty.models import Right


@csrf_exempt
@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    try:
        database.connect()
        if database.migrations_pending():
            return JsonResponse({"status": "starting"}, status=503)
        token = token_for(request)
        return JsonResponse(health_report(detailed=token is not None and Right.READ in token.rights))
    except (DatabaseError, InterfaceError):
        return JsonResponse({"status": "degraded"}, status=503)


@csrf_exempt
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    try:
        database.connect()
        token = token_for(request)
        if token is None:
            return _error(401, "not_authenticated", "Send a token: Authorization: Token <secret>.")
        if Right.READ not in token.rights:
            return _error(403, "permission_denied", "This token lacks the right to read.")
        return HttpResponse(generate_latest(ClusterCollector()), content_type=CONTENT_TYPE_LATEST)
    except (DatabaseError, InterfaceError):
        return _error(503, "database_unavailable", "The database does not answer. Run gifty doctor.")


def _error(status: int, code: str, detail: str) -> JsonResponse:
    headers = {"WWW-Authenticate": "Token"} if status == 401 else {}
    return JsonResponse({"code": code, "detail": detail}, status=status, headers=headers)
