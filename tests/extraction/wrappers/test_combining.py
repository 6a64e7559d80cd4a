from dataclasses import replace
from decimal import Decimal

import pytest

from extraction.page import parse_page
from extraction.shop_reader.combining import combine
from extraction.values import Evidence
from extraction.wrappers.agreement import RELEARN_BELOW, agreement
from extraction.wrappers.combining import read_with
from extraction.wrappers.grouping import (
    content_fingerprint,
    group_by_template,
    template_fingerprint,
)
from extraction.wrappers.learning import learn_wrapper
from tests.extraction.wrappers.shops import (
    RandomTemplate,
    goods,
    on_sale,
    page_of,
    render,
    samples_of,
    sold_out,
)


@pytest.fixture(scope="module")
def wrapper():
    return learn_wrapper(samples_of(map(goods, range(8))))


def with_price(item, source):
    return replace(item, price=Decimal("7.77"), sources={"price": Evidence(source, "7.77")})


@pytest.mark.parametrize(("source", "disputed"), [("text", False), ("json-ld + text", True)])
def test_the_wrapper_wins_and_only_markup_can_dispute_it(wrapper, source, disputed):
    single = with_price(goods(30, colour="red"), source)

    combined = combine(wrapper.apply(page_of(goods(30))), single)

    assert (combined.price, combined.colour) == (goods(30).price, "red")
    assert combined.disputed is disputed
    assert combined.rivals[0].amount == Decimal("7.77")


def test_the_single_reading_answers_where_the_wrapper_is_unsure(wrapper):
    reading = read_with(wrapper, page_of(on_sale(30)))

    assert (reading.price, reading.old_price) == (on_sale(30).price, on_sale(30).old_price)


def test_a_sold_out_page_takes_no_price_from_outside_its_slot(wrapper):
    item = sold_out(30, price=None)

    assert combine(wrapper.apply(page_of(item)), with_price(item, "text")).price is None


def test_a_sold_out_page_keeps_a_sale_price_in_its_slot(wrapper):
    item = sold_out(30, old_price=Decimal(999))

    assert combine(wrapper.apply(page_of(item)), item).price == item.price


def test_a_redesign_shows_as_low_agreement(wrapper):
    items = [goods(number) for number in range(30, 34)]
    renamed = [parse_page(render(item).replace('class="', 'class="new-')) for item in items]

    assert agreement((wrapper.apply(page_of(item)), item) for item in items) == 1
    assert agreement(zip(map(wrapper.apply, renamed), items, strict=True)) < RELEARN_BELOW
    assert agreement([]) is None


def test_pages_are_grouped_by_template():
    other = RandomTemplate(1)
    pages = [page_of(goods(0)), other.page(goods(1)), page_of(on_sale(2)), other.page(goods(1))]
    pages.append(page_of(sold_out(3), banner="<div>New!</div>"))

    assert group_by_template([template_fingerprint(page) for page in pages]) == [[0, 2, 4], [1, 3]]


def test_duplicates_differ_in_links_and_scripts_but_not_in_text():
    original = content_fingerprint(page_of(goods(0)))
    tracked = render(goods(0), banner="<script>visit(7)</script>").replace("<a>", "<a href='?s=7'>")

    assert content_fingerprint(parse_page(tracked)) == original
    assert content_fingerprint(page_of(goods(0, price=Decimal(1)))) != original
