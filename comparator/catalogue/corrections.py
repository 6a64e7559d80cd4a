"""An admin's word on a price: confirm it, correct it or strike it."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import groupby

from django.core.exceptions import ValidationError

from comparator.catalogue.cleaning import clean_amount
from comparator.catalogue.doubts import Price
from comparator.catalogue.models import Offer, PriceObservation
from comparator.catalogue.recording import changing_offers
from comparator.catalogue.updating import observation as new_observation
from comparator.core.money import validate_currency

Status = PriceObservation.Status


def confirm_price(observation: PriceObservation) -> None:
    """The held price is right."""
    with _ruling_on(observation, Status.HELD) as (offer, held):
        held.status = Status.ACCEPTED
        held.save()
        doubt = held.doubt or {}
        source = {"origin": doubt.get("origin"), **doubt.get("evidence", {})}
        _accept(offer, held, Price(held.price, held.currency), source)


def correct_price(observation: PriceObservation, amount: Decimal, currency: str = "") -> None:
    """The held price is a misreading of this one."""
    if not (believable := clean_amount(amount)):
        raise ValidationError("A price must be an amount above zero.")
    if currency:
        validate_currency(currency)
    price = Price(believable, currency or observation.currency)
    if price == Price.of(observation):
        confirm_price(observation)
        return
    with _ruling_on(observation, Status.HELD) as (offer, held):
        held.status = Status.STRUCK
        held.save()
        if price != Price.of(offer):
            corrected = new_observation(offer, price, held.observed_at)
            corrected.is_sold_out = held.is_sold_out
            corrected.save()
        _accept(offer, held, price, {"origin": "admin"})


def strike_price(observation: PriceObservation) -> None:
    """The price was never true. If it is the offer's latest, the one before it returns."""
    with _ruling_on(observation, Status.HELD, Status.ACCEPTED) as (offer, wrong):
        price = Price.of(wrong)
        was_held = wrong.status == Status.HELD
        struck = [wrong.pk] if was_held else _run_of(wrong)
        offer.observations.filter(pk__in=struck).update(status=Status.STRUCK)
        latest = PriceObservation.objects.counted().filter(offer=offer)
        remaining = latest.order_by("observed_at", "pk").last()
        if was_held:
            offer.is_held = False
        elif price == Price.of(offer) and (remaining is None or Price.of(remaining) != price):
            _fall_back(offer, remaining)
        else:
            return
        offer.rulings = {
            read: ruled for read, ruled in offer.rulings.items() if ruled != str(price)
        }
        offer.rulings[str(price)], offer.lacks_price = None, True


@contextmanager
def _ruling_on(
    observation: PriceObservation, *statuses: str
) -> Iterator[tuple[Offer, PriceObservation]]:
    key = observation.offer.key
    with changing_offers(observation.offer.shop, [key]) as known:
        row = PriceObservation.objects.filter(pk=observation.pk, status__in=statuses).first()
        if row is None:
            raise ValidationError("This price has been dealt with already.")
        yield known[key], row
        known[key].save()


def _accept(offer: Offer, held: PriceObservation, price: Price, source: dict[str, object]) -> None:
    # Stock changes while the price was held were noted beside the price before it.
    later = offer.observations.filter(status=Status.ACCEPTED, pk__gt=held.pk)
    later.update(price=price.amount, currency=price.currency)
    if price.currency != offer.currency:
        offer.old_price = offer.shipping = None
    if offer.old_price and offer.old_price <= price.amount:
        offer.old_price = None
    offer.price, offer.currency = price.amount, price.currency
    offer.price_checked_at = held.observed_at if offer.lacks_price else offer.last_seen_at
    offer.is_held = False
    offer.sources["price"] = source
    offer.rulings = dict.fromkeys(offer.rulings) | {str(Price.of(held)): str(price)}
    if price != Price.of(held):
        offer.rulings[str(price)] = str(price)


def _run_of(wrong: PriceObservation) -> list[int]:
    """It and its neighbours that differ from it only in stock."""
    history = PriceObservation.objects.counted().filter(offer=wrong.offer_id)
    runs = groupby(history.order_by("observed_at", "pk"), Price.of)
    return next(ids for _, run in runs if wrong.pk in (ids := [row.pk for row in run]))


def _fall_back(offer: Offer, earlier: PriceObservation | None) -> None:
    offer.sources.pop("price", None)
    offer.price = offer.price_checked_at = offer.old_price = None
    if earlier:
        if earlier.currency != offer.currency:
            offer.shipping = None
        offer.price, offer.currency = earlier.price, earlier.currency
        offer.price_checked_at = earlier.observed_at  # the last time we are sure that we saw it
