"""The choices that would narrow a search, read from a sample of its results."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from comparator.analysis.search.filtering import Found
from comparator.analysis.search.index import shops_listing
from comparator.catalogue.models import Category, ProductAttribute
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


def find_facets(found: Found) -> Facets:
    sample = list(found.sample.values_list("pk", "brand", "category")[:SAMPLE_SIZE])
    product_ids = [pk for pk, _, _ in sample]
    brands = {brand.casefold(): brand for _, brand, _ in sample if brand}
    sellers = shops_listing(product_ids)
    return Facets(
        brands=[brands[key] for key in sorted(brands)],
        categories=list(Category.objects.filter(pk__in={category for *_, category in sample})),
        shops=list(Shop.objects.filter(pk__in=sellers).only("name")),
        attributes=_telling_attributes(product_ids),
    )


def _telling_attributes(product_ids: list[int]) -> dict[str, list[str]]:
    """Those that many products have, with values that some share and others do not."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    rows = ProductAttribute.objects.filter(product__in=product_ids).values_list("name", "value")
    for name, value in rows:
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
