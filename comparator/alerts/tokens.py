"""Recognising an API client outside the API's own views."""

from django.contrib.auth.models import User
from django.http import HttpRequest
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request


def account_of(request: HttpRequest) -> User | None:
    """The user who is signed in, or whose API token the request carries."""
    if isinstance(request.user, User):
        return request.user
    try:
        found = TokenAuthentication().authenticate(Request(request))
    except AuthenticationFailed:
        return None
    return found[0] if found else None
