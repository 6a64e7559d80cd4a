"""Reports with rows by category: its summary, and the shop to buy from."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from statistics import fmean, median

from django.utils.translation import gettext_lazy as _

from comparator.analysis.models import ALL
from comparator.analysis.standings import Standing
from comparator.analysis.subsets import standings_among
from comparator.catalogue.categories.tree import paths
from comparator.catalogue.rates import site_currency
from comparator.core.money import rounded
from comparator.reports.contents.common import category_names
from comparator.reports.selection import Selection, by_name
from comparator.reports.table import (
    CHART_BARS,
    Chart,
    Column,
    Money,
    Overview,
    Row,
    Share,
    Table,
    link,
    share,
)

EVERYTHING = _("All categories")
SUGGESTION = [
    Column("category", _("Category")),
    Column("shop", _("Shop")),
    Column("suggested", _("Buy here")),
    Column("products", _("Products")),
    Column("compared", _("Also sold elsewhere")),
    Column("wins", _("Cheapest on")),
    Column("win_share", _("Share")),
    Column("mean_premium", _("Above the cheapest, on average")),
]
SUMMARY = [
    Column("category", _("Category")),
    Column("products", _("Products to buy")),
    Column("compared", _("In two shops or more")),
    Column("lowest", _("Lowest")),
    Column("median", _("Median")),
    Column("highest", _("Highest")),
    Column("currency"),
    Column("mean_saving", _("Mean saving")),
]


def suggestion(selection: Selection) -> Table:
    standings = standings_among(selection.summaries())
    names = {ALL: str(EVERYTHING), **category_names()}
    rows = [
        _suggestion_row(name, standing, is_first=place == 0)
        for category, name in names.items()
        for place, standing in enumerate(standings.get(category, []))
    ]
    bars = [(s.shop.name, s.wins) for s in standings.get(ALL, [])[:CHART_BARS]]
    overview = Overview(
        [str(_("We suggest the shop that is cheapest most often on what other shops sell too."))],
        Chart(str(_("How often each shop is the cheapest")), [*bars]),
    )
    return Table(SUGGESTION, iter(rows), rows.__len__, lambda: overview)


def _suggestion_row(category: str, standing: Standing, is_first: bool) -> Row:
    return {
        "category": category,
        "shop": link(standing.shop.name, standing.shop.url),
        "suggested": is_first and standing.wins > 0,
        "products": standing.products,
        "compared": standing.compared,
        "wins": standing.wins,
        "win_share": share(standing.win_share),
        "mean_premium": share(standing.mean_premium),
    }


def summary(selection: Selection) -> Table:
    lines, currency = paths(), site_currency()
    totals: dict[int | None, list[Decimal]] = defaultdict(list)
    savings: dict[int | None, list[float]] = defaultdict(list)
    buyable = selection.summaries().filter(total__isnull=False)
    for batch in by_name(buyable, "category", "total", "shop_count", "saving_share"):
        for product in batch:
            for category in (ALL, *(step.pk for step in lines.get(product["category"], []))):
                totals[category].append(product["total"])
                savings[category] += [product["saving_share"]] * (product["shop_count"] > 1)
    names = {ALL: str(EVERYTHING), **category_names()}
    rows = [
        _summary_row(name, totals[category], savings[category], currency)
        for category, name in names.items()
        if category in totals
    ]
    sizes = [(line[-1].name, len(totals[pk])) for pk, line in lines.items() if pk in totals]
    overview = Overview(
        [str(_("Prices are of each product’s cheapest offer; savings are against its dearest."))],
        Chart(str(_("Products to buy")), [*_largest(sizes)]),
    )
    return Table(SUMMARY, iter(rows), rows.__len__, lambda: overview)


def _summary_row(name: str, totals: list[Decimal], savings: list[float], currency: str) -> Row:
    return {
        "category": name,
        "products": len(totals),
        "compared": len(savings),
        "lowest": Money(min(totals), currency),
        "median": Money(rounded(median(totals), currency), currency),
        "highest": Money(max(totals), currency),
        "currency": currency,
        "mean_saving": Share(fmean(savings)) if savings else None,
    }


def _largest(sizes: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted(sizes, key=lambda size: -size[1])[:CHART_BARS]
