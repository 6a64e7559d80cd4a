from decimal import Decimal

from django.utils import timezone

from comparator.shops.models import Shop
from comparator.visits.batches import run_batch
from comparator.visits.models import Visit
from comparator.visits.scheduling import request_due_visits
from tests.comparator.visits.visiting import crawl, prices, refresh, register
from tests.support.server import Answer


def serve_feed(site, surcharge=Decimal(0)):
    rows = [
        f"{item.number}\t{item.name}\t{site.origin}/item/{item.slug}\t{item.price + surcharge} GBP"
        for item in site.items
    ]
    feed = "\n".join(["id\ttitle\tlink\tprice", *rows])
    site.pages["/feed.tsv"] = Answer(feed, content_type="text/plain")
    return f"{site.origin}/feed.tsv"


def test_feed_and_page_are_one_offer_which_the_feed_keeps_fresh(site):
    shop = register(site, feed_url=serve_feed(site, surcharge=Decimal(1)))
    crawl(shop)
    assert prices(shop) == {name: price + 1 for name, price in site.prices.items()}
    serve_feed(site)
    site.requests.clear()
    refresh(shop)
    assert prices(shop) == site.prices
    assert site.targets == ["/robots.txt", "/", "/feed.tsv"]


def test_a_shop_with_only_a_feed_is_scheduled_and_fails_with_it(site):
    shop = Shop.objects.create(name="Fed", feed_url=serve_feed(site), allow_private=True, delay=0)
    request_due_visits(timezone.now())
    assert run_batch(shop).status == Visit.Status.DONE
    assert prices(shop) == site.prices
    del site.pages["/feed.tsv"]
    visit = refresh(shop)
    assert (visit.status, "404" in visit.cause) == (Visit.Status.FAILED, True)
