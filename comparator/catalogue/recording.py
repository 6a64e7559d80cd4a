"""Storing what was read from a shop. Each call is one short transaction, and safe to repeat."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from operator import attrgetter

from django.db import connection, transaction
from django.utils import timezone

from comparator.catalogue.cleaning import (
    PATH_SEPARATOR,
    clean_key,
    clean_path,
    clean_rating,
    clean_reading,
    clean_text,
)
from comparator.catalogue.doubts import Origin, Price
from comparator.catalogue.models import Offer, PendingOffer, PriceObservation, Review
from comparator.catalogue.scope import GoodsScope
from comparator.catalogue.shop_jumps import has_many_holds, regroup_holds
from comparator.catalogue.summaries import refresh_summaries
from comparator.catalogue.updating import OfferUpdate
from comparator.core.batches import batched
from comparator.shops.models import Shop
from extraction import values
from extraction.values import Reading

__all__ = [
    "Origin",
    "Recorded",
    "mark_missing",
    "mark_seen",
    "record_readings",
    "record_reviews",
    "reset_taught_prices",
    "retire",
    "set_category_path",
]

BATCH_SIZE = 500
MAX_REVIEW_LENGTH = 5000

Status = PriceObservation.Status

_identity = attrgetter("name", "brand", "gtin", "mpn", "condition", "size")
_description = attrgetter("image_url", "category_path", "specs", "colour", "currency", "retired_at")
_RECORDED_FIELDS = [
    column.name
    for column in Offer._meta.fields
    if column.name
    not in ("id", "shop", "key", "first_seen_at", "product", "is_pinned", "shop_category")
]


@dataclass
class Recorded:
    """The offers by key, and the keys of those that something happened to."""

    offers: dict[str, Offer] = field(default_factory=dict)
    created: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)  # known ones, in price or in being sold out
    held: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # new, and without a name


def record_readings(
    shop: Shop,
    readings: Mapping[str, Reading],
    origin: Origin,
    now: datetime | None = None,
    only_fill_gaps: bool = False,
) -> Recorded:
    """Create, update or revive the shop's offers with these keys. Call `settle` afterwards."""
    recorded = Recorded()
    update_of = partial(
        OfferUpdate, origin=origin, now=now or timezone.now(), only_fills_gaps=only_fill_gaps
    )
    for keys in batched(readings, BATCH_SIZE):
        cleaned = {key: clean_reading(readings[key]) for key in keys}
        held_before = len(recorded.held)
        with changing_offers(shop, keys) as known:
            _record_batch(shop, cleaned, known, update_of, recorded)
            if len(recorded.held) > held_before and not has_many_holds(shop):
                regroup_holds(shop)
    return recorded


def mark_seen(shop: Shop, keys: Iterable[str], now: datetime | None = None) -> None:
    """These offers' pages have not changed, so whatever they said last time still holds."""
    now = now or timezone.now()
    for batch in batched(keys, BATCH_SIZE):
        with changing_offers(shop, batch) as known:
            offers = [o for o in known.values() if not (o.is_retired_by_admin or o.is_missing)]
            _queue(offer for offer in offers if offer.retired_at)
            priced = (o for o in offers if o.price and not (o.lacks_price or o.is_held))
            stocked = (
                offer
                for offer in offers
                if offer.availability
                and offer.sources.get("availability", {}).get("origin") != Origin.LISTING
            )
            _update(offers, last_seen_at=now, retired_at=None)
            _update(priced, price_checked_at=now)
            _update(stocked, stock_checked_at=now)


def mark_missing(shop: Shop, keys: Iterable[str]) -> None:
    """Stop ranking offers whose pages no longer show them, until a page or a feed does again."""
    for batch in batched(keys, BATCH_SIZE):
        with changing_offers(shop, batch) as known:
            _update(known.values(), is_missing=True, lacks_price=True)


def reset_taught_prices(shop: Shop) -> None:
    """Call when the shop's price lesson changes, so that the new one wins whatever it reads."""
    with changing_offers(shop, []):
        shop.offers.filter(is_price_taught=True).update(is_price_taught=False)


def retire(shop: Shop, keys: Iterable[str], now: datetime | None = None) -> int:
    """Take offers off the site, keeping their history. Returns how many were still on it."""
    count = 0
    for batch in batched(keys, BATCH_SIZE):
        with changing_offers(shop, batch) as known:
            current = [offer for offer in known.values() if offer.retired_at is None]
            count += _update(current, retired_at=now or timezone.now())
            _queue(current)
    return count


def set_category_path(
    shop: Shop, keys: Iterable[str], path: Sequence[str], overwrite: bool = False
) -> None:
    """Give offers the shop's own category. Those with one keep it, unless this lies below it."""
    joined = PATH_SEPARATOR.join(clean_path(path))
    for batch in batched(keys if joined else (), BATCH_SIZE):
        with transaction.atomic(savepoint=False):
            moved = [
                offer
                for offer in _lock_offers(shop, batch).values()
                if offer.category_path != joined
                and (
                    overwrite
                    or not offer.category_path
                    or joined.startswith(offer.category_path + PATH_SEPARATOR)
                )
            ]
            if moved:
                _move(shop, moved, joined)


def _move(shop: Shop, offers: list[Offer], path: str) -> None:
    """The new category may take an offer into the site's scope, or out of it."""
    scope = GoodsScope.of(shop)
    taken = {offer.key: offer for offer in offers if scope.takes(offer.name, path)}
    admitted = [
        offer
        for offer in taken.values()
        if not (scope.takes(offer.name, offer.category_path) or offer.is_retired_by_admin)
    ]
    _update(offers, category_path=path)
    _update(admitted, retired_at=None)
    _queue(taken.values())
    PendingOffer.objects.bulk_create(PendingOffer(offer=o, needs_matching=True) for o in admitted)
    retire(shop, [offer.key for offer in offers if offer.key not in taken])


def record_reviews(shop: Shop, reviews: Mapping[str, Iterable[values.Review]]) -> None:
    """Add reviews to the offers with these keys. A text that an offer has already is skipped."""
    for keys in batched(reviews, BATCH_SIZE):
        with transaction.atomic(savepoint=False):
            found = [
                _review_row(offer, review, text)
                for key, offer in _lock_offers(shop, keys).items()
                for review in reviews[key]
                if (text := clean_text(review.text, MAX_REVIEW_LENGTH))
            ]
            Review.objects.bulk_create(found, BATCH_SIZE, ignore_conflicts=True)


@contextmanager
def changing_offers(shop: Shop, keys: Iterable[str]) -> Iterator[dict[str, Offer]]:
    """A transaction with the known offers locked, which ends by refreshing their summaries."""
    with transaction.atomic(savepoint=False):
        known = _lock_offers(shop, keys)
        yield known
        refresh_summaries(offer.product_id for offer in known.values() if offer.product_id)


def _lock_offers(shop: Shop, keys: Iterable[str]) -> dict[str, Offer]:
    given = {clean_key(key): key for key in keys}
    if connection.features.has_select_for_update:
        # The shop's row stands for the offers that do not exist yet.
        list(Shop.objects.select_for_update(no_key=True).filter(pk=shop.pk).values_list("pk"))
    offers = shop.offers.select_for_update(no_key=True).filter(key__in=given)
    return {given[offer.key]: offer for offer in offers.order_by("pk")}


def _record_batch(
    shop: Shop,
    readings: dict[str, Reading],
    known: dict[str, Offer],
    update_of: Callable[[Offer], OfferUpdate],
    recorded: Recorded,
) -> None:
    updates = {key: update_of(offer) for key, offer in known.items()}
    if updates:
        _load_doubted(updates.values())
    currency = _usual_currency(shop, readings.values())
    pending, scope = [], GoodsScope.of(shop)
    for key, reading in readings.items():
        if key not in known and not reading.name:
            recorded.skipped.append(key)
            continue
        if key not in known:
            new = updates[key] = update_of(Offer(shop=shop, key=clean_key(key)))
            new.offer.first_seen_at = new.now
            recorded.created.append(key)
        update = updates[key]
        offer = recorded.offers[key] = update.offer
        identity, description = _identity(offer), _description(offer)
        retired_at = offer.retired_at
        update.apply(reading, currency)
        # Goods outside the scope are kept as retired, so that no crawl asks for them again.
        if not scope.takes(offer.name, offer.category_path):
            offer.retired_at = retired_at or update.now
        is_unmatched = offer.product_id is None
        is_changed = identity != _identity(offer) or description != _description(offer)
        if is_changed and not (is_unmatched and offer.retired_at):
            is_back = is_unmatched and retired_at is not None
            pending.append((offer, is_back or identity != _identity(offer)))
        if update.is_held:
            recorded.held.append(key)
        elif update.added and key in known:
            recorded.changed.append(key)
    _save(list(updates.values()))
    PendingOffer.objects.bulk_create(
        PendingOffer(offer=offer, needs_matching=is_other) for offer, is_other in pending
    )


def _load_doubted(updates: Iterable[OfferUpdate]) -> None:
    by_offer = {update.offer.pk: update for update in updates}
    doubted = PriceObservation.objects.filter(status__in=[Status.HELD, Status.STRUCK])
    for row in doubted.filter(offer__in=by_offer):
        if row.status == Status.HELD:
            by_offer[row.offer_id].held = row
        else:
            by_offer[row.offer_id].struck.add(Price.of(row))


def _usual_currency(shop: Shop, readings: Iterable[Reading]) -> str:
    """For prices that name no currency. Without one they are listed, but not ranked."""
    named = Counter(reading.currency or "" for reading in readings if reading.price)
    if shop.currency or not named.pop("", 0):
        return shop.currency
    named.update(shop.offers.exclude(currency="").values_list("currency", flat=True)[:50])
    return next(iter(named)) if len(named) == 1 else ""


def _save(updates: list[OfferUpdate]) -> None:
    Offer.objects.bulk_create(
        [update.offer for update in updates],
        update_conflicts=True,
        unique_fields=["pk"],
        update_fields=_RECORDED_FIELDS,
    )
    if released := [update.released.pk for update in updates if update.released]:
        PriceObservation.objects.filter(pk__in=released).delete()
    for update in updates:
        if misread := update.misread:  # or the lesson would pass for a change of price
            history = PriceObservation.objects.counted().filter(offer=update.offer)
            history.filter(price=misread.amount).update(status=Status.DOUBTED)
        for added in update.added:
            added.offer = update.offer  # a new offer had no id until now
    PriceObservation.objects.bulk_create(added for update in updates for added in update.added)


def _update(offers: Iterable[Offer], **fields: object) -> int:
    ids = [offer.pk for offer in offers]
    return Offer.objects.filter(pk__in=ids).update(**fields) if ids else 0


def _queue(offers: Iterable[Offer]) -> None:
    PendingOffer.objects.bulk_create(PendingOffer(offer=o, needs_matching=False) for o in offers)


def _review_row(offer: Offer, review: values.Review, text: str) -> Review:
    is_rated = review.rating is not None and review.best_rating > 0
    return Review(
        offer=offer,
        fingerprint=hashlib.blake2b(text.casefold().encode(), digest_size=16).hexdigest(),
        text=text,
        rating=clean_rating((review.rating or 0) * 5 / review.best_rating) if is_rated else None,
        date=review.date,
    )
