"""An admin's word on a price or an offer: confirm, correct, strike, retire, and undoing those.

A function that takes an observation acts only if its status is still the one that it was given
with, so that a stale tab does no harm.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from itertools import groupby

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone

from comparator.catalogue.cleaning import clean_amount
from comparator.catalogue.doubts import Price
from comparator.catalogue.models import Offer, PendingOffer, PriceObservation
from comparator.catalogue.recording import BATCH_SIZE, changing_offers
from comparator.catalogue.shop_jumps import Answer, jumped_prices
from comparator.catalogue.updating import observation as new_observation
from comparator.catalogue.updating import set_price, take_held_terms
from comparator.core.money import validate_currency
from comparator.shops.models import Shop

Status = PriceObservation.Status

DEALT_WITH = "This price has changed, or has been dealt with already. Nothing was done."


def confirm_price(observation: PriceObservation) -> None:
    """The held price, or the offer's present one, is right."""
    with _ruling_on(observation) as (offer, row):
        _check_is_present(offer, row)
        _confirm(offer, row)


def correct_price(observation: PriceObservation, amount: Decimal, currency: str = "") -> None:
    """The held price, or the offer's present one, is a misreading of this one."""
    if not (believable := clean_amount(amount)):
        raise ValidationError("A price must be an amount above zero.")
    if currency:
        validate_currency(currency)
    price = Price(believable, currency or observation.currency)
    if price == Price.of(observation):
        confirm_price(observation)
        return
    with _ruling_on(observation) as (offer, wrong):
        _check_is_present(offer, wrong)
        first = _strike_rows(offer, wrong)
        corrected = new_observation(offer, price, first.observed_at)
        corrected.status = Status.ACCEPTED
        if wrong.status == Status.HELD:
            corrected.is_sold_out = wrong.is_sold_out
        if wrong.status != Status.HELD or price != Price.of(offer):
            corrected.save()
        _accept(offer, wrong, price, {"origin": "admin"})


def strike_price(observation: PriceObservation) -> None:
    """The price was never true. If it is the offer's latest, the one before it returns."""
    with _ruling_on(observation) as (offer, wrong):
        if wrong.status == Status.STRUCK:
            raise ValidationError(DEALT_WITH)
        price = Price.of(wrong)
        _strike_rows(offer, wrong)
        remaining = _counted(offer).last()
        if wrong.status == Status.HELD:
            offer.is_held = False
        elif price == Price.of(offer) and (remaining is None or Price.of(remaining) != price):
            _fall_back(offer, remaining)
        else:
            return
        offer.rulings = {
            read: ruled for read, ruled in offer.rulings.items() if ruled != str(price)
        }
        offer.rulings[str(price)], offer.lacks_price = None, True


def restore_price(observation: PriceObservation) -> None:
    """Undo the strike, or the correction, that removed this price."""
    with _ruling_on(observation) as (offer, row):
        if row.status != Status.STRUCK:
            raise ValidationError(DEALT_WITH)
        strike = _strike_of(row)
        run = [row]
        if "first" in strike:
            run = list(
                offer.observations.filter(doubt__strike__first=strike["first"]).order_by("pk")
            )
        is_in_force = str(Price.of(row)) in offer.rulings
        if ruled := offer.rulings.pop(str(Price.of(row)), None):
            _remove_correction(offer, run[0], Price.parse(ruled))
        for each in run:
            each.doubt = {k: v for k, v in (each.doubt or {}).items() if k != "strike"} or None
            each.status = strike["status"]
            each.save()
        if strike["status"] == Status.HELD:
            _hold_again(offer, run[0], is_in_force)
        elif is_in_force:
            _bring_back(offer, run[-1], strike)


def retire_offer(offer: Offer) -> None:
    """Take the offer off the site, whatever later visits read."""
    _set_retired(offer, timezone.now())


def reinstate_offer(offer: Offer) -> None:
    """Undo `retire_offer`."""
    _set_retired(offer, None)


def answer_shop_jump(shop: Shop, newest_id: int, is_right: bool) -> int:
    """Answer for the prices that the admin was shown, and return how many they were."""
    with changing_offers(shop, []):
        shown = jumped_prices().filter(offer__shop=shop, pk__lte=newest_id)
        answerable = [Answer.AWAITED, Answer.WRONG] if is_right else [Answer.AWAITED]
        count = shown.filter(shop_answer__in=answerable).update(
            shop_answer=Answer.RIGHT if is_right else Answer.WRONG
        )
    if not count:
        raise ValidationError("These prices have changed, or have been dealt with already.")
    accept_answered_jumps()
    return count


def accept_answered_jumps() -> bool:
    """Accept one batch of the prices that were called right. Returns whether there was one."""
    answered = jumped_prices().filter(shop_answer=Answer.RIGHT)
    if (first := answered.select_related("offer__shop").first()) is None:
        return False
    answered = answered.filter(offer__shop=first.offer.shop)
    keys = list(answered.values_list("offer__key", flat=True)[:BATCH_SIZE])
    with changing_offers(first.offer.shop, keys) as known:
        offers = {offer.pk: offer for offer in known.values()}
        for held in list(answered.filter(offer__in=offers)):
            _confirm(offers[held.offer_id], held)
            offers[held.offer_id].save()
    return True


@contextmanager
def _ruling_on(observation: PriceObservation) -> Iterator[tuple[Offer, PriceObservation]]:
    key = observation.offer.key
    with changing_offers(observation.offer.shop, [key]) as known:
        row = PriceObservation.objects.filter(pk=observation.pk, status=observation.status).first()
        if row is None:
            raise ValidationError(DEALT_WITH)
        yield known[key], row
        known[key].save()


def _check_is_present(offer: Offer, row: PriceObservation) -> None:
    if row.status == Status.HELD:
        return
    has_newer = offer.observations.filter(status=Status.HELD).exists()
    if row.status == Status.STRUCK or has_newer or Price.of(row) != Price.of(offer):
        raise ValidationError(DEALT_WITH)


def _confirm(offer: Offer, row: PriceObservation) -> None:
    doubt, source = row.doubt or {}, offer.sources.get("price", {})
    if row.status == Status.HELD:
        source = {"origin": doubt.get("origin"), **doubt.get("evidence", {})}
    _accept(offer, row, Price(row.price, row.currency), source)
    row.status, row.shop_answer = Status.ACCEPTED, ""
    row.save()


def _accept(offer: Offer, read: PriceObservation, price: Price, source: dict[str, object]) -> None:
    if read.status == Status.HELD:
        # Stock changes while the price was held were noted beside the price before it.
        _reprice_after(offer, read, price)
        # A jump of the whole shop marks its offers as lacking a price, though they showed this one.
        offer.lacks_price &= not read.shop_answer
        offer.price_checked_at = read.observed_at if offer.lacks_price else offer.last_seen_at
    set_price(offer, price)
    if read.status == Status.HELD:
        take_held_terms(offer, read)
    offer.is_held, offer.is_price_confirmed = False, True
    offer.sources["price"] = source
    earlier = {was: str(price) if ruled else None for was, ruled in offer.rulings.items()}
    if read.status == Status.HELD:
        earlier = dict.fromkeys(earlier)  # they were about a page that has changed since
    offer.rulings = earlier | dict.fromkeys([str(Price.of(read)), str(price)], str(price))


def _reprice_after(offer: Offer, row: PriceObservation, price: Price) -> None:
    later = offer.observations.filter(status__in=[Status.ACCEPTED, Status.DOUBTED], pk__gt=row.pk)
    later.update(price=price.amount, currency=price.currency, status=Status.ACCEPTED)


def _counted(offer: Offer) -> QuerySet[PriceObservation]:
    return PriceObservation.objects.counted().filter(offer=offer).order_by("observed_at", "pk")


def _strike_rows(offer: Offer, wrong: PriceObservation) -> PriceObservation:
    """Strike it and its neighbours that differ only in stock, and return the first of them."""
    run = [wrong]
    if wrong.status != Status.HELD:
        history = offer.observations.filter(status__in=[Status.ACCEPTED, Status.DOUBTED])
        runs = (list(rows) for _, rows in groupby(history.order_by("observed_at", "pk"), Price.of))
        run = next(rows for rows in runs if wrong in rows)
    checked_at = offer.price_checked_at or wrong.observed_at
    strike = {"status": wrong.status, "first": run[0].pk, "checked_at": checked_at.isoformat()}
    for row in run:
        doubt = (row.doubt or {}) | {"strike": strike}
        struck = offer.observations.filter(pk=row.pk)
        struck.update(status=Status.STRUCK, doubt=doubt, shop_answer="")
    return run[0]


def _strike_of(row: PriceObservation) -> dict[str, str]:
    """What undoing the strike needs. Older strikes kept no note: a doubt shows that it was held."""
    unnoted = {"status": Status.HELD.value if row.doubt else Status.ACCEPTED.value}
    return (row.doubt or {}).get("strike", unnoted)


def _fall_back(offer: Offer, earlier: PriceObservation | None) -> None:
    offer.sources.pop("price", None)
    offer.old_price = None
    set_price(offer, Price.of(earlier) if earlier else None)
    # The last time we are sure that we saw it.
    offer.price_checked_at = earlier.observed_at if earlier else None


def _remove_correction(offer: Offer, struck: PriceObservation, corrected: Price) -> None:
    offer.rulings = {read: to for read, to in offer.rulings.items() if to != str(corrected)}
    later = offer.observations.filter(pk__gt=struck.pk, status=Status.ACCEPTED)
    later.filter(price=corrected.amount, currency=corrected.currency).delete()
    offer.is_price_confirmed = False
    if Price.of(offer) != ((earlier := _counted(offer).last()) and Price.of(earlier)):
        _fall_back(offer, earlier)


def _hold_again(offer: Offer, held: PriceObservation, is_in_force: bool) -> None:
    others = offer.observations.filter(status=Status.HELD).exclude(pk=held.pk)
    if is_in_force and not others.exists():
        offer.is_held = True
    else:
        held.delete()  # the shop has shown another price since, which ends a hold


def _bring_back(offer: Offer, last: PriceObservation, strike: dict[str, str]) -> None:
    """Make the restored price the present one, unless the shop has shown another since."""
    checked_at = last.observed_at
    if "checked_at" in strike:
        checked_at = datetime.fromisoformat(strike["checked_at"])
    present = Price.of(offer)
    if present and offer.price_checked_at and offer.price_checked_at > checked_at:
        new_observation(offer, present, offer.price_checked_at).save()
        return
    set_price(offer, Price.of(last))
    offer.price_checked_at, offer.lacks_price = checked_at, True
    # Other shops' prices decide anew whether it is an outlier.
    offer.observations.filter(price=last.price, status=Status.DOUBTED).update(
        status=Status.ACCEPTED
    )


def _set_retired(offer: Offer, retired_at: datetime | None) -> None:
    with changing_offers(offer.shop, [offer.key]):
        # Only what an admin retired can be put back.
        rows = Offer.objects.filter(pk=offer.pk, is_retired_by_admin=retired_at is None)
        if not rows.update(retired_at=retired_at, is_retired_by_admin=retired_at is not None):
            raise ValidationError("This offer has been dealt with already.")
        PendingOffer.objects.create(offer=offer, needs_matching=False)
