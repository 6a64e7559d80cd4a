"""When most of a shop's prices jump together, they are one question and the old prices stay.

Such a price is a held observation with a `shop_answer`, whose offer is not marked as held.
"""

from dataclasses import dataclass

from django.db.models import Count, Exists, Max, OuterRef, QuerySet

from comparator.catalogue.doubts import JUMPS, Doubt
from comparator.catalogue.models import Offer, PriceObservation
from comparator.catalogue.summaries import outdate_summaries
from comparator.core.batches import batched
from comparator.shops.models import Shop

FEWEST_JUMPS = 3
EXAMPLES = 5
MANY_HOLDS = 1000
_OFFERS_AT_ONCE = 500

Answer = PriceObservation.ShopAnswer
Status = PriceObservation.Status


@dataclass(frozen=True)
class ShopJump:
    shop: Shop
    answer: str
    count: int
    newest_id: int  # of its observations; an answer covers none that came later
    examples: list[PriceObservation]


def jumped_prices() -> QuerySet[PriceObservation]:
    return PriceObservation.objects.held().filter(offer__retired_at=None).exclude(shop_answer="")


def shop_jumps() -> list[ShopJump]:
    groups = jumped_prices().values_list("offer__shop", "shop_answer")
    jumps = []
    for shop_id, answer, count, newest in groups.annotate(Count("pk"), Max("pk")):
        rows = jumped_prices().filter(offer__shop=shop_id, shop_answer=answer)
        if examples := list(rows.select_related("offer__shop").order_by("pk")[:EXAMPLES]):
            jumps.append(ShopJump(examples[0].offer.shop, answer, count, newest, examples))
    return sorted(jumps, key=lambda jump: jump.newest_id)


def shops_to_regroup() -> QuerySet[Shop]:
    held = PriceObservation.objects.held().filter(doubt__reason__in=[*JUMPS, Doubt.NEW_IN_JUMP])
    return Shop.objects.filter(pk__in=held.filter(offer__retired_at=None).values("offer__shop"))


def has_many_holds(shop: Shop) -> bool:
    """Whether regrouping costs too much to do for every batch, and is left to the worker."""
    return _held_prices(shop)[MANY_HOLDS:].exists()


def regroup_holds(shop: Shop) -> None:
    """Hold the shop's jumps together if they are most of its prices, and otherwise one by one.

    The caller must have locked the shop.
    """
    held = _held_prices(shop)
    jumps = held.filter(doubt__reason__in=JUMPS)
    count = jumps.count()
    priced = Offer.objects.current().filter(shop=shop).exclude(price=None)
    if count >= FEWEST_JUMPS and priced[: 2 * count].count() < 2 * count:
        _move(jumps.filter(shop_answer=""), Answer.AWAITED)
        _hold_new_offers(shop, jumps)
    else:
        _move(held.filter(shop_answer=Answer.AWAITED), "")


def _held_prices(shop: Shop) -> QuerySet[PriceObservation]:
    offer = Offer.objects.current().filter(shop=shop, pk=OuterRef("offer"))
    # Not a join, with which SQLite reads all of the shop's offers to find a few held prices.
    return PriceObservation.objects.held().filter(Exists(offer))


def _move(held: QuerySet[PriceObservation], answer: str) -> None:
    offers = Offer.objects.filter(pk__in=held.values("offer"))
    if offers.update(is_held=not answer, lacks_price=bool(answer)):
        outdate_summaries(offers)
        held.update(shop_answer=answer)


def _hold_new_offers(shop: Shop, jumps: QuerySet[PriceObservation]) -> None:
    """Add to the question the first prices that were read with the jump, or after it."""
    # A stray jump of long ago is not where this one began.
    latest = jumps.latest("observed_at").observed_at
    began = jumps.filter(observed_at__gt=latest - shop.visit_interval).earliest("observed_at")
    rows = PriceObservation.objects.filter(offer=OuterRef("pk"))
    new = shop.offers.current().filter(
        ~Exists(rows.filter(status__in=[Status.HELD, Status.STRUCK])),
        first_seen_at__gte=began.observed_at,
        price__isnull=False,
        rulings={},
    )
    for ids in batched(list(new.values_list("pk", flat=True)), _OFFERS_AT_ONCE):
        history = PriceObservation.objects.filter(offer__in=ids)
        history.update(status=Status.DOUBTED)
        last = history.values("offer").annotate(last=Max("pk")).values("last")
        history.filter(pk__in=last).update(
            status=Status.HELD, shop_answer=Answer.AWAITED, doubt={"reason": Doubt.NEW_IN_JUMP}
        )
        offers = Offer.objects.filter(pk__in=ids)
        offers.update(price=None, rival_price=None, is_price_confirmed=False, lacks_price=True)
        outdate_summaries(offers)
