import logging

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from comparator.core.database import explain_failure

UNAVAILABLE = "The site cannot use its database just now. The admin will find the cause in the log."

logger = logging.getLogger(__name__)


class DatabaseFailureMiddleware(MiddlewareMixin):
    """A database that is down or full is an outage to explain, not a bug to trace."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return database_unavailable(request, error) if isinstance(error, OperationalError) else None


def database_unavailable(request: HttpRequest, error: OperationalError) -> HttpResponse:
    logger.error("%s %r: %s", request.method, request.path, explain_failure(error))
    headers = {"Content-Type": "text/plain; charset=utf-8", "Retry-After": "30"}
    return HttpResponse(UNAVAILABLE, status=503, headers=headers)
