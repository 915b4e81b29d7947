"""The OpenAPI schema, and the page that shows it."""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView
from rest_framework.authentication import SessionAuthentication
from rest_framework.renderers import JSONRenderer

from gifty.api.access import AnyTokenOrAdminLogin, TokenAuthentication

_ERROR = {
    "type": "object",
    "required": ["code", "detail"],
    "properties": {
        "code": {"type": "string"},
        "detail": {"type": "string"},
        "fields": {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "string"}}},
        "retry_after": {"type": "number", "description": "Seconds."},
    },
}


class SchemaView(SpectacularAPIView):
    authentication_classes = [TokenAuthentication, SessionAuthentication]
    permission_classes = [AnyTokenOrAdminLogin]
    renderer_classes = [JSONRenderer]


class DocsView(SpectacularSwaggerView):
    authentication_classes = SchemaView.authentication_classes
    permission_classes = SchemaView.permission_classes
    url_name = "api-schema"

    def handle_exception(self, error: Exception) -> Any:
        """Browsers are sent to log in. Anything else gets the usual JSON error in place of this page."""
        response = super().handle_exception(error)
        if response.status_code == 401 and "text/html" in self.request.headers.get("Accept", ""):
            return redirect_to_login(self.request.path, "admin:login")
        self.request.accepted_renderer = JSONRenderer()
        return response


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token gifty_…`"}


def add_errors(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """Every operation can answer with the one error format."""
    result["components"]["schemas"]["Error"] = _ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["default"] = {"description": "An error.", "content": content}
    return result
