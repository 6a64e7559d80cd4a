"""Joining shops' categories through the products that they share.

A category *holds* another when the shops that use it file most of the other's products there.
Two that hold each other become one, and a top category moves below a wider one that holds it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef

from comparator.catalogue.categories import tree
from comparator.catalogue.categories.names import is_narrower, name_key
from comparator.catalogue.locking import restructuring
from comparator.catalogue.models import Category, Offer, ShopCategory
from extraction.titles.words import fold, words

SAMPLE_SIZE = 300
LEAST_SHARED_PRODUCTS = 3
LEAST_SHARED_WITH_LIKE_NAMES = 2  # `Kettles` and `Electric Kettles`
LEAST_AGREEMENT = 0.8
# A title is like the shared ones if they have this share of its words,
LEAST_KNOWN_WORDS = 1 / 3
# and they stand for the whole category if this share of its titles is like them.
LEAST_LIKE_TITLES = 0.7


def join_categories(category_ids: Collection[int]) -> None:
    """Look at these categories, those above them, and the top ones that share their products."""
    view = _Tree()
    own = {pk for leaf in category_ids if leaf in view.categories for pk in view.line(leaf)}
    tops = {top for pk in own for top in view.overlap(pk).tops} - own
    for pk in [*sorted(own, key=lambda pk: (view.depth(pk), pk)), *sorted(tops)]:
        # One join can make room for the next, when three shops have three names.
        while pk in view.categories and _join(pk, view):
            view = _Tree()


@dataclass(frozen=True)
class _Overlap:
    holders: dict[int, set[int]]  # each category that holds this one, with the shared products
    shops: set[int]  # that use this category
    tops: set[int]  # the top categories in which other shops file its products


class _Tree:
    """The tree as it stands, and what has been read about it."""

    def __init__(self) -> None:
        self.categories = Category.objects.in_bulk()
        self._parents = {pk: category.parent_id for pk, category in self.categories.items()}
        self._overlaps: dict[int, _Overlap] = {}

    def line(self, pk: int) -> list[int]:
        return tree.ancestor_ids(pk, self._parents)

    def depth(self, pk: int) -> int:
        return len(self.line(pk))

    def overlap(self, pk: int) -> _Overlap:
        if pk not in self._overlaps:
            self._overlaps[pk] = self._read_overlap(pk)
        return self._overlaps[pk]

    def _read_overlap(self, pk: int) -> _Overlap:
        branch = tree.descendant_ids(pk)
        own = ShopCategory.objects.filter(category__in=branch)
        shops = set(own.values_list("shop", flat=True))
        # Where an admin sent a shop's category says nothing of what the shop means by it.
        filed = Offer.objects.filter(shop_category__is_pinned=False)
        theirs = filed.filter(shop_category__category__isnull=False).exclude(shop__in=shops)
        ours = filed.filter(shop_category__category__in=branch)
        shared = ours.filter(Exists(theirs.filter(product=OuterRef("product"))))
        sample = set(shared.values_list("product", flat=True)[:SAMPLE_SIZE])
        rows = theirs.filter(product__in=sample)
        filings = set(rows.values_list("shop_category__category", "shop", "product"))
        by_shop = Counter(shop for _, shop, _ in filings)
        within = defaultdict(list)
        for category_id, shop, product in filings:
            for above in set(self.line(category_id)) - set(self.line(pk)):
                within[above].append((shop, product))
        holders = {}
        for other, pairs in within.items():
            products = {product for _, product in pairs}
            agreement = len(pairs) / sum(by_shop[shop] for shop in {shop for shop, _ in pairs})
            if agreement >= LEAST_AGREEMENT and len(products) >= self._least_shared(pk, other):
                holders[other] = products
        return _Overlap(holders, shops, {self.line(other)[-1] for other in within})

    def _least_shared(self, one: int, other: int) -> int:
        if other not in self.categories:  # made meanwhile
            return SAMPLE_SIZE + 1
        ours, theirs = (name_key(self.categories[pk].name) for pk in (one, other))
        are_alike = ours <= theirs or theirs <= ours
        return LEAST_SHARED_WITH_LIKE_NAMES if are_alike else LEAST_SHARED_PRODUCTS


def _join(pk: int, view: _Tree) -> bool:
    """Whether the tree changed."""
    holders, own = view.overlap(pk).holders, view.categories[pk]
    # Top categories meet at the top, so that their subcategories become siblings.
    by_level = sorted(holders, key=lambda other: (abs(view.depth(other) - view.depth(pk)), other))
    covered = [other for other in by_level if _stand_for(holders[other], own)]
    if not covered or _is_brand(own):
        return False
    wider = []
    for other in (view.categories[other] for other in covered):
        if _is_brand(other):
            continue
        theirs = view.overlap(other.pk)
        if pk not in theirs.holders or not _stand_for(theirs.holders[pk], other):
            if not is_narrower(other.name, than=own.name):
                wider.append(other)
        elif _are_twins(pk, other.pk, view) and _merge(own, other):
            return True
    narrowest = max(wider, key=lambda other: view.depth(other.pk), default=None)
    return narrowest is not None and _move_below(own, narrowest)


def _are_twins(one: int, other: int, view: _Tree) -> bool:
    """Not if a shop uses both, or if one is really the twin of a category below the other."""
    if view.overlap(one).shops & view.overlap(other).shops:
        return False
    return not any(
        len(tree.descendant_ids(leaf)) == 1
        and any(upper in view.line(holder)[1:] for holder in view.overlap(leaf).holders)
        for leaf, upper in ((one, other), (other, one))
    )


def _stand_for(product_ids: set[int], category: Category) -> bool:
    """Whether these products are typical of a category, and not just one corner of it.

    All that a kettle shop shares with another shop's Gadgets is kettles, but the two differ.
    """
    offers = Offer.objects.filter(shop_category__category__in=tree.descendant_ids(category.pk))
    shared = offers.filter(product__in=product_ids).values_list("name", flat=True)
    known = set().union(*map(_plain_words, shared[:SAMPLE_SIZE]))
    # Spread over the whole category, as offers are often stored one kind after another.
    step = offers.count() // SAMPLE_SIZE + 1
    names = offers.alias(place=F("pk") % step).filter(place=0).values_list("name", flat=True)
    titles = list(map(_plain_words, names))
    like = sum(len(title & known) >= LEAST_KNOWN_WORDS * len(title) for title in titles)
    return like >= LEAST_LIKE_TITLES * len(titles)


def _plain_words(title: str) -> set[str]:
    return {word for word in words(fold(title)) if word.isalpha()}


def _is_brand(category: Category) -> bool:
    """A maker's shelf may share every product with a kind of goods, and still is not that kind."""
    brands = Offer.objects.filter(shop_category__category=category).values_list("product__brand")
    keys = [name_key(brand or "") for (brand,) in brands[:SAMPLE_SIZE]]
    return 2 * keys.count(name_key(category.name)) > len(keys)


def _merge(one: Category, other: Category) -> bool:
    with restructuring():
        pair = Category.objects.filter(pk__in=(one.pk, other.pk)).order_by("-is_edited", "pk")
        if len(pair) < 2 or pair[1].is_edited or _has_pin(pair[1]):
            return False
        keep, gone = pair
        if keep.pk in tree.descendant_ids(gone.pk):
            return False
        tree.remove(gone, keep)
        tree.prune(gone.parent_id, keep)
        return True


def _move_below(category: Category, parent: Category) -> bool:
    with restructuring():
        free = Category.objects.filter(pk=category.pk, parent=None, is_edited=False).first()
        is_possible = Category.objects.filter(pk=parent.pk).exists()
        if not free or not is_possible or parent.pk in tree.descendant_ids(free.pk):
            return False
        tree.remember(free.pk, free)
        free.parent = parent
        free.save()
        return True


def _has_pin(category: Category) -> bool:
    return category.shop_categories.filter(is_pinned=True).exists()
