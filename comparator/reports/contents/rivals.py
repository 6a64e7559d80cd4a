"""Where rivals undercut one's own shop or sold out, as the daily digests noted it."""

from collections.abc import Iterator

from django.db.models import Count, QuerySet
from django.utils.translation import gettext_lazy as _

from comparator.analysis.recommending import shipping_label
from comparator.reports.contents.common import product_link
from comparator.reports.selection import BATCH_SIZE, Selection
from comparator.reports.table import CHART_BARS, Chart, Column, Overview, Row, Table, money
from comparator.retail.models import RivalChange, RivalState

COLUMNS = [
    Column("noticed_at", _("Seen")),
    Column("sku", _("SKU")),
    Column("name", _("Product")),
    Column("rival", _("Rival")),
    Column("change"),
    Column("description", _("Change")),
    Column("price", _("Price")),
    Column("rival_price", _("Its price")),
    Column("currency"),
    Column("basis", _("Counted")),
]


def changes(selection: Selection) -> Table:
    noted = RivalChange.objects.filter(selection.period("noticed_at"))

    def overview() -> Overview:
        undercuts = noted.filter(state=RivalState.CHEAPER).values_list("rival__name", "rival")
        most = undercuts.annotate(times=Count("pk")).order_by("-times")[:CHART_BARS]
        chart = Chart(str(_("Who undercut you how often")), [(name, n) for name, _pk, n in most])
        return Overview([str(_("Rivals are compared once a day. The newest come first."))], chart)

    return Table(COLUMNS, _rows(noted), noted.count, overview)


def _rows(noted: QuerySet[RivalChange]) -> Iterator[Row]:
    newest = rest = noted.select_related("offer", "rival").order_by("-pk")
    while batch := list(rest[:BATCH_SIZE]):
        yield from map(_row, batch)
        rest = newest.filter(pk__lt=batch[-1].pk)


def _row(change: RivalChange) -> Row:
    offer = change.offer
    return {
        "noticed_at": change.noticed_at,
        "sku": offer.sku,
        "name": product_link(offer.product_id, offer.name) if offer.product_id else offer.name,
        "rival": change.rival.name,
        "change": change.state,
        "description": change.get_state_display(),
        "price": money(change.price, change.currency),
        "rival_price": money(change.rival_price, change.currency),
        "currency": change.currency,
        "basis": shipping_label(change.includes_shipping),
    }
