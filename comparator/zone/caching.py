"""One shared copy of each public page, kept until the catalogue changes."""

from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Any

from django.contrib.messages import get_messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from comparator.analysis.changes import catalogue_version
from comparator.analysis.current import catch_up
from comparator.core.languages import current_locale

# Pages also say how long ago a price was checked, which ages without any change.
KEPT_SECONDS = 120

View = Callable[..., HttpResponse]


def shared_page(view: View) -> View:
    @require_safe
    @wraps(view)
    def respond(request: HttpRequest, **arguments: Any) -> HttpResponse:
        # While a summary is outdated, a kept page may still show its winner.
        if not catch_up() or get_messages(request):
            response = view(request, **arguments)
            patch_cache_control(response, private=True, no_cache=True)
            return response
        key = _key(request)
        response = cache.get(key)
        if response is None:
            response = view(request, **arguments)
            # Browsers and proxies must ask each time; the ETag makes that cheap.
            patch_cache_control(response, no_cache=True)
            if response.status_code == 200 and not _is_personal(request, response):
                cache.set(key, response, KEPT_SECONDS)
        return response

    return respond


def _key(request: HttpRequest) -> str:
    parts = (catalogue_version(), get_language(), current_locale(), request.build_absolute_uri())
    return f"page:{sha256(' '.join(map(str, parts)).encode()).hexdigest()}"


def _is_personal(request: HttpRequest, response: HttpResponse) -> bool:
    has_token = request.META.get("CSRF_COOKIE_NEEDS_UPDATE", False)
    return bool(request.session.accessed or has_token or response.cookies)
