"""Prices as step functions of time."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import pairwise


@dataclass(frozen=True)
class Span:
    """A price that could be paid from `start` until `end`."""

    start: datetime
    end: datetime
    price: Decimal


def lowest_spans(spans: Iterable[Span]) -> list[Span]:
    """The lowest price at each moment, in order. Time that no span covers stays a gap."""
    waiting = sorted(spans, key=lambda span: span.start, reverse=True)
    moments = sorted({moment for span in waiting for moment in (span.start, span.end)})
    running: list[tuple[Decimal, datetime]] = []
    lowest: list[Span] = []
    for start, end in pairwise(moments):
        while waiting and waiting[-1].start <= start:
            begun = waiting.pop()
            heapq.heappush(running, (begun.price, begun.end))
        while running and running[0][1] <= start:
            heapq.heappop(running)
        if not running:
            continue
        price = running[0][0]
        if lowest and (lowest[-1].end, lowest[-1].price) == (start, price):
            lowest[-1] = Span(lowest[-1].start, end, price)
        else:
            lowest.append(Span(start, end, price))
    return lowest


def spans_since(spans: Iterable[Span], start: datetime) -> list[Span]:
    running = (span for span in spans if span.end > start)
    return [span if span.start >= start else replace(span, start=start) for span in running]


def duration(spans: Iterable[Span]) -> timedelta:
    return sum((span.end - span.start for span in spans), timedelta())


def mean_price(spans: list[Span]) -> Decimal:
    """Weighted by time, so that an hour's flash sale does not count like a month's price."""
    weights = [(span.end - span.start) // timedelta(microseconds=1) for span in spans]
    weighted = (span.price * weight for span, weight in zip(spans, weights, strict=True))
    return sum(weighted, Decimal(0)) / sum(weights)
