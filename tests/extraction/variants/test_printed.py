from decimal import Decimal

import pytest

from extraction.values import Reading, UnitPrice
from extraction.variants import MAX_VARIANTS, stated_size
from tests.extraction.variants.pages import prices, product_page, read, select


def table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


@pytest.mark.parametrize(
    "body",
    [
        select("Size", ["Choose an option", "500 ml", "1 l (+£12.00)"]),
        select("Size", ["500 ml", "1 l [Add £12.00]"]),
        select("Size", ["500 ml - £18.00", "1 l - £30.00 - Sold out"]),
        select("Size", ["500 ml - £18.00", "1 l (Save £6.00) - £30.00"]),
        select("Size", ["500 ml - £18.00", "1 l - was £35.00 now £30.00"]),
        select("", ["500 ml (£18.00)", "1 l (£30.00)"]),
        '<select name="size"><option data-price="0">500 ml<option data-price="12">1 l</select>',
        '<label><input type="radio" name="a" value="1"> 500 ml £18.00</label>'
        '<label><input type="radio" name="a" value="2"> 1 l <s>£35.00</s> £30.00</label>',
        table("Size|Price per litre|Price", "500 ml|£36.00|£18.00", "1 l|£30.00|£30.00"),
        table("500 ml|£18.00", "1 l|£30.00"),
    ],
)
def test_printed_prices_and_surcharges_give_whole_prices(body):
    assert prices(product_page(body)) == {"500 ml": "18.00", "1 l": "30.00"}


def test_options_combine_and_their_surcharges_add_up():
    body = select("Size", ["S (-£2.00)", "L"]) + select("Colour", ["Red", "Gold (+£5.00)"], "c")
    assert prices(product_page(body)) == {
        "S / Red": "16.00",
        "S / Gold": "21.00",
        "L / Red": "18.00",
        "L / Gold": "23.00",
    }


def test_garment_sizes_share_the_price_and_keep_their_stock():
    body = select("", ["Size: M - In stock", "Size: XL - Sold out"], "size")
    medium, large = read(product_page(body)).variants
    assert (medium.options, medium.price, large.price) == ({"Size": "M"}, 18, 18)
    assert (medium.availability, large.availability) == ("in_stock", "out_of_stock")


@pytest.mark.parametrize(
    "body",
    [
        select("Quantity", ["1", "2", "3"]),
        select("Gift wrap", ["Plain (+£2.00)", "Gold (+£4.00)"]),
        select("Pump size", ["None", "Small (+£2.00)"]),
        select("Purchase", ["One-time £18.00", "Subscribe £16.00"]),
        select("Size", {"/oil-small": "S", "/oil-large": "L"}),
        table("Quantity|Price", "1-9|£18.00", "10+|£16.00"),
        table("Order|Price", "from 5 kg|£18.00", "from 10 kg|£16.00"),
        table("Weight|Shipping", "1 kg|£18.00", "5 kg|£25.00"),
    ],
)
def test_quantities_add_ons_subscriptions_and_tiers_are_no_variants(body):
    reading = read(product_page(body))
    assert (reading.variants, reading.price_is_from) == ([], False)


@pytest.mark.parametrize("sizes", [["500 ml", "1 l"], ["Single", "King"]])
def test_sizes_without_prices_make_the_price_that_of_an_unknown_size(sizes):
    reading = read(product_page(select("Size", sizes)))
    assert (reading.variants, reading.price, reading.price_is_from) == ([], 18, True)


def test_the_chosen_one_of_sizes_without_prices_is_the_size():
    reading = read(product_page('<select name="size"><option>500 ml<option selected>1 l</select>'))
    assert (reading.variants, reading.size, reading.price_is_from) == ([], "1 l", False)


def test_endless_combinations_stop_at_the_limit():
    lists = (select(f"Colour {n}", [f"c{n}x{m}" for m in range(9)], f"c{n}") for n in range(12))
    reading = read(product_page("".join(lists)))
    assert (len(reading.variants), reading.variants_left_out) == (250, 9**12 - MAX_VARIANTS)


@pytest.mark.parametrize(
    ("line", "size"),
    [
        ("<p>2 Litres</p>", "2 Litres"),
        ("<p>4 x 330ml</p>", "4 x 330ml"),
        ("<p>Inhalt: 0,75 l</p>", "0,75 l"),
        ("<dl><dt>Net content</dt><dd>340 g</dd></dl>", "340 g"),
        ("<p>Shipping weight: 2 kg</p>", None),
        ("<p>Only <b>20 g</b> of sugar</p>", None),
        ("<p>500 ml</p><p>1 l</p>", None),
        ('<a href="/large">2 l</a>', None),
    ],
)
def test_a_size_beside_the_title(line, size):
    assert read(product_page(under_title=line)).size == size


@pytest.mark.parametrize(
    ("name", "specs", "size"),
    [
        ("Fern Oil", {"Volume": "750 ml"}, "750 ml"),
        ("Fern Oil 0.75 l", {"Volume": "750 ml"}, None),
        ("Fern Oil", {"Weight": "1.2 kg"}, None),
        ("Norvik KT2040 Headphones", {"Net weight": "250 g"}, None),
        ("Norvik Microwave", {"Volume": "20 l"}, None),
    ],
)
def test_a_size_in_the_specifications(name, specs, size):
    assert stated_size(Reading(name=name, specs=specs)) == size


@pytest.mark.parametrize(
    ("printed", "amount", "unit"),
    [
        ("(£36.00/l)", "36", "l"),
        ("£3.60 per 100ml", "36", "l"),
        ("90p/100g", "9", "kg"),
        ("(1 kg = £7.20)", "7.2", "kg"),
    ],
)
def test_a_printed_unit_price(printed, amount, unit):
    reading = read(product_page(price=f"£18.00 <small>{printed}</small>"))
    assert (reading.price, reading.printed_unit_price) == (18, UnitPrice(Decimal(amount), unit))


def test_an_instalment_is_no_unit_price():
    assert (
        read(product_page(price="£18.00 <small>or £6.00/month</small>")).printed_unit_price is None
    )


def chosen(*choices):
    """A list of sizes that opens with the first."""
    return select("Size", choices).replace("<option", "<option selected", 1)


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (select("Size", ["6 pack (£3.00 each)", "12 pack (£2.50 each)"]), "Fern Oil"),
        (chosen("500 ml (+£14.00)", "1 l (+£24.00)"), "Fern Oil"),
        (chosen("250 ml", "500 ml"), "Fern Oil 1 l"),
    ],
)
def test_sizes_whose_prices_cannot_be_told_leave_a_from_price(body, name):
    reading = read(product_page(body, name=name))

    assert (reading.variants, reading.price, reading.price_is_from) == ([], 18, True)


def test_the_last_size_left_keeps_its_surcharge():
    reading = read(product_page(select("Size", ["1 l (+£12.00)"])))

    assert (reading.price, reading.size) == (30, "1 l")


def test_a_page_that_opens_with_one_garment_size_vouches_for_no_other():
    opened, unchosen = (
        read(product_page(body)).variants for body in (chosen("S", "M"), select("Size", ["S", "M"]))
    )

    assert [each.price_is_from for each in opened + unchosen] == [False, True, False, False]
