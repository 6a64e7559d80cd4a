"""Proving that an email address is the user's, and the signed links in our mail."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from comparator.alerts.models import ConfirmedAddress, Watch
from comparator.core.mail import site_message

CONFIRM_WITHIN = timedelta(days=3)


def confirmed_address(user: User) -> str:
    """Where we may write to this user; empty if nowhere."""
    is_confirmed = ConfirmedAddress.objects.filter(user=user, address=user.email).exists()
    return user.email if is_confirmed and user.is_active else ""


def send_confirmation(user: User) -> None:
    """Raises OSError when the mail server does not take it."""
    link = _link("confirm", [user.pk, user.email])
    body = render_to_string("alerts/mail/confirm.txt", {"link": link})
    site_message(_("Confirm your address"), body, user.email).send()


def confirm(token: str) -> User | None:
    """The user whose address the link proves, if it is a good one."""
    try:
        user_id, address = signing.loads(token, salt="confirm", max_age=CONFIRM_WITHIN)
    except signing.BadSignature:
        return None
    if user := User.objects.filter(pk=user_id, email=address).first():
        ConfirmedAddress.objects.update_or_create(user=user, defaults={"address": address})
    return user


def unsubscribe_link(watch: Watch) -> str:
    return _link("unsubscribe", [watch.user_id, watch.pk])


def unsubscribe_headers(link: str) -> dict[str, str]:
    """What makes mail programs show their own unsubscribe button (RFC 8058)."""
    return {"List-Unsubscribe": f"<{link}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}


def unsubscribing(token: str) -> tuple[int, int] | None:
    """The user and the watch that an unsubscribe link names. It never expires."""
    try:
        user_id, watch_id = signing.loads(token, salt="unsubscribe")
    except signing.BadSignature:
        return None
    return user_id, watch_id


def _link(view: str, payload: list[object]) -> str:
    return settings.SITE_URL + reverse(f"alerts:{view}", args=[signing.dumps(payload, salt=view)])
