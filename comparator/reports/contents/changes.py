"""Price changes over a period, and one product's history. Amounts are as each shop shows them."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Abs
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from comparator.analysis.prices import analyse_prices
from comparator.catalogue.models import Offer, PriceObservation, Product
from comparator.core.money import AmountField
from comparator.reports.contents.common import product_link
from comparator.reports.selection import BATCH_SIZE, Selection
from comparator.reports.table import (
    Chart,
    Column,
    Money,
    Overview,
    ReportRefused,
    Row,
    Table,
    link,
    money,
    share,
)

USUAL_PERIOD = timedelta(days=30)
AS_SHOWN = _("Prices are as each shop shows them, before shipping. The newest come first.")
COLUMNS = [
    Column("observed_at", _("Seen")),
    Column("product"),
    Column("name", _("Product")),
    Column("shop", _("Shop")),
    Column("url"),
    Column("previous_price", _("Before")),
    Column("price", _("Price")),
    Column("currency"),
    Column("change", _("Change")),
    Column("change_share", _("Relative")),
    Column("condition", _("Condition")),
    Column("sold_out", _("Sold out")),
]
_READ = (
    "pk", "observed_at", "price", "currency", "is_sold_out", "before", "offer__product",
    "offer__product__name", "offer__shop__name", "offer__url", "offer__condition",
)  # fmt: skip


def changes(selection: Selection) -> Table:
    seen = _observations(selection).filter(offer__product__is_hidden=False)
    if selection.is_narrowed:
        seen = seen.filter(_of_chosen_offers(selection))
    if not selection.has_dates:
        seen = seen.filter(observed_at__gte=timezone.now() - USUAL_PERIOD)
    # The database looks up the price before anew wherever a condition names it.
    step = Abs(F("price") - F("before"), output_field=AmountField())
    changed = seen.alias(step=step).filter(step__gt=0)

    def overview() -> Overview:
        falls = changed.filter(price__lt=F("before")).count()
        bars = [(str(_("Falls")), falls), (str(_("Rises")), changed.count() - falls)]
        return Overview([str(AS_SHOWN)], Chart(str(_("Price changes")), [*bars]))

    return Table(COLUMNS, _rows(changed), changed.count, overview, selection.is_large)


def history(selection: Selection) -> Table:
    if (named := selection.cleaned_data["product"]) is None:
        raise ReportRefused(_("Give a product’s number, or open this report from its page."))
    seen = _observations(selection).filter(offer__in=_offers(selection).filter(product=named.final))
    return Table(COLUMNS, _rows(seen), seen.count, lambda: _history_overview(named.final))


def _offers(selection: Selection) -> QuerySet[Offer]:
    shop = selection.cleaned_data["shop"]
    return Offer.objects.filter(shop=shop) if shop else Offer.objects.all()


def _of_chosen_offers(selection: Selection) -> Q | Exists:
    offers, products = _offers(selection), selection.products()
    if not selection.is_large:
        return Q(offer__in=offers.filter(product__in=products.values("pk")))
    # Starting from so many products, each batch of rows would sort all their prices again.
    is_chosen = Exists(products.filter(pk=OuterRef("product")))
    return Exists(offers.filter(is_chosen, pk=OuterRef("offer")))


def _observations(selection: Selection) -> QuerySet[Any]:
    counted = PriceObservation.objects.counted()
    earlier = counted.filter(
        offer=OuterRef("offer"),
        currency=OuterRef("currency"),
        observed_at__lt=OuterRef("observed_at"),
    )
    seen = counted.filter(selection.period("observed_at"))
    return seen.annotate(before=Subquery(earlier.order_by("-observed_at").values("price")[:1]))


def _rows(observations: QuerySet[Any]) -> Iterator[Row]:
    newest = rest = observations.order_by("-pk").values(*_READ)
    while batch := list(rest[:BATCH_SIZE]):
        yield from map(_row, batch)
        rest = newest.filter(pk__lt=batch[-1]["pk"])


def _row(seen: dict[str, Any]) -> Row:
    price, before, currency, url = (seen[n] for n in ("price", "before", "currency", "offer__url"))
    return {
        "observed_at": seen["observed_at"],
        "product": seen["offer__product"],
        "name": product_link(seen["offer__product"], seen["offer__product__name"]),
        "shop": link(seen["offer__shop__name"], url),
        "url": link(url, url),
        "previous_price": money(before, currency),
        "price": Money(price, currency),
        "currency": currency,
        "change": money(price - before if before else None, currency),
        "change_share": share(float(price / before - 1) if before else None),
        "condition": pgettext("condition", seen["offer__condition"]),
        "sold_out": seen["is_sold_out"],
    }


def _history_overview(product: Product) -> Overview:
    prices = analyse_prices(product)
    lows = [
        (history.shop.name, Money(min(span.price for span in history.spans), prices.currency))
        for history in prices.histories
    ]
    return Overview(
        [str(AS_SHOWN)], Chart(str(_("Each shop’s lowest price in the last year")), [*lows])
    )
