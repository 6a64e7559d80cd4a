"""The geometry of the price chart. Positions are percentages, so its text never has to scale."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from babel.dates import format_date, format_skeleton, format_time
from django.utils import timezone

from comparator.analysis.prices import ShopHistory
from comparator.analysis.timelines import Span, spans_since
from comparator.core.languages import current_locale
from comparator.shops.models import Shop

MAX_LINES = 6
PRICE_STEPS = 4
SHORTEST_PERIOD = timedelta(minutes=2)


@dataclass(frozen=True)
class Line:
    shop: Shop
    path: str
    end_x: str
    end_y: str
    low: Decimal
    high: Decimal
    latest: Span


@dataclass(frozen=True)
class HistoryChart:
    lines: list[Line]  # every shop's, for the table; `drawn` has those that fit the chart
    price_ticks: list[tuple[str, Decimal]]
    time_ticks: list[tuple[str, str]]

    @property
    def drawn(self) -> list[Line]:
        return self.lines[:MAX_LINES]


@dataclass(frozen=True)
class _Axes:
    start: datetime
    end: datetime
    prices: list[Decimal]

    def x(self, moment: datetime) -> str:
        return f"{100 * (moment - self.start) / (self.end - self.start):.2f}"

    def y(self, price: Decimal) -> str:
        return f"{100 * (self.prices[-1] - price) / (self.prices[-1] - self.prices[0]):.2f}"


def history_chart(histories: list[ShopHistory], days: int) -> HistoryChart | None:
    now = timezone.now()
    recent = ((h.shop, spans_since(h.spans, now - timedelta(days=days))) for h in histories)
    shown = [(shop, spans) for shop, spans in recent if spans]
    drawn = [span for _, spans in shown[:MAX_LINES] for span in spans]
    if not drawn:
        return None
    start = min(now - SHORTEST_PERIOD, *(span.start for span in drawn))
    prices = [span.price for span in drawn]
    axes = _Axes(start, now, round_ticks(min(prices), max(prices)))
    moments = (start, start + (now - start) / 2, now)
    return HistoryChart(
        [_line(shop, spans, axes) for shop, spans in shown],
        [(axes.y(price), price) for price in axes.prices],
        [(axes.x(moment), _time_label(moment, now - start)) for moment in moments],
    )


def round_ticks(low: Decimal, high: Decimal) -> list[Decimal]:
    """Evenly spaced round amounts, from `low` or less to more than `high`."""
    rough = max((high - low) / PRICE_STEPS, high / 50, Decimal("0.01"))
    power = Decimal(10) ** rough.adjusted()
    step = next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= rough)
    first = int(max(low - step / 10, Decimal(0)) // step)
    return [step * count for count in range(first, int(high // step) + 2)]


def _line(shop: Shop, spans: list[Span], axes: _Axes) -> Line:
    moves = []
    for previous, span in zip([None, *spans], spans, strict=False):
        follows_on = previous is not None and previous.end == span.start
        moves.append("V" if follows_on else f"M{axes.x(span.start)} ")
        moves.append(f"{axes.y(span.price)}H{axes.x(span.end)}")
    prices, latest = [span.price for span in spans], spans[-1]
    end_x, end_y = axes.x(latest.end), axes.y(latest.price)
    return Line(shop, "".join(moves), end_x, end_y, min(prices), max(prices), latest)


def _time_label(moment: datetime, period: timedelta) -> str:
    local, locale = timezone.localtime(moment), current_locale()
    if period < timedelta(days=1):
        return format_time(local, "short", locale=locale)
    if period < timedelta(days=180):
        return format_skeleton("MMMd", local, locale=locale)
    return format_date(local, locale=locale)
