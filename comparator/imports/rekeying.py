"""When a shop from a feed gains an address, its items become the offers of their pages."""

from collections import defaultdict
from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver

from comparator.catalogue.cleaning import clean_key
from comparator.catalogue.models import Offer
from comparator.shops.models import Shop
from crawling.addresses import Scope, address_key, normalise


@receiver(pre_save, sender=Shop)
def _follow_first_address(instance: Shop, **_: Any) -> None:
    if instance.pk and instance.url and Shop.objects.filter(pk=instance.pk, url="").exists():
        _key_by_pages(instance)


def _key_by_pages(shop: Shop) -> None:
    """Or a crawl would store each again. Variants that share a link stay offers of their own."""
    scope, taken = Scope.of(shop.url), set()
    on_page: dict[str, list[int]] = defaultdict(list)
    for pk, key, link in shop.offers.values_list("pk", "key", "url"):
        taken.add(key)
        if (url := normalise(link)) and scope.same_site(url):
            on_page[clean_key(address_key(url))].append(pk)
    alone = {page: pks[0] for page, pks in on_page.items() if len(pks) == 1 and page not in taken}
    rekeyed = [Offer(pk=pk, key=page) for page, pk in alone.items()]
    Offer.objects.bulk_update(rekeyed, ["key"], batch_size=200)
