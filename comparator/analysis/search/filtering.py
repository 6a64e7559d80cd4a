"""Filtering and sorting products, at a cost that hardly depends on the catalogue's size."""

from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, TextChoices, When
from django.db.models.functions import Length
from django.utils.translation import gettext_lazy as _

from comparator.analysis.current import catch_up, current_summaries
from comparator.analysis.search import index, terms
from comparator.analysis.search.queries import Query, read_query
from comparator.analysis.search.terms import Clause
from comparator.catalogue.categories.tree import descendant_ids
from comparator.catalogue.models import ProductAttribute, ProductSummary

# Up to this many matches are all read and sorted. With more, walking a sorted index is quicker.
FEW_MATCHES = 3000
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


# A product without the figure that is sorted by is left out.
_ORDERS: dict[str, tuple[Q, tuple[str, ...]]] = {
    Sort.RELEVANCE: (Q(), ("-shop_count", "pk")),
    Sort.PRICE: (Q(total__isnull=False), ("total", "pk")),
    Sort.PRICE_DESCENDING: (Q(total__isnull=False), ("-total", "-pk")),
    Sort.SAVING: (Q(saving_share__gt=0), ("-saving_share", "pk")),
    Sort.DROP: (Q(drop_share__gt=0), ("-drop_share", "pk")),
    Sort.RATING: (Q(rating__isnull=False), ("-rating", "pk")),
    Sort.NAME: (Q(), ("name", "pk")),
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
    summaries: QuerySet[ProductSummary]  # lazy, in a stable order
    corrected_query: str  # what was searched for instead, if anything
    is_identified: bool  # by barcode or address

    def count(self, at_most: int) -> int:
        return self.summaries.order_by()[:at_most].count()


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
    summaries = current_summaries().filter(has_figure, *_conditions(wanted)).order_by(*order)
    if query.product_ids is not None:
        summaries = summaries.filter(pk__in=query.product_ids)
    if clauses := query.clauses + _label_clauses(wanted):
        are_few = index.count_matches(clauses, FEW_MATCHES) < FEW_MATCHES
        summaries = summaries.filter((index.looked_up if are_few else index.checked)(clauses))
        if are_few and query.clauses and wanted.sort == Sort.RELEVANCE:
            summaries = _by_relevance(summaries, query.clauses)
    return Found(summaries, query.corrected, bool(query.product_ids))


def _label_clauses(wanted: ProductFilter) -> list[Clause]:
    labels = [terms.brand_term(wanted.brand)] if wanted.brand else []
    if wanted.shop is not None:
        labels.append(terms.shop_term(wanted.shop))
    return [frozenset({label}) for label in labels]


def _conditions(wanted: ProductFilter) -> list[Q | Exists]:
    lookups = {
        "category__in": None if wanted.category is None else descendant_ids(wanted.category),
        "total__gte": wanted.min_price,
        "total__lte": wanted.max_price,
        "in_stock": wanted.in_stock or None,
        "rating__gte": wanted.min_rating,
    }
    attributes = ProductAttribute.objects.filter(product=OuterRef("pk"))
    return [
        Q(**{lookup: value for lookup, value in lookups.items() if value is not None}),
        *(Exists(attributes.filter(name=name, value=value)) for name, value in wanted.attributes),
    ]


def _by_relevance(
    summaries: QuerySet[ProductSummary], clauses: list[Clause]
) -> QuerySet[ProductSummary]:
    """The thing itself before its accessories, then what is sold widely, then the shorter name."""
    is_named = Case(When(index.checked(clauses, "headline"), then=0), default=1)
    return summaries.order_by(is_named, "-shop_count", Length("name"), "pk")
