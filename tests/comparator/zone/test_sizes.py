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
