"""The admin's test mail, and what to put right when it fails."""

import logging
import smtplib
import ssl

from django.conf import settings
from django.core.mail import send_mail

logger = logging.getLogger(__name__)


class MailFailure(Exception):
    """Its text names the cause, for the admin."""


def send_test_mail(address: str) -> None:
    try:
        send_mail("Test mail", f"Mail from {settings.SITE_URL} reaches you.", None, [address])
    except (OSError, ValueError) as error:
        logger.warning("The test mail failed: %r", error)
        raise MailFailure(_cause(error)) from error


def _cause(error: Exception) -> str:
    server = f"The mail server at {settings.EMAIL_HOST}, port {settings.EMAIL_PORT},"
    match error:
        case smtplib.SMTPAuthenticationError():
            return f"{server} refused the user name or password."
        case ssl.SSLCertVerificationError():
            return f"{server} has no certificate that this machine trusts for that name."
        case ssl.SSLError() | smtplib.SMTPNotSupportedError() | smtplib.SMTPServerDisconnected():
            advice = "Check the port and COMPARATOR_EMAIL_SECURITY."
            return f"{server} does not offer this kind of encryption or login. {advice}"
        case smtplib.SMTPResponseException(smtp_error=bytes(said)):
            return f"{server} refused the mail: “{said.decode(errors='replace')}”"
        case smtplib.SMTPRecipientsRefused():
            return f"{server} takes no mail for that address. It may want a login."
        case UnicodeError():
            return "The mail server's user name and password must be plain ASCII."
        case ValueError():
            return "COMPARATOR_EMAIL_FROM must be an address such as prices@example.org."
    return f"{server} cannot be reached. Check COMPARATOR_EMAIL_HOST and COMPARATOR_EMAIL_PORT."
