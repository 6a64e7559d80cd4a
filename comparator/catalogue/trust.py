"""Which comparisons may be promoted: those whose match is sure enough for the saving it shows."""

from dataclasses import replace

from comparator.catalogue.ranking import PricedOffer, Ranking
from comparator.matching import bears_saving


def is_sure(ranking: Ranking) -> bool:
    """Whether the winner is surely the same product as its nearest rival, if it has one."""
    return all(are_surely_same(ranking.ranked[0], rival) for rival in ranking.best_per_shop[1:2])


def dearest_sure_rival(ranking: Ranking) -> PricedOffer | None:
    """The offer against which the winner's saving may be advertised."""
    rivals = reversed(ranking.best_per_shop[1:])
    return next((rival for rival in rivals if are_surely_same(ranking.ranked[0], rival)), None)


def without_doubtful_winners(ranking: Ranking) -> Ranking:
    while not is_sure(ranking):
        winner, rival = ranking.best_per_shop[:2]
        doubted = rival if _confidence(rival) < _confidence(winner) == 1 else winner
        ranking = replace(ranking, ranked=[p for p in ranking.ranked if p is not doubted])
    return ranking


def are_surely_same(one: PricedOffer, other: PricedOffer) -> bool:
    """Whether two offers of a product are matched surely enough for the gap between their prices.

    Shipping is left out, because a gap that it makes says nothing about the goods.
    """
    ratio = float(one.price / other.price) if one.price and other.price else 1
    return bears_saving(min(_confidence(one), _confidence(other)), max(ratio, 1 / ratio))


def _confidence(priced: PricedOffer) -> float:
    return 1 if priced.offer.is_pinned else priced.offer.match_confidence
