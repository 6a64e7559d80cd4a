"""Who may do what, and how often."""

from typing import TYPE_CHECKING, cast

from django.contrib.auth.models import User
from django.core.cache import caches
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle

if TYPE_CHECKING:
    from rest_framework.views import APIView


class StaffWrites(BasePermission):
    def has_permission(self, request: Request, view: "APIView") -> bool:
        return request.method in SAFE_METHODS or request.user.is_staff


class Throttle(UserRateThrottle):
    """By user for a token, and otherwise by address."""

    cache = caches["counters"]

    def allow_request(self, request: Request, view: "APIView") -> bool:
        self.scope = "user" if request.user.is_authenticated else "visitor"
        self.rate = self.get_rate()
        self.num_requests, self.duration = self.parse_rate(self.rate)
        return super().allow_request(request, view)


def caller(request: Request) -> User:
    """For views that need a token."""
    return cast(User, request.user)
