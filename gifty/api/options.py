"""Settings of Django REST framework and of the OpenAPI schema."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["gifty.api.access.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["gifty.api.access.HasRight"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "gifty.api.bodies.AlwaysJson",
    "DEFAULT_PARSER_CLASSES": ["gifty.api.bodies.StorableJsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["gifty.api.filtering.StrictFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "sources.api.paging.KeysetPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "URL_FORMAT_OVERRIDE": None,
    "EXCEPTION_HANDLER": "gifty.api.errors.error_response",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Gifty",
    "DESCRIPTION": "Send `Authorization: Token …`. The command `gifty token` makes one.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1|/internal",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["gifty.api.schema.add_errors"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
