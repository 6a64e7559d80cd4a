import pytest
from django.core.exceptions import ValidationError

from comparator.shops.registering import register_shop, shop_address
from tests.factories import make_offer, make_product


@pytest.mark.parametrize(
    ("pasted", "address"),
    [
        (" Shop.Example ", "https://shop.example/"),
        ("HTTPS://shop.example:443/Uk#top", "https://shop.example/Uk"),
        ("http://127.0.0.1:8001", "http://127.0.0.1:8001/"),
        ("bücher.example", "https://xn--bcher-kva.example/"),
    ],
)
def test_an_address_has_one_spelling(pasted, address):
    assert shop_address(pasted) == address


@pytest.mark.parametrize(
    "pasted",
    ["", "shop", "htp://shop.example", "file:///etc/hosts", "a shop.example", "shop.example:99999"],
)
def test_a_mistyped_address_is_refused(pasted):
    with pytest.raises(ValidationError, match="not a web address"):
        shop_address(pasted)


@pytest.mark.django_db
def test_pasting_a_shop_again_changes_nothing():
    shop, _ = register_shop("www.shop.example", depth=0)
    again, is_new = register_shop("https://www.shop.example/", depth=3)

    assert (again, is_new, again.depth, again.name) == (shop, False, 0, "shop.example")


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("pasted", "is_same"),
    [
        ("shop.example/uk?utm_source=news&srsltid=A1", True),
        ("shop.example/uk/", True),
        ("http://www.shop.example/uk", True),
        ("shop.example/uk?store=2", False),
        ("shop.example/", False),
        ("shop.example:8443/uk", False),
        ("myshop.example/uk", False),
    ],
)
def test_a_shop_is_not_made_its_own_rival(pasted, is_same):
    shop, _ = register_shop("shop.example/uk")
    make_offer(make_product(), shop=shop)

    assert (register_shop(pasted)[0] == shop) is is_same


@pytest.mark.django_db
def test_an_address_that_gave_nothing_can_be_corrected():
    register_shop("shop.example")

    assert register_shop("http://www.shop.example")[0].url == "http://www.shop.example/"
