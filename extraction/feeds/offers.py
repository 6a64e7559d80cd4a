"""The one reader of offers: a record's cells, by a mapping, into an item."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import time
from decimal import Decimal
from urllib.parse import unquote

from extraction.feeds import exports
from extraction.feeds.asides import Asides
from extraction.feeds.cells import (
    is_blank,
    is_during,
    is_sign_of,
    read_barcode,
    read_count,
    read_figure,
    read_flag,
    read_id,
    read_moment,
)
from extraction.feeds.endings import check_open_cell
from extraction.feeds.headings import read_heading
from extraction.feeds.items import (
    BadRow,
    Cells,
    Context,
    Entries,
    FeedError,
    Item,
    NotComparable,
    Parts,
    Problem,
    category_path,
    describe_variant,
    plain_text,
)
from extraction.feeds.prices import Prices
from extraction.feeds.records import Record, Records
from extraction.feeds.shipping import amount_for_country, text_rates
from extraction.feeds.states import States
from extraction.feeds.trees import parts_at, values_at
from extraction.feeds.vocabulary import listed, split_words, squash
from extraction.values import Availability, Reading
from extraction.words import fold

_LONGEST_SIZE = 40
_MEASURE = re.compile(r"(\d+(?:[.,]\d+)?) ?[^\W\d]")
_AMOUNT = re.compile(r"[^\D0]")
_FORMULA_GUARD = re.compile(r"'[=+@-]")
_ROUNDED_CODE = re.compile(r"\d(?:[.,]\d+)?[Ee]\+1[1-3]")
# Networks' links carry the page's URL as a parameter, or in brackets.
_CARRIED_URL = re.compile(
    r"[?&](?:url|u|ued|murl|ulp|dest|destination|deeplink|link|r|p)=(https?(?::|%3A)[^&]+)"
    r"|url\((https?[^)]+)\)",
    re.IGNORECASE,
)


class OfferReader:
    def __init__(self, source: Records, context: Context) -> None:
        self._source, self._context = source, context
        self._map = source.field_map
        self._columns = [(name, columns) for name, columns in self._map.fields.items() if columns]
        self._prices = Prices(self._map, context, source.sign)
        rows = self._map.format.rows
        self._complete = exports.COMPLETERS[rows]() if rows else None
        self._asides = Asides(self._map, context)
        self.states = States(self._map.format.words, context.words)
        self.skipped: Counter[str] = Counter()  # rows, by the reason

    def entries(self) -> Entries:
        if self._map.fault:
            raise FeedError(self._map.fault)
        for record in self._source.records:
            if record.open_column:
                check_open_cell(record, self._map, self.states)
            cells = self._cells(record)
            try:
                if record.problem:
                    raise BadRow(record.problem)
                if entry := self._read(record, cells):
                    yield entry
            except BadRow as error:
                item, is_withdrawn = _identified(record, cells), isinstance(error, NotComparable)
                yield Problem(record.place, str(error), item, is_withdrawn)

    def _cells(self, record: Record) -> Cells:
        cells: Cells = defaultdict(str)
        for name, columns in self._columns:
            cell = record.cells.get(columns[0], "")
            if not cell and len(columns) > 1:
                cell = next(filter(None, map(record.cells.get, columns)), "")
            cells[name] = cell[1:] if cell[:1] == "'" and _FORMULA_GUARD.match(cell) else cell
        return cells

    def _read(self, record: Record, cells: Cells) -> Item | Problem | None:
        """None for a row that is rightly no offer, such as a total."""
        if self._complete and not self._complete(cells):
            return None
        if read_flag(cells["held"]) or self._is_no_offer(record, cells):
            return None
        cells["section"] = self._asides.section
        cells["condition"] = _chosen_condition(cells) or cells["condition"]
        if not (states := self.states.read(cells)):
            self.skipped["Not for sale"] += 1
            if not self._context.reports_drafts:
                return None
            return Problem(record.place, "", _identified(record, cells), is_withdrawn=True)
        if not is_blank(cells["expires"]) and not is_during(
            self._context.now, "", cells["expires"]
        ):
            message = "It is past its expiration date."
            return Problem(record.place, message, _identified(record, cells), is_withdrawn=True)
        if record.node and len(set(values_at(record.node, self._map.column("price")))) > 1:
            raise BadRow("It has several different prices.")
        item = _identified(record, cells)
        reading = item.reading
        reading.availability, reading.condition = states
        _describe(reading, cells)
        if reading.availability == Availability.OUT_OF_STOCK and not _AMOUNT.search(cells["price"]):
            cells["price"] = ""  # shops put a zero or a word there
        self._prices.read(reading, cells, self._installments(record, cells))
        reading.shipping = self._for_country(record, "shipping", reading.currency)
        reading.free_shipping_from = self._for_country(
            record, "free_shipping_from", reading.currency
        )
        checked_at = read_moment(cells["checked_at"], time.min) if cells["checked_at"] else None
        is_rounded = any(_ROUNDED_CODE.fullmatch(cells[name]) for name in ("gtin", "sku", "id"))
        includes_tax = self._prices.includes_tax(cells)
        if checked_at or is_rounded or includes_tax is not None:
            return replace(
                item, checked_at=checked_at, has_rounded_code=is_rounded, includes_tax=includes_tax
            )
        return item

    def _is_no_offer(self, record: Record, cells: Cells) -> bool:
        """Lists have totals, sections and notes."""
        filled = [cell for cell in record.cells.values() if cell]
        if record.node is None and self._asides.read(record.place, filled, cells["price"]):
            raise BadRow("It has no price.")
        label = cells["name"] or next(iter(filled), "")
        is_coded = any(cells[name] not in ("", label) for name in ("id", "sku", "gtin", "url"))
        is_total = not is_coded and squash(label) in listed("cells", "total")
        self.skipped["Rows of totals"] += is_total
        return is_total

    def _for_country(self, record: Record, name: str, currency: str | None) -> Decimal | None:
        rates: list[Parts] = []
        for column in self._map.fields.get(name, ()):
            if not record.cells.get(column):
                continue
            heading = self._map.read_column(column)
            if heading.is_in_cents:
                return None
            if heading.sign and not is_sign_of(heading.sign, currency):
                continue
            if record.node and "/" in column:
                rates += parts_at(record.node, column)
            else:
                texts = values_at(record.node, column) if record.node else [record.cells[column]]
                rates += (rate for text in texts for rate in text_rates(text, column))
        return amount_for_country(rates, currency, self._context.country) if rates else None

    def _installments(self, record: Record, cells: Cells) -> list[Parts]:
        column = self._map.column("installment")
        if is_blank(cells["installment"]):
            return []
        if record.node and "/" in column:
            return parts_at(record.node, column)
        names = ("months", "price", "downpayment")
        return [{"price": ""} | dict(zip(names, cells["installment"].split(":"), strict=False))]


def _identified(record: Record, cells: Cells) -> Item:
    """The item with all that tells its offer from others, none of which can be a bad cell."""
    by_code = f"{cells['brand']} {code}".strip() if (code := cells["model"] or cells["mpn"]) else ""
    reading = Reading(
        name=" ".join((cells["name"] or by_code).split()),
        sku=read_id(cells["sku"]) or None,
        gtin=read_barcode(cells["gtin"]),
        mpn=str(cells["mpn"]) or None,
    )
    reading.url, reading.paid_url = _links(cells["url"], cells["paid_url"])
    if reading.name:
        _add_options(reading, cells)
        _add_pack(reading, cells)
    return Item(record.place, read_id(cells["id"]), reading, read_id(cells["shop"]))


def _chosen_condition(cells: Cells) -> str:
    """The value of a variant's option that is named Condition."""
    chosen = (name for name in exports.OPTIONS if cells[name])
    named = (n for n in chosen if read_heading(cells[f"{n}_name"]).field == "condition")
    return next((cells[name] for name in named), "")


def _links(url: str, paid_url: str) -> tuple[str | None, str | None]:
    """The page's URL and the paid link. A link that carries another site's URL is a paid one."""
    link = url or paid_url
    carried = _CARRIED_URL.search(link) if "http" in link[8:] else None
    if carried:
        page = unquote(carried[1] or carried[2])
        if page.split("/")[2:3] != link.split("/")[2:3]:
            return page, paid_url or link
    return url or None, paid_url or None


def _add_options(reading: Reading, cells: Cells) -> None:
    is_size = len(cells["size"]) <= _LONGEST_SIZE and not is_blank(cells["size"])
    size = _as_size(str(cells["size"])) if is_size else ""
    chosen = {
        str(cells[f"{n}_name"]) or "Option": str(cells[n]) for n in exports.OPTIONS if cells[n]
    }
    if variant := str(cells["variant"]):
        own_part = variant.removeprefix(reading.name or "").strip(" -,/")
        chosen |= {"Variant": own_part} if own_part else {}
    described = {"Colour": str(cells["colour"]), "Size": size}
    describe_variant(
        reading, [*described.items(), *(o for o in chosen.items() if o[0] != "Variant")]
    )
    if cells["is_single"]:
        return
    if cells["group"]:
        chosen = chosen or {label: value for label, value in described.items() if value}
    reading.options = chosen
    named = set(split_words(reading.name or ""))
    unsaid = [value for value in chosen.values() if not named.issuperset(split_words(value))]
    if unsaid:
        reading.name = f"{reading.name} - {' / '.join(unsaid)}"
    # Matching reads the name, and must not take 250 ml for a litre. S, M and 42 are left out.
    measure = _MEASURE.search(size)
    if measure and measure[1] not in re.findall(r"\d+(?:[.,]\d+)?", reading.name or ""):
        reading.name = f"{reading.name} - {size}"


def _as_size(cell: str) -> str:
    """In a column of units, "kg" or "per kg" says that the price buys one."""
    unit = fold(cell).removeprefix("per ").removeprefix("/").strip()
    return f"1 {unit}" if unit in ("kg", "kilo", "lb", "litre", "liter", "ltr") else cell


def _add_pack(reading: Reading, cells: Cells) -> None:
    """A seller's own pack or bundle has the single item's codes, which would match it to that."""
    count = read_count(cells["multipack"]) or 0
    is_bundle = read_flag(cells["is_bundle"])
    if count > 1 or is_bundle:
        reading.gtin = reading.mpn = None
    name = (reading.name or "").casefold()
    says_count = rf"\b{count} ?(?:x|×|-?pack|er\b|pcs)|(?:x|×|pack of|set of) ?{count}\b"
    if count > 1 and not re.search(says_count, name):
        reading.name = f"{reading.name} - pack of {count}"
    if is_bundle and "bundle" not in name:
        reading.name = f"{reading.name} (bundle)"


def _describe(reading: Reading, cells: Cells) -> None:
    reading.image = str(cells["image"]) or None
    reading.description = plain_text(cells["description"])
    reading.brand = str(cells["brand"]) or None
    reading.category = () if cells["category"].isdecimal() else category_path(cells["category"])
    reading.rating = read_figure(cells["rating"])
    reading.review_count = read_count(cells["review_count"])
