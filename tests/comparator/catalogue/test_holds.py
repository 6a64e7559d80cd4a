from datetime import timedelta
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone

from comparator.catalogue import corrections, counts, recording, shop_jumps
from comparator.catalogue.curating import split_product
from comparator.catalogue.models import Offer, PriceObservation, ProblemReport, ProductSummary
from comparator.catalogue.ranking import rank_product
from comparator.catalogue.recording import Origin, mark_seen, record_readings, reset_taught_prices
from comparator.catalogue.settling import settle
from comparator.catalogue.tasks import accept_jumped_prices, regroup_jumped_prices
from comparator.core.models import SiteSettings
from extraction.values import Evidence
from tests.comparator.catalogue.helpers import history, press, product_of, reading, see, summary_of

ATTENTION = "/admin/catalogue/problemreport/"
LAMPS = [f"Ostra L{number}00 lamp" for number in range(1, 6)]
TAUGHT = {"sources": {"price": Evidence("lesson", "Ex Tax")}}


def offer_page(client, offer):
    return client.get(reverse("admin:catalogue_offer_change", args=[offer.pk]))


def read_all(shop, price, origin=Origin.FEED, names=LAMPS, now=None, **fields):
    record_readings(shop, {name: reading(name, price, **fields) for name in names}, origin, now)
    settle()


def ranked_prices():
    winners = (rank_product(offer.product).winner for offer in Offer.objects.order_by("pk"))
    return [winner and winner.price for winner in winners]


def test_a_listing_in_euros_confirms_no_price_in_kronor(shop):
    see(shop, price="100")
    see(shop, price="100", currency="SEK")

    for currency in ("EUR", None):
        offer = see(shop, price="100", currency=currency, origin=Origin.LISTING)
        assert (offer.currency, summary_of(offer).price) == ("EUR", None)


@pytest.mark.parametrize("jump", [{"price": "1"}, {"price": "100", "currency": "SEK"}])
def test_a_whole_shops_jump_is_one_question_and_the_old_prices_stay(shop, jump):
    read_all(shop, "100")

    for name in LAMPS * 2:
        read_all(shop, names=[name], **jump)

    assert (ranked_prices(), counts.held_prices()) == ([100] * 5, 1)
    read_all(shop, "100")
    assert (ranked_prices(), counts.held_prices()) == ([100] * 5, 0)


@pytest.mark.parametrize(
    "jump", [{"price": "1"}, {"price": "10"}, {"price": "100", "currency": "SEK"}]
)
def test_listings_that_jump_with_their_pages_leave_the_question_to_the_admin(shop, jump):
    read_all(shop, "100", Origin.PAGE)

    for name in LAMPS:
        for origin in (Origin.PAGE, Origin.LISTING):
            read_all(shop, origin=origin, names=[name], **jump)

    assert (ranked_prices(), counts.held_prices()) == ([100] * 5, 1)


@pytest.mark.parametrize("ending", ["right", "repaired", "unchanged"])
def test_offers_that_are_new_in_a_jump_wait_with_it(admin_client, shop, ending):
    early, late = "Norvik KT2040 kettle", "Norvik T900 toaster"
    read_all(shop, "100")
    now = timezone.now()
    for names in ([early], LAMPS, [late]):
        read_all(shop, "1", names=names, now=now)
    regroup_jumped_prices()
    everything = [early, *LAMPS, late]
    read_all(shop, "1", names=everything)
    assert (ranked_prices(), counts.held_prices()) == ([100] * 5 + [None] * 2, 1)

    if ending == "right":
        press(admin_client, admin_client.get(ATTENTION), "They are right")
    elif ending == "repaired":
        read_all(shop, "100", names=everything)
    else:
        read_all(shop, "100")
        regroup_jumped_prices()
        read_all(shop, "1", names=[early, late])

    price = 100 if ending == "repaired" else 1
    assert (ranked_prices()[5:], counts.held_prices()) == ([price] * 2, 0)
    assert history(shop.offers.get(key=early)) == [price]


def test_many_holds_are_counted_by_the_worker_and_not_for_each_batch(shop, monkeypatch):
    read_all(shop, "100")
    monkeypatch.setattr(shop_jumps, "MANY_HOLDS", 2)
    monkeypatch.setattr(recording, "BATCH_SIZE", 1)

    read_all(shop, "1")
    assert ranked_prices() == [None] * 5

    regroup_jumped_prices()
    assert (ranked_prices(), counts.held_prices()) == ([100] * 5, 1)


@pytest.mark.parametrize("release", ["listing", "admin"])
@pytest.mark.parametrize("shipping", [None, Decimal(5)])
def test_a_released_price_keeps_its_from_and_its_shipping(shop, release, shipping):
    see(shop, price="150", shipping=Decimal(0))
    offer = see(shop, price="20", price_is_from=True, shipping=shipping)

    if release == "listing":
        see(shop, price="20", origin=Origin.LISTING)
    else:
        corrections.confirm_price(offer.observations.held().get())

    offer.refresh_from_db()
    assert (offer.price, offer.price_is_from, offer.shipping) == (20, True, shipping)


def test_a_taught_price_has_only_a_taught_old_price(shop):
    assert see(shop, price="100", old_price=Decimal(144), **TAUGHT).old_price is None

    both = dict.fromkeys(["price", "old_price"], TAUGHT["sources"]["price"])
    assert see(shop, price="100", old_price=Decimal(120), sources=both).old_price == 120


@pytest.mark.parametrize("ending", ["page", "country"])
def test_an_offer_that_is_not_shipped_here_is_not_ranked(shop, rival, client, ending):
    see(rival, price="35", gtin="4006381333931")
    see(shop, gtin="4006381333931", is_undeliverable=True)
    offer = see(shop)  # a reading that did not look
    assert summary_of(offer).price == 35
    assert "Not shipped to this country" in client.get(offer.product.get_absolute_url()).text

    if ending == "page":
        see(shop, is_undeliverable=False)
    else:
        SiteSettings(pk=1, country="IE").save()
    assert rank_product(product_of(offer)).winner.price == 30


def test_the_old_prices_are_not_kept_fresh_by_a_jump(shop):
    read_all(shop, "100", now=timezone.now() - timedelta(days=9))
    read_all(shop, "1")

    mark_seen(shop, LAMPS)

    assert ranked_prices() == [None] * 5


def test_jumps_that_are_not_most_of_the_shop_are_held_one_by_one(shop):
    read_all(shop, "100")
    read_all(shop, "1")

    read_all(shop, "100", names=LAMPS[2:])
    read_all(shop, "1", names=LAMPS[:2])

    assert (ranked_prices(), counts.held_prices()) == ([None, None, 100, 100, 100], 2)


def test_the_admin_answers_for_the_shop_and_may_think_again(admin_client, shop, monkeypatch):
    monkeypatch.setattr(corrections, "BATCH_SIZE", 2)
    read_all(shop, "100")
    read_all(shop, "1")

    page = press(admin_client, admin_client.get(ATTENTION), "They are wrong")
    read_all(shop, "1", Origin.PAGE)
    assert (ranked_prices(), counts.held_prices()) == ([100] * 5, 0)

    press(admin_client, page, "Accept them after all")
    accept_jumped_prices()
    read_all(shop, "1")
    assert ranked_prices() == [1] * 5


def test_an_answer_from_a_stale_tab_accepts_no_later_jump(admin_client, shop):
    read_all(shop, "100")
    read_all(shop, "20")
    stale = admin_client.get(ATTENTION)
    read_all(shop, "1")

    assert "have changed" in press(admin_client, stale, "They are right").text
    assert ranked_prices() == [100] * 5


@pytest.fixture
def outlier(shop, rival):
    """A first price of 3.49 beside a rival's 299.00."""
    see(rival, price="299", gtin="4006381333931")
    return see(shop, price="3.49", gtin="4006381333931")


def test_a_fraction_of_every_rivals_price_is_held_and_sets_no_low(shop, outlier):
    see(shop, price="3.49")

    assert (summary_of(outlier).price, history(outlier), counts.held_prices()) == (299, [], 1)
    assert history(see(shop, price="289")) == [289]
    assert summary_of(outlier).price == 289


@pytest.mark.parametrize("release", ["listing", "admin", "split"])
def test_an_outlier_is_released_with_its_history(admin_client, shop, outlier, release):
    if release == "listing":
        see(shop, price="3.49", origin=Origin.LISTING)
    elif release == "admin":
        press(admin_client, admin_client.get(ATTENTION), "Confirm")
    else:
        split_product(product_of(outlier), [outlier])

    assert [summary_of(outlier).price] == history(outlier) == [Decimal("3.49")]
    assert counts.held_prices() == 0


def test_a_lesson_wins_over_the_last_price_and_the_listing_and_is_no_drop(shop):
    see(shop, price="200")
    see(shop, price="20", **TAUGHT)
    offer = see(shop, price="24", origin=Origin.LISTING)
    assert (summary_of(offer).price, summary_of(offer).drop_share, history(offer)) == (20, 0, [20])

    assert see(shop, price="2", **TAUGHT).is_held
    reset_taught_prices(shop)
    assert summary_of(see(shop, price="2", **TAUGHT)).price == 2


def test_a_stale_tab_does_not_strike_what_was_just_confirmed(admin_client, shop):
    see(shop)
    offer = see(shop, price="3")
    stale = [admin_client.get(ATTENTION), offer_page(admin_client, offer)]
    press(admin_client, stale[0], "Confirm")

    for page in stale:
        assert "Nothing was done" in press(admin_client, page, "Strike").text
    assert summary_of(offer).price == 3


def test_a_button_for_a_hold_that_has_passed_says_so(admin_client, shop):
    see(shop)
    see(shop, price="3")
    stale = admin_client.get(ATTENTION)
    see(shop)

    assert "no longer there" in press(admin_client, stale, "Confirm").text


@pytest.mark.parametrize("button", ["Strike", "Correct"])
@pytest.mark.parametrize("price", ["25", "3"])
def test_a_strike_or_a_correction_is_undone(admin_client, shop, button, price):
    def state():
        rows = PriceObservation.objects.order_by("pk").values_list("price", "status", "doubt")
        kept = Offer.objects.values_list("price", "is_held", "rulings")
        return list(rows), list(kept), ProductSummary.objects.get().price

    see(shop)
    offer = see(shop, price=price)
    before = state()

    page = press(admin_client, offer_page(admin_client, offer), button, amount="28")
    assert state() != before
    press(admin_client, page, "Undo")

    assert state() == before


def test_undoing_a_strike_keeps_a_price_that_the_shop_has_shown_since(shop):
    see(shop)
    offer = see(shop, price="25")
    corrections.strike_price(offer.observations.get(price=25))
    see(shop)

    corrections.restore_price(offer.observations.get(price=25))

    assert (summary_of(offer).price, history(offer)) == (30, [30, 25, 30])


def test_a_reported_price_is_corrected_and_outlasts_readings(admin_client, shop):
    offer = see(shop)
    ProblemReport.objects.create(offer=offer, kind="price")

    press(admin_client, admin_client.get(ATTENTION), "Correct", amount="36")
    see(shop)
    see(shop, price="29", origin=Origin.LISTING)

    assert (summary_of(offer).price, history(offer)) == (36, [36])


def test_a_reported_offer_stays_retired_until_it_is_put_back(admin_client, shop):
    offer = see(shop)
    ProblemReport.objects.create(offer=offer, kind="price")

    page = press(admin_client, admin_client.get(ATTENTION), "Retire the offer")
    see(shop)
    mark_seen(shop, [offer.key])
    assert not ProductSummary.objects.exists()

    press(admin_client, page, "Put the offer back")
    assert summary_of(offer).price == 30
