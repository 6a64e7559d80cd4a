"""Matching new and renamed offers against their neighbours in the catalogue."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain

from django.db.models import Exists, OuterRef

from comparator.catalogue.locking import current_revision, restructuring
from comparator.catalogue.models import Offer, Product
from comparator.catalogue.products import index, learning
from comparator.catalogue.products.merging import CARED_FOR
from comparator.catalogue.products.plans import QUERY_SIZE, Plan, apply, kept_apart
from comparator.core.batches import batched
from comparator.matching import Group, Matching, match
from comparator.matching.candidates import rarest_keys

NEIGHBOURS = 12  # for each offer; their products' other offers come too
NEAR_ENOUGH = 0.5  # as a share of the nearest neighbour's votes
MOST_REMATCHED = 3000  # at once

logger = logging.getLogger(__name__)


def assign_products(offer_ids: Collection[int]) -> set[int]:
    """Give these offers products. Returns the ids of the products whose older offers changed."""
    index.catch_up_index()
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
    while True:
        # Matching takes a while, so it holds no lock, and is redone if an admin got in between.
        revision = current_revision()
        try:
            plan, keys = plan_among_neighbours(offer_ids)
        except index.FAULTS_OF_THE_MACHINE:
            raise
        except Exception:
            if half := len(offer_ids) // 2:
                break
            logger.exception("Offer %d crashed the matcher, so it stands alone", offer_ids[0])
            plan, keys = _plan_apart(offer_ids[0]), {offer_ids[0]: ()}  # nobody's neighbour
        with restructuring() as state:
            if state.revision == revision:
                index.add_to_index(state, keys)
                return apply(plan), set(map(int, plan.matching.contested))
    first, second = _assign(offer_ids[:half]), _assign(offer_ids[half:])
    return first[0] | second[0], first[1] | second[1]


def _plan_apart(offer_id: int) -> Plan:
    offers = Offer.objects.filter(is_pinned=False).in_bulk([offer_id])
    groups = [Group((str(pk),), products=(), probability=1, reasons=()) for pk in offers]
    mates = Offer.objects.filter(product__offers=offer_id).exclude(pk=offer_id)
    return Plan(offers, Matching(groups, []), mates.in_bulk())


def plan_among_neighbours(offer_ids: Collection[int]) -> tuple[Plan, index.KeysByOffer]:
    """Also gives the offers' keys, for the index."""
    batch = list(index.for_matching(Offer.objects.filter(pk__in=offer_ids)))
    keys = index.keys_by_offer(batch)
    offers = {offer.pk: offer for offer in batch if not offer.is_pinned}
    neighbours = _neighbours(offers, keys)
    known = defaultdict(list)
    for offer in neighbours.values():
        known[str(offer.product_id)].append(index.record_of(offer))
    all_keys = set(chain(*keys.values(), *index.keys_by_offer(neighbours.values()).values()))
    counts = index.count_keys(
        all_keys, {pk: keys[pk] for pk in offers if not offers[pk].product_id}
    )
    new = [index.record_of(offer) for offer in offers.values()]
    apart, lessons = kept_apart([*offers, *neighbours]), learning.lessons_for(all_keys)
    return Plan(offers, match(new, known, apart, counts, lessons), neighbours), keys


def _neighbours(offers: dict[int, Offer], keys: index.KeysByOffer) -> dict[int, Offer]:
    rows = index.load_keys(chain(*keys.values()))
    counts = {key: row.count for key, row in rows.items()}
    near: set[int] = set()
    for offer in offers.values() if rows else ():
        wanted = rarest_keys(keys[offer.pk], counts)
        votes = index.nearest((rows[key] for key in wanted if key in rows), NEIGHBOURS)
        near.update(pk for pk in votes if votes[pk] >= NEAR_ENOUGH * max(votes.values()))
    product_ids = {offer.product_id for offer in offers.values()}
    for ids in batched(near, QUERY_SIZE):
        product_ids.update(Offer.objects.filter(pk__in=ids).values_list("product", flat=True))
    return {
        offer.pk: offer
        for ids in batched(product_ids - {None}, QUERY_SIZE)
        for offer in index.for_matching(Offer.objects.filter(product__in=ids))
        if offer.pk not in offers
    }
