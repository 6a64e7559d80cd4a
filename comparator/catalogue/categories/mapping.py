"""Mapping shops' own categories into the tree, by their names and the products they share."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet

from comparator.catalogue.categories import names, tree
from comparator.catalogue.cleaning import PATH_SEPARATOR
from comparator.catalogue.locking import lock_offers, restructuring
from comparator.catalogue.models import Category, Offer, PendingOffer, ShopCategory

SAMPLE_SIZE = 300
LEAST_SHARED_PRODUCTS = 3
LEAST_AGREEMENT = 0.8


def map_shop_categories(offers: QuerySet[Offer]) -> None:
    """Tie these offers to the tree, which grows or folds as they require."""
    with restructuring():
        rows = offers.values_list("pk", "shop", "category_path", "shop_category").order_by("pk")
        by_path: dict[tuple[int, str], dict[int, int | None]] = defaultdict(dict)
        for pk, shop_id, path, shop_category_id in rows.exclude(category_path=""):
            by_path[shop_id, path][pk] = shop_category_id
        lock_offers(pk for members in by_path.values() for pk in members)
        grower = _Grower()
        for (shop_id, path), members in by_path.items():
            mapped = grower.shop_category(shop_id, path)
            if moved := [pk for pk in members if members[pk] != (mapped and mapped.pk)]:
                Offer.objects.filter(pk__in=moved).update(shop_category=mapped)
    for category_id in sorted(
        set(offers.values_list("shop_category__category", flat=True)) - {None}
    ):
        _fold_twin(category_id)


def pin_shop_category(shop_category: ShopCategory, category: Category) -> None:
    """An admin's own mapping. The products follow when the catalogue next settles."""
    with restructuring():
        ShopCategory.objects.filter(pk=shop_category.pk).update(category=category, is_pinned=True)
        offer_ids = shop_category.offers.values_list("pk", flat=True)
        pending = (PendingOffer(offer_id=pk, needs_matching=False) for pk in offer_ids)
        PendingOffer.objects.bulk_create(pending, batch_size=1000)


class _Grower:
    """Finds a path's place by name, and adds to the tree only what it lacks."""

    def __init__(self) -> None:
        self._by_name: dict[names.NameKey, list[list[Category]]] = defaultdict(list)
        for line in tree.paths().values():
            self._by_name[names.name_key(line[-1].name)].append(line)

    def shop_category(self, shop_id: int, path: str) -> ShopCategory | None:
        steps = names.meaningful(path.split(PATH_SEPARATOR))
        known = ShopCategory.objects.filter(shop=shop_id, path=path).first()
        if known or not steps:
            return known
        line = self._place(shop_id, steps)
        return ShopCategory.objects.create(shop_id=shop_id, path=path, category=line[-1])

    def _place(self, shop_id: int, steps: Sequence[str]) -> list[Category]:
        *above, name = steps
        namesakes = self._by_name[names.name_key(name)]
        elsewhere = [line for line in namesakes if self._is_same(shop_id, steps, line)]
        if len(elsewhere) == 1:
            return elsewhere[0]
        parents = self._place(shop_id, above) if above else []
        line = next((line for line in namesakes if line[:-1] == parents), None)
        if line is None:
            parent = parents[-1] if parents else None
            line = [*parents, Category.objects.create(name=name[:200], parent=parent)]
            namesakes.append(line)
        return line

    def _is_same(self, shop_id: int, steps: Sequence[str], line: list[Category]) -> bool:
        """Whether a namesake under other parents is this very category."""
        if not names.stands_alone(steps[-1]):
            return False
        if names.audience(steps) != names.audience(category.name for category in line):
            return False
        # A shop that files one name under two parents means two things by it.
        own_paths = line[-1].shop_categories.filter(shop=shop_id).values_list("path", flat=True)
        ours = set(steps)
        others = (set(names.meaningful(path.split(PATH_SEPARATOR))) for path in own_paths)
        return all(ours <= theirs or theirs <= ours for theirs in others)


def _fold_twin(category_id: int) -> None:
    """Merge a category with another, if other shops file the same products there and vice versa."""
    twin_id = _twin(category_id)
    if twin_id is None or _twin(twin_id) != category_id:
        return
    with restructuring():
        pair = list(Category.objects.filter(pk__in=(category_id, twin_id)))
        if len(pair) == 2:
            keep, other = sorted(pair, key=lambda category: (not category.is_edited, category.pk))
            if _may_fold(keep, other):
                tree.merge_categories(keep, other)
                tree.prune(other.parent)


def _twin(category_id: int) -> int | None:
    """Where the shops that do not use this category put most of its products."""
    filed = Offer.objects.filter(shop_category__category=category_id, product__isnull=False)
    sample = list(filed.values_list("product", flat=True)[:SAMPLE_SIZE])
    users = ShopCategory.objects.filter(category=category_id).values("shop")
    mates = Offer.objects.filter(product__in=sample, shop_category__isnull=False)
    rows = set(
        mates.exclude(shop__in=users).values_list("shop_category__category", "shop", "product")
    )
    shared = Counter(category for category, _ in {(row[0], row[2]) for row in rows})
    for twin_id, products in shared.most_common(1):
        shops = {shop for category, shop, _ in rows if category == twin_id}
        filings = [category for category, shop, _ in rows if shop in shops]
        agreement = filings.count(twin_id) / len(filings)
        if products >= LEAST_SHARED_PRODUCTS and agreement >= LEAST_AGREEMENT:
            return twin_id
    return None


def _may_fold(keep: Category, other: Category) -> bool:
    lines = tree.paths()
    is_nested = keep in lines[other.pk] or other in lines[keep.pk]
    is_admins = other.is_edited or other.shop_categories.filter(is_pinned=True).exists()
    return not (is_nested or is_admins)
