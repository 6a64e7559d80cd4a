"""Every offer: ranked under its product in the catalogue, and as its shop shows it in exports."""

from collections.abc import Iterator

from django.db.models import QuerySet, Sum
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from comparator.catalogue.loading import with_shops
from comparator.catalogue.models import Offer, Product, ProductSummary
from comparator.catalogue.shipping import FREE, stated_rule
from comparator.reports.contents.common import SIZE_COLUMNS, category_names, product_link, rankings
from comparator.reports.contents.offers import overview_of_wins
from comparator.reports.selection import BATCH_SIZE, Selection
from comparator.reports.table import Column, Row, Table, link, money

CATALOGUE = [
    Column("product"),
    Column("name", _("Product")),
    Column("brand"),
    Column("gtin"),
    Column("category", _("Category")),
    Column("shop", _("Shop")),
    Column("title"),
    Column("url"),
    Column("price", _("Price")),
    Column("price_is_from"),
    Column("shipping", _("Shipping")),
    Column("currency"),
    Column("condition"),
    Column("availability"),
    Column("cheapest", _("Cheapest")),
    Column("not_ranked", _("Not ranked")),
    Column("checked_at", _("Checked")),
    *SIZE_COLUMNS,
]
_EXPORTED = (
    "url", "shop", "name", "price", "currency", "old_price", "availability", "category", "rating",
    "review_count", "product", "brand", "gtin", "mpn", "sku", "colour", "condition", "shipping",
    "image", "price_is_from", "held", "checked_at", "offer_key", "variant", "family",
)  # fmt: skip


def catalogue(selection: Selection) -> Table:
    summaries = selection.summaries()
    return Table(
        CATALOGUE,
        _catalogue_rows(summaries),
        lambda: summaries.aggregate(offers=Sum("offer_count"))["offers"] or 0,
        lambda: overview_of_wins(summaries.filter(best_offer__isnull=False)),
        selection.is_large,
    )


def _catalogue_rows(summaries: QuerySet[ProductSummary]) -> Iterator[Row]:
    categories = category_names()
    for product, ranking in rankings(summaries, "brand", "product__gtin", "category", "family"):
        for priced in ranking.ranked + ranking.unranked:
            offer, is_winner = priced.offer, priced is ranking.winner
            price, currency = priced.price, ranking.currency
            each = priced.unit_price
            if price is None:  # without a rate, as the shop shows it
                price, currency = offer.price, offer.currency
            yield {
                "product": product["pk"],
                "name": product_link(product["pk"], product["name"]),
                "brand": product["brand"],
                "gtin": product["product__gtin"],
                "category": categories.get(product["category"]),
                "shop": link(offer.shop.name, offer.url),
                "title": offer.name,
                "url": link(offer.url, offer.url),
                "price": money(price, currency, is_cheapest=is_winner, is_from=offer.price_is_from),
                "price_is_from": offer.price_is_from,
                "shipping": money(priced.shipping, currency),
                "currency": currency,
                "condition": offer.condition,
                "availability": priced.availability,
                "cheapest": is_winner,
                "not_ranked": priced.exclusion and pgettext("not ranked", priced.exclusion.value),
                "checked_at": offer.price_checked_at,
                "variant": offer.variant,
                "family": product["family"] or product["pk"],
                "unit_price": money(each.amount, currency) if each else None,
                "unit": each.unit if each else None,
            }


def export() -> Table:
    offers = Offer.objects.shown()
    return Table([Column(key) for key in _EXPORTED], _export_rows(offers), offers.count)


def _export_rows(offers: QuerySet[Offer]) -> Iterator[Row]:
    ordered = rest = offers.defer("description", "specs", "sources").order_by("pk")
    while batch := with_shops(rest[:BATCH_SIZE]):
        grouped = Product.objects.filter(
            pk__in=[o.product_id for o in batch if o.product_id], family__isnull=False
        )
        families = dict(grouped.values_list("pk", "family"))
        yield from (_export_row(o, families.get(o.product_id or 0, o.product_id)) for o in batch)
        rest = ordered.filter(pk__gt=batch[-1].pk)


def _export_row(offer: Offer, family: int | None) -> Row:
    as_stored = (
        "name", "currency", "availability", "rating", "review_count", "brand", "gtin", "mpn",
        "sku", "colour", "condition", "price_is_from", "variant",
    )  # fmt: skip
    return {
        **{key: getattr(offer, key) for key in as_stored},
        "url": link(offer.url, offer.url),
        "shop": offer.shop.name,
        "price": money(offer.price, offer.currency),
        "old_price": money(offer.old_price, offer.currency),
        "shipping": money(stated_rule(offer).charge(offer.price or FREE), offer.currency),
        "category": offer.category_path,
        "product": offer.product_id,
        "image": offer.image_url,
        "held": offer.is_held,
        "offer_key": offer.key,
        "family": family,
        "checked_at": offer.price_checked_at,
    }
