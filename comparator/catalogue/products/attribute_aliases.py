"""Learning that two names mean one specification, from matched products that have both."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import combinations

from django.db.models import Exists, OuterRef

from comparator.catalogue.locking import restructuring
from comparator.catalogue.models import AttributeAlias, Offer, Product, ProductAttribute
from comparator.catalogue.products.attributes import is_standard_name, meaning, stated_lines
from comparator.catalogue.products.describing import describe_products
from extraction.titles.words import has_digit

MOST_PAIRS = 40  # that one call looks into
SAMPLE_SIZE = 200
LEAST_PRODUCTS = 3
LEAST_AGREEMENT = 0.8
# Different values among those that agree. Words need more, since yes and no agree by chance.
LEAST_FIGURES, LEAST_WORDS = 2, 3


def join_attribute_names(product_ids: Collection[int]) -> None:
    """Look into the names that have equal values in these products."""
    for first, second in _candidates(product_ids):
        if agreeing := _agreeing_products(first, second):
            stated = Offer.objects.filter(product__in=agreeing).values_list("specs", flat=True)
            tables = [{name for name, _ in stated_lines(specs)} for specs in stated]
            # A shop that gives both, such as a width and a depth, means two things.
            if not any({first, second} <= table for table in tables):
                uses = Counter(name for table in tables for name in table)
                name, alias = sorted(
                    (first, second),
                    key=lambda n: (not is_standard_name(n), -uses[n], not n.isascii(), n),
                )
                _add_alias(alias, name, agreeing)


def _candidates(product_ids: Collection[int]) -> list[tuple[str, str]]:
    shared = Product.objects.filter(pk__in=product_ids, summary__offer_count__gt=1)
    lines = ProductAttribute.objects.filter(product__in=shared).order_by("name")
    alike = defaultdict(list)
    for product_id, name, value in lines.values_list("product", "name", "value"):
        alike[product_id, meaning(value)].append(name)
    values = defaultdict(set)
    for (_, stated), names in alike.items():
        for pair in combinations(dict.fromkeys(names), 2):
            if not all(map(is_standard_name, pair)):
                values[pair].add(stated)
    return sorted(values, key=lambda pair: -len(values[pair]))[:MOST_PAIRS]


def _agreeing_products(first: str, second: str) -> list[int]:
    """The products that give both names one value, if that shows the names to mean the same."""
    seconds = ProductAttribute.objects.filter(name=second)
    has_both = Exists(seconds.filter(product=OuterRef("product")))
    firsts = ProductAttribute.objects.filter(has_both, name=first)
    ours = dict(firsts.values_list("product", "value")[:SAMPLE_SIZE])
    theirs = seconds.filter(product__in=ours).values_list("product", "value")
    agreeing = [pk for pk, value in theirs if meaning(value) == meaning(ours[pk])]
    values = {ours[pk] for pk in agreeing}
    is_varied = len(values) >= (LEAST_FIGURES if all(map(has_digit, values)) else LEAST_WORDS)
    is_usual = len(agreeing) >= max(LEAST_PRODUCTS, LEAST_AGREEMENT * len(ours))
    return agreeing if is_varied and is_usual else []


def _add_alias(alias: str, name: str, product_ids: Iterable[int]) -> None:
    """Only in these products' categories: `Größe` is a screen's size, but also a shoe's."""
    renamed: set[int] = set()
    with restructuring():
        shown = Product.objects.filter(pk__in=product_ids)
        for category_id in set(shown.values_list("category", flat=True)):
            own = AttributeAlias.objects.filter(category=category_id)
            own.filter(alias__in=(alias, name)).delete()
            own.filter(name=alias).update(name=name)
            AttributeAlias.objects.create(category_id=category_id, alias=alias, name=name)
            lines = ProductAttribute.objects.filter(name=alias, product__category=category_id)
            renamed.update(lines.values_list("product", flat=True))
    describe_products(renamed)
