"""Stock and condition as feeds write them: words, flags, counts and codes."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import TypeVar

from extraction.feeds.cells import is_blank, read_flag, read_money
from extraction.feeds.items import BadRow, Cells, NotComparable
from extraction.feeds.vocabulary import listed, meanings, month_names, split_words, squash
from extraction.values import Availability, Condition
from extraction.words import read_availability, read_condition
from extraction.words.vocabulary import exact_labels, labels, unlisted_words

WITHDRAWN = "not_for_sale"
# What an admin may say that a word means. The empty meaning is "nothing".
MEANINGS = (*Availability, *Condition, WITHDRAWN, "")
MAX_UNKNOWN_WORDS = 30

_STOCK_STATES = {state.value: state for state in Availability}
_CONDITIONS = {condition.value: condition for condition in Condition}
_WORST_STOCK_FIRST = (Availability.OUT_OF_STOCK, Availability.PREORDER, Availability.IN_STOCK)
_WORST_CONDITION_FIRST = tuple(reversed(Condition))
_COUNT = re.compile(r"'?([<>≥≤]?)=?\s*(-?\d+(?:[.,'’\s]\d{3})*(?:[.,]\d\d?)?)\+?\s*(\D*)")
_DATE = re.compile(r"\d{4}-\d\d?-\d\d?|\d\d?[./]\d\d?[./]\d{4}")
_DAY = re.compile(r"\b\d\d?[./]\d\d\b")
_LONGEST_WORD = 60
_DATED_WITHIN_WORDS = 7
_WORD = re.compile(r"[^\W\d]{4}")
# Their bad news counts if no other cell says more.
_ASIDES = ("delivery_time", "note", "price", "section")
_QUALIFYING = ("negation", "new", "in_stock", "pickup", "shipping", "extra")

State = TypeVar("State", Availability, Condition)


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
            word = cells["condition"][:_LONGEST_WORD]
            raise NotComparable(f"The condition '{word}' is not known.")
        if grade == WITHDRAWN:
            return None
        said.append(Condition.USED if read_flag(cells["is_used"]) else "")
        asides = (cells[name] for name in _ASIDES if len(cells[name]) <= _LONGEST_WORD)
        hints = [*map(_bad_news, filter(_WORD.search, asides))]
        return _worst(_WORST_STOCK_FIRST, said, hints), _worst(_WORST_CONDITION_FIRST, said, hints)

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


def _worst(states: Sequence[State], *sources: Sequence[object]) -> State | None:
    """The first of these states in the first source that has any."""
    return next((state for said in sources for state in states if state in said), None)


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
    if flag is None and count and (not count[3] or _is_counted(count[3])):
        is_positive = not count[2].startswith("-") and bool(re.search("[1-9]", count[2]))
        flag = count[1] == ">" or (is_positive and (count[1], count[2].strip()) != ("<", "1"))
    if flag is None:
        return None
    return Availability.IN_STOCK if flag else Availability.OUT_OF_STOCK


def _is_counted(words: str) -> bool:
    """As "pcs" and "auf Lager" are after a number, and "days" is not."""
    is_piece = squash(words) in listed("cells", "counted")
    return is_piece or read_availability(words) == Availability.IN_STOCK


def _stock_word(cell: str) -> Availability | None:
    if listed_as := _STOCK_STATES.get(meanings().get(squash(cell), "")):
        return listed_as
    stock = read_availability(cell) or read_availability(" ".join(split_words(cell)))
    return Availability.PREORDER if stock == Availability.IN_STOCK and _is_dated(cell) else stock


def _is_dated(cell: str) -> bool:
    """True of "available from March", but not of "available from stock"."""
    words = split_words(cell)
    return any(
        "".join(words[start:end]) in listed("cells", "as_of")
        and (_DAY.search(cell) or not month_names().isdisjoint(words[end : end + 2]))
        and "in_stock" in exact_labels(" ".join(words[:start]))
        for start, end in combinations(range(1, len(words[:_DATED_WITHIN_WORDS])), 2)
    )


@lru_cache(maxsize=4096)
def _bad_news(cell: str) -> str:
    """Whether a text says little else than that the goods are sold out, or not new."""
    is_plain = len(unlisted_words(cell)) < 2 and labels(cell).isdisjoint(_QUALIFYING)
    return _mentioned_bad_news(cell) if is_plain else ""


def unclear_bad_news(cells: Sequence[str]) -> str:
    """The first cell that has such words among others, as "gift wrap not available" does."""
    short = (cell for cell in dict.fromkeys(cells) if len(cell) <= _LONGEST_WORD)
    return next((cell for cell in short if _mentioned_bad_news(cell) != _bad_news(cell)), "")


def _mentioned_bad_news(cell: str) -> str:
    if read_availability(cell) == Availability.OUT_OF_STOCK:
        return Availability.OUT_OF_STOCK
    condition = read_condition(cell)
    return condition if condition and condition != Condition.NEW else ""


def _condition(cell: str) -> Condition | None:
    return _CONDITIONS.get(meanings().get(squash(cell), "")) or read_condition(cell)


def looks_like(kind: str, cells: Sequence[str]) -> bool:
    """Whether most of a column's first cells are of this kind, or any is bad news of it."""
    tests: dict[str, Callable[[str], object]] = {
        "price": _is_money,
        "stock": read_availability,
        "condition": _condition,
        "date": _DATE.match,
    }
    bad_news = {"stock": [*_STOCK_STATES], "condition": [*_CONDITIONS]}.get(kind)
    if bad_news and any(len(c) < 30 and _mentioned_bad_news(c) in bad_news for c in set(cells)):
        return True
    first = cells[:10]
    return 2 * sum(len(cell) < 30 and bool(tests[kind](cell)) for cell in first) > len(first)


def _is_money(cell: str) -> bool:
    try:
        return bool(read_money(cell, None).currency)
    except BadRow:
        return "$" in cell
