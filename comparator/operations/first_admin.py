"""The one-time link at which the first admin creates an account."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing
from django.urls import reverse

LINK_LIFETIME = timedelta(days=1)


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def setup_link() -> str:
    token = signing.dumps("first-admin", salt=__name__)
    return settings.SITE_URL + reverse("operations:setup", args=[token])


def is_open(token: str) -> bool:
    try:
        signing.loads(token, salt=__name__, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return False
    return not has_admin()
