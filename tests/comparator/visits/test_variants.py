import json

import pytest

from comparator.catalogue.settling import settle
from comparator.shops.models import ShopPage
from tests.comparator.visits.visiting import crawl, prices, refresh, register
from tests.extraction.variants.pages import product_page, script, select, shopify_product
from tests.support.server import Answer, Site

HOME = '<html lang="en"><title>Fern</title><h1>Fern</h1><a href="/products/fern-oil">Oil</a>{}'
SHOPIFY = '<script>Shopify.shop="f";Shopify.currency = {"active":"GBP"};</script>'


@pytest.fixture
def site(db):
    with Site({"/": HOME.format("")}) as site:
        yield site


def serve_oil(site, body, price="£18.00"):
    site.pages["/products/fern-oil"] = product_page(body, price)


def serve_variants(site, cents):
    links = "".join(f'<a href="?variant={n}">{size}</a>' for n, size in enumerate(cents, 101))
    serve_oil(site, script(shopify_product(cents)) + links)


def test_a_crawl_gives_each_variant_once_and_a_refresh_follows_them(site):
    serve_variants(site, {"500 ml": 1800, "1 l": 3000, "2 l": 5000})
    shop = register(site)
    crawl(shop)
    assert prices(shop) == {"Fern Oil - 500 ml": 18, "Fern Oil - 1 l": 30, "Fern Oil - 2 l": 50}
    assert shop.offers.get(price=30).url == f"{site.origin}/products/fern-oil?variant=102"

    serve_variants(site, {"500 ml": 1800, "1 l": 2800})
    crawl(shop)
    assert prices(shop) == {"Fern Oil - 500 ml": 18, "Fern Oil - 1 l": 28}

    del site.pages["/products/fern-oil"]
    crawl(shop)
    assert prices(shop) == {}


def test_a_sold_out_first_variant_never_takes_the_price_of_the_second(site):
    product = shopify_product({"1 l": "30.00", "500 ml": "18.00"}, sold_out=["1 l"])
    product["options"] = [{"name": "Size"}]
    site.pages["/"] = HOME.format(SHOPIFY)
    site.pages["/products.json"] = lambda asked: Answer(
        json.dumps({"products": [product] if asked.target.endswith("page=1") else []}),
        content_type="application/json",
    )
    serve_oil(site, "")
    shop = register(site)
    crawl(shop)
    ShopPage.objects.filter(shop=shop).read_again()
    refresh(shop)

    assert prices(shop) == {"Fern Oil - 1 l": 30, "Fern Oil - 500 ml": 18}
    assert shop.offers.get(price=30).availability == "out_of_stock"


def test_an_offer_of_an_unknown_size_never_beats_a_definite_one(site):
    serve_oil(site, select("Size", ["500 ml", "2 l"]))
    with Site({"/": HOME.format("")}) as other:
        other.pages["/products/fern-oil"] = product_page(price="£50.00", under_title="<p>2 l</p>")
        vague, definite = register(site), register(other)
        crawl(vague)
        crawl(definite)
    settle()

    offer = definite.offers.get()
    assert (offer.sized_name, vague.offers.get().price_is_from) == ("Fern Oil 2 l", True)
    assert offer.product.summary.best_offer == offer
