"""Private mode: every view needs an account, unless it is marked as open."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import patch_cache_control

from comparator.alerts.tokens import account_of
from comparator.api.errors import needs_account
from comparator.core.privacy import is_private
from comparator.operations.middleware import database_unavailable


class PrivateSiteMiddleware(LoginRequiredMiddleware):
    """Runs before any view, and so before the shared page cache.

    A view is open if it has Django's `login_not_required`, or our `open_to_posts`.
    """

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponseBase | None:
        if _is_open(request, view):
            return None
        try:
            if not is_private():
                return None
            vars(request)["is_private"] = True
            if account_of(request):
                return None
        except OperationalError as error:  # Django hands only a view's errors to middleware
            return database_unavailable(request, error)
        if request.path.startswith("/api/") and request.path != "/api/v1/docs/":
            return needs_account()
        return self.handle_no_permission(request, view)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if vars(request).get("is_private"):
            patch_cache_control(response, private=True)  # so that no proxy keeps a picture
            response["X-Robots-Tag"] = "noindex"
        return response


def _is_open(request: HttpRequest, view: Callable[..., Any]) -> bool:
    if request.method == "POST" and getattr(view, "is_open_to_posts", False):
        return True
    # The REST framework puts `login_not_required` on every view of its own, which has a `cls`.
    return not getattr(view, "login_required", True) and not hasattr(view, "cls")
