"""Filtering and sorting products, at a cost that hardly depends on the catalogue's size."""

from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from django.db import connection
from django.db.models import (
    BigIntegerField,
    Case,
    Exists,
    ExpressionWrapper,
    F,
    Field,
    FloatField,
    OuterRef,
    Q,
    QuerySet,
    TextChoices,
    When,
)
from django.db.models.functions import Length
from django.utils.translation import gettext_lazy as _

from comparator.analysis.current import catch_up, current_summaries
from comparator.analysis.search import index, terms
from comparator.analysis.search.queries import Query, read_query
from comparator.analysis.search.terms import Clause
from comparator.catalogue.categories.tree import descendant_ids
from comparator.catalogue.models import ProductAttribute, ProductSummary
from comparator.core.money import AmountField

# Up to this many matches are all read and sorted. With more, walking a sorted index is quicker.
FEW_MATCHES = 2000
# Filters make that walk longer, so sorting pays for this many times more matches.
LONG_WALK_FACTOR = 5
MAX_QUERY_LENGTH = 2000
SUGGESTIONS = 8

Summaries = QuerySet[ProductSummary]


class Sort(TextChoices):
    RELEVANCE = "relevance", _("Best match")
    PRICE = "price", _("Lowest price")
    PRICE_DESCENDING = "-price", _("Highest price")
    SAVING = "saving", _("Biggest saving between shops")
    DROP = "drop", _("Biggest price drop")
    RATING = "rating", _("Best rated")
    NAME = "name", _("Name")


# A product without the figure that is sorted by is left out. Naming the column in a condition
# also makes SQLite choose its index.
_ORDERS: dict[str, tuple[Q, tuple[str, ...]]] = {
    Sort.RELEVANCE: (Q(shop_count__gte=0), ("-shop_count", "pk")),
    Sort.PRICE: (Q(total__isnull=False), ("total", "pk")),
    Sort.PRICE_DESCENDING: (Q(total__isnull=False), ("-total", "-pk")),
    Sort.SAVING: (Q(saving_share__gt=0), ("-saving_share", "pk")),
    Sort.DROP: (Q(drop_share__gt=0), ("-drop_share", "pk")),
    Sort.RATING: (Q(rating__isnull=False), ("-rating", "pk")),
    Sort.NAME: (Q(), ("name", "pk")),
}
_INDEXED: dict[str, tuple[Field, set[str]]] = {
    "category": (BigIntegerField(), {Sort.RELEVANCE, Sort.PRICE, Sort.PRICE_DESCENDING}),
    "total": (AmountField(), {Sort.PRICE, Sort.PRICE_DESCENDING}),
    "rating": (FloatField(), {Sort.RATING}),
}


@dataclass(frozen=True)
class ProductFilter:
    query: str = ""
    category: int | None = None  # with its descendants
    brand: str = ""
    min_price: Decimal | None = None  # of the summary's total, in the site's currency
    max_price: Decimal | None = None
    shop: int | None = None  # lists the product, whether or not it is the cheapest
    in_stock: bool = False  # the cheapest offer is
    min_rating: float | None = None
    attributes: tuple[tuple[str, str], ...] = ()
    sort: str = Sort.RELEVANCE


@dataclass(frozen=True)
class Found:
    summaries: Summaries  # lazy, in a stable order
    corrected_query: str  # what was searched for instead, if anything
    is_identified: bool  # by barcode or address
    sample: Summaries  # some of them, whose first few hundred are quick to read
    _unsorted: tuple[Summaries, ...]  # ever more of them, and at last all

    def count(self, at_most: int) -> int:
        for summaries in self._unsorted:
            if (count := summaries[:at_most].count()) == at_most:
                break
        return count


def find_products(wanted: ProductFilter) -> Found:
    return _find(wanted, is_unfinished=False)


def suggest_products(typed: str) -> list[ProductSummary]:
    """The best matches for a query whose last word may be unfinished."""
    if len(typed.strip()) < 2:
        return []
    return list(_find(ProductFilter(query=typed), is_unfinished=True).summaries[:SUGGESTIONS])


def _find(wanted: ProductFilter, is_unfinished: bool) -> Found:
    catch_up()
    text = wanted.query[:MAX_QUERY_LENGTH].replace("\0", " ").strip()
    query = read_query(text, is_unfinished) if text else Query()
    has_figure, order = _ORDERS[wanted.sort]
    # With a join, SQLite would read all of several categories to fill one page.
    unjoined = current_summaries().select_related(None).prefetch_related("best_shop")
    base = unjoined.filter(has_figure, *_attribute_conditions(wanted))
    if query.product_ids is not None:
        base = base.filter(pk__in=query.product_ids)
    conditions = _column_conditions(wanted)
    matching = base.filter(**conditions)
    walked = _for_walking(base, conditions, wanted.sort).order_by(*order)
    found = partial(
        Found, corrected_query=query.corrected, is_identified=query.product_ids is not None
    )
    clauses = query.clauses + _label_clauses(wanted)
    if not clauses:
        return found(walked, sample=walked, _unsorted=(matching,))
    is_long_walk = bool(conditions or wanted.attributes)
    many = FEW_MATCHES * (LONG_WALK_FACTOR if is_long_walk and wanted.sort != Sort.RELEVANCE else 1)
    if index.count_matches(clauses, many) >= many:
        some = matching.filter(index.looked_up(clauses, at_most=FEW_MATCHES))
        every = matching.filter(index.looked_up(clauses))
        has_terms = index.checked(clauses, is_long_walk)
        return found(walked.filter(has_terms), sample=some, _unsorted=(some, every))
    few = matching.filter(index.looked_up(clauses, at_most=many))
    if query.clauses and wanted.sort == Sort.RELEVANCE:
        return found(_by_relevance(few, query.clauses), sample=few, _unsorted=(few,))
    return found(few.order_by(*order), sample=few, _unsorted=(few,))


def _label_clauses(wanted: ProductFilter) -> list[Clause]:
    labels = [terms.brand_term(wanted.brand)] if wanted.brand else []
    if wanted.shop is not None:
        labels.append(terms.shop_term(wanted.shop))
    return [frozenset({label}) for label in labels]


def _column_conditions(wanted: ProductFilter) -> dict[str, object]:
    conditions = {
        "category__in": None if wanted.category is None else descendant_ids(wanted.category),
        "total__gte": wanted.min_price,
        "total__lte": wanted.max_price,
        "in_stock": wanted.in_stock or None,
        "rating__gte": wanted.min_rating,
    }
    return {lookup: value for lookup, value in conditions.items() if value is not None}


def _attribute_conditions(wanted: ProductFilter) -> list[Exists]:
    attributes = ProductAttribute.objects.filter(product=OuterRef("pk"))
    return [Exists(attributes.filter(name=name, value=value)) for name, value in wanted.attributes]


def _for_walking(summaries: Summaries, conditions: dict[str, object], sort: str) -> Summaries:
    """Apply the conditions so that the database walks the sort's index and stops at a full page.

    PostgreSQL sees from its statistics when that pays. SQLite would take a condition's index
    and sort all that it finds, so a condition that many products meet is hidden from it.
    """
    remaining = dict(conditions)
    for column, (field, sorts_that_share_its_index) in _INDEXED.items():
        own = {lookup: conditions[lookup] for lookup in conditions if lookup.startswith(column)}
        if not own or sort in sorts_that_share_its_index or connection.vendor != "sqlite":
            continue
        if ProductSummary.objects.filter(**own)[:FEW_MATCHES].count() == FEW_MATCHES:
            hidden = {f"hidden_{column}": ExpressionWrapper(F(column) + 0, field)}
            tests = {f"hidden_{lookup}": remaining.pop(lookup) for lookup in own}
            summaries = summaries.alias(**hidden).filter(**tests)
    return summaries.filter(**remaining)


def _by_relevance(summaries: Summaries, clauses: list[Clause]) -> Summaries:
    """The thing itself before its accessories, then what is sold widely, then the shorter name."""
    is_named = Case(When(index.in_headline(clauses), then=0), default=1)
    return summaries.order_by(is_named, "-shop_count", Length("name"), "pk")
