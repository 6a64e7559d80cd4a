from dataclasses import replace
from decimal import Decimal

import pytest

from comparator.core.models import Blob
from comparator.shops.models import Shop
from comparator.visits.following import PageProblem, follow_page, preview_page, unfollow_page
from comparator.visits.models import SamplePage
from tests.comparator.visits.visiting import crawl, prices, refresh


@pytest.fixture
def no_delay(monkeypatch):
    monkeypatch.setattr("crawling.pacing.Pace.note_request", lambda *arguments: None)


def test_a_preview_shows_the_sources_and_leaves_nothing(site, no_delay):
    item = site.items[0]
    reading = preview_page(f"{site.origin}/item/{item.slug}", allow_private=True)
    assert reading.price == item.price
    assert str(item.price) in reading.sources["price"].text
    assert not Shop.objects.exists()


def test_a_followed_page_is_the_only_one_that_its_shop_is_asked_for(site, no_delay):
    item = site.items[0]
    offer = follow_page(f"{site.origin}/item/{item.slug}", allow_private=True)
    item.price += 1
    crawl(offer.shop)
    assert prices(offer.shop) == {item.name: item.price}
    assert set(site.targets) == {"/robots.txt", f"/item/{item.slug}"}
    unfollow_page(offer.page)
    assert prices(offer.shop) == {}


def test_a_followed_variant_is_an_offer_of_its_own_but_an_alias_is_not(site, shop):
    item = site.items[0]
    url = f"{site.origin}/item/{item.slug}"
    site.pages[f"/item/{item.slug}?size=xl"] = site.product(item).replace(str(item.price), "29.00")
    assert follow_page(f"{url}?ref=mail").url == url
    follow_page(f"{url}?size=xl")
    refresh(shop)
    offers = shop.offers.current().filter(name=item.name)
    assert {offer.url: offer.price for offer in offers} == {
        url: item.price,
        f"{url}?size=xl": Decimal("29.00"),
    }


@pytest.mark.parametrize(("path", "cause"), [("/", "No product"), ("/none", "404")])
def test_a_page_without_an_offer_cannot_be_followed(site, no_delay, path, cause):
    with pytest.raises(PageProblem, match=cause):
        follow_page(site.origin + path, allow_private=True)
    assert not Shop.objects.exists()


def test_saved_pages_are_limited_and_go_with_their_shop(site, shop):
    shop.templates.update(wrapper=None)
    site.items = [replace(item, name=f"{item.name}X") for item in site.items]
    crawl(shop)
    assert shop.templates.get(kind="product").samples.count() == 12
    assert Blob.objects.count() == SamplePage.objects.count()
    shop.delete()
    assert not Blob.objects.exists()
