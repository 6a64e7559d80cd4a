"""Mail in the site's name."""

import re
import smtplib
from email.utils import formataddr, parseaddr

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from comparator.core.colours import palette
from comparator.core.models import SiteSettings
from comparator.core.texts import as_html, as_plain_text


def site_message(
    subject: str, body: str, to: str, headers: dict[str, str] | None = None
) -> EmailMultiAlternatives:
    """Signed with the site's name and footer. With a logo or a colour it has an HTML part too."""
    site = SiteSettings.load()
    signature = "\n".join(filter(None, [site.name, as_plain_text(site.footer, settings.SITE_URL)]))
    text = f"{body.rstrip()}\n\n-- \n{signature}\n" if signature else body
    sender_name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    sender = formataddr((site.name, address)) if site.name and not sender_name else None
    message = EmailMultiAlternatives(subject, text, sender, [to], headers=headers)
    if site.logo_id or site.accent:
        context = {
            "site_settings": site,
            "site_url": settings.SITE_URL,
            "colours": palette(site.accent) if site.accent else None,
            "body": _with_own_links(body.strip()),
            "footer": as_html(site.footer, settings.SITE_URL),
        }
        message.attach_alternative(render_to_string("core/mail.html", context), "text/html")
    return message


def explain_mail_failure(error: Exception) -> str:
    """For a page. The log has the mail server's own words."""
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return _("The mail server did not accept the site's user name and password.")
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return _("The mail server did not accept the address.")
    if isinstance(error, smtplib.SMTPResponseException | ValueError):
        return _("The mail server did not accept the message.")
    return _("The mail server could not be reached.")


def _with_own_links(text: str) -> SafeString:
    """Addresses of other sites stay text, since a shop may have written them."""
    hosts = "|".join(map(re.escape, settings.ALLOWED_HOSTS))
    own = re.compile(rf"https?://(?:{hosts})(?::\d+)?/\S*")
    return mark_safe(own.sub(r'<a href="\g<0>">\g<0></a>', escape(text)))
