"""Mailing saved reports."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from comparator.alerts.addresses import confirmed_address, unsubscribe_headers
from comparator.core.languages import in_site_language
from comparator.core.mail import site_message
from comparator.reports.building import stored_report
from comparator.reports.formats import FORMATS
from comparator.reports.models import SavedReport
from comparator.reports.table import Report, ReportRefused

MAX_ATTACHMENT_BYTES = 10_000_000
RETRY_AFTER = timedelta(hours=1)
SIGNER = signing.Signer(salt=__name__)

logger = logging.getLogger(__name__)


def mail_due_reports() -> None:
    now = timezone.now()
    for saved in list(SavedReport.objects.filter(due_at__lte=now).select_related("user")):
        row = SavedReport.objects.filter(pk=saved.pk)
        # Moving the date on first means that no two workers, and no crash, can mail it twice.
        if row.filter(due_at=saved.due_at).update(due_at=now + timedelta(days=saved.every_days)):
            with in_site_language():
                _attempt(saved)


def _attempt(saved: SavedReport) -> None:
    row = SavedReport.objects.filter(pk=saved.pk)
    try:
        _mail(saved)
    except ReportRefused as error:
        row.update(error=str(error))
    except OSError as error:
        logger.warning("Could not mail saved report %s: %s", saved.pk, error)
        problem = _("The mail could not be sent. We will try again in an hour.")
        row.update(error=problem, due_at=timezone.now() + RETRY_AFTER)
    else:
        row.update(error="", sent_at=timezone.now())


def _mail(saved: SavedReport) -> None:
    if not (address := confirmed_address(saved.user)):
        raise ReportRefused(_("The email address is not confirmed yet."))
    try:
        report = stored_report(saved)
    except ReportRefused as error:
        if saved.error != str(error):
            _mail_refusal(error, address)
        raise
    content = _small_enough(report, saved.format)
    unsubscribe = settings.SITE_URL + reverse(
        "reports:unsubscribe", args=[SIGNER.sign(str(saved.pk))]
    )
    preview = f"{settings.SITE_URL}{reverse('reports:preview', args=[saved.name])}?{saved.query}"
    context = {
        "report": report,
        "is_attached": content,
        "link": preview,
        "unsubscribe": unsubscribe,
    }
    body = render_to_string("reports/mail.txt", context)
    message = site_message(report.title, body, address, unsubscribe_headers(unsubscribe))
    if content:
        message.attach(str(saved), content, FORMATS[saved.format].content_type.partition(";")[0])
    message.send()


def _mail_refusal(error: ReportRefused, address: str) -> None:
    """Otherwise a report whose category or shop was deleted would stop without a word."""
    body = _(
        "One of your saved reports can no longer be made. Something that it is filtered by may "
        "have been deleted.\n\n%(reason)s\n\nYou can replace it here: %(link)s"
    ) % {"reason": error, "link": settings.SITE_URL + reverse("reports:index")}
    site_message(_("A saved report could not be sent"), body, address).send()


def _small_enough(report: Report, format_name: str) -> bytes | None:
    content = bytearray()
    for chunk in FORMATS[format_name].write(report):
        content += chunk
        if len(content) > MAX_ATTACHMENT_BYTES:
            return None
    return bytes(content)
