import re
from decimal import Decimal

import pytest
from django.core.cache import cache
from django.core.exceptions import ValidationError
from lxml import html

from comparator.catalogue.models import Offer, Product
from comparator.catalogue.summaries import refresh_summaries
from comparator.income.models import ClickCount
from comparator.shops.link_patterns import validate_link_pattern
from comparator.shops.models import Shop
from tests.factories import make_offer, make_product, make_shop

PAID = "https://network.example/p/1"


def links_out(client, path):
    page = html.fromstring(client.get(path, follow=True).content)
    return {a.get("href"): a.get("rel") for a in page.xpath("//a[starts-with(@href, '/out/')]")}


@pytest.mark.parametrize(
    ("paid_url", "pattern", "expected"),
    [
        ("", "", "https://ash.example/k?tag=theirs&size=1#top"),
        ("", "{url}?tag=ours&a=b", "https://ash.example/k?size=1&tag=ours&a=b#top"),
        (
            "",
            "https://network.example/c?to={url}&id=7",
            "https://network.example/c?to="
            "https%3A%2F%2Fash.example%2Fk%3Ftag%3Dtheirs%26size%3D1%23top&id=7",
        ),
        (PAID, "{url}?tag=ours", PAID),
    ],
)
def test_a_link_leads_only_to_the_stored_address(client, market, paid_url, pattern, expected):
    Offer.objects.update(paid_url=paid_url)
    Shop.objects.update(link_pattern=pattern)

    answer = client.get(f"/out/{market.cheap.pk}/", {"url": "https://other.example/", "next": "/"})

    assert (answer.status_code, answer["Location"]) == (302, expected)
    assert "no-store" in answer["Cache-Control"]


def test_an_offer_without_a_web_address_has_no_link(client, market):
    Offer.objects.filter(pk=market.cheap.pk).update(url="javascript:alert(1)")

    assert client.get(f"/out/{market.cheap.pk}/").status_code == 404
    assert client.get(f"/out/{10**30}/").status_code == 404
    assert list(links_out(client, market.kettle.get_absolute_url())) == [f"/out/{market.dear.pk}/"]


def test_a_hidden_products_link_is_gone(client, market):
    Product.objects.update(is_hidden=True)

    assert client.get(f"/out/{market.cheap.pk}/").status_code == 404


@pytest.mark.parametrize(
    "pattern", ["tag=1", "{url}", "https://a.example/", "https://{url}", "javascript:{url}"]
)
def test_a_mistyped_pattern_is_refused(pattern):
    with pytest.raises(ValidationError, match="Write it as"):
        validate_link_pattern(pattern)


def test_only_links_that_earn_are_sponsored_and_the_site_says_so(client, market):
    product = market.kettle.get_absolute_url()
    assert "our links earn nothing" in client.get("/how-we-rank/").text
    assert "may earn" not in client.get(product, follow=True).text

    market.ash.link_pattern = "{url}?tag=ours"
    market.ash.save()

    ours, theirs = f"/out/{market.cheap.pk}/", f"/out/{market.dear.pk}/"
    for path in (product, f"/basket/?items={market.kettle.pk}:1", "/reports/cheapest/"):
        links = links_out(client, path)
        assert "sponsored" in links[ours] and "sponsored" not in links.get(theirs, ""), path
    assert "may earn" in client.get(product, follow=True).text
    assert "our links earn nothing" not in client.get("/how-we-rank/").text


def test_how_we_rank_tells_of_a_feeds_paid_links_and_of_an_own_shop(client, market):
    Offer.objects.filter(pk=market.dear.pk).update(paid_url=PAID)
    Shop.objects.filter(name="Ash").update(is_own=True)

    page = client.get("/how-we-rank/").text

    assert "Some shops pay us" in page and "We run the shop Ash ourselves" in page


def test_no_income_setting_changes_any_order(client, db):
    shops = [make_shop(shipping_flat=2) for _ in range(3)]
    products = [make_product(f"Norvik {name} kettle") for name in "ABC"]
    for product, prices in zip(products, ((10, 10, 10), (12, 11, 10), (9, 10, 9)), strict=True):
        for shop, price in zip(shops, prices, strict=True):
            make_offer(product, price, shop)
    items = ",".join(f"{product.pk}:1" for product in products)
    paths = [
        "/", "/shops/", "/search/?q=kettle", "/search/?sort=price", "/search/?sort=saving",
        f"/basket/?items={items}", "/api/v1/products/", "/api/v1/offers/", "/reports/cheapest.csv",
        "/reports/matrix.csv", "/reports/shops.csv",
        *(f"{start}/products/{p.pk}/" for p in products for start in ("", "/api/v1")),
    ]  # fmt: skip

    def orders():
        refresh_summaries(Product.objects.values_list("pk", flat=True))
        cache.clear()
        pages = {path: client.get(path, follow=True).getvalue().decode() for path in paths}
        named = r"Shop \d+|Norvik \w|/out/\d+|item/\d+"
        return {path: re.findall(named, page) for path, page in pages.items()}

    before = orders()
    assert all(before.values())
    for shop in shops[1:]:
        shop.link_pattern, shop.is_own = "{url}?tag=ours", True
        shop.save()
        shop.offers.update(paid_url=PAID, cost=Decimal(1))
        for offer in shop.offers.all():
            ClickCount.objects.create(day="2030-01-01", offer=offer, is_paid=True, count=999)
        assert orders() == before
