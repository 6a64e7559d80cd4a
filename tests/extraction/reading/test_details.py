"""A product's name, category and rating, apart from what only stands near them."""

import pytest

from tests.extraction.reading.shop_pages import (
    NAME,
    json_ld,
    lines,
    product_html,
    read,
    read_product,
)


@pytest.mark.parametrize(
    ("rest", "name"),
    [
        ("<br>The quiet kettle <span>Item no: K-77120</span>", NAME),
        (" <small>The quiet kettle</small> <small>K77120</small>", NAME),
        (' <span class="sub-title">The quiet kettle</span>', NAME),
        (" <small>1.7 litres</small>", f"{NAME} 1.7 litres"),
        (" <small>Refurbished</small>", f"{NAME} Refurbished"),
    ],
)
def test_a_subtitle_is_no_part_of_the_name_unless_it_tells_the_variant(rest, name):
    assert read(product_html("<p>£20.00</p>").replace("</h1>", f"{rest}</h1>")).name == name


def trail(*steps):
    links = "".join(f'<a href="/c/{n}">{step}</a> / ' for n, step in enumerate(steps))
    return f'<nav class="breadcrumb"><a href="/">Home</a> / {links}{NAME}</nav>'


def test_the_printed_trail_counts_where_the_markups_has_no_category():
    steps = [{"name": "Shop"}, {"name": NAME}]
    head = json_ld({"@type": "BreadcrumbList", "itemListElement": steps})

    assert read_product(lines("£20"), head=head, before=trail("Kettles")).category == ("Kettles",)


def test_a_slash_in_the_name_makes_no_category():
    page = product_html(lines("£20"), before=trail("Kettles")).replace(NAME, f"{NAME} 2017 / 2018")

    assert read(page).category == ("Kettles",)


@pytest.mark.parametrize("promotion", ["NEW!", "Best Sellers", "Gifts under £25", "Sale 2026"])
def test_a_promotion_is_no_category(promotion):
    filed = f'Categories: <a href="/new">{promotion}</a>, <a href="/k">New Kettles</a>'

    assert read_product(lines("£20", filed), before=trail(promotion)).category == ("New Kettles",)


@pytest.mark.parametrize(
    ("line", "rating"), [("Current rating: 3", 3), ("Rating: 3.1", 3.1), ("Age rating: 3", None)]
)
def test_a_labelled_rating_may_be_a_whole_number(line, rating):
    assert read_product(lines("£20.00", line, "Reviews: 2")).rating == rating


def test_the_shops_own_reviews_are_not_counted_for_the_product():
    widget = "<div><p>Tarn Stores - kitchen goods</p><p>4.6</p><p>Based on 173 reviews</p></div>"
    head = '<meta property="og:site_name" content="Tarn Stores">'
    box = lines("£20.00", "Boils quickly and quietly. " * 4, widget)

    assert read_product(box, head=head).review_count is None
    assert read_product(box.replace("Tarn Stores", "Owners say"), head=head).review_count == 173
