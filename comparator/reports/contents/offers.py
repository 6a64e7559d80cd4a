"""The cheapest offers, and the matrix of products by shops."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _

from comparator.analysis.recommending import shipping_label
from comparator.catalogue.loading import shops_by_id
from comparator.catalogue.models import Offer, ProductSummary
from comparator.catalogue.ranking import Ranking, with_tax
from comparator.reports.contents.common import SIZE_COLUMNS, product_link, rankings
from comparator.reports.selection import Selection, by_name
from comparator.reports.table import (
    CHART_BARS,
    Cell,
    Chart,
    Column,
    Money,
    Overview,
    ReportRefused,
    Row,
    Table,
    link,
    money,
)
from comparator.shops.models import Shop

MAX_MATRIX_SHOPS = 200

CHEAPEST = [
    Column("product"),
    Column("name", _("Product")),
    Column("shop", _("Cheapest shop")),
    Column("url"),
    Column("price"),
    Column("currency"),
    Column("shops", _("Shops")),
    Column("total", _("Total")),
    Column("total_currency"),
    Column("basis", _("Counted")),
    Column("includes_shipping"),
    Column("price_is_from"),
    Column("runner_up", _("Runner-up")),
    Column("runner_up_total", _("Its total")),
    Column("saving", _("Saving")),
    Column("availability"),
    Column("rates_date"),
    Column("checked_at", _("Checked")),
    *SIZE_COLUMNS,
]
_FROM_SUMMARY = (
    "best_shop", "best_offer__url", "best_offer__price", "best_offer__currency",
    "best_offer__price_checked_at", "shop_count", "total", "currency", "includes_shipping",
    "price_is_from", "runner_up_shop", "runner_up_total", "in_stock", "rates_date",
    "best_offer__name", "best_offer__options", "family", "unit_price", "unit",
)  # fmt: skip


def cheapest(selection: Selection) -> Table:
    buyable = _buyable(selection)
    return Table(
        CHEAPEST,
        _cheapest_rows(buyable),
        buyable.count,
        lambda: overview_of_wins(buyable),
        selection.is_large,
    )


def _buyable(selection: Selection) -> QuerySet[ProductSummary]:
    return selection.summaries().filter(best_offer__isnull=False)


def _cheapest_rows(buyable: QuerySet[ProductSummary]) -> Iterator[Row]:
    labels = {is_included: shipping_label(is_included) for is_included in (True, False)}
    shops: dict[int, Shop] = {}
    for batch in by_name(buyable, *_FROM_SUMMARY):
        named = {found[role] for found in batch for role in ("best_shop", "runner_up_shop")}
        shops |= shops_by_id(named - shops.keys() - {None})
        for found in batch:
            yield _cheapest_row(found, shops, labels[found["includes_shipping"]])


def _cheapest_row(found: dict[str, Any], shops: dict[int, Shop], basis: str) -> Row:
    shop, runner_up = shops[found["best_shop"]], shops.get(found["runner_up_shop"])
    url, own_currency = found["best_offer__url"], found["best_offer__currency"]
    total, next_total, currency = found["total"], found["runner_up_total"], found["currency"]
    return {
        "product": found["pk"],
        "name": product_link(found["pk"], found["name"]),
        "shop": link(shop.name, url),
        "url": link(url, url),
        "price": Money(with_tax(found["best_offer__price"], own_currency, shop), own_currency),
        "currency": own_currency,
        "shops": found["shop_count"],
        "total": Money(total, currency, is_from=found["price_is_from"]),
        "total_currency": currency,
        "basis": basis,
        "includes_shipping": found["includes_shipping"],
        "price_is_from": found["price_is_from"],
        "runner_up": runner_up.name if runner_up else None,
        "runner_up_total": money(next_total, currency),
        "saving": money(None if next_total is None else next_total - total, currency),
        "availability": "in_stock" if found["in_stock"] else None,
        "rates_date": found["rates_date"],
        "checked_at": found["best_offer__price_checked_at"],
        "variant": Offer(
            name=found["best_offer__name"], options=found["best_offer__options"]
        ).variant,
        "family": found["family"] or found["pk"],
        "unit_price": money(found["unit_price"], currency),
        "unit": found["unit"],
    }


def overview_of_wins(buyable: QuerySet[ProductSummary]) -> Overview:
    compared = buyable.filter(shop_count__gt=1)
    won = compared.filter(total__lt=F("runner_up_total"))
    wins = won.values_list("best_shop__name", "best_shop").annotate(wins=Count("pk"))
    counts = {"all": buyable.count(), "compared": compared.count()}
    sentences = [
        _("Products to buy: %(all)s. Sold by two shops or more: %(compared)s.") % counts,
        _("Shipping counts only where it is known for every shop that sells the product."),
    ]
    rated = buyable.exclude(rates_date=None).order_by("rates_date")
    if rates_date := rated.values_list("rates_date", flat=True).first():
        sentences.append(_("Other currencies are converted at the rates of %s.") % rates_date)
    bars = [(name, count) for name, _pk, count in wins.order_by("-wins")[:CHART_BARS]]
    chart = Chart(str(_("How often each shop is cheaper than all others")), [*bars])
    return Overview([*map(str, sentences)], chart)


def matrix(selection: Selection) -> Table:
    buyable = _buyable(selection)
    shops = list(_sellers(buyable, selection.is_large)[: MAX_MATRIX_SHOPS + 1])
    if len(shops) > MAX_MATRIX_SHOPS:
        advice = _("A matrix holds at most %d shops. Choose a category or search for something.")
        raise ReportRefused(advice % MAX_MATRIX_SHOPS)
    own = [Column("product"), Column("name", _("Product")), Column("currency")]
    after = [Column("cheapest", _("Cheapest shop")), Column("basis", _("Counted"))]
    uses = Counter([shop.name for shop in shops] + [column.key for column in own + after])
    keys = {s.pk: s.name if uses[s.name] == 1 else f"{s.name} ({s.pk})" for s in shops}
    return Table(
        [*own, *(Column(key, key) for key in keys.values()), *after],
        (_matrix_row(product, ranking, keys) for product, ranking in rankings(buyable)),
        buyable.count,
        lambda: overview_of_wins(buyable),
        selection.is_large,
    )


def _sellers(buyable: QuerySet[ProductSummary], are_many: bool) -> QuerySet[Shop]:
    offers = Offer.objects.current()
    if not are_many:
        return Shop.objects.filter(
            pk__in=offers.filter(product__in=buyable.values("pk")).values("shop")
        )
    # One of a shop's first offers is soon found among so many products.
    is_chosen = Exists(buyable.filter(pk=OuterRef("product")))
    return Shop.objects.filter(Exists(offers.filter(is_chosen, shop=OuterRef("pk"))))


def _matrix_row(product: dict[str, Any], ranking: Ranking, keys: dict[int, str]) -> Row:
    row: dict[str, Cell] = {
        "product": product["pk"],
        "name": product_link(product["pk"], product["name"]),
        "currency": ranking.currency,
        "cheapest": ranking.winner.offer.shop.name if ranking.winner else None,
        "basis": shipping_label(ranking.includes_shipping),
    }
    for priced in ranking.best_per_shop:
        cost, is_from = ranking.cost(priced), priced.offer.price_is_from
        if key := keys.get(priced.offer.shop_id):
            row[key] = Money(cost, ranking.currency, priced is ranking.winner, is_from)
    return row
