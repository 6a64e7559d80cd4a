"""How amounts, shares, dates, links and icons appear on every page."""

import datetime
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from urllib.parse import urlsplit

from babel import Locale, dates, numbers
from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import Model
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext_lazy as _

from comparator.analysis.categories import CategoryNode
from comparator.analysis.families import FamilyRange, family_ranges
from comparator.analysis.recommending import shipping_label
from comparator.catalogue.models import Category, ProductSummary
from comparator.catalogue.products.attributes import COLOUR
from comparator.core.languages import colour_name, current_locale, parse_locale
from comparator.core.money import UnitPrice
from comparator.core.slugs import readable_path
from comparator.core.texts import as_html, as_plain_text
from extraction.titles.quantities import split_quantities
from extraction.titles.words import fold

UNKNOWN = "–"
_OPENING_LENGTH = 200
_FEW_CENTS = Decimal("0.2")
# Three places may be a shop's thousands, as in 1.200 W.
_DECIMAL_MEASURE = re.compile(r"(?:0\.\d+|\d+\.\d\d?) \w+")
_PER_UNIT = {
    "kg": _("%(price)s per kg"),
    "l": _("%(price)s per litre"),
    "piece": _("%(price)s each"),
}

register = template.Library()
register.filter(shipping_label)
register.filter(colour_name)
register.filter("markdown", as_html)

# Babel is slow, and pages repeat their amounts, counts and dates.
_remembered = lru_cache(maxsize=2000)


@register.filter
def money(amount: Decimal | None, currency: str) -> str:
    if amount is None:
        return UNKNOWN
    return _money(amount, currency, current_locale())


@register.filter
def per_unit(unit_price: UnitPrice, currency: str) -> str:
    """A few cents keep a third place, so that two such prices can be told apart."""
    amount, locale = unit_price.amount, current_locale()
    price = money(amount, currency)
    if amount < _FEW_CENTS:
        price = numbers.format_currency(
            round(amount, 3), currency, locale=locale, decimal_quantization=False
        )
    return _PER_UNIT[unit_price.unit] % {"price": price}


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
    return UNKNOWN if value is None else _number(value, places, current_locale())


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
    return _day(local, current_locale())


@register.filter
def ago(moment: datetime.datetime) -> str:
    """Django's own wording is ungrammatical within a sentence in some languages."""
    language = get_language() or "en"
    if language == "en":
        return naturaltime(moment)
    elapsed = max(timezone.now() - moment, datetime.timedelta(seconds=1))
    locale = parse_locale(language) or current_locale()
    return dates.format_timedelta(-elapsed, threshold=1, add_direction=True, locale=locale)


@register.filter
def translated(word: str, context: str) -> str:
    """One of the English words that we store, such as a specification's name. Others stay."""
    return pgettext(context, word)


@register.filter
def specified(value: str, name: str) -> str:
    """The value of the specification with this name."""
    if not value:
        return value
    return colour_name(value) if name == COLOUR else _measure(value)


@register.filter
def pack_size(size: str) -> str:
    """A former pack's size, which is stored in English."""
    amount, _space, unit = size.partition(" ")
    return _("%(count)s pieces") % {"count": amount} if unit == "pieces" else _measure(size)


@register.filter
def page_at(pk: int, route: str) -> str:
    """As `{% url route pk %}`, for lists, where resolving the route anew for each row is slow."""
    before, after = _around_id(route)
    return f"{before}/{pk:d}/{after}"


@register.filter
def product_page(summary: ProductSummary) -> str:
    return readable_path("products", summary.pk, summary.name)


@register.filter
def category_page(category: Category | CategoryNode) -> str:
    return readable_path("categories", category.id, category.name)


@register.filter
def opening(markdown: str) -> str:
    """The first words as plain text, for search engines and shared links."""
    return Truncator(" ".join(as_plain_text(markdown).split())).chars(_OPENING_LENGTH)


@register.filter
def web_link(address: str) -> str:
    """The address if a browser would open it as a web page, otherwise nothing."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    return address if parts.scheme in ("http", "https") and parts.netloc else ""


@register.filter
def with_families(
    summaries: list[ProductSummary],
) -> list[tuple[ProductSummary, FamilyRange | None]]:
    ranges = family_ranges(summaries)
    return [(summary, ranges.get(summary.family or 0)) for summary in summaries]


@register.filter
def largest(rows: Iterable[object], attribute: str) -> int:
    return max((getattr(row, attribute) for row in rows), default=0)


@register.simple_tag
def options(rows: Iterable[Model], without: Model | None) -> SafeString:
    """For a select of hundreds, which a loop in the template is slow to write."""
    choices = ((row.pk, str(row)) for row in rows if row != without)
    return format_html_join("", '<option value="{}">{}</option>', choices)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("site/icons.svg"),
        name,
    )


def _measure(text: str) -> str:
    """Measures are stored with a decimal point. Other numbers, as in `5.1 Surround`, stay."""
    if _DECIMAL_MEASURE.fullmatch(text) and split_quantities(fold(text))[0]:
        return text.replace(".", numbers.get_decimal_symbol(current_locale()))
    return text


@cache
def _around_id(route: str) -> list[str]:
    return reverse(route, args=[0]).split("/0/")


@_remembered
def _money(amount: Decimal, currency: str, locale: Locale) -> str:
    return numbers.format_currency(amount, currency, locale=locale)


@_remembered
def _number(value: float | Decimal, places: int, locale: Locale) -> str:
    pattern = f"#,##0.{'0' * places}" if places else "#,##0"
    return numbers.format_decimal(value, pattern, locale=locale)


@_remembered
def _day(date: datetime.date, locale: Locale) -> str:
    return dates.format_date(date, locale=locale)
