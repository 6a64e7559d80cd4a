"""The price index on earlier days, from the recorded prices."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from comparator.analysis.prices import spans_by_offer
from comparator.analysis.timelines import Span
from comparator.catalogue.loading import by_product
from comparator.catalogue.models import Offer
from comparator.catalogue.rates import current_rates
from comparator.retail.positions import are_rivals, price_index


def past_indexes(
    offers: list[Offer], moments: Sequence[datetime]
) -> dict[int, list[Decimal | None]]:
    """Each offer's price index at each moment; None while it, or every rival, had no price."""
    products = {offer.product_id for offer in offers if offer.product_id}
    market = Offer.objects.filter(product__in=products)  # retired offers were rivals once
    of_product = by_product(market.defer("description", "specs", "sources", "rulings"))
    everyone = [offer for group in of_product.values() for offer in group]
    spans = spans_by_offer(everyone, current_rates(), min(moments))

    def index_at(own: Offer, moment: datetime) -> Decimal | None:
        lowest: dict[int, Decimal] = {}
        for other in of_product[own.product_id]:
            is_compared = are_rivals(own, other) and other.price_is_from == own.price_is_from
            if is_compared and (price := _price_at(spans[other.pk], moment)):
                lowest[other.shop_id] = min(price, lowest.get(other.shop_id, price))
        return price_index(_price_at(spans.get(own.pk, []), moment), list(lowest.values()))

    return {offer.pk: [index_at(offer, moment) for moment in moments] for offer in offers}


def _price_at(spans: list[Span], moment: datetime) -> Decimal | None:
    return next((span.price for span in spans if span.start <= moment < span.end), None)
