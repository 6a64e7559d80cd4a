"""When most of a shop's prices jump together, they are one question and the old prices stay.

Such a price is a held observation with a `shop_answer`, whose offer is not marked as held.
"""

from dataclasses import dataclass

from django.db.models import Count, Exists, Max, OuterRef, QuerySet

from comparator.catalogue.doubts import JUMPS
from comparator.catalogue.models import Offer, PriceObservation
from comparator.catalogue.summaries import outdate_summaries
from comparator.shops.models import Shop

FEWEST_JUMPS = 3
EXAMPLES = 5

Answer = PriceObservation.ShopAnswer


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


def regroup_holds(shop: Shop) -> None:
    """Hold the shop's jumps together if they are most of its prices, and otherwise one by one.

    The caller must have locked the shop.
    """
    offers = Offer.objects.current().filter(shop=shop)
    # Not a join, with which SQLite reads all of the shop's offers to find a few held prices.
    held = PriceObservation.objects.held().filter(Exists(offers.filter(pk=OuterRef("offer"))))
    jumps = held.filter(doubt__reason__in=JUMPS)
    by_answer = dict(jumps.values_list("shop_answer").annotate(Count("pk")))
    count = sum(by_answer.values())
    is_most = count >= FEWEST_JUMPS and offers.exclude(price=None)[: 2 * count].count() < 2 * count
    old, new = ("", Answer.AWAITED.value) if is_most else (Answer.AWAITED.value, "")
    if old in by_answer:
        _move(jumps.filter(shop_answer=old), new)


def _move(held: QuerySet[PriceObservation], answer: str) -> None:
    offers = Offer.objects.filter(pk__in=held.values("offer"))
    offers.update(is_held=not answer, lacks_price=bool(answer))
    outdate_summaries(offers)
    held.update(shop_answer=answer)
