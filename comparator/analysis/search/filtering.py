"""Filtering and sorting products, at a cost that hardly depends on the catalogue's size."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Case, Exists, OuterRef, Q, TextChoices, When
from django.db.models.functions import Length
from django.utils.translation import gettext_lazy as _

from comparator.analysis.current import catch_up, current_summaries
from comparator.analysis.search import index, terms
from comparator.analysis.search.queries import Query, read_query
from comparator.analysis.search.results import Found, Order
from comparator.analysis.search.steering import Conditions, Plan
from comparator.analysis.search.terms import Clause
from comparator.catalogue.categories.tree import descendant_ids
from comparator.catalogue.models import ProductAttribute, ProductSummary

MAX_QUERY_LENGTH = 2000
SUGGESTIONS = 8


class Sort(TextChoices):
    RELEVANCE = "relevance", _("Best match")
    PRICE = "price", _("Lowest price")
    PRICE_DESCENDING = "-price", _("Highest price")
    SAVING = "saving", _("Biggest saving between shops")
    DROP = "drop", _("Biggest price drop")
    RATING = "rating", _("Best rated")
    NAME = "name", _("Name")


class _Sorting(NamedTuple):
    # A product without the figure that is sorted by is left out. Naming the column in a condition
    # also makes SQLite choose its index.
    has_figure: Q
    order: Order
    indexed_with: tuple[str, ...] = ()  # filtered columns that an index in this order has


_SORTINGS: dict[str, _Sorting] = {
    Sort.RELEVANCE: _Sorting(Q(shop_count__gte=0), ("-shop_count", "pk"), ("category",)),
    Sort.PRICE: _Sorting(Q(total__isnull=False), ("total", "pk"), ("category", "total")),
    Sort.PRICE_DESCENDING: _Sorting(
        Q(total__isnull=False), ("-total", "-pk"), ("category", "total")
    ),
    Sort.SAVING: _Sorting(Q(saving_share__gt=0), ("-saving_share", "pk")),
    Sort.DROP: _Sorting(Q(drop_share__gt=0), ("-drop_share", "pk")),
    Sort.RATING: _Sorting(Q(rating__isnull=False), ("-rating", "pk"), ("rating",)),
    Sort.NAME: _Sorting(Q(), ("name", "pk")),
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
    has_figure, order, walked = _SORTINGS[wanted.sort]
    # With a join, SQLite would read all of several categories to fill one page.
    unjoined = current_summaries().select_related(None).prefetch_related("best_shop")
    base = unjoined.filter(has_figure, *_attribute_conditions(wanted))
    if query.product_ids is not None:
        base = base.filter(pk__in=query.product_ids)
    clauses = query.clauses + _label_clauses(wanted)
    plan = Plan(base, _column_conditions(wanted), clauses, walked, bool(wanted.attributes))
    if query.clauses and wanted.sort == Sort.RELEVANCE and plan.has_few_matches:
        order = _relevance(query.clauses)
    return Found(query.corrected, query.product_ids is not None, plan, order)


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


def _relevance(clauses: list[Clause]) -> Order:
    """The thing itself before its accessories, then what is sold widely, then the shorter name."""
    is_named = Case(When(index.in_headline(clauses), then=0), default=1)
    return is_named, "-shop_count", Length("name"), "pk"
