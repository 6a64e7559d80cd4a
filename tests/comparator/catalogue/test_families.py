from decimal import Decimal

import pytest

from comparator.catalogue.curating import merge_products, undo
from comparator.catalogue.models import Offer
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.ranking import rank_product
from comparator.core.money import UnitPrice
from extraction.titles.sizes import split_size
from tests.factories import make_offer, make_product, make_shop

pytestmark = pytest.mark.django_db


def listed(name, shop, price="5", **fields):
    product = make_product(name)
    make_offer(product, price, shop, **fields)
    describe_products([product.pk])
    return product


def families(*products):
    for product in products:
        product.refresh_from_db()
        assert product.summary.family == product.family
    return [product.family for product in products]


@pytest.mark.parametrize(
    ("one", "other", "sizes"),
    [
        ("Hobb Cola 1.5L Bottle", "Hobb Cola Cans 8 x 330ml", ("1.5 l", "8 × 330 ml")),
        ("Fen 80 Tea Bags 250g", "Fen Tea Bags x160", ("80 tea bags 250 g", "x160")),
        ("Pulse 12 5G 128GB", "Pulse 12 5G 1 TB", ("128 GB", "1 TB")),
        ("Dray jeans W30 L34", "Dray jeans size XL", ("W30 L34", "size XL")),
    ],
)
def test_sizes_of_one_line_share_their_other_words(one, other, sizes):
    assert (split_size(one).size, split_size(other).size) == sizes
    assert split_size(one).words == split_size(other).words


def test_sizes_form_a_family_and_flavours_do_not():
    shop = make_shop()
    small, large = listed("Hobb Cola 500ml", shop), listed("Hobb Cola 2L", shop)
    cherry = listed("Hobb Cherry Cola 1L", shop)
    assert families(small, large, cherry) == [small.pk, small.pk, None]
    assert (small.size, large.size) == ("500 ml", "2 l")


def test_a_plain_name_makes_no_family_across_shops():
    one, other = listed("Whole Milk 1l", make_shop()), listed("Whole Milk 2l", make_shop())
    assert families(one, other) == [None, None]


def test_the_variants_of_a_page_are_a_family():
    shop, page = make_shop(), {"page_key": "https://shop.example/mug"}
    short = listed(
        "Mug - Short / Red", shop, options={"A": "Short", "B": "Red"}, colour="Red", **page
    )
    tall = listed("Mug - Tall / Red", shop, options={"A": "Tall", "B": "Red"}, colour="Red", **page)
    assert families(short, tall) == [short.pk, short.pk]
    assert (short.size, tall.size) == ("Short", "Tall")


def test_a_shared_product_joins_two_shops_ranges_until_it_is_undone():
    one, other = make_shop(), make_shop()
    small, ours = listed("Hobb Cola 500ml", one), listed("Hobb Cola 1L", one)
    theirs, large = listed("Hobb Cola Drink 1L", other), listed("Hobb Cola Drink 2L", other)
    edit = merge_products(ours, [theirs])
    assert families(small, ours, large) == [small.pk] * 3
    undo(edit)
    assert families(small, ours, theirs, large) == [small.pk, small.pk, theirs.pk, theirs.pk]


def test_a_family_ends_with_its_last_other_size():
    shop = make_shop()
    small, large = listed("Hobb Cola 500ml", shop), listed("Hobb Cola 2L", shop)
    Offer.objects.filter(product=small).update(name="Hobb Lemonade 500ml")
    describe_products([small.pk])
    assert families(small, large) == [None, None]


def unit_prices(product):
    return [priced.unit_price for priced in rank_product(product).ranked]


def test_a_rival_settles_a_doubtful_title():
    product = listed("Fish cakes 6 Pack 500g", make_shop(), "3")
    assert unit_prices(product) == [UnitPrice(Decimal("0.5"), "piece")]
    make_offer(product, "4", name="Fish cakes 500g")
    assert unit_prices(product) == [UnitPrice(Decimal(6), "kg"), UnitPrice(Decimal(8), "kg")]


def test_a_printed_unit_price_settles_a_doubtful_title():
    printed = {"printed_unit_price": Decimal("26.32"), "printed_unit": "kg"}
    product = listed("Oat bars 3 Pack 38g", make_shop(), "3", **printed)
    assert unit_prices(product) == [UnitPrice(Decimal("26.3158"), "kg")]


def test_the_low_end_of_a_range_has_no_unit_price():
    assert unit_prices(listed("Coffee 1kg", make_shop(), price_is_from=True)) == [None]


def test_a_dearer_shops_unit_price_never_stands_for_the_product():
    product = listed("Hobb Cologne 30ml", make_shop(), "70")
    make_offer(product, "25", name="Hobb Cologne")
    product.refresh_from_db()
    assert (product.summary.price, product.summary.unit_price) == (25, None)
