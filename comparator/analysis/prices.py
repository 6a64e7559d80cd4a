"""Price analysis: each shop's history, lows and means, today's verdict, and unseen "was" prices.

Amounts are item prices before shipping, with tax, in the site's currency at the current rates.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from itertools import pairwise

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from comparator.analysis.timelines import Span, duration, lowest_spans, mean_price, spans_since
from comparator.catalogue.loading import in_colour, offers_of
from comparator.catalogue.models import Offer, PriceObservation, Product
from comparator.catalogue.ranking import PricedOffer, rank_offers, with_tax
from comparator.catalogue.rates import Rates, current_rates
from comparator.core.money import rounded
from comparator.shops.models import Shop
from extraction.values import Condition

WINDOW_DAYS = (30, 90, 365)
VERDICT_DAYS = 90
ENOUGH_HISTORY = timedelta(days=7)
NOTICEABLE = Decimal("0.03")
LARGE = Decimal("0.05")
# Shops that are added on one day are all there from the start.
FIRST_DAY = timedelta(days=1)
# A "was" price of 50.00 is fair when we saw 49.99.
WAS_TOLERANCE = Decimal("0.01")


class Verdict(StrEnum):
    NO_PRICE = "no_price"
    LITTLE_HISTORY = "little_history"
    STEADY = "steady"
    LOWEST = "lowest"
    GOOD = "good"
    USUAL = "usual"
    HIGH = "high"


@dataclass(frozen=True)
class ShopHistory:
    shop: Shop
    spans: list[Span]  # with gaps while it was sold out


@dataclass(frozen=True)
class PriceWindow:
    """Figures of the lowest price across shops."""

    days: int
    days_known: int
    low: Decimal
    mean: Decimal
    high: Decimal


@dataclass(frozen=True)
class UnseenWasPrice:
    offer: Offer
    was: Decimal  # this and the next are as the shop shows them, in the offer's currency
    highest_seen: Decimal
    since: datetime
    is_watched_long: bool  # otherwise the shop may well have charged it before we looked


@dataclass(frozen=True)
class Newcomer:
    """A shop whose first price was below all that we knew. That is no fall: we had not looked."""

    shop: Shop
    since: datetime


@dataclass(frozen=True)
class PriceAnalysis:
    currency: str
    histories: list[ShopHistory]  # of the last 365 days, the lowest latest price first
    windows: list[PriceWindow]
    since: datetime | None
    today: Decimal | None  # the lowest price that can be paid now
    verdict: Verdict
    unseen_was_prices: list[UnseenWasPrice]
    verdict_days: int  # of prices that the verdict rests on: since the newcomer, and 90 at most
    newcomer: Newcomer | None  # the latest
    is_winners_price: bool = True  # with shipping, a shop with a higher price may be the cheapest

    @property
    def is_good_time(self) -> bool:
        return self.is_winners_price and self.verdict in (Verdict.LOWEST, Verdict.GOOD)


def analyse_prices(product: Product, colour: str = "") -> PriceAnalysis:
    return analyse_prices_of(in_colour(offers_of(product), colour), current_rates())


def analyse_prices_of(offers: list[Offer], rates: Rates) -> PriceAnalysis:
    """Of one product's offers, which must come with their shops. Only new goods count."""
    now = timezone.now()
    start = now - timedelta(days=max(WINDOW_DAYS))
    offers = [offer for offer in offers if offer.condition == Condition.NEW]
    observed = _observations(offers, start)
    by_shop: dict[Shop, list[Span]] = defaultdict(list)
    for offer in offers:
        by_shop[offer.shop] += spans_since(_spans(offer, observed[offer.pk], rates, now), start)
    histories = [ShopHistory(shop, lowest_spans(spans)) for shop, spans in by_shop.items() if spans]
    histories.sort(key=lambda history: (history.spans[-1].price, history.shop.pk))
    lowest = lowest_spans(span for history in histories for span in history.spans)
    windows = {days: _window(lowest, days, now, rates.currency) for days in WINDOW_DAYS}
    buyable = rank_offers((offer for offer in offers if not offer.retired_at), rates, now).ranked
    today = min((priced.price for priced in buyable if priced.price is not None), default=None)
    unseen = (_unseen_was_price(priced, observed[priced.offer.pk], now) for priced in buyable)
    newcomer = _latest_newcomer(offers, observed, lowest)
    comparable = spans_since(lowest, newcomer.since) if newcomer else lowest
    judged = _window(comparable, VERDICT_DAYS, now, rates.currency)
    return PriceAnalysis(
        rates.currency,
        histories,
        list(filter(None, windows.values())),
        lowest[0].start if lowest else None,
        today,
        _verdict(today, judged),
        list(filter(None, unseen)),
        judged.days_known if judged else 0,
        newcomer,
        is_winners_price=bool(buyable) and buyable[0].price == today,
    )


def spans_by_offer(offers: list[Offer], rates: Rates, start: datetime) -> dict[int, list[Span]]:
    """What each offer cost, from the price that was in force at `start`."""
    observed, now = _observations(offers, start), timezone.now()
    return {offer.pk: list(_spans(offer, observed[offer.pk], rates, now)) for offer in offers}


def _observations(offers: list[Offer], start: datetime) -> dict[int, list[PriceObservation]]:
    """Each offer's observations since `start`, after the one that was then in force."""
    ids, counted = [offer.pk for offer in offers], PriceObservation.objects.counted()
    earlier = counted.filter(offer=OuterRef("pk"), observed_at__lt=start)
    latest = Subquery(earlier.order_by("-observed_at", "-pk").values("pk")[:1])
    in_force = counted.filter(pk__in=Offer.objects.filter(pk__in=ids).values(latest=latest))
    since = counted.filter(offer__in=ids, observed_at__gte=start)
    observed = defaultdict(list)
    # A union, because with OR PostgreSQL would read the whole table.
    for seen in in_force.union(since, all=True).order_by("observed_at", "id"):
        observed[seen.offer_id].append(seen)
    return observed


def _spans(
    offer: Offer, observations: list[PriceObservation], rates: Rates, now: datetime
) -> Iterator[Span]:
    if not observations:
        return
    checked = max(offer.price_checked_at or offer.last_seen_at, observations[-1].observed_at)
    trusted_until = checked if offer.is_held else checked + offer.shop.fresh_for
    ends = [later.observed_at for later in observations[1:]]
    ends.append(min(now, trusted_until, offer.retired_at or now))
    for seen, end in zip(observations, ends, strict=True):
        price = rates.convert(with_tax(seen.price, seen.currency, offer.shop), seen.currency)
        if price is not None and not seen.is_sold_out and seen.observed_at < end:
            yield Span(seen.observed_at, end, price)


def _window(lowest: list[Span], days: int, now: datetime, currency: str) -> PriceWindow | None:
    spans = spans_since(lowest, now - timedelta(days=days))
    if not spans:
        return None
    prices = [span.price for span in spans]
    mean = rounded(mean_price(spans), currency)
    return PriceWindow(days, duration(spans).days, min(prices), mean, max(prices))


def _latest_newcomer(
    offers: list[Offer], observed: dict[int, list[PriceObservation]], lowest: list[Span]
) -> Newcomer | None:
    arrivals = {observed[o.pk][0].observed_at: o.shop for o in offers if observed[o.pk]}
    for before, span in reversed(list(pairwise(lowest))):
        is_late = span.start - lowest[0].start >= FIRST_DAY
        if is_late and span.price < before.price and span.start in arrivals:
            return Newcomer(arrivals[span.start], span.start)
    return None


def _verdict(today: Decimal | None, window: PriceWindow | None) -> Verdict:
    if today is None:
        return Verdict.NO_PRICE
    if window is None or window.days_known < ENOUGH_HISTORY.days:
        return Verdict.LITTLE_HISTORY
    if window.low == window.high == today:
        return Verdict.STEADY
    if today <= window.low and today <= window.mean * (1 - LARGE):
        return Verdict.LOWEST
    if today <= window.mean * (1 - NOTICEABLE):
        return Verdict.GOOD
    return Verdict.HIGH if today >= window.mean * (1 + NOTICEABLE) else Verdict.USUAL


def _unseen_was_price(
    priced: PricedOffer, observations: list[PriceObservation], now: datetime
) -> UnseenWasPrice | None:
    offer = priced.offer
    comparable = [seen for seen in observations if seen.currency == offer.currency]
    if offer.old_price is None or not comparable:
        return None
    highest, since = max(seen.price for seen in comparable), comparable[0].observed_at
    if highest >= offer.old_price * (1 - WAS_TOLERANCE):
        return None
    return UnseenWasPrice(offer, offer.old_price, highest, since, now - since >= ENOUGH_HISTORY)
