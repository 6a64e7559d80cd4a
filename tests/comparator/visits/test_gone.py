"""An offer that cannot be bought must not stay the cheapest."""

import pytest

from comparator.catalogue.models import Offer
from comparator.catalogue.ranking import rank_product
from comparator.catalogue.settling import settle
from comparator.visits.endings import MISSES_TO_RETIRE
from tests.comparator.visits.storefront import Storefront
from tests.comparator.visits.visiting import crawl, refresh, register
from tests.factories import make_offer
from tests.support.server import Answer, redirect


@pytest.fixture
def site(db):
    with Storefront(size=6) as storefront:
        storefront.has_etags = True
        yield storefront


def with_rivals(item, *surcharges):
    settle()
    offer = Offer.objects.get(name=item.name)
    for surcharge in surcharges:
        make_offer(offer.product, str(item.price + surcharge), currency="GBP")
    return offer


def is_ranked(offer):
    return offer in [priced.offer for priced in rank_product(offer.product).ranked]


def test_only_offers_that_beat_a_rival_have_their_stock_checked_at_each_visit(site, shop):
    winner, runner_up, dearest = site.items[:3]
    offers = with_rivals(winner, 5), with_rivals(runner_up, -2, 5), with_rivals(dearest, -2)
    refresh(shop)
    assert set(site.asked_for("/item/")) == {f"/item/{one.slug}" for one in (winner, runner_up)}

    winner.in_stock = runner_up.in_stock = False
    refresh(shop)
    assert [is_ranked(offer) for offer in offers] == [False, False, True]


NOT_FOUND = "<h1>Product not found</h1><p>The page you requested cannot be found."


@pytest.mark.parametrize("is_still_listed", [True, False])
@pytest.mark.parametrize("target", ["/shelf/lamps", "/shelf/lamps?gone=1", "/", None])
def test_a_vanished_product_stops_ranking_at_once_and_retires_later(
    site, shop, target, is_still_listed
):
    item = site.items[0] if is_still_listed else site.items.pop(0)
    offer = with_rivals(item, 5)
    answer = redirect(target, 302) if target else site.frame("Product not found", NOT_FOUND)
    site.pages[f"/item/{item.slug}"] = answer
    for _ in range(MISSES_TO_RETIRE):
        assert offer in shop.offers.current()
        refresh(shop)
        assert not is_ranked(offer)
    assert {one.name for one in shop.offers.current()} == set(site.prices) - {item.name}


NOTICES = {
    "withdrawn": "<h1>Sorry, this product is no longer available</h1>",
    "discontinued": "<h1>Discontinued product</h1><p>What you were looking for is discontinued.",
    "search": "<h1>Search</h1><p>Nothing matches your words.",
}


@pytest.mark.parametrize("notice", NOTICES)
def test_a_redirect_to_a_notice_stops_the_offer_and_makes_no_product(site, shop, notice):
    offer = with_rivals(item := site.items[0], 5)
    site.pages[f"/item/{item.slug}"] = redirect("/notice", 302)
    site.pages["/notice"] = site.frame("Sorry", NOTICES[notice])

    refresh(shop)

    assert not is_ranked(offer)
    assert {one.name for one in shop.offers.all()} == set(site.prices)


@pytest.mark.parametrize("heading", [NOTICES["withdrawn"], "<h1>{}</h1><p>Try one of these."])
def test_a_page_that_only_suggests_other_products_stops_ranking(site, shop, heading):
    offer = with_rivals(item := site.items[0], 5)
    cards = site.render("/shelf/kettles", {}).partition("</p>")[2].partition("</main>")[0]
    site.pages[f"/item/{item.slug}"] = site.frame(item.name, heading.format(item.name) + cards)

    refresh(shop)

    assert not is_ranked(offer)


def test_a_product_that_comes_back_ranks_again(site, shop):
    item = site.items[0]
    offer = with_rivals(item, 5)
    site.pages[f"/item/{item.slug}"] = redirect("/shelf/lamps", 302)
    refresh(shop)
    site.pages.clear()
    refresh(shop)
    assert is_ranked(offer)


def test_a_listing_that_answers_304_does_not_vouch_for_a_page_that_redirects_to_it(site, shop):
    item = site.items[0]
    offer = with_rivals(item, 5)
    listing = site.render("/shelf/lamps", {})
    site.pages[f"/item/{item.slug}"] = redirect("/moved", 302)
    site.pages["/moved"] = lambda asked: (
        Answer(status=304) if asked.headers["If-None-Match"] else listing
    )
    refresh(shop)
    assert not is_ranked(offer)


def test_an_error_takes_no_offer_out_of_the_ranking(site):
    crawl(shop := register(site))
    offer = with_rivals(site.items[0], 5)
    site.pages[f"/item/{site.items[0].slug}"] = Answer(NOT_FOUND, status=500)
    refresh(shop)
    assert is_ranked(offer)
