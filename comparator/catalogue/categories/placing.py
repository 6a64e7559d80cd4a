"""Placing products that no shop has categorised, by what the rest of the catalogue teaches."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from comparator.catalogue.categories.classifier import TitleClassifier
from comparator.catalogue.locking import restructuring
from comparator.catalogue.models import Category, Offer, Product, ProductSummary
from comparator.catalogue.summaries import BATCH_SIZE, refresh_summaries
from comparator.core.batches import batched

MOST_EXAMPLES = 20_000
LEAST_EXAMPLES_EACH = 30  # when there are too many categories to share out MOST_EXAMPLES

_TEACHERS = (Product.Placement.SHOPS, Product.Placement.ADMIN)


def place_uncategorised(limit: int | None = None) -> None:
    """The newest first, up to `limit` of them."""
    is_shown = Exists(ProductSummary.objects.filter(pk=OuterRef("pk")))
    unplaced = Product.objects.filter(is_shown, category=None)
    rows = list(unplaced.order_by("-pk").values_list("pk", "family", "name")[:limit])
    if not rows or not Category.objects.exists():
        return
    # One title for a family, whose sizes would otherwise look like a whole new kind of goods.
    titles = {family or pk: name for pk, family, name in rows}
    answers = TitleClassifier(_examples()).classify(list(titles.values()))
    homes = dict(zip(titles, answers, strict=True))
    for batch in batched(rows, BATCH_SIZE):
        placed = defaultdict(list)
        for pk, family, _ in batch:
            if category_id := homes[family or pk]:
                placed[category_id].append(pk)
        if placed:
            with restructuring():
                for category in Category.objects.filter(pk__in=placed):
                    products = unplaced.filter(pk__in=placed[category.pk])
                    products.update(category=category, placed_by=Product.Placement.TITLE)
                refresh_summaries(pk for ids in placed.values() for pk in ids)


def _examples() -> Iterator[tuple[str, int]]:
    """Never the classifier's own guesses, which would teach it its mistakes."""
    category_ids = list(Category.objects.values_list("pk", flat=True))
    for category_id in category_ids:
        each = max(MOST_EXAMPLES // len(category_ids), LEAST_EXAMPLES_EACH)
        offers = Offer.objects.filter(
            product__category=category_id, product__placed_by__in=_TEACHERS
        )
        yield from ((name, category_id) for name in offers.values_list("name", flat=True)[:each])
