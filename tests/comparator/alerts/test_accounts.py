from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.test import Client

from comparator.alerts.addresses import confirmed_address, unsubscribe_link
from comparator.alerts.models import SignUpPolicy, Watch
from comparator.alerts.tasks import send_alerts
from comparator.alerts.views.accounts import POSTS_PER_HOUR
from comparator.alerts.watching import watch_product
from comparator.catalogue.models import Offer
from comparator.catalogue.summaries import refresh_summaries
from tests.factories import make_offer, make_product

pytestmark = pytest.mark.django_db

ADDRESS, PASSWORD = "shopper@example.org", "a long quiet kettle"


def sign_up(client, address=ADDRESS, query=""):
    fields = {"email": address, "password1": PASSWORD, "password2": PASSWORD}
    return client.post(f"/account/signup/{query}", fields)


def sign_in(client, password, name=ADDRESS):
    return client.post("/account/login/", {"username": name, "password": password})


@pytest.fixture
def shopper(client, mailbox):
    sign_up(client)
    return User.objects.get()


def test_an_address_is_one_account_in_any_letter_case(shopper):
    assert "account with this address" in sign_up(Client(), "Shopper@Example.org").text
    assert sign_in(Client(), PASSWORD, "SHOPPER@example.org").status_code == 302


def test_the_admin_can_close_sign_up(client):
    SignUpPolicy.objects.create(is_open=False)

    assert sign_up(client).status_code == 403
    assert not User.objects.exists()


def test_sign_up_never_sends_anyone_to_another_site(client, mailbox):
    assert sign_up(client, query="?next=//other.example/").url == "/account/"


def test_sign_up_survives_a_mail_server_that_is_down(client, mailbox):
    mailbox.is_refusing = True
    sign_up(client)

    assert "could not send" in client.get("/account/").text


def test_a_new_address_must_be_confirmed_by_its_own_link(shopper, client, mailbox):
    old_link = mailbox.last_link("confirm")
    client.get(old_link)
    client.post("/account/email/", {"email": "new@example.org", "password": PASSWORD})

    assert client.get(old_link).status_code == 404
    assert confirmed_address(User.objects.get()) == ""
    client.get(mailbox.last_link("confirm"))
    assert confirmed_address(User.objects.get()) == "new@example.org"


def test_a_forgotten_password_is_reset_by_mail(shopper, mailbox):
    visitor, new = Client(), "another long password"
    visitor.post("/account/reset/", {"email": ADDRESS})
    form = visitor.get(mailbox.last_link("reset")).url
    visitor.post(form, {"new_password1": new, "new_password2": new})

    assert sign_in(visitor, new).status_code == 302
    assert "used already" in Client().get(mailbox.last_link("reset")).text


def test_guessing_passwords_is_locked_out(shopper):
    guesser = Client()
    for _ in range(10):
        sign_in(guesser, "wrong")

    assert sign_in(guesser, PASSWORD).status_code == 429


def test_nobody_can_make_us_send_a_flood_of_mail(shopper, client, mailbox):
    statuses = [client.post("/account/confirm/").status_code for _ in range(POSTS_PER_HOUR + 5)]

    assert statuses[-1] == 429
    assert len(mailbox.messages) == POSTS_PER_HOUR


def test_deleting_needs_the_password_and_takes_everything(shopper, client):
    watch_product(shopper, make_product())
    client.post("/account/delete/", {"password": "wrong"})
    assert User.objects.exists()

    client.post("/account/delete/", {"password": PASSWORD})
    assert not User.objects.exists() and not Watch.objects.exists()


def test_the_only_admin_cannot_delete_themselves(admin_client):
    User.objects.create_superuser("left", is_active=False)

    assert "only admin" in admin_client.post("/account/delete/", {"password": "password"}).text


def test_unsubscribing_takes_a_post_but_no_account(shopper):
    link = unsubscribe_link(watch_product(shopper, make_product()))
    kept = watch_product(shopper, make_product("Toaster"))
    mail_program = Client(enforce_csrf_checks=True)

    mail_program.get(link)
    assert mail_program.post(link[:-3] + "/").status_code == 404
    assert Watch.objects.count() == 2
    mail_program.post(link, {"List-Unsubscribe": "One-Click"})
    assert Watch.objects.get() == kept


def test_the_account_page_costs_the_same_for_any_watch_list(
    shopper, client, django_assert_max_num_queries
):
    for _ in range(20):
        watch_product(shopper, make_offer(make_product()).product, target_price=Decimal(50))

    with django_assert_max_num_queries(13):
        assert client.get("/account/").text.count("Target price reached") == 20


def test_from_a_product_page_to_an_alert_and_out_again(tab, live_server, mailbox, settings):
    settings.SITE_URL = live_server.url
    kettle = make_offer(make_product("Kettle"), "100.00").product

    tab.goto(live_server.url + kettle.get_absolute_url())
    tab.locator("a[href*='/account/watch/']").first.click()
    tab.get_by_role("link", name="Create an account").click()
    for field, value in {"email": ADDRESS, "password1": PASSWORD, "password2": PASSWORD}.items():
        tab.fill(f"[name={field}]", value)
    tab.get_by_role("button", name="Create account").click()
    tab.get_by_label("Target price").fill("90")
    tab.get_by_role("button", name="Watch this product").click()
    tab.get_by_text("At €90.00 or less").wait_for()
    tab.goto(mailbox.last_link("confirm"))

    Offer.objects.update(price=85)
    refresh_summaries([kettle.pk])
    send_alerts()

    assert mailbox.subjects[1:] == ["Target price reached: Kettle"]
    tab.goto(mailbox.last_link("unsubscribe"))
    tab.get_by_role("button", name="Stop alerts for this product").click()
    tab.get_by_role("heading", name="You are unsubscribed").wait_for()
    assert not Watch.objects.exists()


def test_a_reset_that_the_mail_server_refuses_is_not_called_sent(shopper, mailbox):
    mailbox.is_refusing = True

    page = Client().post("/account/reset/", {"email": ADDRESS}, follow=True)

    assert "could not send" in page.text and "on its way" not in page.text


def test_a_watch_asks_for_something_and_for_nothing_that_the_shopper_did_not_choose(
    shopper, client
):
    path = f"/account/watch/{make_offer(make_product()).product_id}/"
    untouched = {field.name: field.value() or "" for field in client.get(path).context["form"]}

    assert "Say what you want to hear of" in client.post(path, untouched).text
    client.post(path, untouched | {"target_price": "8"})

    wishes = shopper.watches.values_list("target_price", "drop_percent", "back_in_stock")
    assert list(wishes) == [(8, None, False)]
