"""Which offer to buy, and why, in a sentence."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from babel import Locale
from babel.numbers import format_currency
from django.utils.translation import gettext as _

from comparator.catalogue.models import ProductSummary
from comparator.catalogue.ranking import PricedOffer, Ranking
from extraction.values import Availability

# What a firm price and confirmed stock are worth, as a share of the cheapest offer.
WORTH_OF_CERTAINTY = Decimal("0.02")


@dataclass(frozen=True)
class Recommendation:
    priced: PricedOffer
    cost: Decimal  # with shipping if the ranking includes it
    is_cheapest: bool
    reason: str


def recommend(
    ranking: Ranking, locale: Locale | str = "en", maybe_same: Iterable[ProductSummary] = ()
) -> Recommendation | None:
    """The cheapest offer, unless it is uncertain and a certain one costs next to nothing more."""
    winner = ranking.winner
    if winner is None:
        return None
    ceiling = ranking.cost(winner) * (1 + WORTH_OF_CERTAINTY)
    certain = (p for p in ranking.ranked if _is_certain(p) and ranking.cost(p) <= ceiling)
    chosen = next(certain, winner)
    rival = winner if chosen is not winner else next(iter(ranking.best_per_shop[1:]), None)
    gap = abs(ranking.cost(rival) - ranking.cost(chosen)) if rival else Decimal(0)
    reason = _wording(chosen, winner, rival, gap) % {
        "shop": chosen.offer.shop.name,
        "rival": rival.offer.shop.name if rival else "",
        "gap": format_currency(gap, ranking.currency, locale=locale),
        "shops": len(ranking.best_per_shop),
        "basis": shipping_label(ranking.includes_shipping),
    }
    if caution := _cheaper_if_same(winner, maybe_same, locale):
        alone = _("This price is at %(shop)s.") % {"shop": chosen.offer.shop.name}
        reason = f"{reason if rival else alone} {caution}"
    cost = ranking.cost(chosen)
    return Recommendation(chosen, cost, cost == ranking.cost(winner), reason)


def shipping_label(is_included: bool) -> str:
    return _("with shipping") if is_included else _("before shipping")


def _cheaper_if_same(
    winner: PricedOffer, maybe_same: Iterable[ProductSummary], locale: Locale | str
) -> str:
    lower = (s for s in maybe_same if s.price and winner.price and s.price < winner.price)
    if (other := min(lower, key=lambda s: s.price or 0, default=None)) is None:
        return ""
    return _("%(shop)s has what may be the same product for %(price)s before shipping.") % {
        "shop": other.best_shop,
        "price": format_currency(other.price or 0, other.currency, locale=locale),
    }


def _is_certain(priced: PricedOffer) -> bool:
    return priced.availability == Availability.IN_STOCK


def _wording(
    chosen: PricedOffer, winner: PricedOffer, rival: PricedOffer | None, gap: Decimal
) -> str:
    if rival is None:
        return _("%(shop)s is the only shop with a current price that we can compare.")
    if not gap:
        return _("%(shop)s shares the lowest price %(basis)s with %(rival)s.")
    if chosen is winner:
        return _(
            "%(shop)s is the cheapest of %(shops)s shops %(basis)s, %(gap)s less than %(rival)s."
        )
    return _(
        "%(shop)s has it in stock for %(gap)s more %(basis)s than the cheapest offer, at"
        " %(rival)s, which we cannot confirm is in stock."
    )
