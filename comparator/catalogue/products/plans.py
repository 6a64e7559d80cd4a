"""What the matcher proposes for some offers, and writing that to the catalogue."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from comparator.catalogue.locking import lock_offers
from comparator.catalogue.models import KeptApart, Offer, Product, UnsurePair
from comparator.catalogue.products.merging import absorb, move_offers, survivor
from comparator.catalogue.summaries import refresh_summaries
from comparator.core.batches import batched
from comparator.core.updates import update_each
from comparator.matching import Matching, Pair

QUERY_SIZE = 2000
GROUPS_AT_ONCE = 500
LEAST_HARM = 0.1  # of a missed match at one price, as a share of the price
MOST_HARM = 0.5


@dataclass(frozen=True)
class Home:
    """Offers that are one product, and the present products that it continues."""

    offers: list[Offer]
    products: set[int]

    @property
    def is_changed(self) -> bool:
        stays = all(offer.product_id in self.products for offer in self.offers)
        return len(self.products) != 1 or not stays

    @property
    def touched_products(self) -> set[int]:
        return self.products.union(filter(None, (offer.product_id for offer in self.offers)))


@dataclass
class Plan:
    offers: dict[int, Offer]  # those to be given a product
    matching: Matching
    settled: dict[int, Offer] = field(default_factory=dict)  # those that stay where they are
    written: set[int] = field(default_factory=set)  # the offers that `apply` has dealt with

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

    @cached_property
    def unsure_by_offer(self) -> dict[int, list[Pair]]:
        pairs = defaultdict(list)
        for pair in self.matching.unsure:
            pairs[int(pair.first)].append(pair)
            pairs[int(pair.second)].append(pair)
        return dict(pairs)

    def linked_homes(self) -> Iterator[list[Home]]:
        """Homes that exchange offers. Writing only some of them would leave a wrong match."""
        by_product = defaultdict(list)
        for at, home in enumerate(self.homes):
            for product_id in home.touched_products:
                by_product[product_id].append(at)
        seen: set[int] = set()
        for start in range(len(self.homes)):
            linked = {start} - seen
            waiting = list(linked)
            while waiting:
                for product_id in self.homes[waiting.pop()].touched_products:
                    found = set(by_product.pop(product_id, ())) - linked
                    linked |= found
                    waiting += found
            if linked:
                seen |= linked
                yield [self.homes[at] for at in sorted(linked)]

    def parts(self) -> Iterator[list[Home]]:
        """The homes, in parts that are each quick to write."""
        for groups in batched(self.linked_homes(), GROUPS_AT_ONCE):
            yield [home for linked in groups for home in linked]


def kept_apart(offer_ids: Collection[int]) -> list[tuple[str, str]]:
    return [
        (str(first), str(second))
        for ids in batched(offer_ids, QUERY_SIZE)
        for first, second in KeptApart.objects.filter(first__in=ids).values_list("first", "second")
    ]


def apply(plan: Plan, part: list[Home]) -> set[int]:
    """Write these homes, inside `restructuring`. Returns the products to describe anew."""
    offers = [offer for home in part for offer in home.offers]
    homes = [home for home in part if home.is_changed]
    former = {offer.product_id for home in homes for offer in home.offers if offer.product_id}
    products = Product.objects.in_bulk(former.union(*(home.products for home in homes)))
    settled = [pk for pk, offer in plan.settled.items() if offer.product_id in products]
    confidences = _changed_confidences(plan, offers)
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
    update_each(Offer, "match_confidence", confidences)
    plan.written.update(offer.pk for offer in offers)
    _queue_unsure(plan, offers)
    refresh_summaries(former)  # at once, since they may name an offer that has just left
    reassessed = filter(None, (plan.offers[pk].product_id for pk in confidences))
    return {*products, *(product.pk for product in kept), *reassessed}


def _changed_confidences(plan: Plan, offers: list[Offer]) -> dict[int, float]:
    wanted = ((o, round(plan.matching.confidence.get(str(o.pk), 1), 2)) for o in offers)
    return {offer.pk: value for offer, value in wanted if value != offer.match_confidence}


def _queue_unsure(plan: Plan, offers: list[Offer]) -> None:
    """A pair waits until both its offers have their products."""
    for ids in batched((offer.pk for offer in offers if offer.product_id), QUERY_SIZE):
        UnsurePair.objects.filter(first__in=ids).delete()
        UnsurePair.objects.filter(second__in=ids).delete()
    known = ChainMap(plan.offers, plan.settled)
    pairs = {(p.first, p.second): p for o in offers for p in plan.unsure_by_offer.get(o.pk, ())}
    rows = [
        _question(pair, known)
        for ids, pair in pairs.items()
        if all(pk in plan.written or pk in plan.settled for pk in map(int, ids))
    ]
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
