from decimal import Decimal

import pytest
from django.contrib.auth.models import Group, Permission

from comparator.alerts.models import ConfirmedAddress, Watch
from comparator.alerts.watching import check_watches, watch_product
from comparator.catalogue.curating import merge_products
from comparator.catalogue.models import Category, Edit, ProblemReport
from comparator.reports.models import SavedReport
from comparator.shops.models import Shop
from tests.comparator.catalogue.helpers import press
from tests.comparator.forms.sending import form_fields, new_browser, page_token
from tests.comparator.zone.reading import text
from tests.factories import make_offer, make_product, make_shop

pytestmark = pytest.mark.django_db


@pytest.fixture
def kettle():
    return make_offer(make_product("Kettle")).product


@pytest.fixture
def boiler():
    return make_offer(make_product("Boiler")).product


def test_an_old_tab_overwrites_a_newer_value_only_once_it_has_been_told(admin_client):
    path = f"/admin/shops/shop/{make_shop().pk}/change/"
    old_tab = form_fields(admin_client.get(path))
    assert admin_client.post(path, old_tab | {"shipping_flat": "4.99"}).status_code == 302

    warned = admin_client.post(path, old_tab | {"name": "Hearth"})

    assert list(warned.context["adminform"].form.errors) == ["shipping_flat"]
    assert Shop.objects.get().shipping_flat == Decimal("4.99")
    admin_client.post(path, form_fields(warned))
    assert list(Shop.objects.values_list("name", "shipping_flat")) == [("Hearth", None)]


def test_a_list_of_choices_can_be_changed_and_goes_stale_too(admin_client):
    path = f"/admin/auth/group/{Group.objects.create(name='Clerks').pk}/change/"
    first, second = Permission.objects.values_list("pk", flat=True)[:2]
    old_tab = form_fields(admin_client.get(path))

    assert admin_client.post(path, old_tab | {"permissions": first}).status_code == 302
    assert "changed after" in admin_client.post(path, old_tab | {"permissions": second}).text


def test_a_rename_of_a_product_that_was_merged_says_that_it_was_not_saved(
    admin_client, kettle, boiler
):
    merge_products(kettle, [boiler])

    path = f"/admin/catalogue/product/{boiler.pk}/change/"
    page = admin_client.post(path, {"name": "Tea maker"}, follow=True)

    assert page.context["original"].name == "Kettle"
    assert "not saved" in page.text and "Tea maker" in page.text


def test_shoppers_forms_follow_a_merge(admin_client, admin_user, kettle, boiler):
    offer = boiler.offers.get()
    watch_product(admin_user, boiler, drop_percent=5)
    merge_products(kettle, [boiler])
    check_watches()

    admin_client.post(f"/products/{boiler.pk}/report/", {"offer": offer.pk, "kind": "match"})
    admin_client.post(f"/account/watch/{boiler.pk}/remove/")

    assert ProblemReport.objects.get().offer == offer
    assert not Watch.objects.exists()


def test_a_split_can_be_undone_on_the_page_where_it_was_made(admin_client, kettle):
    leaving = make_offer(kettle)
    page = admin_client.get(f"/admin/catalogue/product/{kettle.pk}/change/")

    page = press(
        admin_client, page, "Split the ticked offers into a new product", offers=leaving.pk
    )
    press(admin_client, page, "Undo")

    assert Edit.objects.get().undone_at and kettle.offers.count() == 2


def test_a_form_whose_subject_has_gone_returns_to_its_page(admin_user):
    client = new_browser(admin_user)
    fields = {"csrfmiddlewaretoken": page_token(client)}

    def remove(referer):
        headers = {"Referer": referer}
        return client.post("/reports/saved/7/remove/", fields, headers=headers, follow=True)

    assert remove("https://other.example/").status_code == 404
    assert "no longer there" in text(remove("http://testserver/reports/"))


def test_subscriptions_show_their_filters_and_none_is_made_twice(admin_client, admin_user, kettle):
    ConfirmedAddress.objects.create(user=admin_user, address=admin_user.email)
    category = Category.objects.create(name="Kitchen")
    queries = [f"q=kettle&category={category.pk}", f"category={category.pk}&brand=&q=kettle", ""]
    for query in queries:
        admin_client.post(f"/reports/cheapest/save/?{query}", {"format": "csv", "every_days": 7})

    page = text(admin_client.get("/reports/"))

    assert SavedReport.objects.count() == 2
    assert "Search: kettle · Category: Kitchen" in page and "No filters" in page
    category.delete()
    assert "no longer" in text(admin_client.get("/reports/"))
