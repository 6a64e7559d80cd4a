import json

import pytest
from django.core.cache import cache
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from comparator.analysis.tallies import refresh_statistics
from comparator.catalogue.models import Category, Offer, Product, ProductAttribute, Review
from comparator.catalogue.summaries import refresh_summaries
from comparator.shops.models import Shop
from tests.comparator.zone.reading import text, tree
from tests.factories import make_offer, make_product, make_shop

pytestmark = pytest.mark.django_db

MOST_QUERIES = 28
MARKUP = '"></title></script><script>alert(1)</script><blink>'


def query_counts(client, pages):
    refresh_statistics()
    counts = {}
    for page in pages:
        cache.clear()
        with CaptureQueriesContext(connection) as queries:
            assert client.get(page).status_code == 200
        counts[page] = len(queries)
    return counts


def test_query_counts_are_bounded_and_do_not_grow_with_the_catalogue(client, market):
    pages = [*market.pages, "/search/suggestions/?q=ket", "/sitemap-products.xml"]

    def grow(count):
        for number in range(count):
            shop = make_shop(shipping_flat=1)
            product = make_product(f"Norvik {number} kettle", category=market.kettles)
            Category.objects.create(name=f"Kind {number}", parent=market.kettles)
            make_offer(product, "9.00", shop, rating=4.9, review_count=40)
            make_offer(product, "19.00", market.ash)
            make_offer(market.kettle, "50.00", shop).reviews.create(fingerprint=shop.pk, text="Ok")

    grow(1)
    before = query_counts(client, pages)
    grow(12)

    assert query_counts(client, pages) == before
    assert max(before.values()) <= MOST_QUERIES


def test_markup_from_shops_stays_text_and_script_links_are_dropped(client, market):
    for model in (Product, Offer, Shop, Category):
        model.objects.update(name=f"kettle {MARKUP}")
    Product.objects.update(brand=MARKUP, model_code=MARKUP)
    Offer.objects.update(colour=MARKUP, url="javascript:alert(1)")
    Shop.objects.filter(pk=market.ash.pk).update(url=" JavaScript://x/%0Aalert(1)")
    ProductAttribute.objects.update(name=MARKUP, value=MARKUP)
    Review.objects.update(text=f"The lid is excellent {MARKUP}")
    refresh_summaries(Product.objects.values_list("pk", flat=True))
    typed = [f"/search/?q={MARKUP}&brand={MARKUP}&attribute={MARKUP}=1", f"/compare/?add={MARKUP}"]

    for page in [*typed, *market.pages]:
        response = client.get(page)
        root = tree(response)
        assert not root.xpath("//blink | //script[not(@src or @type)] | //style | //*[@style]")
        assert not [link for link in root.xpath("//@href") if "javascript:" in link.lower()], page
        assert "default-src 'self'" in response["Content-Security-Policy"]
    market.kettle.refresh_from_db()
    response = client.get(market.kettle.get_absolute_url())
    assert MARKUP in text(response)
    assert MARKUP in json.loads(tree(response).xpath("//script[@type]")[0].text)["name"]


def test_an_empty_site_says_what_to_do(client):
    for page in ("/", "/categories/", "/shops/"):
        assert "No prices to compare yet" in text(client.get(page))
    assert "No product matches" in text(client.get("/search/"))
    assert "Your basket is empty" in text(client.get("/basket/"))
    assert "No shop has a current price" in text(client.get(make_product().get_absolute_url()))


def test_odd_parameters_never_break_a_page(client, market):
    names = "q category brand min_price shop min_rating attribute sort page p add days colour items"
    paths = ["/search/", "/search/suggestions/", "/compare/", "/basket/", "/shops/"]
    for value in ("9" * 30, "-1", "NaN", "a\0=b", "²", "1e999", "1:0,,:"):
        for path in [*paths, market.kettle.get_absolute_url()]:
            response = client.get(path, dict.fromkeys([*names.split(), "shops"], value))
            assert response.status_code in (200, 400), (path, value)


@pytest.mark.parametrize("section", ["products", "categories", "shops"])
def test_a_missing_page_says_so(client, section):
    response = client.get(f"/{section}/{10**30}/")

    assert (response.status_code, "There is no such page" in text(response)) == (404, True)


def test_the_server_error_page_needs_no_request_or_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "Something went wrong" in render_to_string("500.html")


def test_robots_lead_to_a_sitemap_with_every_product(client, market):
    assert b"Sitemap: http://testserver/sitemap.xml" in client.get("/robots.txt").content
    assert b"/sitemap-products.xml" in client.get("/sitemap.xml").content
    assert market.kettle.get_absolute_url() in client.get("/sitemap-products.xml").text
    assert "/how-we-rank/" in client.get("/sitemap-pages.xml").text
