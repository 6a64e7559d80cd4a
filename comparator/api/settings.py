"""Django REST framework's and the schema generator's settings."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["comparator.api.access.StaffWrites"],
    "DEFAULT_THROTTLE_CLASSES": ["comparator.api.access.Throttle"],
    "DEFAULT_THROTTLE_RATES": {"visitor": "300/min", "user": "1200/min"},
    "NUM_PROXIES": 0,  # the web server has already worked out the client's address
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["comparator.api.formats.BoundedJSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "comparator.api.formats.AlwaysJSON",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "comparator.api.paging.StablePaging",
    "DEFAULT_SCHEMA_CLASS": "comparator.api.schema.Schema",
    "EXCEPTION_HANDLER": "comparator.api.errors.answer_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Trinity Comparator API",
    "DESCRIPTION": "Amounts are decimal strings. Send a token as `Authorization: Token KEY`.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # choices stay beside their fields
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
