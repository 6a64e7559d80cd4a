"""Limits on how often one visitor may do something."""

from datetime import timedelta

from django.core.cache import caches
from django.http import HttpRequest


def is_over_limit(request: HttpRequest, action: str, limit: int, window: timedelta) -> bool:
    """Counts this attempt too."""
    counters, key = caches["counters"], f"{action}:{request.META.get('REMOTE_ADDR')}"
    counters.add(key, 0, window.total_seconds())
    try:
        return counters.incr(key) > limit
    except ValueError:  # the window ended between the two calls
        return False
