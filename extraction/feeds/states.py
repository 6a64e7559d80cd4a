"""Stock and condition as feeds write them: words, flags, counts and codes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from extraction.feeds.cells import is_blank, read_flag, read_money
from extraction.feeds.items import BadRow, Cells
from extraction.feeds.vocabulary import listed, meanings, split_words, squash
from extraction.values import Availability, Condition
from extraction.words import read_availability, read_condition

WITHDRAWN = "not_for_sale"
# What an admin may say that a word means. The empty meaning is "nothing".
MEANINGS = (*Availability, *Condition, WITHDRAWN, "")
MAX_UNKNOWN_WORDS = 30

_STOCK_STATES = {state.value: state for state in Availability}
_CONDITIONS = {condition.value: condition for condition in Condition}
_WORST_STOCK_FIRST = (Availability.OUT_OF_STOCK, Availability.PREORDER, Availability.IN_STOCK)
_COUNT = re.compile(r"'?([<>≥≤]?)=?\s*(-?\d+(?:[.,'’\s]\d{3})*(?:[.,]\d\d?)?)\+?\s*(\D*)")
_LONGEST_WORD = 60


class States:
    """Reads one feed's cells, by its format's `codes` and the meanings that an admin `taught`."""

    def __init__(self, codes: Mapping[str, Mapping[str, str]], taught: Mapping[str, str]) -> None:
        self.unknown: Counter[tuple[str, str]] = Counter()  # rows, by field and word
        self._codes = codes
        self._taught = {word.casefold(): meaning for word, meaning in taught.items()}

    def read(self, cells: Cells) -> tuple[Availability | None, Condition | None] | None:
        """None if the row is not for sale. Bad news outranks good, and words outrank a count."""
        said = [self._meaning(name, cells[name]) for name in ("availability", "in_stock", "status")]
        said += [self._meaning("sold_out", cells["sold_out"])]
        if not _STOCK_STATES.keys() & set(said):
            said.append(self._meaning("stock", cells["stock"]))
        if WITHDRAWN in said or read_flag(cells["for_sale"]) is False:
            return None
        said.append(grade := self._meaning("condition", cells["condition"]))
        if grade is None:  # no condition means new, so a grade such as "Good" must not pass
            raise BadRow(f"The condition '{cells['condition'][:_LONGEST_WORD]}' is not known.")
        if grade == WITHDRAWN:
            return None
        said.append(Condition.USED if read_flag(cells["is_used"]) else "")
        stock = next((state for state in _WORST_STOCK_FIRST if state in said), None)
        return stock, next((each for each in reversed(Condition) if each in said), None)

    def knows(self, name: str, cell: str) -> bool:
        return self._look_up(name, cell) is not None

    def _meaning(self, name: str, cell: str) -> str | None:
        meaning = self._look_up(name, cell) if cell else ""
        word = (name, cell[:_LONGEST_WORD])
        if meaning is None and (word in self.unknown or len(self.unknown) < MAX_UNKNOWN_WORDS):
            self.unknown[word] += 1
        return meaning

    def _look_up(self, name: str, cell: str) -> str | None:
        word = cell[:_LONGEST_WORD].casefold()
        if word in self._taught:
            return self._taught[word]
        if codes := self._codes.get(name):
            is_number = re.fullmatch(r"-?\d+(\.0+)?", word)
            code = str(int(float(word))) if is_number else word
            coded = codes.get(code, codes.get("n") if is_number else None)
            if coded is not None:
                return None if coded == "unknown" else coded
        return _usual_meaning(name, cell[: 4 * _LONGEST_WORD])


@lru_cache(maxsize=4096)
def _usual_meaning(name: str, cell: str) -> str | None:
    if is_blank(cell):
        return ""
    if name == "condition":
        return _condition(cell)
    if name == "sold_out" and (flag := read_flag(cell)) is not None:
        return Availability.OUT_OF_STOCK if flag else ""
    if name != "status":
        return _counted(cell) or _stock_word(cell)
    if squash(cell) in listed("cells", "withdrawn"):
        return WITHDRAWN
    if squash(cell) in listed("cells", "active"):
        return ""
    if (flag := read_flag(cell)) is not None:
        return "" if flag else WITHDRAWN
    return _stock_word(cell) or _condition(cell)


def _counted(cell: str) -> Availability | None:
    flag = read_flag(cell)
    count = _COUNT.fullmatch(cell)
    if flag is None and count and (not count[3] or squash(count[3]) in listed("cells", "counted")):
        is_positive = not count[2].startswith("-") and bool(re.search("[1-9]", count[2]))
        flag = count[1] == ">" or (is_positive and (count[1], count[2].strip()) != ("<", "1"))
    if flag is None:
        return None
    return Availability.IN_STOCK if flag else Availability.OUT_OF_STOCK


def _stock_word(cell: str) -> Availability | None:
    listed_as = _STOCK_STATES.get(meanings().get(squash(cell), ""))
    return listed_as or read_availability(cell) or read_availability(" ".join(split_words(cell)))


def _condition(cell: str) -> Condition | None:
    return _CONDITIONS.get(meanings().get(squash(cell), "")) or read_condition(cell)


def looks_like(kind: str, cells: Sequence[str]) -> bool:
    """Whether most of a column's first cells are a `price`, `stock` or a `condition`."""
    test = {"price": _is_money, "stock": read_availability, "condition": _condition}[kind]
    first = cells[:10]
    return 2 * sum(len(cell) < 30 and bool(test(cell)) for cell in first) > len(first)


def _is_money(cell: str) -> bool:
    try:
        return bool(read_money(cell, None).currency)
    except BadRow:
        return "$" in cell
