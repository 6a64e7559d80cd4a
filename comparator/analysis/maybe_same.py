"""Other products that may be this one, which the matcher was not sure enough to join."""

from django.db.models import Q

from comparator.analysis.current import read_summaries
from comparator.catalogue.models import Product, ProductSummary, UnsurePair

SHOWN_FROM = 0.35  # the match's probability
MOST_SHOWN = 5


def may_be_the_same(product: Product) -> list[ProductSummary]:
    """Those that can be bought, the likeliest first."""
    offers = product.offers.values("pk")
    pairs = UnsurePair.objects.filter(Q(first__in=offers) | Q(second__in=offers))
    likely = pairs.open().filter(probability__gte=SHOWN_FROM).order_by("-probability", "pk")
    both = likely.values_list("first__product", "second__product")[: 4 * MOST_SHOWN]
    others = dict.fromkeys(pk for pair in both for pk in pair if pk not in (None, product.pk))
    summaries = read_summaries(list(others)) if others else []
    return [summary for summary in summaries if summary.price is not None][:MOST_SHOWN]
