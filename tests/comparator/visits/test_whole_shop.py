"""A crawl finds all of a shop's products and nothing else, or says what it left out."""

import json

import pytest

from comparator.shops.registering import register_shop
from comparator.visits.models import Visit
from tests.comparator.visits.visiting import crawl, prices, register
from tests.support.server import Answer, Site, redirect

TEXTS = ["Boils fast and pours well.", "Too loud for a small kitchen.", "Still fine after a year."]


def rewrite(site, change):
    render = site.render
    site.render = lambda path, query: (body := render(path, query)) and change(path, body)


def test_a_whole_crawl_has_nothing_to_remark(site):
    assert crawl(register(site)).cause == ""


def test_products_left_out_are_counted_by_reason(site):
    forbidden, unpriced = site.items[:2]
    site.pages["/robots.txt"] = f"User-agent: *\nDisallow: /item/{forbidden.slug}"
    site.pages[f"/item/{unpriced.slug}"] = site.frame("Wait", "<p>Loading</p>")
    visit = crawl(register(site))

    assert visit.status == Visit.Status.DONE
    assert "gave no offer (2)" in visit.cause
    assert "forbidden by robots.txt (1)" in visit.cause
    assert "no price was recognised on the page (1)" in visit.cause


def test_the_depth_limit_is_named_when_it_hides_products(site):
    assert "gave no offer (12): past the depth limit (12)" in crawl(register(site, depth=1)).cause


def test_a_button_that_only_a_script_can_follow_is_reported(site):
    def without_paging(path, body):
        return body.replace(f'<a href="{path}?page=2">Next</a>', "<button>Load more</button>")

    rewrite(site, without_paging)

    assert "load more products by a script" in crawl(register(site)).cause


def test_a_product_under_many_collections_is_fetched_once(site):
    site.link = lambda item, shelf: f"/collections/{shelf}/item/{item.slug}"
    crawl(shop := register(site))

    assert prices(shop) == site.prices
    assert len(site.asked_for("/item/")) <= len(site.items) + 2  # two prove the rule
    assert {offer.category_path for offer in shop.offers.all()} == {"Kettles", "Lamps"}


def test_a_count_that_every_product_shows_is_the_shops(site):
    rewrite(site, lambda path, body: body.replace("0 reviews", "4.6 out of 5, 173 reviews"))
    crawl(shop := register(site))

    assert {(offer.rating, offer.review_count) for offer in shop.offers.all()} == {(None, None)}


@pytest.mark.parametrize("is_drawn", [False, True])
def test_reviews_served_as_json_are_read_page_after_page(site, is_drawn):
    item = site.items[0]
    item.reviews = [(5, text) for text in TEXTS * 2]

    def answer(texts, **more):
        rows = [{"body": f"{text} Kim Lee", "rating": 4, "author": "Kim Lee"} for text in texts]
        drawn = "".join(
            f'<div class="review"><span class="rating">4 out of 5</span><p>{text}</p></div>'
            for text in texts
        )
        data = {"html": f"<div>{drawn}</div>"} if is_drawn else {"data": {"reviews": rows}}
        return Answer(json.dumps(data | more), content_type="application/json")

    later = [f"In short: {text.lower()}" for text in TEXTS]
    site.pages["/reviews/1"] = answer(TEXTS, next="/reviews/1?cursor=b")
    site.pages["/reviews/1?cursor=b"] = answer(later)
    crawl(shop := register(site))

    stored = shop.offers.get(name=item.name).reviews.all()
    assert {review.text for review in stored} == {*TEXTS, *later}


def test_status_430_blocks_the_visit(site):
    for path in ("kettles", "lamps", "everything"):
        site.pages[f"/shelf/{path}"] = Answer("<p>Security Rejection</p>", 430)

    assert crawl(register(site)).status == Visit.Status.BLOCKED


def test_a_shop_closed_by_a_password_says_so(db):
    with Site({"/": redirect("/password")}) as site:
        visit = crawl(register(site))

    assert visit.status == Visit.Status.BLOCKED
    assert "closed by a password" in visit.cause
    assert "/password" not in site.targets


def test_an_international_domain_name_is_one_shop(db):
    spellings = ("https://Straße.example/", "https://xn--strae-oqa.example/")

    assert len({register_shop(each)[0] for each in spellings}) == 1


def test_a_deeper_list_elsewhere_does_not_replace_a_products_own_category(site):
    def with_trails(path, body):
        if path.startswith("/item/"):
            shelf = "Kettles" if "kettle" in path else "Lamps"
            return body.replace("<main>", f'<main><p class="breadcrumb">Home / {shelf}</p>')
        return body.replace("<span>All products</span>", "<span>Rooms</span> / <span>Study</span>")

    rewrite(site, with_trails)
    site.pages["/"] = site.render("/", {}).replace("/shelf/everything", "/rooms")
    site.pages["/rooms"] = site.frame("Rooms", '<a href="/shelf/everything?room=study">Study</a>')
    site.pages["/shelf/everything"] = lambda asked: site.render("/shelf/everything", {})
    crawl(shop := register(site))

    assert site.asked_for("everything")
    assert {offer.category_path for offer in shop.offers.all()} == {"Kettles", "Lamps"}
