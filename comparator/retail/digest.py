"""The daily mail about rivals."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import ngettext

from comparator.core.languages import in_site_language
from comparator.core.mail import site_message
from comparator.core.privacy import is_private
from comparator.retail.models import DigestState, RetailSettings, RivalChange, RivalState
from comparator.retail.watching import note_changes
from comparator.shops.models import Shop

EVERY = timedelta(days=1)
RETRY_AFTER = timedelta(hours=1)
MOST_LISTED = 100  # of each kind

logger = logging.getLogger(__name__)


def possible_recipients() -> QuerySet[User]:
    """Those who may see the position report, and have an address."""
    users = User.objects.filter(is_active=True).exclude(email="").order_by("username")
    return users if is_private() else users.filter(is_staff=True)


def send_digest_if_due() -> None:
    if not Shop.objects.filter(is_own=True).exists():
        return
    DigestState.objects.get_or_create(pk=1)
    now = timezone.now()
    # Moving the date on first means that no two workers can mail it twice.
    if not DigestState.objects.filter(due_at__lte=now).update(due_at=now + EVERY):
        return
    note_changes()
    waiting = RivalChange.objects.filter(is_mailed=False)
    try:
        with in_site_language():
            _mail(waiting.filter(offer__shop__is_own=True))
    except OSError as error:
        logger.warning("Could not mail the digest: %s", error)
        DigestState.objects.update(due_at=now + RETRY_AFTER, has_failed=True)
    else:
        waiting.update(is_mailed=True)
        DigestState.objects.update(has_failed=False)


def _mail(changes: QuerySet[RivalChange]) -> None:
    recipients = possible_recipients().filter(pk__in=RetailSettings.load().recipients.all())
    addresses, count = [user.email for user in recipients], changes.count()
    if not (addresses and count):
        return
    listed = changes.select_related("offer", "rival").order_by("offer__name", "pk")
    undercuts = list(listed.filter(state=RivalState.CHEAPER)[:MOST_LISTED])
    sold_out = list(listed.filter(state=RivalState.SOLD_OUT)[:MOST_LISTED])
    context = {
        "undercuts": undercuts,
        "sold_out": sold_out,
        "unlisted": count - len(undercuts) - len(sold_out),
        "site_url": settings.SITE_URL,
    }
    subject = ngettext(
        "%(count)s change among your rivals", "%(count)s changes among your rivals", count
    ) % {"count": count}
    message = site_message(subject, render_to_string("retail/digest.txt", context), addresses[0])
    message.to = addresses  # one message, so that a second try reaches nobody twice
    message.send()
