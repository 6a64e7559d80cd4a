"""Giving new and renamed offers their products, a batch at a time."""

import logging
from collections.abc import Collection, Iterable
from itertools import chain

from django.db.models import Exists, OuterRef

from comparator.catalogue.locking import restructuring, with_pauses
from comparator.catalogue.models import Offer, Product
from comparator.catalogue.products import index
from comparator.catalogue.products.merging import CARED_FOR
from comparator.catalogue.products.neighbours import NearPlan, plan_among_neighbours, plan_apart
from comparator.catalogue.products.plans import GROUPS_AT_ONCE, apply
from comparator.core.batches import batched

MOST_REMATCHED = 3000  # at once

logger = logging.getLogger(__name__)


def assign_products(offer_ids: Collection[int]) -> set[int]:
    """Give these offers products. Returns the ids of the products whose older offers changed."""
    index.catch_up_index()
    index.add_in_batches(index.for_matching(Offer.objects.filter(pk__in=offer_ids, is_pinned=True)))
    changed, contested = _assign(sorted(offer_ids))
    for ids in batched(sorted(contested), MOST_REMATCHED):
        changed |= rematch_offers(ids)
    return changed


def rematch_offers(offer_ids: Iterable[int]) -> set[int]:
    """Decide afresh where these offers belong, apart from those that an admin's word holds."""
    is_held = Exists(Product.objects.filter(CARED_FOR, pk=OuterRef("product")))
    offers = Offer.objects.filter(~is_held, pk__in=offer_ids, is_pinned=False)
    ids = sorted(offers.values_list("pk", flat=True))
    changed = _assign(ids)[0] if ids else set()
    return changed.union(Offer.objects.filter(pk__in=ids).values_list("product", flat=True))


def _assign(offer_ids: list[int]) -> tuple[set[int], set[int]]:
    """Returns the changed products and the contested offers.

    A batch that crashes the matcher is halved until the offer to blame stands alone.
    """
    try:
        near = plan_among_neighbours(offer_ids)
    except index.FAULTS_OF_THE_MACHINE:
        raise
    except Exception:
        if half := len(offer_ids) // 2:
            first, second = _assign(offer_ids[:half]), _assign(offer_ids[half:])
            return first[0] | second[0], first[1] | second[1]
        logger.exception("Offer %d crashed the matcher, so it stands alone", offer_ids[0])
        near = plan_apart(offer_ids[0])
    changed, outdated = _write(near)
    more_changed, contested = _assign(outdated) if outdated else (set(), set())
    return changed | more_changed, contested.union(map(int, near.plan.matching.contested))


def _write(near: NearPlan) -> tuple[set[int], list[int]]:
    """Returns the changed products, and the offers that must be matched again.

    Matching takes a while and holds no lock, so an admin or another worker may have got in between.
    """
    plan = near.plan
    changed: set[int] = set()
    for groups in with_pauses(batched(plan.linked_homes(), GROUPS_AT_ONCE)):
        with restructuring() as state:
            is_undisturbed = state.revision == near.revision
            homes = list(chain(*groups)) if is_undisturbed else near.still_right(groups)
            offers = [offer for home in homes for offer in home.offers]
            newcomers = sum(offer.product_id is None for offer in offers)
            index.add_to_index(state, {o.pk: near.keys[o.pk] for o in offers}, newcomers)
            changed |= apply(plan, homes)
        near.revision += is_undisturbed
    return changed, sorted(plan.offers.keys() - plan.written)
