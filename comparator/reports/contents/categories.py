"""Reports with rows by category: its summary, and the shop to buy from."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from itertools import starmap
from statistics import fmean

from django.db.models import BigIntegerField, ExpressionWrapper, F
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from comparator.analysis.models import ALL, ShopTally
from comparator.analysis.standings import Standing, read_standings
from comparator.analysis.subsets import in_suggested_order, standings_among
from comparator.analysis.tallies import refresh_statistics
from comparator.catalogue.categories.tree import paths
from comparator.catalogue.models import Category
from comparator.catalogue.rates import site_currency
from comparator.core.money import STORED_PLACES, rounded
from comparator.reports.contents.common import category_names
from comparator.reports.selection import Selection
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
    if selection.is_large and not (selection.is_narrowed or selection.has_dates):
        return _suggestion_from_tallies()
    standings = standings_among(selection.summaries())
    names = {ALL: EVERYTHING, **category_names()}
    listed = [
        (name, standing, place == 0)
        for category, name in names.items()
        for place, standing in enumerate(standings.get(category, []))
    ]
    overview = _suggestion_overview(standings.get(ALL, []))
    return Table(SUGGESTION, starmap(_suggestion_row, listed), listed.__len__, lambda: overview)


def _suggestion_from_tallies() -> Table:
    """The whole catalogue's standings are kept ready, so they are read a category at a time."""
    refresh_statistics()
    names = category_names()
    named: list[tuple[Category | None, str]] = [(None, str(EVERYTHING))]
    named += [(line[-1], names[pk]) for pk, line in paths().items()]
    rows = (
        _suggestion_row(name, standing, is_first=place == 0)
        for category, name in named
        for place, standing in enumerate(in_suggested_order(read_standings(category, None)))
    )
    listing = ShopTally.objects.filter(products__gt=0).exclude(shop_id=ALL)
    leaders = read_standings(None, CHART_BARS)
    return Table(SUGGESTION, rows, listing.count, lambda: _suggestion_overview(leaders))


def _suggestion_overview(standings: list[Standing]) -> Overview:
    bars = [(standing.shop.name, standing.wins) for standing in standings[:CHART_BARS]]
    return Overview(
        [str(_("We suggest the shop that is cheapest most often on what other shops sell too."))],
        Chart(str(_("How often each shop is the cheapest")), [*bars]),
    )


def _suggestion_row(category: str | Promise, standing: Standing, is_first: bool) -> Row:
    return {
        "category": str(category),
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
    totals: dict[int | None, list[int]] = defaultdict(list)
    savings: dict[int | None, list[float]] = defaultdict(list)
    for own_category, (own_totals, own_savings) in _own_figures(selection).items():
        own_totals.sort()  # which leaves little to sort in the categories above
        for category in (ALL, *(step.pk for step in lines.get(own_category, []))):
            totals[category] += own_totals
            savings[category] += own_savings
    names = {pk: name for pk, name in {ALL: EVERYTHING, **category_names()}.items() if pk in totals}
    rows = (
        _summary_row(str(name), totals[pk], savings[pk], currency) for pk, name in names.items()
    )
    sizes = [(line[-1].name, len(totals[pk])) for pk, line in lines.items() if pk in totals]
    overview = Overview(
        [str(_("Prices are of each product’s cheapest offer; savings are against its dearest."))],
        Chart(str(_("Products to buy")), [*_largest(sizes)]),
    )
    return Table(SUMMARY, rows, names.__len__, lambda: overview)


def _own_figures(selection: Selection) -> dict[int, tuple[list[int], list[float]]]:
    """By the products' own category: their totals as stored, and the savings of those compared."""
    buyable = selection.summaries().filter(total__isnull=False).prefetch_related(None)
    stored = ExpressionWrapper(F("total"), BigIntegerField())
    figures: dict[int, tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
    rows = buyable.values_list("category", stored, "shop_count", "saving_share")
    for category, total, shop_count, saving in rows.iterator():
        totals, savings = figures[category]
        totals.append(total)
        if shop_count > 1:
            savings.append(saving)
    return figures


def _summary_row(name: str, totals: list[int], savings: list[float], currency: str) -> Row:
    totals.sort()
    places = (0, (len(totals) - 1) // 2, len(totals) // 2, -1)
    lowest, below, above, highest = (Decimal(totals[at]).scaleb(-STORED_PLACES) for at in places)
    return {
        "category": name,
        "products": len(totals),
        "compared": len(savings),
        "lowest": Money(lowest, currency),
        "median": Money(rounded((below + above) / 2, currency), currency),
        "highest": Money(highest, currency),
        "currency": currency,
        "mean_saving": Share(fmean(savings)) if savings else None,
    }


def _largest(sizes: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted(sizes, key=lambda size: -size[1])[:CHART_BARS]
