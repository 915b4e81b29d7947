from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase, JsonResponse

Handler = Callable[[HttpRequest], HttpResponseBase]


def early_errors(next_handler: Handler) -> Handler:
    """Gives the API's error format to faults that Django meets, or overlooks, before any view."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        refusal = _refusal(request) if request.path_info.startswith(("/api/", "/internal/")) else None
        return refusal or next_handler(request)

    return handle


def _refusal(request: HttpRequest) -> JsonResponse | None:
    try:
        request.get_host()
    except DisallowedHost:
        detail = "Gifty does not answer to this host name. Add it to GIFTY_ALLOWED_HOSTS."
        return JsonResponse({"code": "host_not_allowed", "detail": detail}, status=400)
    if "Transfer-Encoding" in request.headers and request.path_info.startswith("/api/"):
        # Django reads such a body as empty, so a PATCH would succeed and change nothing.
        # The ingest gate reads its bodies itself, chunks included.
        detail = "Send the body with a Content-Length, not in chunks."
        return JsonResponse({"code": "length_required", "detail": detail}, status=411)
    return None
