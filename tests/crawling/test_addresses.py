import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawling.actions import is_action
from crawling.addresses import Scope, address_key, normalise


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("HTTP://Shop.Example:80", "http://shop.example/"),
        ("https://shop.example/a/../b c#top", "https://shop.example/b%20c"),
        ("http://shop.example/p;jsessionid=1?utm_source=x&id=3", "http://shop.example/p?id=3"),
        ("http://shop.example/?to=a/b&PHPSESSID=77", "http://shop.example/?to=a/b"),
        (f"http://shop.example/?sid=4&shopSid={'a7' * 16}", "http://shop.example/?sid=4"),
        ("http://name:word@shop.example/", None),
        ("ftp://shop.example/", None),
        ("http://[broken/", None),
        ("http://shop.example/" + "a" * 2000, None),
    ],
)
def test_an_address_has_one_spelling(written, normal):
    assert normalise(written) == normal


@given(st.text(max_size=30))
def test_normalising_any_link_keeps_it_on_its_host(path):
    assert normalise(f"http://shop.example/{path}").startswith("http://shop.example/")


def test_a_page_keeps_its_key_through_a_move_and_reordering():
    assert address_key("http://a.example/p?x=1&y=2") == address_key("https://a.example/p?y=2&x=1")
    assert address_key("http://a.example/p?x=%E4") != address_key("http://a.example/p?x=%F6")


@pytest.mark.parametrize("start", ["/store", "/store/", "/store/index.php"])
def test_a_shop_is_an_origin_and_a_folder(start):
    scope = Scope.of(f"http://shop.example{start}")
    assert scope.contains("http://shop.example/store")
    assert scope.contains("https://www.shop.example/store/tea")
    assert not scope.contains("http://shop.example/storeroom")
    assert not scope.contains("http://shop.example:81/store/")
    assert not scope.contains("http://shop.example.other.example/store/")


@pytest.mark.parametrize(
    "target",
    [
        "/tea?add-to-cart=3", "/index.php?route=checkout/cart", "/basket/add/7", "/my-account/",
        "/de/warenkorb", "/mon-compte", "/carrito.php", "/p.php?action=buy_now&id=3", "/koszyk",
        "/tea?setCurrency=USD", "/AddToBasket.aspx?id=1", "/winkelwagen", "/?logout", "/carrello",
        "/change-currency/6", "/SetTaxType/1?back=/", "/category/bag/add", "/basket/category/bag",
        "/bag/remove-item", "/kasa", "/cart/leather-tote",
    ],
)  # fmt: skip
def test_actions_are_recognised(target):
    assert is_action(f"http://shop.example{target}")


@pytest.mark.parametrize(
    "target",
    [
        "/laundry-basket",
        "/golf-cart.html",
        "/product-category/bag/",
        "/collections/home/basket",
        "/search?q=basket",
        "/brands/kasa/smart-plug",
        "/bag/leather-tote",
        "/products/tea?currency=GBP",
        "/tea?order=asc&page=2",
    ],
)
def test_goods_named_like_actions_are_not_actions(target):
    assert not is_action(f"http://shop.example{target}")


@pytest.mark.parametrize("host", ["Bücher", "bu\u0308cher", "b%C3%BCcher", "xn--bcher-kva"])
def test_an_international_domain_name_has_one_spelling(host):
    assert normalise(f"https://{host}.example/ü") == "https://xn--bcher-kva.example/%C3%BC"
