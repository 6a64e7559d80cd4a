"""Variants from a table with a row for each size."""

import re
from itertools import islice

from lxml.html import HtmlElement

from extraction.money import element_amount
from extraction.titles import unit_quantity
from extraction.values import Availability
from extraction.variants.controls import short_text
from extraction.variants.drafts import Draft, Found
from extraction.variants.product_page import ProductPage
from extraction.variants.words import mentions, names_option
from extraction.words import exact_labels, labels, read_availability

_MOST_TABLES = 30
_MOST_ROWS = 2_000
_LONGEST_VALUE = 60
_MONEY = re.compile(r"\d[.,]\d\d\b(?! ?[a-z\"])|[$£€¥₹₽]|\d ?(?:zł|Kč|kr|lei|Ft)\b")
_TIER = re.compile(r"^\d+ ?(?:\+|[-–] ?\d)|^[<>≥]")
_NO_PRICES = {"shipping", "unit_price", "per", "without_tax", "member", "saving", "old_price"}

Row = list[HtmlElement]


def variants_in_tables(seen: ProductPage) -> Found | None:
    for table in islice(seen.page.root.iter("table"), _MOST_TABLES):
        rows = [
            cells
            for row in islice(table.xpath("tr | */tr"), _MOST_ROWS)
            if len(cells := list(row.iterchildren("td", "th"))) > 1
        ]
        priced = [row for row in rows if _MONEY.search("".join(row[0].getparent().itertext()))]
        if len(priced) < 2 or not (seen.is_own(table) and seen.is_near_title(table)):
            continue
        headings = [] if rows[0] is priced[0] else [short_text(cell) for cell in rows[0]]
        drafts = _read_rows([row for row in priced if len(row) == len(priced[0])], headings, seen)
        if len(drafts) > 1 and seen.reading.price in (None, *(draft.price for draft in drafts)):
            return Found("table", drafts)
    return None


def _read_rows(rows: list[Row], headings: list[str], seen: ProductPage) -> list[Draft]:
    headings = headings if len(headings) == len(rows[0]) else [""] * len(rows[0])
    if any("shipping" in labels(heading) for heading in headings[:2]):
        return []
    columns = list(zip(headings, zip(*rows, strict=True), strict=True))
    options, prices, skus = {}, [], []
    for heading, cells in columns:
        texts = [short_text(cell) for cell in cells]
        amounts = [element_amount(cell, seen.locale) for cell in cells]
        if all(amount and amount.sign for amount in amounts):
            if labels(heading).isdisjoint(_NO_PRICES) or "in_full" in labels(heading):
                prices.append([amount.value for amount in amounts if amount])
        elif "sku" in exact_labels(heading):
            skus = texts
        elif _is_option_column(heading, texts):
            options[heading or "Size"] = texts
    values = list(zip(*options.values(), strict=True))
    agreeing = [column for column in prices if seen.reading.price in column]
    if not (options and prices) or len(set(values)) < len(rows):
        return []
    return [
        Draft(
            dict(zip(options, values[number], strict=True)),
            (agreeing or prices)[0][number],
            availability=_stock(row),
            sku=skus[number] if skus else None,
        )
        for number, row in enumerate(rows)
    ]


def _is_option_column(heading: str, texts: list[str]) -> bool:
    """A column of quantities to order, as in "10+", gives tier prices instead."""
    if any(not text or len(text) > _LONGEST_VALUE or _TIER.match(text) for text in texts):
        return False
    if any(not labels(text).isdisjoint(("from", "threshold")) for text in texts):
        return False
    if names_option(heading):
        return len(set(texts)) > 1
    totals = [unit_quantity(text) for text in texts]
    is_counted = mentions("other_choice", heading) or not heading
    return len(set(totals)) > 1 and all(
        total and not (is_counted and total.unit == "piece") for total in totals
    )


def _stock(row: Row) -> Availability | None:
    return next(filter(None, (read_availability(short_text(cell)) for cell in row)), None)
