from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from comparator.analysis.timelines import Span, lowest_spans


def day(number):
    return datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=number)


def prices_on(spans, number):
    return [span.price for span in spans if span.start <= day(number) < span.end]


spans = st.builds(
    lambda start, length, price: Span(day(start), day(start + length), Decimal(price)),
    st.integers(0, 20),
    st.integers(1, 10),
    st.integers(1, 4),
)


@given(st.lists(spans))
def test_lowest_spans_agree_with_looking_at_each_day(given_spans):
    lowest = lowest_spans(given_spans)

    for number in range(31):
        assert prices_on(lowest, number) == sorted(prices_on(given_spans, number))[:1]
    assert all((a.end, a.price) != (b.start, b.price) for a, b in pairwise(lowest))
