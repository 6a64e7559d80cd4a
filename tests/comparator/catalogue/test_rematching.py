"""Matching on the site: order, rematching, the review queue, and what may be promoted."""

from decimal import Decimal
from io import StringIO
from itertools import permutations

import pytest
from django.core.management import call_command
from django.urls import reverse

from comparator.alerts.models import Alert
from comparator.alerts.watching import check_watches, watch_product
from comparator.catalogue.curating import keep_apart, merge_products, rename_product
from comparator.catalogue.models import MatchingState, Offer, Product, UnsurePair
from comparator.catalogue.products import rematching
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.rematch import rematch, run_asked_rematch
from comparator.catalogue.settling import settle
from comparator.reports.building import stored_report
from comparator.reports.models import Build, SavedReport
from tests.comparator.catalogue.helpers import product_of, see, stock, summary_of
from tests.comparator.zone.reading import tree
from tests.factories import make_shop

GIN, CUP = "Glenmora London Dry Gin 70cl", "Pommery Fruit Cup 70cl"
QUEUE = "/admin/catalogue/unsurepair/"
LINES = ["Fernhill Lemon", "Oakridge Ginger", "Moorland Cherry", "Brauvo Apple", "Dunmore Peach"]


@pytest.fixture(params=["whole", "among neighbours"])
def either_way(request, monkeypatch):
    if request.param != "whole":
        monkeypatch.setattr(rematching, "MOST_AT_ONCE", 0)


def misjoin(offer, other):
    """As an earlier matcher left them."""
    Offer.objects.filter(pk=other.pk).update(product=offer.product)
    describe_products([offer.product_id, other.product_id])
    MatchingState.objects.update(awaits_rematch=True)


def answers(pairs, answer):
    return {f"pair-{pair.first_id}-{pair.second_id}": answer for pair in pairs}


def test_the_order_of_shops_makes_no_difference(db):
    ranges = [
        [GIN, "Glenmora Pink Gin 70cl", CUP],
        ["Glenmora Dry London Gin Bottle 700ml", "Glenmora Pink Berry Gin 70cl"],
        ["GLENMORA PINK GIN 0.7L", "Pommery Cup Fruit 70 cl"],
    ]
    results = set()
    for order in permutations(ranges):
        for names in order:
            stock(make_shop(), names)
        products = Product.objects.filter(summary__isnull=False)
        results.add(frozenset(frozenset(o.name for o in p.offers.all()) for p in products))
        Offer.objects.all().delete()
        describe_products(Product.objects.values_list("pk", flat=True))

    [groups] = results
    assert {CUP, "Pommery Cup Fruit 70 cl"} in groups


def test_a_barcode_that_arrives_later_undoes_a_match(shop, rival, either_way):
    ours = see(shop, GIN, gtin="2000000000015")
    assert see(rival, GIN).product == ours.product

    theirs = see(rival, GIN, gtin="2000000000022")

    assert theirs.product != ours.product == product_of(ours)


def test_old_products_wait_for_a_rematch_which_keeps_addresses_and_watches(
    shop, rival, third, admin_user, either_way
):
    gin, cup = see(shop, GIN), see(rival, CUP, "12")
    misjoin(gin, cup)
    watch = watch_product(admin_user, gin.product)
    see(third, "Ostra LM77 desk lamp")
    preview = StringIO()

    call_command("rematch", "--dry-run", stdout=preview, stderr=StringIO())
    assert (
        f"Split:\n  - {GIN} (Alpha, 30.00 EUR)\n  - {CUP} (Beta, 12.00 EUR)" in preview.getvalue()
    )
    assert product_of(cup) == gin.product

    assert (rematch().splits, rematch().splits) == (1, 0)
    assert product_of(cup) != product_of(gin) == gin.product == watch.product
    assert (summary_of(gin).price, summary_of(cup).price) == (30, 12)
    assert not MatchingState.objects.get().awaits_rematch


def test_a_rematch_keeps_the_admins_decisions(shop, rival, either_way):
    gin, cup = see(shop, GIN), see(rival, CUP)
    merge_products(gin.product, [cup.product])
    rename_product(gin.product, "Party box")
    lamp, other = see(shop, "Ostra LM77 desk lamp"), see(rival, "Light", key="k")
    keep_apart(lamp.product, other.product)
    see(rival, lamp.name, key="k")

    changes = rematch()

    assert (changes.splits, changes.joins) == (0, 0)
    assert product_of(cup).name == "Party box" and product_of(lamp) != product_of(other)


def test_the_admin_previews_and_then_rematches_once(shop, rival, admin_client):
    gin, cup = see(shop, GIN), see(rival, CUP)
    misjoin(gin, cup)
    url = reverse("admin:catalogue_rematch_changelist")

    assert b"Working out" in admin_client.post(url, follow=True).content
    run_asked_rematch()
    page = admin_client.get(url)
    assert CUP in page.text and product_of(cup) == gin.product

    [preview] = tree(page).xpath("//button[@name='approve']/@value")
    for _ in range(2):
        admin_client.post(url, {"approve": preview})
        run_asked_rematch()
    assert "1 product was split" in admin_client.get(url).text and product_of(cup) != gin.product


def test_a_few_answers_teach_a_word_and_like_pairs_follow(shop, rival, admin_client, monkeypatch):
    # Matched together, these pairs would vouch for each other's word with no answer at all.
    monkeypatch.setattr(rematching, "MOST_AT_ONCE", 0)
    for line in LINES:
        see(shop, f"{line} Cordial 750ml")
    for number, line in enumerate(LINES):
        see(rival, f"{line} Cordial {'Flaska ' if number else 'Reserve '}750ml", "31")
    pairs = [pair for pair in UnsurePair.objects.open() if pair.words == ["flaska"]]
    assert len(pairs) == 4

    page = admin_client.post(QUEUE, answers(pairs[:3], "same"), follow=True)
    settle()

    assert "make no difference: flaska" in page.text
    assert product_of(pairs[3].first) == product_of(pairs[3].second)
    assert [pair.words for pair in UnsurePair.objects.open()] == [["reserve"]]


def test_the_queue_is_ordered_by_harm_and_a_batch_can_be_resent_and_undone(
    shop, rival, admin_client
):
    for line, word, price in zip(LINES, ("Reserve", "Royale"), ("30", "25"), strict=False):
        see(shop, f"{line} Cordial 750ml")
        see(rival, f"{line} Cordial {word} 750ml", price)
    page = tree(admin_client.get(QUEUE))
    assert page.xpath("//mark/text()") == ["Royale", "Reserve"]
    first, second = UnsurePair.objects.open()
    batch = answers([first], "same") | answers([second], "different")

    admin_client.post(QUEUE, batch)
    again = admin_client.post(QUEUE, batch, follow=True)
    assert "Left out 2" in again.text and not UnsurePair.objects.open()

    admin_client.post(QUEUE, {"undo": ""})
    assert UnsurePair.objects.open().count() == 2


def test_an_unsure_match_is_shown_apart_and_qualifies_the_recommendation(shop, rival, client):
    plain = see(shop, "Fernhill Lemon Cordial 750ml", "3")
    see(rival, "Fernhill Lemon Cordial Reserve 750ml", "2.80")

    page = client.get(plain.product.get_absolute_url())

    [section] = tree(page).xpath("//section[@id='may-be-the-same']")
    assert "Reserve" in section.text_content() and "2.80" in section.text_content()
    assert "the only shop" not in page.text and "Beta has what may be the same" in page.text
    assert summary_of(plain).price == 3


@pytest.mark.parametrize(("confidence", "is_promoted"), [(0.999, True), (0.87, False)])
def test_a_large_saving_is_only_promoted_on_a_sure_match(
    shop, rival, client, admin_user, confidence, is_promoted
):
    gin = see(shop, GIN)
    see(rival, GIN, "29")
    watch_product(admin_user, gin.product, target_price=Decimal(20))
    Offer.objects.update(match_confidence=confidence)

    see(rival, GIN, "17")
    check_watches()

    assert summary_of(gin).price == 17
    assert (GIN in client.get("/").text) is is_promoted
    assert (summary_of(gin).saving_share > 0) is is_promoted
    assert Alert.objects.exists() is is_promoted
    wanted = {"name": "cheapest", "format": "csv", "query": "", "user": admin_user}
    assert stored_report(SavedReport(**wanted)).table.count() == is_promoted
    assert stored_report(Build(**wanted)).table.count() == 1


def test_the_brand_filter_works_on_a_plain_price_list(shop, client):
    first = see(shop, "Orvana Baked Beans 415g")
    stock(shop, ["Orvana Tomato Soup 400g", "Pellam Green Tea 40 bags"])

    assert product_of(first).brand == "Orvana"
    found = client.get("/api/v1/products/", {"brand": "Orvana"}).json()["results"]
    assert len(found) == 2
