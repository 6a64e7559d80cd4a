"""Matching some offers against their neighbours in the catalogue, without writing anything."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from django.db.models import Q

from comparator.catalogue.locking import current_revision
from comparator.catalogue.models import CandidateKey, Offer
from comparator.catalogue.products import index, learning
from comparator.catalogue.products.plans import QUERY_SIZE, Home, Plan, kept_apart
from comparator.core.batches import batched
from comparator.matching import Group, Matching, match
from comparator.matching.candidates import rarest_keys

NEIGHBOURS = 12  # for each offer; their products' other offers come too
NEAR_ENOUGH = 0.5  # as a share of the nearest neighbour's votes


@dataclass
class NearPlan:
    """A plan, with what it takes to tell later which of its parts still hold."""

    plan: Plan
    keys: index.KeysByOffer
    revision: int
    indexed: set[int] = field(default_factory=set)  # the offers that had any of these keys
    apart: Collection[tuple[str, str]] = ()

    def still_right(self, groups: list[list[Home]]) -> list[Home]:
        """The homes, in groups that are linked, whose offers and products are as they were."""
        homes = list(chain(*groups))
        offer_ids = {offer.pk for home in homes for offer in home.offers}
        product_ids = set().union(*(home.touched_products for home in homes))
        read = {**self.plan.settled, **self.plan.offers}
        before = {
            (pk, offer.product_id, offer.is_pinned)
            for pk, offer in read.items()
            if pk in offer_ids or offer.product_id in product_ids
        }
        stored = Offer.objects.filter(Q(pk__in=offer_ids) | Q(product__in=product_ids))
        moved = before.symmetric_difference(stored.values_list("pk", "product", "is_pinned"))
        parted = set(kept_apart([pk for pk, *_ in before])).difference(self.apart)
        disturbed = {pk for pk, *_ in moved}.union(map(int, chain(*parted)))
        disturbed |= self._with_new_neighbours(offer_ids)
        changed = {product_id for pk, product_id, _ in before | moved if pk in disturbed}
        return [
            home
            for linked in groups
            if all(changed.isdisjoint(home.touched_products) for home in linked)
            if all(offer.pk not in disturbed for home in linked for offer in home.offers)
            for home in linked
        ]

    def _with_new_neighbours(self, offer_ids: set[int]) -> set[int]:
        keys = {pk: self.keys[pk] for pk in offer_ids}
        nearest = _nearest(keys, index.load_keys(chain(*keys.values())))
        seen = self.indexed.union(self.plan.offers)
        return {pk for pk, near in nearest.items() if not seen.issuperset(near)}


def plan_among_neighbours(offer_ids: Collection[int]) -> NearPlan:
    revision = current_revision()
    unpinned = Offer.objects.filter(pk__in=offer_ids, is_pinned=False)
    offers = {offer.pk: offer for offer in index.for_matching(unpinned)}
    keys = index.keys_by_offer(offers.values())
    rows = index.load_keys(chain(*keys.values()))
    neighbours = _with_mates(set(chain(*_nearest(keys, rows).values())), offers)
    known = defaultdict(list)
    for offer in neighbours.values():
        known[str(offer.product_id)].append(index.record_of(offer))
    all_keys = set(chain(*keys.values(), *index.keys_by_offer(neighbours.values()).values()))
    counts = index.count_keys(
        all_keys, {pk: keys[pk] for pk in offers if not offers[pk].product_id}
    )
    new = [index.record_of(offer) for offer in offers.values()]
    apart, lessons = kept_apart([*offers, *neighbours]), learning.lessons_for(all_keys)
    plan = Plan(offers, match(new, known, apart, counts, lessons), neighbours)
    indexed = set(chain(*(row.offer_ids for row in rows.values())))
    return NearPlan(plan, keys, revision, indexed, apart)


def plan_apart(offer_id: int) -> NearPlan:
    """The plan for an offer to be a product of its own, and nobody's neighbour."""
    revision = current_revision()
    offers = Offer.objects.filter(is_pinned=False).in_bulk([offer_id])
    groups = [Group((str(pk),), products=(), probability=1, reasons=()) for pk in offers]
    plan = Plan(offers, Matching(groups, []), _with_mates((), offers))
    return NearPlan(plan, {offer_id: ()}, revision, apart=kept_apart([*offers, *plan.settled]))


def _nearest(keys: index.KeysByOffer, rows: Mapping[str, CandidateKey]) -> dict[int, list[int]]:
    counts = {key: row.count for key, row in rows.items()}
    nearest = {}
    for offer_id, own in keys.items() if rows else ():
        wanted = rarest_keys(own, counts)
        votes = index.nearest((rows[key] for key in wanted if key in rows), NEIGHBOURS)
        enough = NEAR_ENOUGH * max(votes.values(), default=0)
        nearest[offer_id] = [pk for pk in votes if votes[pk] >= enough]
    return nearest


def _with_mates(near: Iterable[int], offers: Mapping[int, Offer]) -> dict[int, Offer]:
    """The `near` offers, and all others that share a product with one of them or of `offers`."""
    product_ids = {offer.product_id for offer in offers.values()}
    for ids in batched(near, QUERY_SIZE):
        product_ids.update(Offer.objects.filter(pk__in=ids).values_list("product", flat=True))
    return {
        offer.pk: offer
        for ids in batched(product_ids - {None}, QUERY_SIZE)
        for offer in index.for_matching(Offer.objects.filter(product__in=ids))
        if offer.pk not in offers
    }
