"""Where each of a shop's offers stands among its rivals, by the site's one ranking."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from django.db.models import QuerySet
from django.utils import timezone

from comparator.catalogue.loading import offers_to_rank, with_shops
from comparator.catalogue.models import Offer
from comparator.catalogue.ranking import PricedOffer, Ranking, rank_offers
from comparator.catalogue.rates import Rates, current_rates
from extraction.values import Condition

BATCH_SIZE = 200


@dataclass(frozen=True)
class Position:
    own: PricedOffer
    ranking: Ranking

    @cached_property
    def rival_offers(self) -> list[PricedOffer]:
        """Rivals' new goods: those that can be bought, the cheapest first, and then the rest."""
        listed = self.ranking.ranked + self.ranking.unranked
        return [priced for priced in listed if are_rivals(self.own.offer, priced.offer)]

    @cached_property
    def rivals(self) -> list[PricedOffer]:
        """Each rival shop's best offer that can be bought, the cheapest first."""
        return [p for p in self.ranking.best_per_shop if are_rivals(self.own.offer, p.offer)]

    @property
    def is_ranked(self) -> bool:
        return self.own.exclusion is None

    @property
    def rank(self) -> int | None:
        """Equal prices share a rank."""
        return 1 + sum(map(self.is_undercut_by, self.rivals)) if self.is_ranked else None

    def is_undercut_by(self, rival: PricedOffer) -> bool:
        return self.ranking.cost(rival) < self.ranking.cost(self.own)

    @property
    def price_index(self) -> Decimal | None:
        prices = [rival.price for rival in self.rivals if rival.price]
        return price_index(self.own.price, prices) if self.is_ranked else None


def are_rivals(own: Offer, other: Offer) -> bool:
    """Two of the retailer's own shops are no rivals, and neither are used goods."""
    is_ours = other.shop_id == own.shop_id or (own.shop.is_own and other.shop.is_own)
    return not is_ours and own.condition == other.condition == Condition.NEW


def price_index(price: Decimal | None, rival_prices: list[Decimal]) -> Decimal | None:
    """The price as a percentage of the rivals' mean."""
    total = sum(rival_prices)
    return 100 * price * len(rival_prices) / total if price and total else None


def positions_in_batches(offers: QuerySet[Offer]) -> Iterator[list[Position]]:
    """Each batch takes a few short queries, and no cursor stays open between them."""
    rates, now = current_rates(), timezone.now()
    ordered = rest = offers.defer("description", "specs", "sources", "rulings").order_by("pk")
    while batch := with_shops(rest[:BATCH_SIZE]):
        by_product = offers_to_rank({offer.product_id for offer in batch if offer.product_id})
        yield [_position(offer, by_product[offer.product_id], rates, now) for offer in batch]
        rest = ordered.filter(pk__gt=batch[-1].pk)


def _position(
    own: Offer, of_product: list[Offer], rates: Rates, now: datetime.datetime
) -> Position:
    ranking = rank_offers([own, *(other for other in of_product if other != own)], rates, now)
    priced = next(p for p in ranking.ranked + ranking.unranked if p.offer is own)
    return Position(priced, ranking)
