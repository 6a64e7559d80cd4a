"""Noticing where a rival newly undercuts one's own shop, or has sold out."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.catalogue.ranking import Exclusion, PricedOffer
from comparator.catalogue.trust import are_surely_same
from comparator.retail.models import KnownRivals, RivalChange, RivalState
from comparator.retail.positions import Position, positions_in_batches
from comparator.shops.models import Shop

CHANGES_KEPT_FOR = timedelta(days=90)


def note_changes() -> None:
    """Compare with the last call. An offer that is seen for the first time has no changes."""
    own_shops = Shop.objects.filter(is_own=True)
    KnownRivals.objects.exclude(offer__shop__in=own_shops).delete()
    RivalChange.objects.filter(noticed_at__lt=timezone.now() - CHANGES_KEPT_FOR).delete()
    for batch in positions_in_batches(Offer.objects.current().filter(shop__in=own_shops)):
        _note_batch(batch)


def _note_batch(positions: list[Position]) -> None:
    known = KnownRivals.objects.in_bulk([position.own.offer.pk for position in positions])
    changes, updated = [], []
    for position in positions:
        before = known.get(position.own.offer.pk)
        states = dict(before.states) if before else {}
        for rival, state in _certain_states(position):
            key = str(rival.offer.shop_id)
            if before and _is_news(states.get(key), state):
                changes.append(_change(position, rival, state))
            states[key] = state
        if not before or states != before.states:
            updated.append(KnownRivals(offer=position.own.offer, states=states))
    with transaction.atomic():
        RivalChange.objects.bulk_create(changes)
        KnownRivals.objects.bulk_create(
            updated, update_conflicts=True, unique_fields=["offer"], update_fields=["states"]
        )


def _certain_states(position: Position) -> Iterator[tuple[PricedOffer, RivalState]]:
    """A held, stale or unsurely matched rival is left out, so it keeps the state that it had."""
    by_shop: dict[int, list[PricedOffer]] = {}
    for priced in position.rival_offers:
        by_shop.setdefault(priced.offer.shop_id, []).append(priced)
    for offers in by_shop.values():
        best = offers[0]
        if not are_surely_same(position.own, best):
            continue
        if all(priced.exclusion == Exclusion.SOLD_OUT for priced in offers):
            yield best, RivalState.SOLD_OUT
        elif best.exclusion is None and position.is_ranked:
            is_cheaper = position.is_undercut_by(best)
            yield best, RivalState.CHEAPER if is_cheaper else RivalState.NOT_CHEAPER


def _is_news(before: str | None, now: RivalState) -> bool:
    if now == RivalState.SOLD_OUT:
        return before not in (None, now)
    return now == RivalState.CHEAPER != before


def _change(position: Position, rival: PricedOffer, state: RivalState) -> RivalChange:
    ranking = position.ranking
    return RivalChange(
        offer=position.own.offer,
        rival=rival.offer.shop,
        state=state,
        price=ranking.cost(position.own) if position.is_ranked else None,
        rival_price=None if rival.exclusion else ranking.cost(rival),
        currency=ranking.currency,
        includes_shipping=ranking.includes_shipping,
    )
