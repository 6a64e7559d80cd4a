from datetime import timedelta

import pytest

from comparator.catalogue.models import Offer, ProductSummary
from comparator.shops.models import Shop
from comparator.visits.batches import run_batch
from comparator.visits.following import answer_request
from comparator.visits.models import PageRequest
from tests.factories import make_offer, make_product, make_shop
from tests.support.ports import free_port
from tests.support.server import Site

SHOPS = "/admin/shops/shop"
KETTLE = """<html lang="en-IE"><title>Steel kettle</title><h1>Steel kettle &lt;script&gt;</h1>
<p><del>€49.00</del> <b>€39.00</b></p><button>Add to cart</button>"""


def add_shop(client, url, **fields):
    return client.post(f"{SHOPS}/add/", {"url": url, "is_active": "on", **fields}, follow=True)


def test_an_address_alone_registers_a_shop_whose_visit_can_be_stopped(admin_client):
    overview = add_shop(admin_client, " Shop.Example ")
    shop = Shop.objects.get()

    assert (shop.name, shop.depth, shop.delay) == ("shop.example", 5, 1)
    assert shop.visit_interval == timedelta(days=1)
    assert "data-running" in overview.text
    admin_client.post(f"{SHOPS}/{shop.pk}/stop/")
    assert "Stopped on request" in admin_client.get(f"{SHOPS}/{shop.pk}/progress/").text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": "htp:/shop"}, "not a web address"),
        ({"url": "known.example"}, "registered already"),
        ({"url": "known.example/?utm_source=news"}, "registered already"),
        ({"url": "new.example", "delay": "-1"}, "greater than or equal to 0"),
    ],
)
def test_a_mistake_is_named_and_registers_nothing(admin_client, fields, cause):
    make_shop(url="https://known.example/")

    assert cause in add_shop(admin_client, **fields).text
    assert Shop.objects.count() == 1


def test_a_shop_known_from_a_feed_takes_its_address_in_its_settings(admin_client):
    shop = make_shop("pots.example", url="")
    make_offer(make_product(), shop=shop, url="https://pots.example/kettle")
    settings = f"{SHOPS}/{shop.pk}/change/"

    assert f'href="{settings}"' in add_shop(admin_client, "www.pots.example").text
    admin_client.post(settings, {"url": "www.pots.example"})

    assert Shop.objects.get().url == "https://www.pots.example/"
    assert Offer.objects.get().key == "/kettle"


@pytest.mark.django_db(transaction=True)
def test_an_unreachable_shop_shows_its_cause_on_the_dashboard(admin_client):
    add_shop(admin_client, f"http://127.0.0.1:{free_port()}/", allow_private="on", delay=0)
    visit = run_batch(Shop.objects.get())

    assert "refused" in visit.cause
    assert "refused" in admin_client.get("/admin/").text


def test_saving_the_settings_keeps_an_unusual_interval(admin_client):
    shop = make_shop(visit_interval=timedelta(minutes=2))
    form = admin_client.get(f"{SHOPS}/{shop.pk}/change/").context["adminform"].form
    fields = {field.name: field.value() for field in form if field.value()}

    assert ">2 minutes<" in str(form["visit_interval"])
    admin_client.post(f"{SHOPS}/{shop.pk}/change/", fields | {"currency": "gbp"})

    assert Shop.objects.values_list("visit_interval", "currency").get() == (
        timedelta(minutes=2),
        "GBP",
    )


def test_a_deleted_shop_is_no_longer_the_cheapest(admin_client):
    kettle = make_product()
    cheap, dear = make_offer(kettle, "5.00"), make_offer(kettle, "9.00")

    admin_client.post(f"{SHOPS}/{cheap.shop_id}/delete/", {"post": "yes"})

    assert admin_client.get("/reports/cheapest.csv").getvalue().count(b"9.00") == 2
    assert ProductSummary.objects.get().best_offer == dear


def ask_for_page(client, site, **fields):
    """The web request only leaves a row for the worker."""
    site.requests.clear()
    waiting = client.post(
        f"{SHOPS}/read-page/", {"url": f"{site.url}kettle", **fields}, follow=True
    )
    assert "Reading the page" in waiting.text and site.requests == []
    PageRequest.run_next(answer_request)
    return client.get(waiting.redirect_chain[-1][0], follow=True)


@pytest.mark.django_db(transaction=True)
def test_one_page_is_read_with_its_evidence_and_then_followed(admin_client):
    with Site({"/kettle": KETTLE}) as site:
        shown = ask_for_page(admin_client, site, allow_private="on").text
        assert "€39.00" in shown and "kettle &lt;script&gt;" in shown
        assert not Shop.objects.exists()

        overview = ask_for_page(admin_client, site, allow_private="on", follow="")

    assert Offer.objects.get().price == 39
    assert "Unfollow" in overview.text


def test_a_shop_with_followed_pages_can_be_crawled_whole(admin_client):
    shop = make_shop(url="https://known.example/", followed_pages_only=True)
    overview = f"{SHOPS}/{shop.pk}/overview/"
    assert f'href="{overview}">Crawl the whole' in add_shop(admin_client, "known.example").text
    assert 'name="whole_shop"' in admin_client.get(overview).text

    admin_client.post(f"{SHOPS}/{shop.pk}/start/", {"whole_shop": ""})

    assert Shop.objects.filter(followed_pages_only=False, visits__kind="crawl").exists()


@pytest.mark.django_db(transaction=True)
def test_a_private_page_is_not_read_unless_allowed(admin_client):
    with Site({"/kettle": KETTLE}) as site:
        shown = ask_for_page(admin_client, site).text

    assert site.requests == [] and "errorlist" in shown


@pytest.mark.django_db(transaction=True)
def test_a_shop_that_has_only_a_feed_can_be_read_on_request(admin_client):
    with Site({"/feed": "name,price\nMug,5 EUR"}) as site:
        shop = make_shop(url="", feed_url=f"{site.url}feed", allow_private=True, delay=0)
        assert "Read the feed now" in admin_client.get(f"{SHOPS}/{shop.pk}/overview/").text

        admin_client.post(f"{SHOPS}/{shop.pk}/start/")
        run_batch(shop)

    assert Offer.objects.get().price == 5
