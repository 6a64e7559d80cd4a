import json
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.imports.shop_feeds import read_shop_feed
from crawling.addresses import Scope
from crawling.client import PoliteClient
from crawling.fetcher import Fetcher
from crawling.pacing import Pace
from extraction.page import parse_page
from tests.extraction.feeds.samples import rss, rss_item, shopify_product, store_product
from tests.factories import make_shop
from tests.support.server import Answer, Site

pytestmark = pytest.mark.django_db

SHOPIFY_HOME = '<script>Shopify.shop = "x"; Shopify.currency = {"active":"DKK"};</script>'
SHOPIFY_PAGE = "/products.json?limit=250&page={}"
STORE_HOME = '<link rel="https://api.w.org/" href="/wp-json/"><body class="woocommerce">'


@pytest.fixture
def site():
    with Site() as served:
        yield served


def keys(shop):
    return set(shop.offers.current().values_list("key", flat=True))


def read(site, home, shop=None, **fields):
    shop = shop or make_shop(url=site.url, allow_private=True, **fields)
    with Fetcher(site.url) as fetcher:
        client = PoliteClient(Scope.of(site.url), fetcher, Pace(0))
        return shop, read_shop_feed(shop, client, parse_page(home, site.url))


def serve_shopify(site, *pages):
    for number, products in enumerate(pages, start=1):
        site.pages[SHOPIFY_PAGE.format(number)] = json.dumps({"products": products})


def test_a_shopify_shop_is_paged_through_in_the_currency_of_its_home_page(site):
    serve_shopify(site, [shopify_product("mug")], [shopify_product("jug", ("5.00", "7.00"))], [])

    shop, outcome = read(site, SHOPIFY_HOME)

    assert outcome.complete
    assert keys(shop) == {"/products/mug", *(f"/products/jug?variant=jug{n}" for n in (0, 1))}
    assert {offer.currency for offer in shop.offers.all()} == {"DKK"}


def test_the_store_api_ends_at_its_stated_last_page(site):
    def page(asked):
        products = [store_product(int(asked.target[-1]), site.origin)]
        return Answer(json.dumps(products), headers={"X-WP-TotalPages": "2"})

    site.pages["/wp-json/wc/store/v1/products"] = page

    assert keys(read(site, STORE_HOME)[0]) == {"/product/set-1/", "/product/set-2/"}


def test_an_endpoint_that_breaks_off_is_not_complete(site):
    serve_shopify(site, [shopify_product()])
    site.pages[SHOPIFY_PAGE.format(2)] = Answer("", 503)

    _, outcome = read(site, SHOPIFY_HOME)

    assert (outcome.offers, outcome.complete) == (1, False)
    assert "503" in outcome.summary


def test_a_shopify_market_is_read_under_its_folder_waiting_out_a_429(site):
    replies = [json.dumps({"products": []}), json.dumps({"products": [shopify_product()]})]
    replies.append(Answer("", 429))
    site.pages["/en-dk/products.json"] = lambda asked: replies.pop()

    shop, outcome = read(site, f'{SHOPIFY_HOME}<script>Shopify.routes.root = "/en-dk/";</script>')

    assert (outcome.complete, keys(shop)) == (True, {"/en-dk/products/mug"})


def test_nothing_is_probed_without_a_hint(site):
    assert read(site, "<h1>Pots</h1>")[1] is None
    assert site.targets == []


def test_nothing_is_probed_that_robots_forbids(site):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /products.json"

    assert read(site, SHOPIFY_HOME)[1] is None
    assert site.targets == ["/robots.txt"]


def test_a_closed_endpoint_means_no_feed(site):
    assert read(site, STORE_HOME)[1] is None


def test_a_feed_address_goes_before_an_endpoint(site):
    site.pages["/feed.xml"] = rss(rss_item(link=f"{site.url}kettle"))

    assert keys(read(site, SHOPIFY_HOME, feed_url=f"{site.url}feed.xml")[0]) == {"/kettle"}


@pytest.mark.parametrize(("days_unseen", "left"), [(1, {"a", "b"}), (4, {"a"})])
def test_an_offer_that_stays_out_of_the_feed_is_retired(site, days_unseen, left):
    site.pages["/feed.xml"] = rss(rss_item("a"), rss_item("b"))
    shop, _ = read(site, "", feed_url=f"{site.url}feed.xml")
    shop.offers.update(last_seen_at=timezone.now() - timedelta(days=days_unseen))
    site.pages["/feed.xml"] = rss(rss_item("a"))

    read(site, "", shop)

    assert keys(shop) == left


@pytest.mark.django_db(transaction=True)
def test_a_product_known_from_the_endpoint_and_from_its_page_is_one_offer(site):
    serve_shopify(site, [shopify_product("mug")], [])
    site.pages["/"] = f'<title>Pots</title>{SHOPIFY_HOME}<a href="/products/mug">Mug</a>'
    site.pages["/products/mug"] = "<h1>Mug</h1><p>8,00 DKK</p><button>Add to cart</button>"

    call_command("crawl", site.url, "--delay=0", "--allow-private")

    assert "/products/mug" in site.targets
    assert list(Offer.objects.values_list("name", "price", "currency")) == [("Mug", 8, "DKK")]
