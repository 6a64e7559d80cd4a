"""Families: products that differ only in size, pack or a like option.

Each offer has keys that its other sizes share: its page, and its title without the size. Products
are one family when keys connect them, so a matched product joins two shops' ranges.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator

from comparator.catalogue.models import FamilyKey, Offer, Product
from comparator.catalogue.models.offers import with_size
from comparator.core.batches import batched
from extraction.titles.sizes import split_size
from extraction.titles.words import fold, words

BATCH_SIZE = 2000
MAX_SIZE_LENGTH = 100
# Fewer words, such as "Whole Milk", name a kind of goods, and only within one shop a product.
FEWEST_TELLING_WORDS = 3


def size_of(offer: Offer) -> str:
    """What sets the offer apart from its other sizes, as a shopper would pick it."""
    options = [value for value in offer.variant.split(" / ") if value != offer.colour]
    return (" / ".join(options) or split_size(offer.sized_name).size)[:MAX_SIZE_LENGTH]


def regroup_families(product_ids: list[int]) -> dict[int, int | None]:
    """Store these products' keys. Returns the new family of each product that must change."""
    changed = _store_keys(product_ids)
    families = Product.objects.filter(pk__in=changed).exclude(family=None).values("family")
    former_members = Product.objects.filter(family__in=families).values_list("pk", flat=True)
    wanted = {
        pk: min(members) if len(members) > 1 else None
        for members in _connected({*changed, *former_members})
        for pk in members
    }
    return {
        pk: wanted[pk]
        for ids in batched(wanted, BATCH_SIZE)
        for pk, family in Product.objects.filter(pk__in=ids).values_list("pk", "family")
        if family != wanted[pk]
    }


def _keys(product_ids: list[int]) -> Iterator[tuple[int, int]]:
    """Each product with each key of its offers."""
    offers = Offer.objects.current().filter(product__in=product_ids)
    columns = ("product", "shop", "page_key", "options", "name", "size", "brand", "condition")
    for offer in offers.values_list(*columns, named=True):
        if offer.page_key and offer.options:
            yield offer.product, _hashed(str(offer.shop), offer.page_key)
        size, own_words = split_size(with_size(offer.name, offer.size))
        if size and own_words:
            shared = own_words.union(words(fold(offer.brand)))
            is_telling = offer.brand or len(shared) >= FEWEST_TELLING_WORDS
            shop = "" if is_telling else str(offer.shop)
            yield offer.product, _hashed(shop, offer.condition, *sorted(shared))


def _hashed(*parts: str) -> int:
    digest = hashlib.blake2b("\n".join(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _store_keys(product_ids: list[int]) -> set[int]:
    """Returns the products whose keys changed."""
    wanted = set(_keys(product_ids))
    rows = FamilyKey.objects.filter(product__in=product_ids).values_list("product", "key", "pk")
    stored = {(product, key): pk for product, key, pk in rows}
    for outdated in batched((stored[pair] for pair in stored.keys() - wanted), BATCH_SIZE):
        FamilyKey.objects.filter(pk__in=outdated).delete()
    added = sorted(wanted - stored.keys())
    FamilyKey.objects.bulk_create(FamilyKey(product_id=pk, key=key) for pk, key in added)
    return {pk for pk, _ in wanted ^ stored.keys()}


def _connected(seeds: set[int]) -> Iterator[set[int]]:
    """The groups that these products form with all that their keys lead to."""
    keys_of: dict[int, set[int]] = defaultdict(set)
    holders: dict[int, set[int]] = {}
    reached, waiting = set(seeds), seeds
    while waiting:
        for product, key in _rows("product", waiting):
            keys_of[product].add(key)
        new_keys = {key for product in waiting for key in keys_of[product]} - holders.keys()
        waiting = set()
        for product, key in _rows("key", new_keys):
            holders.setdefault(key, set()).add(product)
            waiting.add(product)
        waiting -= reached
        reached |= waiting
    while reached:
        group = [reached.pop()]
        for product in group:  # which grows meanwhile
            for key in keys_of[product]:
                joining = holders.pop(key, set()) & reached
                reached -= joining
                group += joining
        yield set(group)


def _rows(column: str, values: Iterable[int]) -> Iterator[tuple[int, int]]:
    for batch in batched(values, BATCH_SIZE):
        yield from FamilyKey.objects.filter(**{f"{column}__in": batch}).values_list(
            "product", "key"
        )
