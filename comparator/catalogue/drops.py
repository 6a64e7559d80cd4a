"""Price drops that we saw for ourselves, as opposed to those that a shop claims."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from django.db.models import Exists, OuterRef

from comparator.catalogue.doubts import Price
from comparator.catalogue.models import Offer, PriceObservation

DROP_IS_NEWS_FOR = timedelta(days=14)
LEAST_DROP = 0.01
LOOK_BACK = timedelta(days=30)


@dataclass(frozen=True)
class Drop:
    previous: Decimal  # as the shop showed it
    share: float
    news_until: datetime


def recent_drops(offers: Iterable[Offer], now: datetime) -> dict[int, Drop]:
    """By offer id, for those that have one."""
    by_id = {offer.pk: offer for offer in offers}
    counted = PriceObservation.objects.counted()
    # Both queries name the offers, or PostgreSQL may scan every observation.
    own = counted.filter(offer__in=by_id)
    was_dearer = Exists(counted.filter(offer=OuterRef("offer"), price__gt=OuterRef("price")))
    changed = own.filter(was_dearer, observed_at__gt=now - DROP_IS_NEWS_FOR)
    histories = defaultdict(list)
    for row in own.filter(offer__in=changed.values("offer")).order_by("-observed_at", "-pk"):
        histories[row.offer_id].append(row)
    drops = {pk: _drop(by_id[pk], history) for pk, history in histories.items()}
    return {
        pk: drop
        for pk, drop in drops.items()
        if drop and drop.share >= LEAST_DROP and drop.news_until > now
    }


def _drop(offer: Offer, newest_first: Sequence[PriceObservation]) -> Drop | None:
    """Measured from the lowest price of the weeks before, so that ending a spike is no drop."""
    price, fell_at, earlier = Price.of(offer), None, list[Decimal]()
    for row in newest_first:
        if not earlier and Price.of(row) == price:
            fell_at = row.observed_at
            continue
        if fell_at is None or row.currency != offer.currency:
            break
        earlier.append(row.price)
        if row.observed_at <= fell_at - LOOK_BACK:
            break
    if not (price and fell_at and earlier) or min(earlier) <= price.amount:
        return None
    return Drop(min(earlier), float(1 - price.amount / min(earlier)), fell_at + DROP_IS_NEWS_FOR)
