"""A shopper's basket and history live in signed cookies, so browsing writes nothing here."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control


def read_cookie(request: HttpRequest, name: str) -> dict[str, Any]:
    try:
        return dict(signing.loads(request.COOKIES.get(name, ""), salt=name))
    except signing.BadSignature:
        return {}


def write_cookie(
    response: HttpResponse, name: str, content: dict[str, Any], lasts: timedelta
) -> None:
    response.set_cookie(
        name,
        signing.dumps(content, salt=name, compress=True),
        max_age=lasts,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    patch_cache_control(response, private=True)
