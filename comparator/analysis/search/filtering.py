"""Filtering and sorting products, at a cost that hardly depends on the catalogue's size."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from django.db import connection
from django.db.models import (
    BigIntegerField,
    Case,
    Exists,
    Expression,
    ExpressionWrapper,
    F,
    Field,
    FloatField,
    OuterRef,
    Q,
    TextChoices,
    When,
)
from django.db.models.functions import Length
from django.utils.translation import gettext_lazy as _

from comparator.analysis.current import catch_up, current_summaries
from comparator.analysis.search import index, terms
from comparator.analysis.search.queries import Query, read_query
from comparator.analysis.search.results import Found, Summaries
from comparator.analysis.search.terms import Clause
from comparator.catalogue.categories.tree import descendant_ids
from comparator.catalogue.models import ProductAttribute, ProductSummary
from comparator.core.money import AmountField

# Up to this many matches are all read and sorted. With more, walking a sorted index is quicker.
FEW_MATCHES = 2000
# With this many, reading products in any order soon comes upon enough of them.
COMMON_MATCHES = 30_000
MAX_QUERY_LENGTH = 2000
SUGGESTIONS = 8

Conditions = dict[str, object]
Order = tuple[str | Expression, ...]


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
_ORDERS: dict[str, tuple[Q, Order]] = {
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


def find_products(wanted: ProductFilter) -> Found:
    return _find(wanted, is_unfinished=False)


def suggest_products(typed: str) -> list[ProductSummary]:
    """The best matches for a query whose last word may be unfinished."""
    if len(typed.strip()) < 2:
        return []
    return _find(ProductFilter(query=typed), is_unfinished=True).first(SUGGESTIONS)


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
    clauses = query.clauses + _label_clauses(wanted)
    matches = index.count_matches(clauses, COMMON_MATCHES) if clauses else None
    survey: Callable[[int], list[int]] | None = None
    if matches is None:
        summaries = _for_walking(base, conditions, wanted.sort)
        survey = partial(_any_ids, matching)
    elif matches < FEW_MATCHES:
        summaries = matching.filter(index.looked_up(clauses, at_most=FEW_MATCHES))
        if query.clauses and wanted.sort == Sort.RELEVANCE:
            order = _relevance(query.clauses)
    else:
        is_short_walk = matches == COMMON_MATCHES and not (conditions or wanted.attributes)
        has_terms = index.checked(clauses, by_row=is_short_walk)
        summaries = _for_walking(base, conditions, wanted.sort).filter(has_terms)
        survey = partial(_any_matches, base, conditions, clauses)

    def sorted_among(ids: Collection[int]) -> Summaries:
        return _hiding(base, conditions, _INDEXED).filter(index.among("pk", ids)).order_by(*order)

    is_identified = query.product_ids is not None
    return Found(summaries.order_by(*order), query.corrected, is_identified, sorted_among, survey)


def _label_clauses(wanted: ProductFilter) -> list[Clause]:
    labels = [terms.brand_term(wanted.brand)] if wanted.brand else []
    if wanted.shop is not None:
        labels.append(terms.shop_term(wanted.shop))
    return [frozenset({label}) for label in labels]


def _column_conditions(wanted: ProductFilter) -> Conditions:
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


def _any_ids(summaries: Summaries, at_most: int) -> list[int]:
    return list(summaries.values_list("pk", flat=True)[:at_most])


def _any_matches(
    summaries: Summaries, conditions: Conditions, clauses: list[Clause], at_most: int
) -> list[int]:
    """A condition that few products meet is tested in its index, to save reading every match."""
    for column in _INDEXED if connection.vendor == "sqlite" else ():
        own = _on(column, conditions)
        if own and not _are_many(own, COMMON_MATCHES):
            both = ProductSummary.objects.filter(index.checked(clauses, by_row=False), **own)
            return _any_ids(_hiding(summaries, conditions, _INDEXED).filter(pk__in=both), at_most)
    return index.first_matches(clauses, summaries.filter(**conditions), at_most)


def _for_walking(summaries: Summaries, conditions: Conditions, sort: str) -> Summaries:
    """Apply the conditions so that the database walks the sort's index and stops at a full page.

    PostgreSQL sees from its statistics when that pays. SQLite would take a condition's index
    and sort all that it finds, so a condition that many products meet is hidden from it.
    """
    common = (
        column
        for column, (_field, sorts_that_share_its_index) in _INDEXED.items()
        if sort not in sorts_that_share_its_index
        and (own := _on(column, conditions))
        and _are_many(own, FEW_MATCHES)
    )
    return _hiding(summaries, conditions, common)


def _hiding(summaries: Summaries, conditions: Conditions, columns: Iterable[str]) -> Summaries:
    """Apply the conditions, and keep SQLite from using these columns' indexes for them."""
    remaining = dict(conditions)
    for column in columns if connection.vendor == "sqlite" else ():
        if own := _on(column, conditions):
            hidden = {f"hidden_{column}": ExpressionWrapper(F(column) + 0, _INDEXED[column][0])}
            tests = {f"hidden_{lookup}": remaining.pop(lookup) for lookup in own}
            summaries = summaries.alias(**hidden).filter(**tests)
    return summaries.filter(**remaining)


def _on(column: str, conditions: Conditions) -> Conditions:
    return {lookup: value for lookup, value in conditions.items() if lookup.startswith(column)}


def _are_many(conditions: Conditions, many: int) -> bool:
    return ProductSummary.objects.filter(**conditions)[many - 1 :].exists()


def _relevance(clauses: list[Clause]) -> Order:
    """The thing itself before its accessories, then what is sold widely, then the shorter name."""
    is_named = Case(When(index.in_headline(clauses), then=0), default=1)
    return is_named, "-shop_count", Length("name"), "pk"
