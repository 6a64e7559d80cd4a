from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparator.visits.delivery import DeliveryLine
from extraction.page import parse_page
from extraction.values import Evidence, Reading

LINE = Evidence("text", "Delivery £4.99, free over £50.", 0.8)
prices = st.integers(1, 100).map(Decimal)


def cost(price):
    return Decimal(0) if price > 50 else Decimal("4.99")


def read_at(price, shipping):
    return Reading(price=price, shipping=shipping, sources={"shipping": LINE})


@given(st.lists(prices), prices)
def test_a_cost_is_given_only_where_readings_settle_it(seen, price):
    line = DeliveryLine(LINE)
    for each in seen:
        line.note(read_at(each, cost(each)))
    assert line.cost_at(price) in (None, cost(price))
    assert [line.cost_at(each) for each in seen] == list(map(cost, seen))


@pytest.mark.parametrize("other", [Reading(price=Decimal(9)), read_at(Decimal(9), Decimal(0))])
def test_a_line_that_a_reading_contradicts_is_never_used_again(other):
    line = DeliveryLine(LINE)
    line.note(read_at(Decimal(20), cost(20)))
    line.note(other)
    line.note(read_at(Decimal(30), cost(30)))
    assert line.cost_at(Decimal(20)) is None


def test_part_of_a_longer_text_is_not_the_line():
    line = DeliveryLine(LINE)
    assert line.cut_from(parse_page(f"<p>\n{LINE.text} </p>")) == "<p>\n </p>"
    assert line.cut_from(parse_page(f"<p>Members: {LINE.text}</p>")) is None
    assert line.cut_from(parse_page(f"<p>{LINE.text} Not for sofas.</p>")) is None
