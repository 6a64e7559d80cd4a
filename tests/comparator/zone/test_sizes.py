import csv
import io
from decimal import Decimal
from types import SimpleNamespace

import pytest

from comparator.catalogue.products.describing import describe_products
from tests.comparator.zone.reading import text, tree
from tests.factories import make_offer, make_product, make_shop


@pytest.fixture
def coffee(db):
    ash, elm = (make_shop(name, shipping_flat=Decimal(0)) for name in ("Ash", "Elm"))
    large, small = (make_product(f"Fen roast coffee {size}") for size in ("1kg", "250g"))
    make_offer(small, "5.00", ash)
    make_offer(large, "18.00", ash)
    make_offer(large, "16.00", elm)
    make_offer(small, "1.00", elm, availability="out_of_stock")
    describe_products([small.pk, large.pk])
    return SimpleNamespace(small=small, large=large)


def test_the_picker_lists_the_sizes_smallest_first(client, coffee):
    chips = tree(client.get(coffee.large.get_absolute_url())).xpath("//nav[@aria-label='Size']/a")
    assert [(chip.text, chip.get("href"), chip.get("aria-current")) for chip in chips] == [
        ("250 g", coffee.small.get_absolute_url(), None),
        ("1 kg", coffee.large.get_absolute_url(), "true"),
    ]


def test_the_best_value_is_one_that_can_be_bought(client, coffee):
    page = client.get(coffee.small.get_absolute_url())
    (cell,) = tree(page).xpath("//table[@class='sizes']//td[span='Best value']")
    assert cell.text_content().split()[:2] == ["€16.00", "€16.00"]
    assert "The best value is €16.00 per kg" in text(page)


def test_a_smaller_pack_is_no_cheaper_alternative(client, coffee):
    assert "Cheaper alternatives" not in text(client.get(coffee.large.get_absolute_url()))


def test_reports_and_the_api_carry_the_family_and_the_unit_price(client, coffee):
    content = b"".join(client.get("/reports/cheapest.csv").streaming_content).decode("utf-8-sig")
    rows = [(r["family"], r["unit_price"], r["unit"]) for r in csv.DictReader(io.StringIO(content))]
    assert rows == [(str(coffee.large.pk), "16.00", "kg"), (str(coffee.large.pk), "20.00", "kg")]
    answer = client.get(f"/api/v1/products/{coffee.small.pk}/").json()
    assert (answer["family"], answer["size"]) == (coffee.large.pk, "250 g")
    assert [size["product"] for size in answer["sizes"]] == [coffee.small.pk, coffee.large.pk]


def cards(client, address):
    return [
        " ".join(t.text_content().split()) for t in tree(client.get(address)).find_class("tile")
    ]


def test_a_family_is_one_card_with_its_range_and_best_value(client, coffee):
    (card,) = cards(client, "/search/?q=coffee")
    assert "2 sizes €5.00 – €16.00 Best value: €16.00 per kg" in card


def test_the_card_shows_the_size_that_was_asked_for(client, coffee):
    (card,) = cards(client, "/search/?q=coffee+250g")
    assert card.startswith("Fen roast coffee 250g")


def test_sorting_and_filtering_by_unit_price(client, coffee):
    for name, price in (("Budget coffee 500g", "6.00"), ("Coffee filters 100 pack", "2.00")):
        make_offer(make_product(name), price)
    by_price = cards(client, "/search/?q=coffee&sort=unit_price")
    assert [card.split(" €")[0] for card in by_price] == ["Budget coffee 500g", coffee.large.name]
    assert "not priced by the same unit" in text(client.get("/search/?q=coffee&sort=unit_price"))
    (cheap,) = cards(client, "/search/?q=coffee&unit=kg&max_unit_price=15")
    assert "From €12.00 per kg" in cheap
