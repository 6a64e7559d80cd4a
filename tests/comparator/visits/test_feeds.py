from decimal import Decimal

import pytest
from django.utils import timezone

from comparator.shops.models import Shop
from comparator.visits.batches import run_batch
from comparator.visits.models import Visit
from comparator.visits.scheduling import request_due_visits
from tests.comparator.visits.test_gone import with_rivals
from tests.comparator.visits.visiting import crawl, prices, refresh, register
from tests.support.server import Answer, redirect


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


@pytest.mark.parametrize("answer", [Answer(status=404), redirect("/shelf/lamps")])
def test_a_feed_does_not_bring_back_a_product_whose_page_is_gone(site, answer):
    shop, item = register(site, feed_url=serve_feed(site)), site.items[0]
    crawl(shop)
    site.pages[f"/item/{item.slug}"] = answer
    shop.pages.filter(offers__name=item.name).read_again()
    for _ in range(2):
        refresh(shop)
        assert not shop.offers.current().filter(name=item.name, is_missing=False)


@pytest.mark.parametrize("is_fed_from_the_start", [True, False])
def test_a_lagging_feed_does_not_restock_what_the_page_has_sold_out(site, is_fed_from_the_start):
    url, item = serve_feed(site), site.items[0]
    feed = site.pages["/feed.tsv"]
    feed.body = feed.body.replace("price", "price\tstock").replace(" GBP", " GBP\tin stock")
    item.in_stock = False
    shop = register(site, feed_url=url if is_fed_from_the_start else "")
    crawl(shop)
    shop.feed_url = url
    shop.save()
    shop.pages.filter(offers__name=item.name).read_again()

    def stock_after_a_refresh():
        site.requests.clear()
        refresh(shop)
        return shop.offers.get(name=item.name).availability, len(site.asked_for("/item/"))

    assert [stock_after_a_refresh() for _ in range(2)] == [("out_of_stock", 1)] * 2
    item.in_stock = True
    assert [stock_after_a_refresh() for _ in range(2)] == [("in_stock", 1), ("in_stock", 0)]


@pytest.mark.parametrize(("intervals", "opened"), [(1, 0), (2, 1), (11, 12)])
def test_pages_are_opened_in_their_turn_though_the_feed_gives_stock(site, intervals, opened):
    shop = register(site, feed_url=serve_feed(site))
    feed = site.pages["/feed.tsv"]
    feed.body = feed.body.replace("price", "price\tstock").replace(" GBP", " GBP\tin stock")
    crawl(shop)
    with_rivals(site.items[0], 5)
    shop.pages.update(read_at=timezone.now() - intervals * shop.visit_interval)
    site.requests.clear()

    refresh(shop)

    assert len(site.asked_for("/item/")) == opened


def test_an_offer_that_the_feed_has_moved_outlives_its_old_page(site):
    shop, item = register(site, feed_url=serve_feed(site)), site.items[0]
    crawl(shop)
    old_path = f"/item/{item.slug}"
    site.pages[old_path] = Answer(status=404)
    feed = site.pages["/feed.tsv"]
    feed.body = feed.body.replace(old_path, "/item/1").replace("\n1\t", "\nH-0001\t")  # its SKU
    shop.pages.filter(offers__name=item.name).read_again()
    for _ in range(2):
        refresh(shop)
        assert shop.offers.current().get(sku="H-0001").url == f"{site.origin}/item/1"


def test_a_visit_passes_on_its_feeds_warnings(site):
    site.pages["/feed.csv"] = Answer("name,price,stock\nMug,£5,K\n", content_type="text/plain")
    feed_url = f"{site.origin}/feed.csv"
    shop = Shop.objects.create(name="Fed", feed_url=feed_url, allow_private=True, delay=0)

    assert "The stock word 'K' in 1 row is not known" in refresh(shop).cause
