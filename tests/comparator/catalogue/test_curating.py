import pytest
from django.core.exceptions import ValidationError

from comparator.catalogue.curating import (
    define_product,
    forget_definition,
    keep_apart,
    merge_products,
    rename_product,
    split_product,
    undo,
)
from comparator.catalogue.models import (
    Edit,
    Product,
    ProductSummary,
    UnsurePair,
)
from tests.comparator.catalogue.helpers import KETTLE, product_of, see, stock, summary_of

GTIN = "4006381333931"


def test_a_merge_redirects_and_outlasts_a_new_title(shop, rival):
    kettle, boiler = see(shop), see(rival, "Water boiler", "25", key="k")

    merge_products(kettle.product, [boiler.product])

    assert see(rival, "Steel water boiler", "25", key="k").product == kettle.product
    assert Product.objects.get(pk=boiler.product_id).final == kettle.product
    assert ProductSummary.objects.get().price == 25


def test_redirects_take_one_hop_and_merges_are_undone_latest_first(shop):
    offers = [see(shop, name) for name in ("Ostra lamp", "Tarn tent", "Vela rug")]
    lamp, tent, rug = (offer.product for offer in offers)
    first, second = merge_products(tent, [lamp]), merge_products(rug, [tent])
    assert set(rug.merged.all()) == {lamp, tent}

    with pytest.raises(ValidationError, match="later change"):
        undo(first)
    undo(second)
    undo(first)

    assert [summary_of(offer).product for offer in offers] == [lamp, tent, rug]
    assert not Product.objects.exclude(merged_into=None).exists()
    with pytest.raises(ValidationError, match="already"):
        undo(first)


def test_a_split_outlasts_new_titles_and_a_third_shop_that_is_like_both(shop, rival, third):
    staying, leaving = see(shop, key="k"), see(rival, price="20", key="k")

    edit = split_product(staying.product, [leaving])
    assert summary_of(staying).price == 30
    see(third)
    for seller in (shop, rival):
        see(seller, f"{KETTLE} steel", key="k")

    assert edit.product == product_of(leaving) != product_of(staying)
    assert not UnsurePair.objects.open().filter(first=staying, second=leaving).exists()


def test_undoing_a_split_restores_the_product(shop, rival):
    staying, leaving = see(shop), see(rival, price="20")
    edit = split_product(staying.product, [leaving])

    undo(edit)

    assert (
        ProductSummary.objects.get().product
        == staying.product
        == Product.objects.get(pk=edit.product_id).final
    )
    assert summary_of(staying).price == 20


def test_undoing_a_merge_restores_the_word_that_it_overruled(shop, rival, third):
    staying, leaving = see(shop), see(rival)
    new = split_product(staying.product, [leaving]).product

    undo(merge_products(staying.product, [new]))
    see(third)

    assert product_of(leaving) == new != product_of(staying)


def test_an_admins_name_stays_until_it_is_undone(shop, rival):
    offer = see(shop)
    edit = rename_product(offer.product, " The  kettle ")
    see(rival)
    assert summary_of(offer).name == "The kettle"

    undo(edit)

    assert summary_of(offer).name == KETTLE


def test_senseless_requests_are_refused(shop):
    kettle, lamp = see(shop), see(shop, "Ostra lamp")
    for request in (
        lambda: merge_products(kettle.product, [kettle.product]),
        lambda: keep_apart(kettle.product, kettle.product),
        lambda: split_product(kettle.product, [lamp]),
        lambda: split_product(kettle.product, [kettle]),
        lambda: rename_product(kettle.product, "\0 "),
        lambda: define_product(" ?! "),
        lambda: define_product(gtin="4006381333932"),
    ):
        with pytest.raises(ValidationError):
            request()
    assert not Edit.objects.exists()


@pytest.mark.parametrize(
    "definition",
    [{"query": "norvik kt2040"}, {"model_code": "KT-2040"}, {"gtin": GTIN}, {"query": GTIN}],
)
@pytest.mark.parametrize("is_defined_first", [True, False])
def test_only_true_matches_attach_to_a_defined_product(shop, rival, definition, is_defined_first):
    early = define_product(**definition) if is_defined_first else None
    stock(rival, ["Replacement filter for Norvik KT2040", "Norvik KT2041 kettle"])
    true = {see(shop, gtin=GTIN), see(rival)}

    product = define_product(**definition)

    assert set(product.offers.all()) == true
    assert product.is_tracked and product == (early or next(iter(true)).product)
    assert product.summary.name == KETTLE


def test_a_definition_never_joins_two_capacities(shop, rival):
    product = define_product("Altra Z7")
    stock(shop, ["Altra Z7 128 GB", "Altra Z7 256 GB"])
    stock(rival, ["Altra Z7 256GB", "Altra Z7 128GB"])

    assert {"128" in offer.name for offer in product.offers.all()} in ({True}, {False})


def test_a_vague_definition_that_fits_several_products_takes_none(shop):
    stock(shop, ["Norvik steel kettle", "Ostra glass kettle"])
    product = define_product("kettle")
    see(shop, "Vela copper kettle")

    assert not product.offers.exists()
    assert define_product("ostra kettle").offers.count() == 1


def test_an_offer_split_from_a_defined_product_stays_out(shop):
    product = define_product(name="My kettle", model_code="KT2040")
    split_product(product, [see(shop, key="k")])

    assert see(shop, f"{KETTLE} steel", key="k").product != product
    assert define_product(model_code="kt2040").name == "My kettle"


def test_a_forgotten_definition_attracts_nothing(shop):
    product = define_product("KT2040")
    forget_definition(product)
    assert see(shop).product != product
