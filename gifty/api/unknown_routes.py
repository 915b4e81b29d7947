from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt


@csrf_exempt
def unknown_route(request: HttpRequest) -> HttpResponseBase:
    """A JSON 404. A route that only differs in its closing slash is served: a redirect would lose a body."""
    path = request.path_info
    twin = resolve(path.removesuffix("/") if path.endswith("/") else f"{path}/")
    if twin.func is not unknown_route:
        return twin.func(request, *twin.args, **twin.kwargs)
    detail = f"There is no route {request.path}. The routes are listed at /api/v1/docs/."
    return JsonResponse({"code": "not_found", "detail": detail}, status=404)
