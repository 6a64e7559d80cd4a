"""Where to buy a list."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparator.analysis.basket import MAX_LINES, BasketError, BasketPlan, Split, plan_basket
from comparator.analysis.recommending import shipping_label
from comparator.reports.contents.common import product_link
from comparator.reports.selection import Selection
from comparator.reports.table import Chart, Column, Money, Overview, ReportRefused, Row, Table, link

COLUMNS = [
    Column("plan", gettext_lazy("Plan")),
    Column("shop", gettext_lazy("Shop")),
    Column("product"),
    Column("name", gettext_lazy("Product")),
    Column("url"),
    Column("quantity", gettext_lazy("Quantity")),
    Column("amount", gettext_lazy("Amount")),
    Column("currency"),
    Column("basis", gettext_lazy("Counted")),
]


def basket(selection: Selection) -> Table:
    """Without `items`, one of each product that the filters choose."""
    quantities = selection.cleaned_data["items"]
    if not quantities and selection.is_narrowed:
        chosen = selection.summaries().values_list("pk", flat=True)
        quantities = dict.fromkeys(chosen[: MAX_LINES + 1], 1)
    elif not quantities:
        raise ReportRefused(_("Open this report from your basket, or choose products here."))
    try:
        plan = plan_basket(quantities, selection.cleaned_data["shops"])
    except BasketError as error:
        raise ReportRefused(str(error)) from error
    return Table(
        COLUMNS, _plan_rows(plan), lambda: len([*_plan_rows(plan)]), lambda: _overview(plan)
    )


def _splits(plan: BasketPlan) -> dict[str, Split]:
    named = {_("Cheapest split"): plan.split, _("Best single shop"): plan.single}
    return {name: split for name, split in named.items() if split}


def _plan_rows(plan: BasketPlan) -> Iterator[Row]:
    for name, split in _splits(plan).items():
        yield from _rows(name, split, plan)
    for p in plan.unavailable:
        yield {"plan": _("Not to be had"), "product": p.pk, "name": product_link(p.pk, p.name)}


def _rows(name: str, split: Split, plan: BasketPlan) -> Iterator[Row]:
    basis = shipping_label(plan.includes_shipping)
    shared = {"plan": name, "currency": plan.currency}
    for order in split.orders:
        for line in order.lines:
            offer = line.priced.offer
            yield {
                **shared,
                "shop": link(order.shop.name, offer.url),
                "product": line.product.pk,
                "name": product_link(line.product.pk, line.product.name),
                "url": link(offer.url, offer.url),
                "quantity": line.quantity,
                "amount": Money(line.amount, plan.currency, is_from=offer.price_is_from),
            }
        if order.shipping is not None:
            shipping = Money(order.shipping, plan.currency)
            yield {**shared, "shop": order.shop.name, "name": _("Shipping"), "amount": shipping}
    total = Money(split.total, plan.currency, is_cheapest=split is plan.split and plan.is_optimal)
    yield {**shared, "name": _("Total"), "amount": total, "basis": basis}


def _overview(plan: BasketPlan) -> Overview:
    splits = _splits(plan)
    sentences = [_("Totals are %s.") % shipping_label(plan.includes_shipping)]
    if not plan.is_optimal:
        sentences.append(_("The split is the best that we found in time, and not proven cheapest."))
    if not splits:
        sentences.append(_("We found no way to buy this from so few shops."))
    totals = [(name, Money(split.total, plan.currency)) for name, split in splits.items()]
    return Overview(sentences, Chart(_("Total"), [*totals]))
