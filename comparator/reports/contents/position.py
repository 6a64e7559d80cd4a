"""A retailer's position among its rivals, and the suggested prices to import."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from statistics import mean

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparator.analysis.recommending import shipping_label
from comparator.catalogue.models import Offer
from comparator.catalogue.ranking import Exclusion
from comparator.catalogue.rates import Rates, current_rates
from comparator.catalogue.trust import are_surely_same
from comparator.reports.contents.common import product_link
from comparator.reports.selection import Selection
from comparator.reports.table import (
    Chart,
    Column,
    Overview,
    ReportRefused,
    Row,
    Table,
    for_people,
    link,
    money,
    share,
)
from comparator.retail.history import past_indexes
from comparator.retail.models import RetailSettings
from comparator.retail.positions import Position, positions_in_batches
from comparator.retail.pricing import margin, suggest
from comparator.shops.models import Shop

MANY_OFFERS = 2000
DAYS_AGO = (7, 30, 90)
CHART_DAYS_AGO = (1, 3, 7, 14, 21, 30, 45, 60, 90)

POSITION = [
    Column("sku", gettext_lazy("SKU")),
    Column("name", gettext_lazy("Product")),
    Column("price", gettext_lazy("Price")),
    Column("rank", gettext_lazy("Rank")),
    Column("shops", gettext_lazy("Shops")),
    Column("cheapest_rival", gettext_lazy("Cheapest rival")),
    Column("rival_price", gettext_lazy("Its price")),
    Column("gap", gettext_lazy("Gap")),
    Column("total_gap", gettext_lazy("Gap with shipping")),
    Column("currency"),
    Column("basis"),
    Column("price_index", gettext_lazy("Price index")),
    Column("price_index_7d"),
    Column("price_index_30d", gettext_lazy("30 days ago")),
    Column("price_index_90d"),
    *map(Column, ("not_ranked", "unsure_match", "product", "url", "rival_url")),
]
FOR_STAFF = [
    Column("cost", gettext_lazy("Cost")),
    Column("margin", gettext_lazy("Margin")),
    Column("suggested_price", gettext_lazy("Suggested price")),
    Column("shop_currency"),
    Column("suggestion"),
]
NOTE = Column("note", gettext_lazy("Note"))
NOT_RANKED = {
    Exclusion.NOT_NEW: gettext_lazy("Used or refurbished"),
    Exclusion.HELD: gettext_lazy("Price being checked"),
    Exclusion.SOLD_OUT: gettext_lazy("Sold out"),
    Exclusion.NO_PRICE: gettext_lazy("No price"),
    Exclusion.STALE: gettext_lazy("Price out of date"),
    Exclusion.NO_RATE: gettext_lazy("No exchange rate"),
    Exclusion.MISSING: gettext_lazy("No longer on the shop's page"),
    Exclusion.FROM_PRICE: gettext_lazy("Price depends on the option"),
}
NEW_PRICES = [
    Column("sku", gettext_lazy("SKU")),
    Column("price", gettext_lazy("Suggested price")),
]


def position(selection: Selection) -> Table:
    shop = _chosen_shop(selection)
    offers = _narrowed(shop.offers.current(), selection)
    has_costs = selection.is_for_staff and offers.filter(cost__isnull=False).exists()
    return Table(
        [*POSITION, *(FOR_STAFF if has_costs else []), NOTE],
        _position_rows(offers, RetailSettings.load() if has_costs else None),
        offers.count,
        lambda: _overview(shop, offers),
        offers[MANY_OFFERS:].exists(),
    )


def new_prices(selection: Selection) -> Table:
    """Only prices that would change, and only where the SKU names one offer of the shop."""
    everything = _chosen_shop(selection).offers.current()
    offers = _narrowed(everything.filter(cost__isnull=False), selection)

    def rows() -> Iterator[Row]:
        rule, rates = RetailSettings.load(), current_rates()
        uses = Counter(map(_sku, everything.only("shop", "sku", "key", "name").iterator()))
        for batch in positions_in_batches(offers):
            for found in batch:
                offer, price = found.own.offer, suggest(found, rule, rates).price
                if price not in (None, offer.price) and (sku := _sku(offer)) and uses[sku] == 1:
                    yield {"sku": sku, "price": money(price, offer.currency)}

    about = _("Prices that would change, as your shop shows them. Each needs a SKU of its own.")
    return Table(
        NEW_PRICES,
        rows(),
        lambda: sum(1 for _row in rows()),
        lambda: Overview([about]),
        offers[MANY_OFFERS:].exists(),
    )


def _chosen_shop(selection: Selection) -> Shop:
    if shop := selection.cleaned_data["shop"]:
        return shop
    own = list(Shop.objects.filter(is_own=True)[:2])
    if len(own) != 1:
        raise ReportRefused(_("Choose a shop."))
    return own[0]


def _narrowed(offers: QuerySet[Offer], selection: Selection) -> QuerySet[Offer]:
    if not (selection.is_narrowed_beyond_shop or selection.only_sure):
        return offers  # with those that are not matched yet
    return offers.filter(product__in=selection.products().values("pk"))


def _sku(offer: Offer) -> str:
    """The SKU, or else the id that the shop's feed gives the offer."""
    is_id = not ({"/", "|"} & set(offer.key)) and offer.key != offer.name
    return offer.sku or (offer.key if is_id else "")


def _position_rows(offers: QuerySet[Offer], rule: RetailSettings | None) -> Iterator[Row]:
    rates, now = current_rates(), timezone.now()
    moments = [now - timedelta(days=days) for days in DAYS_AGO]
    for batch in positions_in_batches(offers):
        past = past_indexes([found.own.offer for found in batch], moments)
        for found in batch:
            earlier = zip(DAYS_AGO, past[found.own.offer.pk], strict=True)
            yield {
                **_position_row(found),
                **{f"price_index_{days}d": _index(index) for days, index in earlier},
                **(_staff_cells(found, rule, rates) if rule else {}),
            }


def _position_row(found: Position) -> Row:
    own, offer, currency = found.own, found.own.offer, found.ranking.currency
    row: Row = {
        "sku": _sku(offer),
        "name": product_link(offer.product_id, offer.name) if offer.product_id else offer.name,
        "price": None if own.exclusion == Exclusion.HELD else money(own.price, currency),
        "rank": found.rank,
        "shops": len(found.rivals) + found.is_ranked,
        "currency": currency,
        "basis": shipping_label(found.ranking.includes_shipping),
        "price_index": _index(found.price_index),
        "not_ranked": own.exclusion and own.exclusion.value,
        "note": own.exclusion and str(NOT_RANKED[own.exclusion]),
        "product": offer.product_id,
        "url": link(offer.url, offer.url),
    }
    if not found.rivals:
        return row
    rival, ranking = found.rivals[0], found.ranking
    is_unsure = not are_surely_same(own, rival)
    gap = own.price - rival.price if found.is_ranked and own.price and rival.price else None
    has_totals = found.is_ranked and ranking.includes_shipping
    total_gap = ranking.cost(own) - ranking.cost(rival) if has_totals else None
    return {
        **row,
        "cheapest_rival": link(rival.offer.shop.name, rival.offer.url),
        "rival_price": money(rival.price, currency, is_from=rival.offer.price_is_from),
        "gap": money(gap, currency),
        "total_gap": money(total_gap, currency),
        "rival_url": link(rival.offer.url, rival.offer.url),
        "unsure_match": is_unsure,
        "note": row["note"] or (_("The match is unsure") if is_unsure else None),
    }


def _staff_cells(found: Position, rule: RetailSettings, rates: Rates) -> Row:
    offer, suggestion = found.own.offer, suggest(found, rule, rates)
    left = margin(offer, rule)
    return {
        "cost": money(offer.cost, offer.currency),
        "margin": share(None if left is None else float(left)),
        "suggested_price": money(suggestion.price, offer.currency),
        "shop_currency": offer.currency,
        "suggestion": suggestion.reason.value,
        **({"note": str(suggestion.reason.label)} if offer.cost and found.is_ranked else {}),
    }


def _index(index: Decimal | None) -> float | None:
    return None if index is None else round(float(index), 1)


def _overview(shop: Shop, offers: QuerySet[Offer]) -> Overview:
    now = timezone.now()
    moments = [now - timedelta(days=days) for days in CHART_DAYS_AGO]
    ranks, indexes = [], []
    for batch in positions_in_batches(offers):
        past = past_indexes([found.own.offer for found in batch], moments)
        ranks += [found.rank for found in batch if found.rank and found.rivals]
        indexes += [[found.price_index, *past[found.own.offer.pk]] for found in batch]
    counts = {"shop": shop.name, "compared": len(ranks), "first": ranks.count(1)}
    sentences = [
        _("Offers of %(shop)s with a rival: %(compared)s. Not undercut: %(first)s.") % counts,
        _("A gap above zero means that you ask more than the cheapest rival."),
        _("A price index of 100 is the mean of the rivals’ prices, before shipping."),
    ]
    chart = Chart(_("Your mean price index"), [])
    for moment, column in zip([now, *moments], zip(*indexes, strict=True), strict=False):
        if known := [index for index in column if index is not None]:
            chart.bars.append(
                (for_people(timezone.localdate(moment)), round(float(mean(known)), 1))
            )
    return Overview(sentences, chart)
