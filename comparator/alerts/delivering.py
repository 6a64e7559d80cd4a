"""Sending alerts by email and through Apprise, and trying again when that fails."""

import logging
from datetime import timedelta

from babel.numbers import format_currency
from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Max
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from comparator.alerts.addresses import confirmed_address, unsubscribe_headers, unsubscribe_link
from comparator.alerts.models import Alert, Channel, Delivery
from comparator.alerts.watching import rearm_if_unheard
from comparator.catalogue.ranking import rank_product
from comparator.catalogue.trust import without_doubtful_winners
from comparator.core.languages import current_locale, in_site_language
from comparator.core.mail import explain_mail_failure, site_message

BATCH_SIZE = 100
RETRY_AFTER = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 720)]

logger = logging.getLogger(__name__)


class Undelivered(OSError):
    """The message did not leave; the text says why."""


def deliver_due() -> None:
    due = Delivery.objects.filter(state=Delivery.State.WAITING, due_at__lte=timezone.now())
    for delivery_id in list(due.order_by("due_at").values_list("pk", flat=True)[:BATCH_SIZE]):
        # Whoever moves the row on sends it. If they die meanwhile, it shows as unconfirmed
        # and is not sent again, since it may have arrived.
        if due.filter(pk=delivery_id).update(state=Delivery.State.SENDING):
            for delivery in list(Delivery.objects.filter(pk=delivery_id)):
                with in_site_language():
                    _attempt(delivery)


def retry_mail(user: User) -> None:
    """Each watch's latest alert, which may have used up its tries on an unconfirmed address."""
    latest = user.watches.annotate(latest=Max("alerts")).values("latest")
    unsent = (Delivery.State.WAITING, Delivery.State.FAILED)
    mails = Delivery.objects.filter(alert__in=latest, channel=None, state__in=unsent)
    mails.update(state=Delivery.State.WAITING, due_at=timezone.now(), attempts=0)


def notify(channel: Channel, title: str, body: str) -> None:
    import apprise  # slow to import

    service = apprise.Apprise(channel.url)
    if not service.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT):
        raise Undelivered(_("%s did not accept the message.") % channel.name)


def _attempt(delivery: Delivery) -> None:
    outcome: dict[str, object] = {"attempts": delivery.attempts + 1, "error": ""}
    try:
        outcome["state"] = _send(delivery)
    except (OSError, ValueError) as error:
        logger.warning("Could not deliver alert %s: %s", delivery.alert_id, error)
        cause = str(error) if isinstance(error, Undelivered) else explain_mail_failure(error)
        outcome |= {"state": Delivery.State.FAILED, "error": cause[:500]}
        if delivery.attempts < len(RETRY_AFTER):
            due_at = timezone.now() + RETRY_AFTER[delivery.attempts]
            outcome |= {"state": Delivery.State.WAITING, "due_at": due_at}
    Delivery.objects.filter(pk=delivery.pk).update(**outcome)
    if outcome["state"] == Delivery.State.WITHDRAWN:
        rearm_if_unheard(delivery.alert)


def _send(delivery: Delivery) -> Delivery.State:
    alert = delivery.alert
    if not _still_holds(alert):
        return Delivery.State.WITHDRAWN
    title = " ".join(str(alert).split())
    if delivery.channel:
        notify(delivery.channel, title, _body(alert))
    elif address := confirmed_address(alert.watch.user):
        link = unsubscribe_link(alert.watch)
        headers = unsubscribe_headers(link)
        site_message(title, _body(alert, link), address, headers).send()
    else:
        raise Undelivered(_("The email address is not confirmed yet."))
    return Delivery.State.SENT


def _still_holds(alert: Alert) -> bool:
    """The price may have been held, struck or raised while the alert waited."""
    ranking = without_doubtful_winners(rank_product(alert.watch.product.final, alert.watch.colour))
    return any(
        priced.offer.pk == alert.offer_id and ranking.cost(priced) <= alert.price
        for priced in ranking.ranked
    )


def _body(alert: Alert, unsubscribe: str = "") -> str:
    context = {
        "alert": alert,
        "price": format_currency(alert.price, alert.currency, locale=current_locale()),
        "link": settings.SITE_URL
        + alert.watch.product.get_absolute_url()
        + alert.watch.colour_query,
        "unsubscribe": unsubscribe,
    }
    return render_to_string("alerts/mail/alert.txt", context)
