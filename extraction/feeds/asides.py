"""The lines of a price list that are no offers, but say something of them."""

from extraction.feeds.headings import LAST_RESORT, PRICES, read_heading, read_title
from extraction.feeds.items import Context, FeedError
from extraction.feeds.mapping import FieldMap, check_untaxed_note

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
        if self._is_other_header(filled, price):
            raise FeedError(
                f"{place.capitalize()} is a header with other columns than the first."
                " Save each table as a file of its own."
            )
        is_note = len(filled) == 1 or (len(filled) == 2 and not price)
        tax = read_title(" ".join(filled)).tax if is_note else ""
        if tax == "net" and (
            fault := check_untaxed_note(self._map, self._context, place.capitalize())
        ):
            raise FeedError(fault)
        if len(filled) == 1:
            is_name = len(filled[0].split()) <= _MOST_SECTION_WORDS
            self.section = filled[0] if is_name and not any(map(str.isdigit, filled[0])) else ""
        return len(filled) == 1 or bool(tax)

    def _is_other_header(self, filled: list[str], price: str) -> bool:
        if len(filled) < 2 or not price[:1].isalpha():
            return False
        first, here = read_heading(self._map.column("price")), read_heading(price)
        if here.field not in PRICES or here.rank >= LAST_RESORT:  # so the price has moved, if any
            fields = {read_heading(cell).field for cell in filled}
            return fields.issuperset(("name", "price"))
        is_other_money = here.sign not in ("", first.sign) or here.tax not in ("", first.tax)
        return is_other_money or here.is_not_paid != first.is_not_paid
