"""Tables of prices by quantity, in which only the first row may hold for one item."""

import re
from collections import defaultdict

from lxml import etree
from lxml.html import HtmlElement

from extraction.flow import Flow
from extraction.reading.mentions import Mention
from extraction.words import exact_labels, labels

_LONGEST_CELL = 40
_TABLE_ROW = etree.XPath("ancestor-or-self::tr[1][ancestor::table]")
_FROM_ONE = re.compile(r"\D*\b1\b")


def mark_tiers(flow: Flow, mentions: list[Mention]) -> None:
    """Label the quantities, and the prices that fall below the first row's, as `multi_buy`."""
    tables: dict[HtmlElement, list[tuple[HtmlElement, Mention]]] = defaultdict(list)
    for each in mentions:
        for row in _TABLE_ROW(each.element):
            tables[next(row.iterancestors("table"))].append((row, each))
    for table, found in tables.items():
        priced = [(row, each) for row, each in found if each.amount.sign]
        if not priced or "quantity" not in exact_labels(_first_cell(flow, table)):
            continue
        first_row, first = priced[0]
        for row, each in found:
            is_lower = row is not first_row and each.amount.value < first.amount.value
            if is_lower or not each.amount.sign:
                each.labels.add("multi_buy")
        if _includes_one(_first_cell(flow, first_row)):
            first.labels.discard("unit_price")  # the column's heading means "each"


def _first_cell(flow: Flow, holder: HtmlElement) -> str:
    return flow.text_of(next(holder.iter("th", "td"), holder), _LONGEST_CELL)


def _includes_one(quantities: str) -> bool:
    """True of "1 - 4" and "up to 4", but not of "3" or "from 3"."""
    is_upper_bound = quantities[:1].isalpha() and "from" not in labels(quantities)
    return is_upper_bound or bool(_FROM_ONE.match(quantities))
