from decimal import Decimal

import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from comparator.catalogue import counts
from comparator.catalogue.curating import rename_product
from comparator.catalogue.models import (
    Category,
    ExchangeRate,
    PriceObservation,
    ProblemReport,
    ProductSummary,
    UnsurePair,
)
from extraction.values import Evidence, PriceCandidate
from tests.comparator.catalogue.helpers import product_of, see, summary_of

MARKUP = "<img src=x> Water boiler"


def url(name, *arguments):
    return reverse(f"admin:catalogue_{name}", args=arguments)


@pytest.fixture
def pair(shop, rival):
    first = see(shop, category=("Kitchen", "Kettles"), specs={"items": "2"})
    second = see(rival, MARKUP, "25")
    UnsurePair.objects.all().delete()
    return UnsurePair.objects.create(
        first=first, second=second, probability=0.4, reasons=["Alike."]
    )


@pytest.fixture
def held(pair):
    rivals = [PriceCandidate(Decimal(26), "EUR", Evidence("visible text", MARKUP))]
    see(pair.second.shop, MARKUP, "2", rivals=rivals)
    return PriceObservation.objects.held().get()


def test_every_page_opens_shows_shops_text_as_text_and_needs_permission(
    admin_client, client, django_user_model, pair, held
):
    offer = pair.second
    rename_product(offer.product, MARKUP + "!")
    ProblemReport.objects.create(offer=offer, kind="match", message=MARKUP)
    lists = "product offer unsurepair edit category shopcategory exchangerate problemreport"
    pages = [url(f"{name}_changelist") for name in lists.split()]
    pages += [url(f"{name}_add") for name in ("product", "category", "exchangerate")]
    pages += [url("offer_change", offer.pk), url("offer_change", pair.first_id)]
    pages += [url("product_change", offer.product_id), url("product_changelist") + "?q=boiler"]
    pages += [url("category_change", pair.first.product.category_id)]
    pages += [url("offer_changelist") + f"?shop__id__exact={offer.shop_id}&state=held"]
    client.force_login(django_user_model.objects.create(username="clerk", is_staff=True))

    for page in pages:
        response = admin_client.get(page)
        assert response.status_code == 200, page
        assert "<img src=x>" not in response.text, page
        assert client.get(page).status_code == 403, page


def test_buttons_need_a_post_and_the_right_to_change(admin_client, client, django_user_model, held):
    viewer = django_user_model.objects.create(username="viewer", is_staff=True)
    viewer.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    client.force_login(viewer)

    assert admin_client.get(url("confirm", held.pk)).status_code == 405
    assert client.post(url("confirm", held.pk)).status_code == 403
    assert counts.held_prices() == 1
    elsewhere = {"next": "//elsewhere.example/"}
    assert admin_client.post(url("confirm", held.pk), elsewhere).url == url("attention")
    assert counts.held_prices() == 0


def test_a_mistyped_correction_gets_a_message(admin_client, held):
    response = admin_client.post(url("correct", held.pk), {"amount": "cheap"}, follow=True)
    assert "such as 19.99" in response.text
    assert counts.held_prices() == 1


def test_define_rename_merge_and_split(admin_client, pair):
    kettle, boiler = pair.first.product, pair.second.product
    assert "not a GTIN" in admin_client.post(url("product_add"), {"gtin": "123"}).text
    assert admin_client.post(url("product_add"), {"model_code": "KT2040"}).url == url(
        "product_change", kettle.pk
    )

    admin_client.post(
        url("product_change", boiler.pk), {"name": boiler.name, "merged_into": kettle.pk}
    )
    admin_client.post(
        url("product_change", kettle.pk), {"name": "Kettle", "category": kettle.category_id}
    )
    assert list(ProductSummary.objects.values_list("name", "price")) == [("Kettle", 25)]
    assert admin_client.get(url("product_change", boiler.pk)).url == url(
        "product_change", kettle.pk
    )

    admin_client.post(url("split", kettle.pk), {"offers": [pair.second_id]})
    assert summary_of(pair.first).price == 30

    selected = [kettle.pk, product_of(pair.second).pk]
    admin_client.post(url("product_changelist"), {"action": "merge", "_selected_action": selected})
    assert summary_of(pair.first).price == 25


def test_a_category_can_be_merged_but_not_put_below_itself(admin_client, pair):
    kitchen, kettles = (Category.objects.get(name=name) for name in ("Kitchen", "Kettles"))

    loop = admin_client.post(
        url("category_change", kitchen.pk), {"name": "K", "parent": kettles.pk}
    )
    admin_client.post(url("category_change", kettles.pk), {"name": "K", "merge_into": kitchen.pk})

    assert "below it" in loop.text
    assert summary_of(pair.first).category == kitchen == Category.objects.get()


def test_an_admin_adds_a_rate(admin_client):
    for currency, rate in (("uah", "50"), ("EUR", "2"), ("EGP", "0")):
        admin_client.post(
            url("exchangerate_add"), {"currency": currency, "per_euro": rate, "date": "2031-01-01"}
        )
    assert list(ExchangeRate.objects.values_list("currency", "is_manual")) == [("UAH", True)]


def test_keys_answer_the_queue_and_one_click_corrects_a_price(
    live_server, tab, admin_client, pair, held
):
    session = admin_client.cookies["sessionid"].value
    tab.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    tab.goto(live_server.url + url("unsurepair_changelist"))

    for keys, questions, products in (("n Enter", 0, 2), ("u", 1, 2), ("y Enter", 0, 1)):
        with tab.expect_navigation():
            for key in keys.split():
                tab.keyboard.press(key)
        assert (counts.unsure_pairs(), ProductSummary.objects.count()) == (questions, products)

    tab.goto(live_server.url + url("attention"))
    with tab.expect_navigation():
        tab.get_by_label("Use 26.00 EUR").click()
    assert summary_of(pair.first).price == 26
