from comparator.shops.registering import register_shop
from comparator.visits.batches import run_batch
from comparator.visits.models import Visit
from comparator.visits.scheduling import request_visit


def register(site, **options):
    return register_shop(site.url, **{"delay": 0, "allow_private": True} | options)[0]


def crawl(shop, kind=Visit.Kind.CRAWL):
    request_visit(shop, kind)
    while (visit := run_batch(shop)).status == Visit.Status.RUNNING:
        pass
    return visit


def refresh(shop):
    return crawl(shop, Visit.Kind.REFRESH)


def prices(shop):
    offers = shop.offers.current()
    assert len({offer.name for offer in offers}) == len(offers), "a product has two offers"
    return {offer.name: offer.price for offer in offers}
