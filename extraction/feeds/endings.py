"""Whether a text that stops without a line break was cut in its last cell.

Nothing in such a file says so, and many whole files end that way. The cells above are the evidence.
"""

import re
from collections.abc import Sequence

from extraction.feeds.cells import read_barcode
from extraction.feeds.headings import AMOUNTS
from extraction.feeds.items import FeedError
from extraction.feeds.mapping import FieldMap
from extraction.feeds.records import SAMPLED_RECORDS, Record
from extraction.feeds.states import States

_WORDED = ("availability", "in_stock", "stock", "sold_out", "condition", "status")
_FROM_FEW_VALUES = (*_WORDED, "currency", "shop", "for_sale", "is_used", "is_bundle", "held")


def check_open_cell(record: Record, field_map: FieldMap, states: States) -> None:
    """Raises FeedError if the cell seems cut, and warns if it merely may be."""
    column = record.open_column
    name = next((name for name, columns in field_map.fields.items() if column in columns), "")
    if not name:
        return
    cell, above = record.cells[column], list(field_map.samples[column])
    rows = max(map(len, field_map.samples.values()))
    if rows < SAMPLED_RECORDS:  # so the samples end with this row
        above, rows = above[: -1 if cell else None], rows - 1
    if _seems_cut(name, cell, above, is_always_filled=len(above) == rows > 0, states=states):
        raise FeedError(
            f"The file stops at '{cell[-40:]}' in {record.place}, so it seems to be cut short."
            " If it is whole, end that line with a line break."
        )
    is_whole_amount = name in AMOUNTS and re.search(r"\.\d\d$|,\d\d$|\d ?[A-Z]{3}$", cell) and above
    if not (is_whole_amount or (name in _FROM_FEW_VALUES and cell in above)):
        field_map.warnings.append(
            f"The file ends without a line break. Check that '{column}' in {record.place} is whole:"
            f" '{cell[-40:]}'."
        )


def _seems_cut(
    name: str, cell: str, above: Sequence[str], is_always_filled: bool, states: States
) -> bool:
    if not cell:
        return is_always_filled and name in (*_FROM_FEW_VALUES, "price", "name")
    if name in AMOUNTS:
        endings = set(map(_ending, above))
        is_begun = any(ending.startswith(_ending(cell)) for ending in endings)
        return is_begun and _ending(cell) not in endings
    if name == "gtin":
        return not read_barcode(cell) and bool(above) and all(map(read_barcode, above))
    is_start = cell not in above and any(other.startswith(cell) for other in above)
    if name in _WORDED:
        return not states.knows(name, cell) and (is_start or _starts_usual_word(cell))
    return is_start and name in _FROM_FEW_VALUES


def _starts_usual_word(cell: str) -> bool:
    usual = ("in stock", "out of stock", "sold out", "preorder", "new", "used", "refurbished")
    return any(word.startswith(cell.casefold().replace("_", " ")) for word in usual)


def _ending(amount: str) -> str:
    """The shape of what follows the whole number: `.99 EUR` for 1,250.00 EUR."""
    after = re.sub(r"^\D*(?:\d+(?:[.,' ]\d{3}(?!\d))*)?", "", amount)
    return re.sub(r"\d", "9", after)
