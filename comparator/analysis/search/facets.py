"""The choices that would narrow a search, read from a sample of its results."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from comparator.analysis.search.index import among, shops_listing
from comparator.analysis.search.results import Found
from comparator.catalogue.models import Category, ProductAttribute, ProductSummary
from comparator.shops.models import Shop

SAMPLE_SIZE = 200
MAX_ATTRIBUTES = 6
MAX_VALUES = 12
MAX_VALUE_LENGTH = 40


@dataclass(frozen=True)
class Facets:
    brands: list[str]
    categories: list[Category]
    shops: list[Shop]
    attributes: dict[str, list[str]]
    has_unit_prices: bool


def find_facets(found: Found) -> Facets:
    product_ids = found.typical_ids(SAMPLE_SIZE)
    summaries = ProductSummary.objects.filter(among("pk", product_ids))
    sample = list(summaries.values_list("brand", "category", "unit"))
    brands = {brand.casefold(): brand for brand, *_ in sample if brand}
    categories = {category for _, category, _ in sample if category}
    sellers = shops_listing(product_ids)
    return Facets(
        brands=[brands[key] for key in sorted(brands)],
        categories=list(Category.objects.filter(among("pk", categories))),
        shops=list(Shop.objects.filter(among("pk", sellers)).only("name")),
        attributes=_telling_attributes(product_ids),
        has_unit_prices=any(unit for *_, unit in sample),
    )


def _telling_attributes(product_ids: list[int]) -> dict[str, list[str]]:
    """Those that many products have, with values that some share and others do not."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    attributes = ProductAttribute.objects.filter(among("product", product_ids))
    for name, value in attributes.values_list("name", "value"):
        if len(value) <= MAX_VALUE_LENGTH:
            values[name][value] += 1
    telling = [name for name, counts in values.items() if 1 < len(counts) < counts.total()]
    telling.sort(key=lambda name: (-values[name].total(), name))
    return {
        name: sorted((value for value, _ in values[name].most_common(MAX_VALUES)), key=_natural)
        for name in telling[:MAX_ATTRIBUTES]
    }


def _natural(value: str) -> tuple[int, str]:
    """Puts `64 GB` before `128 GB`."""
    return len(value) - len(value.lstrip("0123456789")), value.casefold()
