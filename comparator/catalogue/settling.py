"""Bringing products up to date with what has been recorded."""

from django.db import transaction

from comparator.catalogue.models import Offer, PendingOffer, Product, SiteCurrency
from comparator.catalogue.summaries import refresh_summaries


def settle(wait: bool = True) -> None:
    while PendingOffer.objects.exists():
        with transaction.atomic():
            pending = list(PendingOffer.objects.select_for_update().order_by("pk")[:500])
            new = Offer.objects.filter(pk__in=[row.offer_id for row in pending], product=None)
            offers = list(new)
            for offer in offers:
                offer.product = Product.objects.create(name=offer.name, image_url=offer.image_url)
                offer.save(update_fields=["product"])
                if offer.currency:
                    SiteCurrency.objects.get_or_create(pk=1, defaults={"code": offer.currency})
            refresh_summaries(offer.product_id for offer in offers if offer.product_id)
            PendingOffer.objects.filter(pk__in=[row.pk for row in pending]).delete()
