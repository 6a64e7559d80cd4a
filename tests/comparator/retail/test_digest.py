import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from comparator.retail.digest import send_digest_if_due
from comparator.retail.models import DigestState, RetailSettings
from tests.comparator.reports.fetching import cells, csv_rows
from tests.comparator.retail.test_position import change
from tests.factories import make_offer, make_shop


@pytest.fixture(autouse=True)
def first_day(market, admin_user, mailbox):
    shopper = User.objects.create_user("shopper", "shopper@a.example")
    RetailSettings.objects.create(pk=1).recipients.set([admin_user, shopper])
    send_digest_if_due()


def next_day():
    DigestState.objects.update(due_at=timezone.now())
    send_digest_if_due()


def test_only_news_is_mailed_and_only_once_a_day(market, mailbox, admin_user, admin_client):
    change(market.dear, price=95)
    change(market.cheap, availability="out_of_stock")
    send_digest_if_due()
    assert mailbox.messages == []

    next_day()
    next_day()

    assert mailbox.subjects == ["2 changes among your rivals"]
    assert mailbox.messages[0]["To"] == admin_user.email
    text = mailbox.last_text()
    assert "Birch asks €95.00 and you ask €100.00, before shipping." in text
    assert "Ash has sold out." in text and "61.37" not in text
    assert sorted(cells(csv_rows(admin_client, "rivals"), "rival", "change")) == [
        ("Ash", "sold_out"),
        ("Birch", "undercuts"),
    ]


def test_a_new_or_restocked_rival_that_undercuts_is_news(market, mailbox):
    change(market.cheap, availability="out_of_stock")
    next_day()
    change(market.cheap, availability="in_stock")
    make_offer(market.kettle, "99", make_shop("Cedar & Co"))
    next_day()

    assert "Ash asks" in mailbox.last_text() and "Cedar & Co asks" in mailbox.last_text()


def test_held_prices_and_unsure_matches_are_no_news(market, mailbox):
    change(market.cheap, is_held=True)
    change(market.dear, price=95, match_confidence=0.7)
    next_day()
    change(market.cheap, is_held=False)
    next_day()

    assert mailbox.messages == []


def test_a_refused_mail_is_tried_again(market, mailbox, admin_client):
    change(market.dear, price=95)
    mailbox.is_refusing = True
    next_day()
    assert "did not take" in admin_client.get("/admin/retail/retailsettings/", follow=True).text

    mailbox.is_refusing = False
    next_day()

    assert mailbox.subjects == ["1 change among your rivals"]
