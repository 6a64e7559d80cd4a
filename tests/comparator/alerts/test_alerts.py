import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from comparator.alerts.addresses import send_confirmation
from comparator.alerts.delivering import RETRY_AFTER, deliver_due
from comparator.alerts.models import Alert, Channel, ConfirmedAddress, Delivery
from comparator.alerts.watching import check_watches, watch_product
from comparator.catalogue.curating import merge_products, undo
from comparator.catalogue.models import Offer
from comparator.catalogue.summaries import refresh_summaries
from tests.factories import make_offer, make_product
from tests.support.server import Answer, Site

pytestmark = pytest.mark.django_db


@pytest.fixture
def shopper():
    user = User.objects.create_user("shopper@example.org", "shopper@example.org")
    ConfirmedAddress.objects.create(user=user, address=user.email)
    return user


@pytest.fixture
def offer():
    return make_offer(make_product("Kettle"), "100.00")


def change(offer, **fields):
    Offer.objects.filter(pk=offer.pk).update(**fields)
    refresh_summaries([offer.product_id])
    check_watches()


def kinds():
    return list(Alert.objects.order_by("pk").values_list("kind", flat=True))


def retry_now():
    Delivery.objects.update(due_at=timezone.now())
    deliver_due()


def test_a_target_alerts_once_until_the_price_has_left_it(shopper, offer):
    watch_product(shopper, offer.product, target_price=Decimal(90))
    for price in (95, 90, 85, 85):
        change(offer, price=price)
    assert kinds() == ["target"]

    change(offer, price=99)
    change(offer, price=89)
    assert kinds() == ["target", "target"]


def test_small_falls_add_up_to_one_drop(shopper, offer):
    watch_product(shopper, offer.product, drop_percent=10)
    for price in (96, 92, 89, 88):
        change(offer, price=price)

    assert [alert.price for alert in Alert.objects.all()] == [89]


def test_a_held_price_never_alerts(shopper, offer):
    watch_product(shopper, offer.product, target_price=Decimal(90), drop_percent=5)
    change(offer, price=9, is_held=True)

    assert kinds() == []


@pytest.mark.parametrize(
    "absence", [{"is_held": True}, {"price_checked_at": timezone.now() - timedelta(days=30)}]
)
def test_an_offer_that_returns_at_its_old_price_is_no_news(shopper, offer, absence):
    make_offer(offer.product, "150.00")
    watch_product(shopper, offer.product, drop_percent=5, back_in_stock=True)
    change(offer, **absence)
    change(offer, is_held=False, price_checked_at=timezone.now())

    assert kinds() == []


def test_back_in_stock_needs_the_shop_to_say_so(shopper, offer):
    watch_product(shopper, offer.product, back_in_stock=True)
    change(offer, availability="out_of_stock")
    change(offer, availability="")
    assert kinds() == []

    change(offer, availability="in_stock")
    change(offer, price=99)
    assert kinds() == ["back_in_stock"]


def test_a_watch_follows_its_product_into_a_merge(shopper, offer):
    cheaper = make_offer(make_product("The same kettle"), "80.00")
    watch_product(shopper, offer.product, target_price=Decimal(90))
    merge_products(cheaper.product, [offer.product])
    check_watches()

    assert Alert.objects.get().offer == cheaper


def test_a_watch_returns_when_a_merge_is_undone(shopper, offer):
    watch = watch_product(shopper, offer.product, target_price=Decimal(90))
    wine, cellar = (make_offer(make_product(name), "200").product for name in ("Wine", "Cellar"))
    edits = [merge_products(wine, [offer.product]), merge_products(cellar, [wine])]
    watched = []

    for edit in (None, *reversed(edits)):
        if edit:
            undo(edit)
        check_watches()
        watch.refresh_from_db()
        watched.append(watch.product)

    assert watched == [cellar, wine, offer.product]


def test_mail_names_the_offer_and_keeps_a_hostile_title_as_text(shopper, mailbox):
    offer = make_offer(make_product("Kettle\nBcc: other@example.org <b>&"), "80.00")
    watch_product(shopper, offer.product, target_price=Decimal(90))
    deliver_due()
    deliver_due()

    assert mailbox.subjects == ["Target price reached: Kettle Bcc: other@example.org <b>&"]
    assert mailbox.messages[0]["Bcc"] is None
    assert f"{offer.shop.name}: €80.00 before shipping" in mailbox.last_text()


def test_an_unconfirmed_address_gets_nothing(shopper, offer, mailbox):
    User.objects.update(email="someone.else@example.org")
    watch_product(shopper, offer.product, target_price=Decimal(100))
    deliver_due()

    assert mailbox.messages == []
    assert "not confirmed" in Delivery.objects.get().error


@pytest.mark.parametrize("tries", [1, len(RETRY_AFTER) + 1])
def test_confirming_late_brings_the_latest_alert_at_once(shopper, offer, mailbox, client, tries):
    ConfirmedAddress.objects.all().delete()
    watch_product(shopper, offer.product, drop_percent=5)
    change(offer, price=90)
    change(offer, price=80)
    for _ in range(tries):
        retry_now()

    send_confirmation(shopper)
    client.get(mailbox.last_link("confirm"))
    deliver_due()

    assert mailbox.subjects[1:] == ["Price drop: Kettle"]
    assert "€80.00" in mailbox.last_text()


def test_a_failure_is_shown_and_retried(shopper, offer, mailbox, client):
    mailbox.is_refusing = True
    watch_product(shopper, offer.product, target_price=Decimal(100))
    deliver_due()
    client.force_login(shopper, "django.contrib.auth.backends.ModelBackend")
    assert "The mail server did not accept the message." in client.get("/account/").text

    mailbox.is_refusing = False
    deliver_due()
    assert mailbox.messages == []
    retry_now()
    assert len(mailbox.messages) == 1


def test_retries_end(shopper, offer, mailbox):
    mailbox.is_refusing = True
    watch_product(shopper, offer.product, target_price=Decimal(100))
    for _ in range(len(RETRY_AFTER) + 3):
        retry_now()

    assert Delivery.objects.values_list("state", "attempts").get() == ("failed", 6)


def test_an_alert_is_withdrawn_when_its_price_is_held_before_it_leaves(shopper, offer, mailbox):
    watch_product(shopper, offer.product, target_price=Decimal(100))
    change(offer, is_held=True)
    deliver_due()

    assert (mailbox.messages, Delivery.objects.get().state) == ([], "withdrawn")


def test_a_withdrawn_alert_is_raised_again_while_its_target_is_met(shopper, offer, mailbox):
    watch_product(shopper, offer.product, target_price=Decimal(120))
    change(offer, price=101)
    for _ in range(3):
        deliver_due()
        check_watches()

    sent = Delivery.objects.order_by("pk").values_list("alert__price", "state")
    assert list(sent) == [(100, "withdrawn"), (101, "sent")]


def test_a_shared_channel_gets_the_alert_and_a_private_one_does_not(shopper, offer, mailbox):
    with Site({"/shared": Answer(b"{}"), "/staff": Answer(b"{}")}) as service:
        hook = service.origin.replace("http", "json")
        channels = [
            Channel.objects.create(name=name, url=f"{hook}/{name}", is_shared=name == "shared")
            for name in ("shared", "staff")
        ]
        watch_product(shopper, offer.product, target_price=Decimal(100), channels=channels)
        deliver_due()

    assert service.targets == ["/shared"]
    assert json.loads(service.requests[0].body)["title"] == "Target price reached: Kettle"


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_send_one_mail(shopper, offer, mailbox):
    def work(_):
        check_watches()
        deliver_due()
        connection.close()

    watch_product(shopper, offer.product, drop_percent=5)
    Offer.objects.update(price=80)
    refresh_summaries([offer.product_id])
    with ThreadPoolExecutor(6) as workers:
        list(workers.map(work, range(6)))

    assert mailbox.subjects == ["Price drop: Kettle"]
