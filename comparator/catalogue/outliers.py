"""Prices that are a small fraction of every other shop's for the same product."""

from decimal import Decimal

from comparator.catalogue.models import Offer, PriceObservation
from comparator.catalogue.rates import Rates
from comparator.core.money import rounded
from extraction.values import Condition

OUTLIER_FACTOR = 5

Status = PriceObservation.Status


def find_outliers(offers: list[Offer], rates: Rates) -> dict[int, Decimal]:
    """By offer id, the lowest rival's price in the offer's own currency.

    A rival that is sold out or stale still shows what the product costs. One that is held or
    missing may expose an outlier, but cannot support one.
    """
    sound = [offer for offer in offers if not (offer.is_held or offer.is_missing)]
    among_sound = _outliers_among(sound, rates) if len(sound) < len(offers) else {}
    return among_sound | _outliers_among(offers, rates)


def _outliers_among(offers: list[Offer], rates: Rates) -> dict[int, Decimal]:
    comparable = [
        (price, offer)
        for offer in offers
        if offer.price and offer.condition == Condition.NEW and not offer.price_is_from
        if (price := rates.convert(offer.price, offer.currency)) is not None
    ]
    comparable.sort(key=lambda pair: pair[0])
    outliers: dict[int, Decimal] = {}
    supporting_shops: set[int] = set()
    for position, (price, offer) in enumerate(comparable):
        dearer = (cost for cost, o in comparable[position:] if o.shop_id != offer.shop_id)
        if len(supporting_shops) > 1 or (rival := next(dearer, None)) is None:
            break
        is_supported = offer.is_price_confirmed or supporting_shops - {offer.shop_id}
        if is_supported or price * OUTLIER_FACTOR > rival:
            supporting_shops.add(offer.shop_id)
        else:
            outliers[offer.pk] = _in_currency(rival, offer.currency, rates)
    return outliers


def store_outliers(offers: list[Offer], rates: Rates) -> bool:
    """Note one product's outliers on its offers, and keep their prices out of the history.

    Returns False if an offer was locked by another process, and so is left for later.
    """
    outliers, is_complete = find_outliers(offers, rates), True
    for offer in offers:
        if offer.rival_price == (rival_price := outliers.get(offer.pk)):
            continue
        offer.rival_price = rival_price
        # The product is locked already, so waiting for the offer could deadlock.
        row = Offer.objects.filter(pk=offer.pk, price=offer.price)
        if not row.select_for_update(no_key=True, skip_locked=True).values_list("pk"):
            is_complete = False
            continue
        row.update(rival_price=rival_price)
        history = offer.observations.filter(status__in=[Status.ACCEPTED, Status.DOUBTED])
        status = Status.ACCEPTED if rival_price is None else Status.DOUBTED
        history.filter(price=offer.price, currency=offer.currency).update(status=status)
    return is_complete


def _in_currency(amount: Decimal, currency: str, rates: Rates) -> Decimal:
    if currency == rates.currency:
        return amount
    return rounded(amount * rates.per_euro[currency] / rates.per_euro[rates.currency], currency)
