"""How amounts, shares, dates, links and icons appear on every page."""

import datetime
from collections.abc import Iterable
from decimal import Decimal
from urllib.parse import urlsplit

from babel import dates, numbers
from django import template
from django.templatetags.static import static
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from comparator.zone.locales import current_locale

UNKNOWN = "–"

register = template.Library()


@register.filter
def money(amount: Decimal | None, currency: str) -> str:
    if amount is None:
        return UNKNOWN
    return numbers.format_currency(amount, currency, locale=current_locale())


@register.filter
def round_money(amount: Decimal, currency: str) -> str:
    """For an axis or a range: a whole amount goes without its zeros."""
    if amount % 1:
        return money(amount, currency)
    pattern = current_locale().currency_formats["standard"].pattern.replace(".00", "")
    return numbers.format_currency(
        amount, currency, pattern, locale=current_locale(), currency_digits=False
    )


@register.filter
def number(value: float | Decimal | None, places: int = 0) -> str:
    if value is None:
        return UNKNOWN
    pattern = f"#,##0.{'0' * places}" if places else "#,##0"
    return numbers.format_decimal(value, pattern, locale=current_locale())


@register.filter
def percent(share: float | None) -> str:
    """A share from 0 to 1. One below 1% keeps a decimal, so that it does not read as nothing."""
    if share is None:
        return UNKNOWN
    if 0 < abs(share) < 0.01:
        return numbers.format_percent(share, "0.0%", locale=current_locale())
    return numbers.format_percent(share, locale=current_locale())


@register.filter
def day(moment: datetime.date | None) -> str:
    if moment is None:
        return UNKNOWN
    local = timezone.localdate(moment) if isinstance(moment, datetime.datetime) else moment
    return dates.format_date(local, locale=current_locale())


@register.filter
def web_link(address: str) -> str:
    """The address if a browser would open it as a web page, otherwise nothing."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    return address if parts.scheme in ("http", "https") and parts.netloc else ""


@register.filter
def largest(rows: Iterable[object], attribute: str) -> int:
    return max((getattr(row, attribute) for row in rows), default=0)


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("site/icons.svg"),
        name,
    )
