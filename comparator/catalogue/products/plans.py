"""What the matcher proposes for some offers, and writing that to the catalogue."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from comparator.catalogue.locking import lock_offers
from comparator.catalogue.models import KeptApart, Offer, Product, UnsurePair
from comparator.catalogue.products.merging import absorb, move_offers, survivor
from comparator.catalogue.summaries import refresh_summaries
from comparator.core.batches import batched
from comparator.matching import Matching, Pair

QUERY_SIZE = 2000
LEAST_HARM = 0.1  # of a missed match at one price, as a share of the price
MOST_HARM = 0.5


@dataclass(frozen=True)
class Home:
    """Offers that are one product, and the present products that it continues."""

    offers: list[Offer]
    products: set[int]


@dataclass
class Plan:
    offers: dict[int, Offer]  # those to be given a product
    matching: Matching
    settled: Mapping[int, Offer] = field(default_factory=dict)  # those that stay where they are

    @cached_property
    def homes(self) -> list[Home]:
        """A product with no settled offer goes with most of its offers, or else the oldest."""
        homes = [
            Home([self.offers[int(pk)] for pk in group.records], set(map(int, group.products)))
            for group in self.matching.groups
        ]
        homes.sort(key=lambda home: min(offer.pk for offer in home.offers))
        claims = Counter((o.product_id, at) for at, home in enumerate(homes) for o in home.offers)
        taken = {None, *(offer.product_id for offer in self.settled.values())}
        for (product_id, at), _ in claims.most_common():
            if product_id is not None and product_id not in taken:
                taken.add(product_id)
                homes[at].products.add(product_id)
        return homes

    def changed_homes(self) -> Iterator[Home]:
        for home in self.homes:
            if len(home.products) != 1 or any(
                o.product_id not in home.products for o in home.offers
            ):
                yield home


def kept_apart(offer_ids: Collection[int]) -> list[tuple[str, str]]:
    return [
        (str(first), str(second))
        for ids in batched(offer_ids, QUERY_SIZE)
        for first, second in KeptApart.objects.filter(first__in=ids).values_list("first", "second")
    ]


def apply(plan: Plan) -> set[int]:
    """Call it inside `restructuring`. Returns the products to describe anew."""
    homes = list(plan.changed_homes())
    former = {offer.product_id for home in homes for offer in home.offers if offer.product_id}
    products = Product.objects.in_bulk(former.union(*(home.products for home in homes)))
    settled = [pk for pk, offer in plan.settled.items() if offer.product_id in products]
    confidences = _changed_confidences(plan)
    lock_offers({*(offer.pk for home in homes for offer in home.offers), *settled, *confidences})
    kept = [
        survivor([products[pk] for pk in home.products])
        if home.products
        else Product(name=home.offers[0].name)
        for home in homes
    ]
    Product.objects.bulk_create([product for product in kept if product.pk is None], QUERY_SIZE)
    moves = ((o, keep.pk) for home, keep in zip(homes, kept, strict=True) for o in home.offers)
    move_offers({offer.pk: target for offer, target in moves if offer.product_id != target})
    for home, keep in zip(homes, kept, strict=True):
        if others := [products[pk] for pk in home.products - {keep.pk}]:
            absorb(keep, others)
            former.update(home.products)
    _store_confidences(confidences)
    _queue_unsure(plan)
    refresh_summaries(former)  # at once, since they may name an offer that has just left
    reassessed = filter(None, (plan.offers[pk].product_id for pk in confidences))
    return {*products, *(product.pk for product in kept), *reassessed}


def _changed_confidences(plan: Plan) -> dict[int, float]:
    wanted = {pk: round(plan.matching.confidence.get(str(pk), 1), 2) for pk in plan.offers}
    return {pk: value for pk, value in wanted.items() if value != plan.offers[pk].match_confidence}


def _store_confidences(confidences: Mapping[int, float]) -> None:
    offers_at = defaultdict(list)
    for pk, value in confidences.items():
        offers_at[value].append(pk)
    for value, offer_ids in offers_at.items():
        for ids in batched(offer_ids, QUERY_SIZE):
            Offer.objects.filter(pk__in=ids).update(match_confidence=value)


def _queue_unsure(plan: Plan) -> None:
    matched_before = (pk for pk, offer in plan.offers.items() if offer.product_id)
    for ids in batched(matched_before, QUERY_SIZE):
        UnsurePair.objects.filter(first__in=ids).delete()
        UnsurePair.objects.filter(second__in=ids).delete()
    offers = {**plan.settled, **plan.offers}
    rows = [_question(pair, offers) for pair in plan.matching.unsure]
    UnsurePair.objects.bulk_create(rows, QUERY_SIZE, ignore_conflicts=True)


def _question(pair: Pair, offers: Mapping[int, Offer]) -> UnsurePair:
    """Its harm is the saving that shoppers can be expected to miss while the two stay apart."""
    first, second = (offers[pk] for pk in sorted((int(pair.first), int(pair.second))))
    saving = 0.0
    if first.price and second.price and first.currency == second.currency:
        saving = float(1 - min(first.price, second.price) / max(first.price, second.price))
    are_rivals = first.shop_id != second.shop_id
    return UnsurePair(
        first_id=first.pk,
        second_id=second.pk,
        probability=pair.probability,
        harm=pair.probability * min(LEAST_HARM + saving * are_rivals, MOST_HARM),
        reasons=pair.reasons,
        words=pair.words,
    )
