"""Finding products by words and filters, in a chosen order."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Exists, Expression, OuterRef, Q, QuerySet, TextChoices
from django.db.models.functions import Length
from django.utils.translation import gettext_lazy as _

from comparator.analysis.current import current_summaries
from comparator.analysis.search import index, terms
from comparator.analysis.search.language import asking_language_once
from comparator.analysis.search.queries import Query, read_query
from comparator.analysis.search.relevance import relevance
from comparator.analysis.search.results import Found
from comparator.catalogue.categories.tree import descendant_ids
from comparator.catalogue.models import ProductAttribute, ProductSummary

MAX_QUERY_LENGTH = 2000
SUGGESTIONS = 8
# Up to this many matches are ranked by relevance, and more by the number of shops alone.
MOST_RANKED = 2000
# Up to this many are looked up by their ids. More are found sooner along the order's index.
MOST_LOOKED_UP = 5000
# The full-text index narrows words to a branch of up to this many categories. Each one slows it.
MOST_CATEGORY_LABELS = 100


class Sort(TextChoices):
    RELEVANCE = "relevance", _("Best match")
    PRICE = "price", _("Lowest price")
    PRICE_DESCENDING = "-price", _("Highest price")
    UNIT_PRICE = "unit_price", _("Lowest unit price")
    SAVING = "saving", _("Biggest saving between shops")
    DROP = "drop", _("Biggest price drop")
    RATING = "rating", _("Best rated")
    NAME = "name", _("Name")


class _Sorting(NamedTuple):
    # A product without the figure that is sorted by is left out. Naming the column in a condition
    # also makes SQLite choose its index.
    has_figure: Q
    order: tuple[str | Expression, ...]


class _Matches(NamedTuple):
    """What the full-text index found."""

    ids: list[int]  # at most one more than MOST_LOOKED_UP
    condition: Q  # for all of them
    sample: Q  # for at most MOST_RANKED of them


_SORTINGS: dict[str, _Sorting] = {
    Sort.RELEVANCE: _Sorting(Q(shop_count__gte=0), ("-shop_count", "pk")),
    Sort.PRICE: _Sorting(Q(total__isnull=False), ("total", "pk")),
    Sort.PRICE_DESCENDING: _Sorting(Q(total__isnull=False), ("-total", "-pk")),
    Sort.UNIT_PRICE: _Sorting(Q(unit_price__isnull=False), ("unit_price", "pk")),
    Sort.SAVING: _Sorting(Q(saving_share__gt=0), ("-saving_share", "pk")),
    Sort.DROP: _Sorting(Q(drop_share__gt=0), ("-drop_share", "pk")),
    Sort.RATING: _Sorting(Q(rating__isnull=False), ("-rating", "pk")),
    Sort.NAME: _Sorting(Q(), ("name", "pk")),
}
_LISTING_ALL = (Sort.RELEVANCE, Sort.NAME)


@dataclass(frozen=True)
class ProductFilter:
    query: str = ""
    category: int | None = None  # with its descendants
    brand: str = ""
    min_price: Decimal | None = None  # of the summary's total, in the site's currency
    max_price: Decimal | None = None
    shop: int | None = None  # lists the product, whether or not it is the cheapest
    in_stock: bool = False  # in any ranked shop
    min_rating: float | None = None
    attributes: tuple[tuple[str, str], ...] = ()
    sort: str = Sort.RELEVANCE
    unit: str = ""  # sold by it: "kg", "l" or "piece"
    max_unit_price: Decimal | None = None


def find_products(wanted: ProductFilter, nearest: bool = False) -> Found:
    """With `nearest`, words are dropped if no product has them all. The caller must say which."""
    return _find(wanted, is_unfinished=False, may_drop_words=nearest)


def suggest_products(typed: str) -> list[ProductSummary]:
    """The best matches for a query whose last word may be unfinished."""
    if len(typed.strip()) < 2:
        return []
    return _find(ProductFilter(query=typed), is_unfinished=True).first(SUGGESTIONS)


@asking_language_once()
def _find(wanted: ProductFilter, is_unfinished: bool, may_drop_words: bool = False) -> Found:
    text = wanted.query[:MAX_QUERY_LENGTH].replace("\0", " ").strip()
    query = read_query(text, is_unfinished, may_drop_words) if text else Query()
    has_figure, order = _SORTINGS[wanted.sort]
    # With a join, SQLite would read all of several categories to fill one page.
    everything = current_summaries().select_related(None).prefetch_related("best_shop")
    if query.product_ids is not None:
        everything = everything.filter(pk__in=query.product_ids)
    categories = None if wanted.category is None else descendant_ids(wanted.category)
    labels, conditions = _labels(wanted), _conditions(wanted, categories)
    narrowing = [frozenset({label}) for label in labels]
    if query.words and categories and len(categories) <= MOST_CATEGORY_LABELS:
        narrowing.append(frozenset(map(terms.category_term, categories)))
    matches = _matches(query.clauses + narrowing)
    filtered, nothing = everything.filter(matches.condition, conditions), everything.none()
    if query.words and 0 < len(matches.ids) <= MOST_RANKED and wanted.sort == Sort.RELEVANCE:
        order = (relevance(query.words, matches.ids).desc(), "-shop_count", Length("name"), "pk")
    if wanted.sort == Sort.UNIT_PRICE:  # a price per kilogram and one per piece have no order
        has_figure &= Q(unit=wanted.unit or _commonest_unit(filtered))
    worded, filtered_out = matches.ids, nothing
    if query.words and narrowing:
        worded = index.some_matches(query.clauses, MOST_RANKED + 1)
    if query.words and (labels or conditions):  # without words, a list is what its filters make it
        passing = Q(conditions, *map(index.labelled, labels))
        filtered_out = everything.filter(index.among("pk", worded[:MOST_RANKED])).exclude(passing)
    sample = None
    if len(matches.ids) > MOST_LOOKED_UP:
        sample = everything.filter(index.among("pk", matches.ids), conditions, has_figure)
    unsortable = everything.filter(matches.sample, conditions).exclude(has_figure)
    return Found(
        query,
        filtered.filter(has_figure).order_by(*order),
        sample,
        filtered_out,
        nothing if wanted.sort in _LISTING_ALL else unsortable,
        is_sampled=len(worded) > MOST_RANKED,
    )


def _commonest_unit(summaries: QuerySet[ProductSummary]) -> str:
    units = Counter(summaries.exclude(unit="").values_list("unit", flat=True)[:MOST_RANKED])
    return max(sorted(units), key=units.__getitem__, default="")


def _matches(clauses: list[terms.Clause]) -> _Matches:
    if not clauses:
        return _Matches([], Q(), Q())
    ids = index.some_matches(clauses, MOST_LOOKED_UP + 1)
    condition = index.among("pk", ids) if len(ids) <= MOST_LOOKED_UP else index.matching(clauses)
    return _Matches(ids, condition, index.among("pk", ids[:MOST_RANKED]))


def _labels(wanted: ProductFilter) -> list[str]:
    """The filters that only the full-text index answers."""
    labels = [terms.brand_term(wanted.brand)] if wanted.brand else []
    if wanted.shop is not None:
        labels.append(terms.shop_term(wanted.shop))
    return labels


def _conditions(wanted: ProductFilter, categories: list[int] | None) -> Q:
    columns = {
        "category__in": categories,
        "total__gte": wanted.min_price,
        "total__lte": wanted.max_price,
        "has_stock": wanted.in_stock or None,
        "rating__gte": wanted.min_rating,
        "unit": wanted.unit or None,
        "unit_price__lte": wanted.max_unit_price,
    }
    attributes = ProductAttribute.objects.filter(product=OuterRef("pk"))
    return Q(
        *(Exists(attributes.filter(name=name, value=value)) for name, value in wanted.attributes),
        **{lookup: value for lookup, value in columns.items() if value is not None},
    )
