"""Keeping each product's flat summary row equal to its ranking."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Count, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from comparator.catalogue.drops import Drop, recent_drops
from comparator.catalogue.loading import OffersByProduct, offers_to_rank
from comparator.catalogue.locking import with_pauses
from comparator.catalogue.models import Offer, Product, ProductSummary, SiteCurrency
from comparator.catalogue.outliers import store_outliers
from comparator.catalogue.ranking import Ranking, rank_offers, rank_product, with_tax
from comparator.catalogue.rates import Rates, current_rates
from comparator.catalogue.trust import dearest_sure_rival, is_sure
from comparator.catalogue.unit_prices import lowest_unit_price
from comparator.core.batches import batched
from comparator.core.models import SiteSettings
from comparator.core.updates import update_each
from extraction.values import Availability

# Sent with `product_ids`, inside the transaction. Products that lost their summary are included.
summaries_refreshed = Signal()

BATCH_SIZE = 500
RETRY_AFTER = timedelta(seconds=2)
_COLUMNS = [column.name for column in ProductSummary._meta.fields if not column.primary_key]


def refresh_summaries(product_ids: Iterable[int]) -> None:
    for ids in with_pauses(batched(sorted(set(product_ids)), BATCH_SIZE)):
        with transaction.atomic():
            locked = Product.objects.select_for_update(no_key=True).filter(pk__in=ids)
            store_summaries(list(locked.order_by("pk")), offers_to_rank(ids))


def store_summaries(products: list[Product], offers: OffersByProduct) -> None:
    """For products that were locked before their current `offers` were read."""
    summaries = _summarise_all([product for product in products if not product.is_hidden], offers)
    ProductSummary.objects.bulk_create(
        summaries, update_conflicts=True, unique_fields=["product"], update_fields=_COLUMNS
    )
    ids = [product.pk for product in products]
    if emptied := set(ids) - {summary.product_id for summary in summaries}:
        ProductSummary.objects.filter(pk__in=emptied).delete()
    summaries_refreshed.send(ProductSummary, product_ids=ids)


def store_families(families: Mapping[int, int | None]) -> None:
    """For locked products of which nothing but the family has changed."""
    if families:
        update_each(ProductSummary, "family", families)
        summaries_refreshed.send(ProductSummary, product_ids=list(families))


def refresh_expired_summaries(limit: int | None = None) -> None:
    """A winner may have gone stale since the last write. After a downtime this takes minutes."""
    if is_currency_setting_new():
        choose_site_currency()
    expired = expired_summaries().order_by("valid_until").values_list("pk", flat=True)
    if limit is not None:
        refresh_summaries(expired[:limit])
        return
    # Asked anew for each batch, so that two callers share the work instead of both doing it all.
    while ids := list(expired[:BATCH_SIZE]):
        refresh_summaries(ids)


def summary_in_colour(product: Product, colour: str) -> ProductSummary:
    """A summary, never stored, of the offers in one colour."""
    return _summarise(product, rank_product(product, colour), timezone.now())


def expired_summaries() -> QuerySet[ProductSummary]:
    return ProductSummary.objects.filter(valid_until__lte=timezone.now())


def outdate_summaries(offers: QuerySet[Offer]) -> None:
    """Mark these offers' products for a refresh. There may be too many to do it on the spot."""
    summaries = ProductSummary.objects.filter(pk__in=offers.values("product"))
    summaries.update(valid_until=timezone.now())


def choose_site_currency() -> None:
    """The setting, the admin's choice, or else the commonest in use. A tie changes nothing."""
    code = _wanted_currency()
    if not code:
        return
    with transaction.atomic():
        fields = {"code": code, "is_from_setting": bool(settings.COMPARATOR_CURRENCY)}
        SiteCurrency.objects.update_or_create(pk=1, defaults=fields)
        ProductSummary.objects.exclude(currency=code).update(valid_until=timezone.now())


def is_currency_setting_new() -> bool:
    """Whether COMPARATOR_CURRENCY was set, changed or removed since the currency was chosen."""
    stored = SiteCurrency.objects.values_list("code", "is_from_setting").first()
    return stored is not None and (stored[0] if stored[1] else "") != settings.COMPARATOR_CURRENCY


def is_site_currency_outdated() -> bool:
    return not SiteCurrency.objects.filter(code=_wanted_currency()).exists()


def _wanted_currency() -> str | None:
    if settings.COMPARATOR_CURRENCY:
        return settings.COMPARATOR_CURRENCY
    if chosen := SiteSettings.load().currency:
        return chosen
    present = SiteCurrency.objects.values_list("code", flat=True).first()
    priced = Offer.objects.current().exclude(currency="")
    counts = dict(priced.values_list("currency").annotate(offers=Count("*")).order_by("currency"))
    return max(counts, key=lambda code: (counts[code], code == present), default=present)


def _summarise_all(products: list[Product], offers: OffersByProduct) -> list[ProductSummary]:
    rates, now = current_rates(), timezone.now()
    on_sale = [product for product in products if product.pk in offers]
    postponed = {p.pk for p in on_sale if not store_outliers(offers[p.pk], rates)}
    rankings = {p: rank_offers(offers[p.pk], rates, now) for p in on_sale}
    drops = recent_drops((r.winner.offer for r in rankings.values() if r.winner), now)
    summaries = []
    for product, ranking in rankings.items():
        summary = _summarise(product, ranking, now)
        summary.rating, summary.review_count = _merged_rating(offers[product.pk])
        if ranking.winner and (drop := drops.get(ranking.winner.offer.pk)):
            _add_drop(summary, ranking.winner.offer, drop, rates)
        if product.pk in postponed:
            summary.valid_until = now + RETRY_AFTER
        summaries.append(summary)
    return summaries


def _summarise(product: Product, ranking: Ranking, now: datetime) -> ProductSummary:
    shops = ranking.best_per_shop
    summary = ProductSummary(
        product_id=product.pk,
        name=product.name,
        brand=product.brand,
        category_id=product.category_id,
        family=product.family,
        has_image=bool(product.image_url or product.picture_id),
        offer_count=len(ranking.ranked) + len(ranking.unranked),
        shop_count=len(shops),
        currency=ranking.currency,
        rates_date=ranking.rates_date,
        valid_until=ranking.valid_until,
        updated_at=now,
    )
    if winner := ranking.winner:
        lowest, highest = ranking.cost(winner), ranking.cost(dearest_sure_rival(ranking) or winner)
        summary.is_sure = is_sure(ranking)
        summary.best_offer_id, summary.best_shop_id = winner.offer.pk, winner.offer.shop_id
        summary.price, summary.total, summary.highest_total = winner.price, lowest, highest
        summary.price_is_from = winner.offer.price_is_from
        summary.includes_shipping = ranking.includes_shipping
        summary.in_stock = winner.availability == Availability.IN_STOCK
        summary.has_stock = any(p.availability == Availability.IN_STOCK for p in ranking.ranked)
        summary.saving_share = float(1 - lowest / highest) if highest else 0
    best_value = lowest_unit_price(priced.unit_price for priced in ranking.ranked)
    tied = (p.unit_price for p in ranking.ranked if winner and p.price == winner.price)
    own = next(filter(None, tied), None)
    # Without the winner's own, a dearer shop's unit price would pass for the lowest.
    if best_value and own and own.unit == best_value.unit:
        summary.unit_price, summary.unit = best_value.amount, best_value.unit
    if len(shops) > 1:
        summary.runner_up_shop_id = shops[1].offer.shop_id
        summary.runner_up_total = ranking.cost(shops[1])
    return summary


def _add_drop(summary: ProductSummary, offer: Offer, drop: Drop, rates: Rates) -> None:
    gross = with_tax(drop.previous, offer.currency, offer.shop)
    summary.previous_price, summary.drop_share = rates.convert(gross, offer.currency), drop.share
    summary.valid_until = min(summary.valid_until or drop.news_until, drop.news_until)


def _merged_rating(offers: list[Offer]) -> tuple[float | None, int]:
    """The mean over reviews. A shop's variants share theirs, so equal figures count once."""
    figures = {
        (offer.shop_id, offer.rating, offer.review_count or 0)
        for offer in offers
        if offer.rating and offer.review_count != 0
    }
    if not figures:
        return None, 0
    stars = sum(rating * max(count, 1) for _, rating, count in figures)
    weight = sum(max(count, 1) for *_, count in figures)
    return round(stars / weight, 2), min(sum(count for *_, count in figures), 2**31 - 1)
