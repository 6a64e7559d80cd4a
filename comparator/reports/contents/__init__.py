"""What each report holds."""

from collections.abc import Callable
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from comparator.reports.access import Audience
from comparator.reports.contents import (
    basket,
    catalogue,
    categories,
    changes,
    clicks,
    offers,
    position,
    reviews,
    rivals,
    shops,
)
from comparator.reports.selection import Selection
from comparator.reports.table import Report, ReportForbidden, Table

FILTERS = ("q", "category", "shop", "since", "until", "watch_list")


@dataclass(frozen=True)
class Kind:
    title: Promise
    description: Promise
    tabulate: Callable[[Selection], Table]
    fields: tuple[str, ...] = FILTERS  # those that its page shows
    audience: Audience = Audience.EVERYONE


KINDS = {
    "cheapest": Kind(
        _("Cheapest offers"),
        _("Each product’s winner, the runner-up, and what you save."),
        offers.cheapest,
    ),
    "matrix": Kind(
        _("Price matrix"),
        _("Products by shops, with the cheapest marked."),
        offers.matrix,
    ),
    "changes": Kind(
        _("Price changes"),
        _("Every rise and fall in a period; by default the last 30 days."),
        changes.changes,
    ),
    "history": Kind(
        _("Price history"),
        _("One product’s prices in every shop over time."),
        changes.history,
        ("product", "shop", "since", "until"),
    ),
    "shops": Kind(
        _("Shop suggestion"),
        _("Which shop to buy from in each category, on like-for-like products."),
        categories.suggestion,
    ),
    "basket": Kind(
        _("Basket"),
        _("The best single shop and the cheapest split for a list."),
        basket.basket,
        ("items", "shops", *FILTERS),
    ),
    "categories": Kind(
        _("Category summary"),
        _("Each category’s size, prices and savings."),
        categories.summary,
    ),
    "reviews": Kind(
        _("Review summary"),
        _("Ratings, and what people praise and complain about."),
        reviews.summary,
    ),
    "evaluator": Kind(
        _("Site evaluator"),
        _("Each shop’s links, meta tags, keywords and last visit."),
        shops.evaluator,
    ),
    "catalogue": Kind(
        _("Consolidated catalogue"),
        _("Every product with all its offers. The XML has a schema."),
        catalogue.catalogue,
    ),
}
_RESTRICTED_KINDS = {
    "position": Kind(
        _("Your position"),
        _("Each of your offers’ rank, cheapest rival, gap and price index."),
        position.position,
        ("shop", "q", "category"),
        Audience.COLLEAGUES,
    ),
    "rivals": Kind(
        _("Rivals’ changes"),
        _("Where a rival undercut you or sold out, in the last 90 days."),
        rivals.changes,
        ("since", "until"),
        Audience.COLLEAGUES,
    ),
    "suggestions": Kind(
        _("Suggested prices"),
        _("New prices by SKU, ready to import into your shop."),
        position.new_prices,
        ("shop", "q", "category"),
        Audience.STAFF,
    ),
    "clicks": Kind(
        _("Clicks"),
        _("Clicks to the shops by day, shop and product; by default the last 30 days."),
        clicks.clicks,
        ("q", "category", "shop", "since", "until"),
        Audience.STAFF,
    ),
    "searches": Kind(
        _("Searches that found nothing"),
        _("What shoppers looked for in vain; by default the last 30 days."),
        clicks.empty_searches,
        ("since", "until"),
        Audience.STAFF,
    ),
}
ALL_KINDS = KINDS | _RESTRICTED_KINDS


def kinds_for(user: User | None) -> dict[str, Kind]:
    return {name: kind for name, kind in ALL_KINDS.items() if kind.audience.admits(user)}


def make_report(name: str, selection: Selection) -> Report:
    """Raises ReportRefused. The rows are read only when they are asked for."""
    kind = ALL_KINDS[name]
    if not (selection.is_for_staff or kind.audience.admits(selection.user)):
        raise ReportForbidden(_("Only staff may see this report."))
    selection.require_valid()
    return Report(name, str(kind.title), selection.in_words(), kind.tabulate(selection))
