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
        if not isinstance(error, OperationalError):
            return None
        logger.error("%s %r: %s", request.method, request.path, explain_failure(error))
        headers = {"Content-Type": "text/plain; charset=utf-8", "Retry-After": "30"}
        return HttpResponse(UNAVAILABLE, status=503, headers=headers)
