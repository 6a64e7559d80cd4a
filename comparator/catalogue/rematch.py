"""Rematching an existing site, with a preview of what would change."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

from django.utils import timezone

from comparator.catalogue.doubts import Price
from comparator.catalogue.locking import restructuring
from comparator.catalogue.models import Offer, Product, Rematch
from comparator.catalogue.products import assigning, index, rematching
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.products.merging import CARED_FOR
from comparator.catalogue.products.neighbours import plan_among_neighbours
from comparator.catalogue.products.plans import Plan
from comparator.catalogue.settling import settle
from comparator.core.batches import batched
from comparator.core.locks import exclusive
from comparator.shops.models import Shop

EXAMPLES = 50  # of each kind of change
OFFERS_SHOWN = 6
ATTEMPTS = 3
PRODUCTS_AT_ONCE = 1000  # of a catalogue that is too large to match whole

Example = list[list[str]]  # groups of offers, each in words


class Interrupted(Exception):
    def __str__(self) -> str:
        return "Products were edited again and again while matching ran. Please try again."


@dataclass
class Changes:
    offers: int = 0
    joins: int = 0  # products that gain offers of another
    splits: int = 0  # products that lose offers
    join_examples: list[Example] = field(default_factory=list)
    split_examples: list[Example] = field(default_factory=list)

    def add(self, plan: Plan) -> None:
        staying = defaultdict(list)
        for offer in plan.settled.values():
            staying[offer.product_id].append(offer)
        parts: dict[int, list[list[Offer]]] = defaultdict(list)
        joins = []
        for home in plan.homes:
            origins = {pk: list(staying[pk]) for pk in home.products if pk in staying}
            for offer in home.offers:
                if offer.product_id:
                    origins.setdefault(offer.product_id, []).append(offer)
            for pk, offers in origins.items():
                parts[pk].append(offers)
            if len(origins) > 1:
                joins.append(list(origins.values()))
        splits = []
        for pk, own in parts.items():
            is_left_behind = staying[pk] and not any(staying[pk][0] in part for part in own)
            if len(groups := [staying[pk], *own] if is_left_behind else own) > 1:
                splits.append(groups)
        self.offers += len(plan.offers)
        self.joins, self.splits = self.joins + len(joins), self.splits + len(splits)
        self.join_examples += _in_words(joins[: EXAMPLES - len(self.join_examples)])
        self.split_examples += _in_words(splits[: EXAMPLES - len(self.split_examples)])


def rematch(dry_run: bool = False) -> Changes:
    """Match every offer afresh. What an admin placed, named or kept apart stays as it is."""
    settle()
    with exclusive("settle"):
        if Offer.objects.count() > rematching.MOST_AT_ONCE:
            return _rematch_in_parts(dry_run)
        for _ in range(ATTEMPTS):
            whole, changes = rematching.plan_all(), Changes()
            changes.add(whole.plan)
            if dry_run or rematching.apply_all(whole):
                return changes
    raise Interrupted


def run_asked_rematch() -> None:
    """Do what the admin's button asked for. One caller at a time."""
    asked = Rematch.objects.filter(finished_at=None).order_by("pk").first()
    if asked is None:
        return
    asked.error = "The rematch failed. The site's log says why."
    try:
        asked.changes, asked.error = asdict(rematch(asked.is_preview)), ""
    except Interrupted as error:
        asked.error = str(error)
    finally:
        asked.finished_at = timezone.now()
        asked.save()
        Rematch.objects.filter(pk__lt=asked.pk).delete()


def _rematch_in_parts(dry_run: bool) -> Changes:
    changes = Changes()
    index.catch_up_index()
    for offer_ids in _parts():
        changes.add(plan_among_neighbours(offer_ids).plan)
        if not dry_run:
            describe_products(assigning.rematch_offers(offer_ids))
    if not dry_run:
        with restructuring() as state:
            state.awaits_rematch = False
            state.save()
    return changes


def _parts() -> Iterator[list[int]]:
    free = Product.objects.exclude(CARED_FOR).order_by("pk")
    for ids in batched(list(free.values_list("pk", flat=True)), PRODUCTS_AT_ONCE):
        yield list(Offer.objects.filter(product__in=ids).values_list("pk", flat=True))


def _in_words(examples: list[list[list[Offer]]]) -> list[Example]:
    shop_ids = {offer.shop_id for groups in examples for group in groups for offer in group}
    shops = Shop.objects.in_bulk(shop_ids)

    def line(offer: Offer) -> str:
        price = f", {Price.of(offer)}" if offer.price else ""
        return f"{offer.sized_name} ({shops.get(offer.shop_id, '?')}{price})"

    return [[[*map(line, group[:OFFERS_SHOWN])] for group in groups] for groups in examples]
