"""Matching new and renamed offers against their neighbours in the catalogue."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain

from django.db.models import Q

from comparator.catalogue.locking import current_revision, lock_offers, restructuring
from comparator.catalogue.models import KeptApart, Offer, Product, UnsurePair
from comparator.catalogue.products import index
from comparator.catalogue.products.merging import absorb, move_offers, survivor
from comparator.catalogue.summaries import refresh_summaries
from comparator.core.batches import batched
from comparator.matching import Group, KeyCounts, Matching, Pair, match, search_keys

NEIGHBOURS = 12  # for each offer; their products' other offers come too
NEAR_ENOUGH = 0.6  # as a share of the nearest neighbour's votes
QUERY_SIZE = 2000
MOST_REMATCHED = 3000  # at once

logger = logging.getLogger(__name__)


@dataclass
class _Plan:
    offers: dict[int, Offer]  # those to be given a product
    keys: index.KeysByOffer
    matching: Matching


def assign_products(offer_ids: Collection[int]) -> set[int]:
    """Give these offers products. Returns the ids of the products whose older offers changed."""
    index.catch_up_index()
    changed, contested = _assign(sorted(offer_ids))
    for ids in batched(sorted(contested), MOST_REMATCHED):
        changed |= _rematch(ids)
    return changed


def _rematch(offer_ids: Iterable[int]) -> set[int]:
    """A product that an admin defined or named keeps its offers, which give it its meaning."""
    offers = Offer.objects.filter(
        pk__in=offer_ids, is_pinned=False, product__is_tracked=False, product__is_named=False
    )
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
            plan = _plan(offer_ids)
        except index.FAULTS_OF_THE_MACHINE:
            raise
        except Exception:
            if half := len(offer_ids) // 2:
                break
            logger.exception("Offer %d crashed the matcher, so it stands alone", offer_ids[0])
            plan = _plan_apart(offer_ids[0])
        with restructuring() as state:
            if state.revision == revision:
                index.add_to_index(state, plan.keys)
                changed = _apply(plan)
                _queue_unsure(plan.offers, plan.matching.unsure)
                return changed, set(map(int, plan.matching.contested))
    first, second = _assign(offer_ids[:half]), _assign(offer_ids[half:])
    return first[0] | second[0], first[1] | second[1]


def _plan_apart(offer_id: int) -> _Plan:
    """Without keys, so that it becomes nobody's neighbour."""
    offers = Offer.objects.filter(is_pinned=False).in_bulk([offer_id])
    groups = [Group((str(pk),), products=(), probability=1, reasons=()) for pk in offers]
    return _Plan(offers, {offer_id: ()}, Matching(groups, []))


def _plan(offer_ids: Collection[int]) -> _Plan:
    batch = list(index.for_matching(Offer.objects.filter(pk__in=offer_ids)))
    keys = index.keys_by_offer(batch)
    offers = {offer.pk: offer for offer in batch if not offer.is_pinned}
    neighbours = _neighbours(offers, keys)
    known = defaultdict(list)
    for offer in neighbours:
        known[str(offer.product_id)].append(index.record_of(offer))
    all_keys = chain(*keys.values(), *index.keys_by_offer(neighbours).values())
    counts = index.count_keys(
        all_keys, {pk: keys[pk] for pk in offers if not offers[pk].product_id}
    )
    apart = _kept_apart([*offers.values(), *neighbours])
    new = [index.record_of(offer) for offer in offers.values()]
    return _Plan(offers, keys, match(new, known, apart, counts) if new else Matching([], []))


def _neighbours(offers: dict[int, Offer], keys: index.KeysByOffer) -> list[Offer]:
    rows = index.load_keys(chain(*keys.values()))
    counts = KeyCounts(0, {key: row.count for key, row in rows.items()})
    near: set[int] = set()
    for offer in offers.values() if rows else ():
        wanted = search_keys(index.record_of(offer), counts)
        votes = index.nearest((rows[key] for key in wanted if key in rows), NEIGHBOURS)
        near.update(pk for pk in votes if votes[pk] >= NEAR_ENOUGH * max(votes.values()))
    product_ids = {offer.product_id for offer in offers.values()}
    for ids in batched(near, QUERY_SIZE):
        product_ids.update(Offer.objects.filter(pk__in=ids).values_list("product", flat=True))
    return [
        offer
        for ids in batched(product_ids - {None}, QUERY_SIZE)
        for offer in index.for_matching(Offer.objects.filter(product__in=ids))
        if offer.pk not in offers
    ]


def _kept_apart(offers: list[Offer]) -> list[tuple[str, str]]:
    return [
        (str(row.first_id), str(row.second_id))
        for ids in batched((offer.pk for offer in offers), QUERY_SIZE)
        for row in KeptApart.objects.filter(first__in=ids)
    ]


def _apply(plan: _Plan) -> set[int]:
    groups = plan.matching.groups
    former = {offer.product_id for offer in plan.offers.values() if offer.product_id}
    joined = {int(pk) for group in groups for pk in group.products}
    products = Product.objects.in_bulk(former | joined)
    staying = Offer.objects.filter(product__in=products).exclude(pk__in=plan.offers)
    members = dict(staying.values_list("pk", "product"))
    lock_offers([*plan.offers, *members])
    # A renamed offer takes its product's id along, unless other offers stay behind with it.
    vacated = former - set(members.values())
    homes = []
    for group in groups:
        offers = [plan.offers[int(pk)] for pk in group.records]
        claimed = vacated.intersection(offer.product_id for offer in offers)
        vacated -= claimed
        same = [products[pk] for pk in (*claimed, *map(int, group.products))]
        homes.append((offers, survivor(same) if same else Product(name=offers[0].name), same))
    homes.sort(key=lambda home: min(offer.pk for offer in home[0]))
    Product.objects.bulk_create([keep for _, keep, same in homes if not same])
    move_offers({offer.pk: keep.pk for offers, keep, _ in homes for offer in offers})
    for _, keep, same in homes:
        if others := [product for product in same if product != keep]:
            absorb(keep, others)
            former.update(product.pk for product in same)
    refresh_summaries(former)  # at once, since they may name an offer that has just left
    return set(products)


def _queue_unsure(rematched: Iterable[int], unsure: list[Pair]) -> None:
    UnsurePair.objects.filter(Q(first__in=rematched) | Q(second__in=rematched)).delete()
    rows = []
    for pair in unsure:
        first, second = sorted((int(pair.first), int(pair.second)))
        rows.append(
            UnsurePair(
                first_id=first, second_id=second, probability=pair.probability, reasons=pair.reasons
            )
        )
    UnsurePair.objects.bulk_create(rows, QUERY_SIZE, ignore_conflicts=True)
