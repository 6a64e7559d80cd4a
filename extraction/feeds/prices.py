"""What a record's price cells come to today: sales, instalments, and what the headings add."""

import re
from collections.abc import Sequence
from decimal import Decimal

from extraction.currencies import read_currency
from extraction.feeds.cells import (
    is_blank,
    is_during,
    read_count,
    read_figure,
    read_flag,
    read_money,
    read_sign,
    set_price,
    set_sale_price,
)
from extraction.feeds.headings import PRICES, Heading, read_tax_note
from extraction.feeds.items import BadRow, Cells, Context, NotComparable, Parts
from extraction.feeds.mapping import FieldMap
from extraction.tables.lines import Number
from extraction.values import Reading

_DECIMAL_MARK = re.compile(r"\d([.,])\d\d?(?!\d)")
_THOUSANDS = r"(?<![\d.,])([1-9]\d{{0,2}})[{}](\d{{3}})(?![\d.,])"


class Prices:
    """Reads the prices of one feed. `sign` is the currency that its title names."""

    def __init__(self, field_map: FieldMap, context: Context, sign: str) -> None:
        self._context = context
        self._headings = {name: field_map.read_column(field_map.column(name)) for name in PRICES}
        cost_column = field_map.column("cost")
        self._cost_heading = field_map.read_column(cost_column) if cost_column else None
        self._sign = self._headings["price"].sign or self._headings["sale_price"].sign or sign
        cells = [c for name in PRICES for c in field_map.samples.get(field_map.column(name), ())]
        texts = (cell for cell in cells if not isinstance(cell, Number))
        marks = {mark for cell in texts for mark in _DECIMAL_MARK.findall(cell)}
        # Among prices such as 24.99, the comma in 1,299 can only group.
        grouping = {".": ",", ",": "."}[marks.pop()] if len(marks) == 1 else ""
        self._thousands = re.compile(_THOUSANDS.format(grouping)) if grouping else None

    def read(self, reading: Reading, cells: Cells, installments: Sequence[Parts]) -> None:
        if not is_blank(cells["subscription"]):
            raise NotComparable("Its price needs a subscription, so it cannot be compared.")
        if (least := read_figure(cells["least_quantity"]) or 0) > 1:
            raise NotComparable(f"Its price needs an order of {least:g}, so it cannot be compared.")
        if _says_taxed(cells["includes_tax"]) is False and not self._context.adds_tax:
            raise BadRow("Its price is without tax, and the shop has no tax rate to add.")
        stated = self._stated_currency(cells["currency"])
        currency = stated or self._context.currency
        price, sale, former = (self._amount(cells, name) for name in PRICES[:3])
        if sale and self._is_sale_on(cells):
            set_sale_price(reading, sale, price or former, currency)
            if not reading.old_price and price and former:
                _add_former_price(reading, former)
        elif sale and former and (not price or _are_equal(price, sale, currency)):
            set_price(reading, former, "", currency)  # the export still shows the sale's price
        elif price:
            set_price(reading, price, "", currency)
            _add_former_price(reading, former)
        if stated and reading.price and reading.currency != stated:
            raise BadRow(f"The price is in {reading.currency}, but the currency is {stated}.")
        if reading.price and installments:
            _add_installments(reading, reading.price, installments[0])
        reading.price_is_from = bool(read_flag(cells["price_is_from"]))
        if self._cost_heading:
            reading.cost = self._cost(
                cells["cost"], self._cost_heading, reading.currency or currency
            )

    def includes_tax(self, cells: Cells) -> bool | None:
        """What the row or its heading says. An admin's choice of column overrules the heading."""
        if (flag := _says_taxed(cells["includes_tax"])) is not None:
            return flag
        tax = self._headings["price"].tax
        return tax == "gross" if tax and not self._context.is_price_chosen else None

    def _cost(self, cell: str, heading: Heading, currency: str | None) -> Decimal:
        """Zero if it is unusable. That loses no row, and no message repeats the cell."""
        if is_blank(cell) or heading.is_not_paid or heading.is_in_cents:
            return Decimal(0)
        try:
            stated = read_sign(heading.sign, currency) if heading.sign else currency
            cost = read_money(self._without_grouping(cell), stated)
        except BadRow:
            return Decimal(0)
        return cost.amount if cost.currency == currency else Decimal(0)

    def _stated_currency(self, cell: str) -> str | None:
        if cell:
            currency = read_sign("RUB" if cell == "RUR" else cell, self._context.currency)
            if self._sign and read_sign(self._sign, currency) != currency:
                raise BadRow(f"The heading says {self._sign}, but the currency is {currency}.")
            return currency
        is_shared = self._sign in ("$", "kr", "¥") and not self._context.currency
        return (
            read_sign(self._sign, self._context.currency) if self._sign and not is_shared else None
        )

    def _amount(self, cells: Cells, name: str) -> str:
        cell, heading = cells[name], self._headings[name]
        if not cell or is_blank(cell):
            return ""
        if heading.sign and read_currency(heading.sign) != read_currency(self._sign):
            return ""
        if heading.is_in_cents:
            if (cents := read_count(cell)) is None or re.search(r"[.,]\d?[1-9]\d?$", cell[-3:]):
                raise BadRow(f"'{cell[:40]}' is not a whole number of cents.")
            return Number(str(Decimal(cents).scaleb(-2)))
        return self._without_grouping(cell)

    def _without_grouping(self, cell: str) -> str:
        if self._thousands and not isinstance(cell, Number):
            return self._thousands.sub(r"\1\2", cell)
        return cell

    def _is_sale_on(self, cells: Cells) -> bool:
        period = cells["sale_period"]
        if period and period.count("/") != 1:
            raise BadRow(f"Write the sale's period '{period[:60]}' as 2030-01-01/2030-01-31.")
        start, _, end = period.partition("/")
        start, end = start or cells["sale_starts"], end or cells["sale_ends"]
        return is_during(self._context.now, _date(start), _date(end))


def _says_taxed(cell: str) -> bool | None:
    tax = cell and read_tax_note(cell)
    return tax == "gross" if tax else read_flag(cell)


def _date(cell: str) -> str:
    return "" if is_blank(cell) or cell.startswith("0000") else cell


def _are_equal(one: str, other: str, currency: str | None) -> bool:
    return read_money(one, currency) == read_money(other, currency)


def _add_former_price(reading: Reading, former: str) -> None:
    """An odd former price is not worth losing the row."""
    try:
        was = read_money(former, reading.currency)
    except BadRow:
        return
    if was.currency == reading.currency and reading.price and was.amount > reading.price:
        reading.old_price = was.amount


def _add_installments(reading: Reading, price: Decimal, plan: Parts) -> None:
    """Beside instalments, feeds give either the full price or only the down payment."""
    months = read_count(plan.get("months", ""))
    if not months:
        raise BadRow("Its instalments have no number of months.")
    later = months * read_money(plan["price"], reading.currency).amount
    down = read_money(plan.get("downpayment") or "0", reading.currency).amount
    if price == down or 2 * price < later:
        reading.price, reading.old_price = price + later, None
    elif not Decimal("0.7") <= price / (down + later or price) <= Decimal("1.05"):
        raise BadRow("Beside its instalments, the price may be only the down payment.")
