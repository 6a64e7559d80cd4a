import json
from datetime import timedelta

import pytest
from django.utils import timezone

from comparator.catalogue.models import ExchangeRate, ProblemReport
from comparator.zone.views import problems
from tests.comparator.zone.reading import text, tree
from tests.factories import make_offer, make_product

pytestmark = pytest.mark.django_db


def test_it_shows_the_recommendation_history_and_reviews(client, market):
    page = text(client.get(market.kettle.get_absolute_url()))

    for expected in (
        "Ash is the cheapest of 2 shops with shipping, €15.00 less than Birch.",
        "€34.00 €30.00 + €4.00 shipping",
        "Stock unknown",
        "Used and refurbished",
        "A very good price.",
        "Ash says that it was €90.00",
        "The lid is terrible.",
    ):
        assert expected in page


def test_uncertain_prices_are_labelled_and_a_held_one_is_hidden(client):
    product = make_product("Coffee beans 500 g")
    make_offer(product, "10.00", price_is_from=True)
    ExchangeRate.objects.create(currency="UAH", per_euro=40, date="2024-03-05", is_manual=True)
    make_offer(product, "800.00", currency="UAH")
    make_offer(product, "7.77", is_held=True)
    make_offer(product, "8.00", price_checked_at=timezone.now() - timedelta(days=30))

    page = text(client.get(product.get_absolute_url()))

    for expected in (
        "Price depends on the option",
        "from €10.00",
        "€40.00 per kg",
        "Converted at the rates of Mar 5, 2024",
        "Price being checked",
        "Price out of date",
        "too little history",
    ):
        assert expected in page
    assert "7.77" not in page.partition("Price history")[0]


def test_markup_describes_only_ranked_offers(client, market):
    [script] = tree(client.get(market.kettle.get_absolute_url())).xpath("//script[@type]")

    offers = json.loads(script.text)["offers"]

    assert script.get("type") == "application/ld+json"
    assert (offers["lowPrice"], offers["highPrice"], offers["offerCount"]) == ("30.00", "45.00", 2)


def test_numbers_follow_the_browsers_locale(client, market):
    def page(language):
        return text(client.get("/search/?q=toaster", headers={"Accept-Language": language}))

    assert "1.104,00 €" in page("de-DE,de;q=0.9")
    assert "€1,104.00" in page("en-GB")
    assert "€1,104.00" in page("../nonsense")


def test_a_merged_product_redirects(client, market):
    merged = make_product(merged_into=market.kettle)

    response = client.get(merged.get_absolute_url(), {"colour": "red"})

    assert response.url == f"{market.kettle.get_absolute_url()}?colour=red"


def report(client, product, offer, address="127.0.0.1"):
    posted = {"offer": offer.pk, "kind": "price", "message": "It is 35 now."}
    return client.post(f"/products/{product.pk}/report/", posted, REMOTE_ADDR=address)


def test_a_report_reaches_the_admins_list_with_thanks_for_its_sender_only(client, market):
    response = report(client, market.kettle, market.best)

    assert ProblemReport.objects.get().offer == market.best
    assert "Thank you" in text(client.get(response.url))
    assert "Thank you" not in text(client.get(response.url))


def test_a_report_must_name_one_of_the_products_offers(client, market):
    assert "Select a valid choice" in text(report(client, market.toaster, market.best))
    assert not ProblemReport.objects.exists()


def test_reports_are_limited_per_address_and_overall(client, market, monkeypatch):
    monkeypatch.setattr(problems, "PER_ADDRESS", 2)
    monkeypatch.setattr(problems, "FROM_EVERYONE", 3)

    sent = [report(client, market.kettle, market.best, f"127.0.0.{n}") for n in (1, 1, 1, 2, 3)]

    assert [response.status_code for response in sent] == [302, 302, 429, 302, 429]
    assert "It is 35 now." in text(sent[-1])
