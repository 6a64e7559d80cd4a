from datetime import timedelta
from decimal import Decimal

from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from comparator.analysis.prices import ShopHistory
from comparator.analysis.timelines import Span
from comparator.shops.models import Shop
from comparator.zone.charts import history_chart, round_ticks

amounts = st.decimals(0, 10**9, places=2)


@given(amounts, amounts)
def test_a_few_ticks_enclose_any_prices(first, second):
    low, high = sorted([first, second])

    ticks = round_ticks(low, high)

    assert 0 <= ticks[0] <= low <= high < ticks[-1]
    assert 2 <= len(ticks) <= 7


def test_a_line_steps_at_a_change_and_breaks_while_sold_out():
    now = timezone.now()
    spans = [
        Span(now - timedelta(days=start), now - timedelta(days=end), Decimal(price))
        for start, end, price in [(50, 15, 30), (15, 12, 10), (6, 0, 20)]
    ]

    [line] = history_chart([ShopHistory(Shop(), spans)], days=30).lines

    assert line.path == "M0.00 16.67H50.00V83.33H60.00M80.00 50.00H100.00"
