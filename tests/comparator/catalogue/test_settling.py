from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from django.db import connection

from comparator.catalogue import settling
from comparator.catalogue.curating import merge_products
from comparator.catalogue.models import (
    CandidateKey,
    Category,
    MatchingState,
    Offer,
    PendingOffer,
    Product,
    ProductSummary,
    ShopCategory,
)
from comparator.catalogue.products import index, neighbours, rematching
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.recording import Origin, record_readings
from comparator.catalogue.settling import settle
from comparator.shops.models import Shop
from tests.comparator.catalogue.helpers import KETTLE, product_of, reading, see, stock, summary_of
from tests.factories import make_product, make_shop


@pytest.fixture(autouse=True, params=["whole", "among neighbours"])
def matcher(request, monkeypatch):
    """The module through which offers reach `match`."""
    if request.param == "whole":
        return rematching
    monkeypatch.setattr(rematching, "MOST_AT_ONCE", 0)
    return neighbours


def test_a_later_shop_joins_the_product_which_keeps_its_id(shop, rival):
    first = see(shop, "Altra Z7 phone 128 GB")
    second = see(rival, "ALTRA Z7 Phone 128GB", "28")
    bigger = see(rival, "Altra Z7 phone 256 GB")
    used = see(rival, "Altra Z7 phone 128 GB refurbished", "20")

    assert product_of(first) == first.product == second.product
    assert first.product not in (bigger.product, used.product)
    assert (summary_of(first).price, summary_of(first).shop_count) == (28, 2)


def test_a_later_rival_undoes_a_join_unless_an_admin_named_the_product(shop, rival):
    for line, is_named in (("Haldor Brewmaster", False), ("Ostra Teamaker", True)):
        plain = see(shop, f"{line} Kettle")
        stopgap = see(rival, f"Kettle {line} Classic Edition")
        assert stopgap.product == plain.product
        Product.objects.filter(pk=plain.product_id).update(is_named=is_named)

        see(rival, f"{line} Kettle")

        assert product_of(plain) == plain.product
        assert (product_of(stopgap) == plain.product) is is_named
        assert summary_of(stopgap).shop_count == (2 if is_named else 1)


def test_an_offer_that_becomes_another_article_leaves_its_product(shop, rival):
    staying = see(shop)
    see(rival, key="k", price="20")

    renamed = see(rival, "Ostra LM77 desk lamp", "20", key="k")

    assert renamed.product != product_of(staying) == staying.product
    assert summary_of(staying).price == 30


def test_a_lone_renamed_offer_keeps_its_product_or_redirects_it(shop, rival):
    known = see(shop)
    vague = see(rival, "Hot drinks maker", key="k")
    assert see(rival, "Hot drinks maker, steel", key="k").product == vague.product

    assert see(rival, key="k").product == known.product
    assert Product.objects.get(pk=vague.product_id).merged_into == known.product
    assert ProductSummary.objects.count() == 1


def test_the_index_is_rebuilt_when_the_matchers_keys_change(shop, rival):
    first = see(shop)
    CandidateKey.objects.update(offer_ids=[])
    MatchingState.objects.update(keys_version=0)

    assert see(rival).product == first.product


def test_settling_nothing_costs_one_query(shop, django_assert_num_queries):
    see(shop)
    see(shop, price="29")
    with django_assert_num_queries(1):
        settle()


def test_settling_that_died_half_way_is_finished_by_the_next(shop, rival, monkeypatch):
    for seller in (shop, rival):
        record_readings(seller, {"k": reading()}, Origin.PAGE)
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(settling, "describe_products", None)
        settle()

    settle()

    assert Product.objects.get().summary.shop_count == 2


def test_a_merge_made_while_matching_runs_is_respected(shop, rival, third, matcher, monkeypatch):
    kettle, lamp, match = see(shop), see(rival, "Water boiler"), neighbours.match

    def interrupted(*arguments):
        monkeypatch.setattr(matcher, "match", match)
        merge_products(lamp.product, [kettle.product])
        return match(*arguments)

    monkeypatch.setattr(matcher, "match", interrupted)

    assert see(third).product.merged_into is None


def test_workers_that_record_and_settle_at_once_make_no_twins(transactional_db):
    names = [f"Ostra LM{number}70 lamp" for number in range(1, 7)]

    def visit(shop):
        try:
            for price in ("30", "29"):
                for name in names:
                    see(shop, name, price)
        finally:
            connection.close()

    shops = [make_shop() for _ in range(3)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(visit, [*shops, shops[0]]))

    assert list(ProductSummary.objects.values_list("offer_count", "price")) == [(3, 29)] * 6
    assert Product.objects.count() == 6


@pytest.mark.parametrize("has_keys", [True, False])
def test_an_offer_that_crashes_the_matcher_stands_alone(shop, rival, monkeypatch, caplog, has_keys):
    def crashing(function):
        def call(records, *arguments):
            if "cursed" in repr(records):
                raise IndexError
            return function(records, *arguments)

        return call

    for module in (neighbours, rematching):
        monkeypatch.setattr(module, "match", crashing(module.match))
    if not has_keys:
        monkeypatch.setattr(index, "keys", crashing(index.keys))
    kettle = see(shop)
    stock(rival, ["Ostra LM77 desk lamp", f"{KETTLE} cursed", KETTLE])

    cursed = rival.offers.get(name__endswith="cursed")
    assert list(cursed.product.offers.all()) == [cursed]
    assert f"Offer {cursed.pk} crashed the matcher" in caplog.text
    assert rival.offers.get(name=KETTLE).product == kettle.product == see(make_shop()).product
    assert ProductSummary.objects.count() == 3 and not PendingOffer.objects.exists()


def test_a_fault_of_the_machine_leaves_the_offer_waiting(shop, matcher, monkeypatch):
    monkeypatch.setattr(matcher, "match", Mock(side_effect=MemoryError))
    with pytest.raises(MemoryError):
        see(shop)

    assert PendingOffer.objects.exists() and not Product.objects.exists()


def test_a_batch_may_span_a_thousand_shops_and_their_categories(db):
    product, category = make_product(), Category.objects.create(name="Kettles")
    shops = Shop.objects.bulk_create(Shop(name=str(number)) for number in range(1100))
    filings = ShopCategory.objects.bulk_create(
        ShopCategory(shop=shop, category=category) for shop in shops
    )
    Offer.objects.bulk_create(
        Offer(shop=filing.shop, shop_category=filing, product=product, name=KETTLE)
        for filing in filings
    )

    describe_products([product.pk])

    assert (product.summary.offer_count, product.summary.category) == (1100, category)
