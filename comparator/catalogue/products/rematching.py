"""Matching the whole catalogue at once, which gives one result in whatever order shops came."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from comparator.catalogue.locking import current_revision, restructuring, with_pauses
from comparator.catalogue.models import MatchingState, Offer, PendingOffer, Product
from comparator.catalogue.products import index, learning
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.products.merging import CARED_FOR
from comparator.catalogue.products.plans import Plan, apply, kept_apart
from comparator.matching import Lessons, match
from comparator.matching.brands import brand_keys, learn_brands

MOST_AT_ONCE = 150_000  # offers, which take about 2 GB
ALWAYS_UP_TO = 1000
SHARE_WORTH_IT = 0.1  # of the offers; the neighbours of so many are most of the catalogue
GROWTH = 1.25  # since the last time, after which the site has more to learn from


@dataclass
class WholePlan:
    plan: Plan
    brands: dict[str, str]
    revision: int


def is_worth_matching_all(waiting: int) -> bool:
    """A catalogue that an earlier matcher built is only rematched when its admin says so."""
    state = MatchingState.objects.first() or MatchingState()
    size = Offer.objects.all()[: MOST_AT_ONCE + 1].count()
    if state.awaits_rematch or size > MOST_AT_ONCE:
        return False
    is_much = waiting >= SHARE_WORTH_IT * size or size >= GROWTH * state.matched_together
    return size <= ALWAYS_UP_TO or is_much


def plan_all(changed_ids: Collection[int] = ()) -> WholePlan:
    """Offers that an admin placed stay, as do the unchanged ones of products that they named."""
    revision = current_revision()
    fixed = set(Product.objects.filter(CARED_FOR).values_list("pk", flat=True))
    everything = list(index.for_matching(Offer.objects.all()))
    listed = {offer.product_id for offer in everything if not offer.retired_at} - {None}
    offers, settled, known = {}, {}, defaultdict(list)
    for offer in everything:
        if offer.is_pinned or (offer.product_id in fixed and offer.pk not in changed_ids):
            settled[offer.pk] = offer
            known[str(offer.product_id)].append(index.record_of(offer))
        # Otherwise a shop's withdrawn listing would be the rival of the one that replaced it.
        elif not (offer.retired_at and offer.product_id in listed):
            offers[offer.pk] = offer
    new = [index.record_of(offer) for offer in offers.values()]
    lessons = Lessons(verdicts=learning.admins_verdicts())
    matching = match(new, known, kept_apart([*offers, *settled]), None, lessons)
    brands = learn_brands([*new, *(record for records in known.values() for record in records)])
    return WholePlan(Plan(offers, matching, settled), brands, revision)


def apply_all(whole: WholePlan, waiting_ids: Collection[int] = ()) -> bool:
    """Write the plan in short transactions. Returns False if an edit stopped that part way.

    Products are described anew, but for those of the offers that wait to be settled anyway.
    """
    plan, revision = whole.plan, whole.revision
    offers = [*plan.offers.values(), *plan.settled.values()]
    changed = _learn(whole, offers)
    is_complete = True
    for homes in with_pauses(plan.parts()):
        with restructuring() as state:
            if not (is_complete := state.revision == revision):
                break
            changed |= apply(plan, homes)
        revision += 1
    if is_complete:
        MatchingState.objects.update(matched_together=len(offers), awaits_rematch=False)
        # The index catches up with later offers by itself, when it is next needed.
        through = MatchingState.objects.values_list("indexed_through", flat=True).first() or 0
        index.add_in_batches([o for o in offers if o.pk in waiting_ids and o.pk <= through])
    described_later = PendingOffer.objects.values_list("offer__product", flat=True)
    describe_products(changed.difference(described_later))
    return is_complete


def _learn(whole: WholePlan, offers: list[Offer]) -> set[int]:
    """Store what the catalogue has taught. Returns the products whose brand that may change."""
    learning.store_words(whole.plan.matching.words)
    new_brands = learning.store_brands(whole.brands)
    unbranded = (offer for offer in offers if new_brands and offer.product_id and not offer.brand)
    renamed = (offer for offer in unbranded if not new_brands.isdisjoint(brand_keys(offer.name)))
    return set(filter(None, (offer.product_id for offer in renamed)))
