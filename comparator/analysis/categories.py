"""Category analysis: the tree with counts, the spread of prices, the best value and the shops."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from math import ceil
from statistics import median
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from comparator.analysis.current import read_summaries
from comparator.analysis.families import one_per_family
from comparator.analysis.models import ALL, BandTally, ShopTally
from comparator.analysis.reviews import PRIOR_RATING, PRIOR_REVIEWS
from comparator.analysis.search.filtering import ProductFilter, find_products
from comparator.analysis.standings import Standing, read_standings
from comparator.analysis.tallies import BAND_EDGES, catch_up_tallies
from comparator.catalogue.categories.tree import descendant_ids
from comparator.catalogue.models import Category, ProductSummary
from comparator.catalogue.rates import site_currency
from comparator.core.batches import batched

MAX_BANDS = 8
MAX_STANDINGS = 20
MOST_SOLD = 12
VALUE_CANDIDATES = 200
BEST_VALUES = 4
GOOD_RATING = 4.0


@dataclass(frozen=True)
class CategoryNode:
    id: int
    name: str
    products: int  # with those of its descendants
    children: list["CategoryNode"]


@dataclass(frozen=True)
class PriceBand:
    low: Decimal
    high: Decimal  # the first price that is not in it
    products: int


@dataclass(frozen=True)
class CategoryAnalysis:
    category: Category | None  # None is the whole catalogue
    currency: str
    children: list[CategoryNode]
    products: int
    compared: int  # those that can be bought in two shops or more
    bands: list[PriceBand]  # of each product's cheapest offer
    most_sold: list[ProductSummary]  # by the most shops
    best_value: list[ProductSummary]
    standings: list[Standing]  # the first MAX_STANDINGS


class _Candidate(NamedTuple):
    pk: int
    category: int | None
    total: Decimal | None
    rating: float | None
    review_count: int
    family: int | None


def largest_categories(most: int) -> list[CategoryNode]:
    """The top ones, and then those below them while there is room. They come without children."""
    catch_up_tallies()
    chosen: list[CategoryNode] = []
    level = _counted(Category.objects.filter(parent=None))
    while level and len(chosen) < most:
        chosen += sorted((node for node, _ in level), key=lambda node: -node.products)
        if len(chosen) < most:
            level = _counted(Category.objects.filter(parent__in=[node.id for node, _ in level]))
    return chosen[:most]


def catalogue_size() -> int:
    """How many products some shop lists."""
    catch_up_tallies()
    return _totals(ALL).products


def category_path(category: Category | None) -> list[Category]:
    """From the top of the tree down to this category."""
    path: list[Category] = []
    while category and category not in path:
        path.insert(0, category)
        category = category.parent
    return path


def analyse_category(category: Category | None = None) -> CategoryAnalysis:
    catch_up_tallies()
    pk = category.pk if category else None
    totals = _totals(pk or ALL)
    widely_sold = find_products(ProductFilter(category=pk)).summaries
    candidates = [
        _Candidate(*row) for row in widely_sold.values_list(*_Candidate._fields)[:VALUE_CANDIDATES]
    ]
    return CategoryAnalysis(
        category,
        site_currency(),
        _children_of(pk),
        totals.products,
        totals.compared,
        _bands(pk or ALL),
        read_summaries(one_per_family((one.pk, one.family) for one in candidates)[:MOST_SOLD]),
        _best_value(candidates),
        read_standings(category, MAX_STANDINGS),
    )


def _totals(category_id: int) -> ShopTally:
    return next(iter(ShopTally.objects.filter(category_id=category_id, shop_id=ALL)), ShopTally())


def _children_of(category_id: int | None) -> list[CategoryNode]:
    """With all below them. Empty ones are left out."""
    below = Category.objects.all()
    if category_id is not None:
        below = below.filter(pk__in=set(descendant_ids(category_id)) - {category_id})
    counted = _counted(below)
    children: dict[int | None, list[CategoryNode]] = {category_id: []}
    children.update((node.id, node.children) for node, _ in counted)
    for node, parent_id in counted:
        children.get(parent_id, []).append(node)
    return children[category_id]


def _counted(categories: QuerySet[Category]) -> list[tuple[CategoryNode, int | None]]:
    """Those that have products, each with its parent's id."""
    tally = ShopTally.objects.filter(category_id=OuterRef("pk"), shop_id=ALL)
    rows = categories.values_list("pk", "name", "parent", Subquery(tally.values("products")))
    return [
        (CategoryNode(pk, name, count, []), parent) for pk, name, parent, count in rows if count
    ]


def _bands(category_id: int) -> list[PriceBand]:
    rows = BandTally.objects.filter(category_id=category_id, products__gt=0)
    counts = dict(rows.values_list("band", "products"))
    if not counts:
        return []
    spanned = range(min(counts), max(counts) + 1)
    return [
        PriceBand(
            BAND_EDGES[joined[0]],
            BAND_EDGES[joined[-1] + 1],
            sum(counts.get(band, 0) for band in joined),
        )
        for joined in batched(spanned, ceil(len(spanned) / MAX_BANDS))
    ]


def _best_value(candidates: list[_Candidate]) -> list[ProductSummary]:
    """Well rated, and no dearer than the median of its own category, among the most widely sold."""
    totals: dict[int | None, dict[int, Decimal]] = defaultdict(dict)
    merits: dict[int, float] = {}
    for pk, category, total, rating, reviews, _family in candidates:
        if total is not None:
            totals[category][pk], merits[pk] = total, _merit(rating, reviews)
    modest = (pk for peers in totals.values() for pk in _up_to_the_median(peers))
    good = (pk for pk in modest if merits[pk] >= GOOD_RATING)
    families = {candidate.pk: candidate.family for candidate in candidates}
    best = sorted(good, key=merits.__getitem__, reverse=True)
    return read_summaries(one_per_family((pk, families[pk]) for pk in best)[:BEST_VALUES])


def _up_to_the_median(totals: dict[int, Decimal]) -> list[int]:
    middle = median(totals.values())
    return [pk for pk, total in totals.items() if total <= middle] if len(totals) > 1 else []


def _merit(rating: float | None, reviews: int) -> float:
    return ((rating or 0) * reviews + PRIOR_RATING * PRIOR_REVIEWS) / (reviews + PRIOR_REVIEWS)
