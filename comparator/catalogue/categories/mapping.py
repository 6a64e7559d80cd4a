"""Mapping shops' own categories into the tree, by their names."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from comparator.catalogue.categories import names, tree
from comparator.catalogue.cleaning import PATH_SEPARATOR
from comparator.catalogue.locking import lock_offers, restructuring
from comparator.catalogue.models import Category, FormerCategory, Offer, ShopCategory


def map_shop_categories(offers: QuerySet[Offer]) -> set[int]:
    """Tie these offers to the tree, which grows as they require. Returns their categories' ids."""
    with restructuring():
        rows = offers.values_list("pk", "shop", "category_path", "shop_category").order_by("pk")
        by_path: dict[tuple[int, str], dict[int, int | None]] = defaultdict(dict)
        for pk, shop_id, path, shop_category_id in rows.exclude(category_path=""):
            by_path[shop_id, path][pk] = shop_category_id
        lock_offers(pk for members in by_path.values() for pk in members)
        grower, category_ids = _Grower(), set()
        for (shop_id, path), members in by_path.items():
            mapped = grower.shop_category(shop_id, path)
            if moved := [pk for pk in members if members[pk] != (mapped and mapped.pk)]:
                Offer.objects.filter(pk__in=moved).update(shop_category=mapped)
            if mapped and mapped.category_id:
                category_ids.add(mapped.category_id)
        return category_ids


class _Place(NamedTuple):
    """Where a name stands or stood in the tree, and the category that it now leads to."""

    names: list[str]
    parent_id: int | None
    category_id: int | None


class _Grower:
    """Finds a path's place by name, and adds to the tree only what it lacks."""

    def __init__(self) -> None:
        self._places: dict[names.NameKey, list[_Place]] = defaultdict(list)
        present = (
            _Place([step.name for step in line], line[-1].parent_id, pk)
            for pk, line in tree.paths().items()
        )
        former = FormerCategory.objects.order_by("-pk").values_list("names", "parent", "category")
        for place in (*present, *(_Place(*row) for row in former if row[0])):
            self._places[names.name_key(place.names[-1])].append(place)

    def shop_category(self, shop_id: int, path: str) -> ShopCategory | None:
        known = ShopCategory.objects.filter(shop=shop_id, path=path).first()
        if known or not names.meaningful(path.split(PATH_SEPARATOR)):
            return known
        category_id = self._place(shop_id, path.split(PATH_SEPARATOR))
        return ShopCategory.objects.create(shop_id=shop_id, path=path, category_id=category_id)

    def _place(self, shop_id: int, path: Sequence[str]) -> int | None:
        if not path:
            return None
        pinned = ShopCategory.objects.filter(shop=shop_id, is_pinned=True)
        if by_admin := pinned.filter(path=PATH_SEPARATOR.join(path)).first():
            return by_admin.category_id
        *above, name = path
        if not names.meaningful([name]):
            return self._place(shop_id, above)
        steps, namesakes = names.meaningful(path), self._places[names.name_key(name)]
        elsewhere = {p.category_id for p in namesakes if self._is_same(shop_id, steps, p)}
        if len(elsewhere) == 1:
            return elsewhere.pop() or self._place(shop_id, above)
        parent_id = self._place(shop_id, above)
        place = next((place for place in namesakes if place.parent_id == parent_id), None)
        if place is None:
            new = Category.objects.create(name=names.readable(name)[:200], parent_id=parent_id)
            place = _Place(steps, parent_id, new.pk)
            namesakes.append(place)
        return place.category_id

    def _is_same(self, shop_id: int, steps: Sequence[str], place: _Place) -> bool:
        """Whether a namesake under other parents is this very category."""
        if not names.stands_alone(steps[-1]):
            return False
        if names.audience(steps) != names.audience(place.names):
            return False
        # A shop that files one name under two parents means two things by it.
        own = ShopCategory.objects.filter(category=place.category_id, shop=shop_id)
        paths = (path.split(PATH_SEPARATOR) for path in own.values_list("path", flat=True))
        namesakes = (path for path in map(names.meaningful, paths) if path[-1:] == steps[-1:])
        ours = set(steps)
        return all(ours <= theirs or theirs <= ours for theirs in map(set, namesakes))
