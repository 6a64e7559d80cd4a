"""Clicks to the shops, and searches that found nothing."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Max, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from comparator.income.models import ClickCount, EmptySearchCount
from comparator.reports.contents.common import product_link
from comparator.reports.selection import Selection
from comparator.reports.table import CHART_BARS, Chart, Column, Overview, Row, Table, for_people

USUAL_DAYS = 30

CLICKS = [
    Column("day", _("Day")),
    Column("shop", _("Shop")),
    Column("product"),
    Column("name", _("Product")),
    Column("clicks", _("Clicks")),
    Column("paid_clicks", _("On links that earn")),
]
SEARCHES = [
    Column("query", _("Search")),
    Column("searches", _("Times")),
    Column("last_day", _("Last time")),
]
_SUMS = {"clicks": Sum("count", default=0), "paid": Sum("count", filter=Q(is_paid=True), default=0)}
_SHOP = ("offer__shop__name", "offer__shop")
_PRODUCT = ("offer__product__name", "offer__product")


def clicks(selection: Selection) -> Table:
    counts = ClickCount.objects.filter(_period(selection))
    if shop := selection.cleaned_data["shop"]:
        counts = counts.filter(offer__shop=shop)
    if selection.is_narrowed_beyond_shop:
        counts = counts.filter(offer__product__in=selection.products().values("pk"))
    return Table(CLICKS, _click_rows(counts), _grouped(counts).count, lambda: _overview(counts))


def empty_searches(selection: Selection) -> Table:
    counts = EmptySearchCount.objects.filter(_period(selection)).values("query")
    queries = counts.annotate(searches=Sum("count"), last_day=Max("day"))
    commonest = queries.order_by("-searches", "query")

    def overview() -> Overview:
        bars = [(row["query"], row["searches"]) for row in commonest[:CHART_BARS]]
        about = _("No product had all the words of these searches. Robots are not counted.")
        return Overview([str(about)], Chart(str(_("The commonest")), [*bars]))

    def rows() -> Iterator[Row]:
        for row in commonest:
            yield {"query": row["query"], "searches": row["searches"], "last_day": row["last_day"]}

    return Table(SEARCHES, rows(), commonest.count, overview)


def _period(selection: Selection) -> Q:
    if not selection.has_dates:
        return Q(day__gt=timezone.localdate() - timedelta(days=USUAL_DAYS))
    bounds = {"day__gte": "since", "day__lte": "until"}
    return Q(**{key: day for key, name in bounds.items() if (day := selection.cleaned_data[name])})


def _grouped(counts: QuerySet[ClickCount]) -> QuerySet[Any]:
    return counts.values_list("day", *_SHOP, *_PRODUCT).annotate(**_SUMS)


def _click_rows(counts: QuerySet[ClickCount]) -> Iterator[Row]:
    for day in counts.order_by("-day").values_list("day", flat=True).distinct():
        rows = _grouped(counts.filter(day=day)).order_by("-clicks", *_SHOP, *_PRODUCT)
        for _day, shop, _shop_id, name, product, total, paid in rows:
            yield {
                "day": day,
                "shop": shop,
                "product": product,
                "name": product and product_link(product, name),
                "clicks": total,
                "paid_clicks": paid,
            }


def _overview(counts: QuerySet[ClickCount]) -> Overview:
    def most_clicked(title: object, columns: tuple[str, str]) -> Chart:
        summed = counts.values_list(*columns).annotate(clicks=Sum("count"))
        most = summed.order_by("-clicks", *columns)[:CHART_BARS]
        return Chart(str(title), [(name or "–", total) for name, _pk, total in most])

    by_day = counts.values_list("day").annotate(clicks=Sum("count")).order_by("-day")
    days = [(for_people(day), total) for day, total in by_day[:USUAL_DAYS]]
    sentences = [
        _("Clicks: %(clicks)s. On links that earn: %(paid)s.") % counts.aggregate(**_SUMS),
        _("Robots are not counted. A network’s own figures decide what you are paid."),
    ]
    return Overview(
        [*map(str, sentences)],
        Chart(str(_("Clicks by day")), [*days]),
        [most_clicked(_("Clicks by shop"), _SHOP), most_clicked(_("Clicks by product"), _PRODUCT)],
    )
