"""The lines of a price list that are no offers, but say something of them."""

from extraction.currencies import read_currency
from extraction.feeds.cells import is_sign_of
from extraction.feeds.headings import LAST_RESORT, PRICES, read_heading, read_title
from extraction.feeds.items import Context, FeedError
from extraction.feeds.mapping import FieldMap, check_untaxed_note
from extraction.money import find_amounts
from extraction.words import labels

_MOST_SECTION_WORDS = 3


class Asides:
    """Reads sections' names, notes and further headers, in the order of the file."""

    def __init__(self, field_map: FieldMap, context: Context) -> None:
        self._map, self._context = field_map, context
        self.section = ""  # the name of the one that the next row is in, such as "Refurbished"

    def read(self, place: str, filled: list[str], price: str) -> bool:
        """Whether the line is one. Raises FeedError if it changes what the prices mean."""
        if len(filled) > 1 and price[:1].isdigit():
            return False
        is_header = len(filled) > 1 and _is_price_heading(price)
        if self._changes_meaning(price) if is_header else _has_moved_price(filled, price):
            raise FeedError(
                f"{place.capitalize()} is a header with other columns than the first."
                " Save each table as a file of its own."
            )
        is_note = len(filled) == 1 or (len(filled) == 2 and filled[0].endswith(":"))
        tax = _noted_tax(" ".join(filled)) if is_note else ""
        if tax == "net" and (
            fault := check_untaxed_note(self._map, self._context, place.capitalize())
        ):
            raise FeedError(fault)
        if len(filled) == 1 or is_header:
            is_name = len(filled[0].split()) <= _MOST_SECTION_WORDS
            self.section = filled[0] if is_name and not any(map(str.isdigit, filled[0])) else ""
        return len(filled) == 1 or is_header or bool(tax)

    def _changes_meaning(self, heading: str) -> bool:
        first, here = read_heading(self._map.column("price")), read_heading(heading)
        currency = read_currency(first.sign) if first.sign else self._context.currency
        is_other_money = here.sign and currency and not is_sign_of(here.sign, currency)
        is_other_tax = here.tax and (here.tax == "net") != (first.tax == "net")
        return bool(is_other_money or is_other_tax) or here.is_not_paid != first.is_not_paid


def _noted_tax(note: str) -> str:
    """A delivery fee's tax says nothing of the prices."""
    is_fee = "shipping" in labels(note) and find_amounts(note)
    return "" if is_fee else read_title(note).tax


def _is_price_heading(cell: str) -> bool:
    heading = read_heading(cell) if cell[:1].isalpha() else None
    return heading is not None and heading.field in PRICES and heading.rank < LAST_RESORT


def _has_moved_price(filled: list[str], price: str) -> bool:
    """Whether the line is a header that has its price in another column."""
    fields = {read_heading(cell).field for cell in filled if price[:1].isalpha()}
    return fields.issuperset(("name", "price"))
