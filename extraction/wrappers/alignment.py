"""Tree merging's work on one level: align lists of symbols, then fold back-to-back repeats."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

LONGEST_UNIT = 12
# Past this many cells the rest of a matrix is stacked, not aligned, to keep the time linear.
CELLS_PER_SYMBOL = 64

Column = tuple[int, ...]


@dataclass(slots=True)
class Entry:
    """A place in the folded list: the rows it stands for, and the sizes of sets starting here."""

    symbol: int
    rows: list[int]
    set_sizes: set[int] = field(default_factory=set)


def align(columns: Sequence[Column]) -> tuple[list[int], list[list[int]]]:
    """Matrix alignment. Gives each row's symbol, and for each column the row of each cell."""
    if len(columns) == 1:
        return list(columns[0]), [list(range(len(columns[0])))]
    spans = _spans(columns)
    waiting = [Counter(column) for column in columns]
    merged: list[int] = []
    last_row: dict[int, int] = {}
    rows: list[list[int]] = [[] for _ in columns]
    active = [index for index, column in enumerate(columns) if column]
    budget = CELLS_PER_SYMBOL * sum(map(len, columns))
    while active and budget > 0:
        heads = {index: columns[index][len(rows[index])] for index in active}
        votes = Counter(heads.values())
        early = {s for s in votes if s in last_row and len(merged) - last_row[s] < spans[s]}
        symbol = _symbol_to_keep(votes, early, heads, waiting)
        for index in (index for index, head in heads.items() if head == symbol):
            rows[index].append(len(merged))
            waiting[index][symbol] -= 1
        last_row[symbol] = len(merged)
        merged.append(symbol)
        budget -= len(active) * len(votes)
        active = [index for index in active if len(rows[index]) < len(columns[index])]
    for index in active:
        rest = columns[index][len(rows[index]) :]
        rows[index] += range(len(merged), len(merged) + len(rest))
        merged += rest
    return merged, rows


def _symbol_to_keep(
    votes: Counter[int], early: set[int], heads: dict[int, int], waiting: list[Counter[int]]
) -> int:
    """Columns are pushed down if their symbol came too early, comes lower elsewhere, or is rare."""
    if len(votes) == 1:
        return next(iter(votes))

    def rank(symbol: int) -> tuple[bool, bool, int]:
        lower = any(head != symbol and waiting[index][symbol] for index, head in heads.items())
        return symbol not in early, not lower, votes[symbol]

    return max(votes, key=rank)


def _spans(columns: Sequence[Column]) -> Counter[int]:
    """Each symbol's longest cycle: the most distinct symbols from one occurrence to the next."""
    spans: Counter[int] = Counter()
    for column in columns:
        previous: dict[int, int] = {}
        for index, symbol in enumerate(column):
            if symbol in previous and index - previous[symbol] <= LONGEST_UNIT:
                spans[symbol] = max(spans[symbol], len(set(column[previous[symbol] : index])))
            previous[symbol] = index
    return spans


def fold(merged: Sequence[int]) -> list[Entry]:
    """Keep one copy of each tandem repeat. Short units go first, which finds nested sets."""
    entries = [Entry(symbol, [row]) for row, symbol in enumerate(merged)]
    size = 1
    while size <= min(LONGEST_UNIT, len(entries) // 2):
        entries = _fold_units(entries, size)
        size += 1
    return entries


def _fold_units(entries: list[Entry], size: int) -> list[Entry]:
    symbols = [entry.symbol for entry in entries]
    kept: list[Entry] = []
    start = 0
    while start < len(entries):
        end = start + size
        while symbols[end : end + size] == symbols[start : start + size]:
            for first, copy in zip(
                entries[start : start + size], entries[end : end + size], strict=True
            ):
                first.rows += copy.rows
                first.set_sizes |= copy.set_sizes
            end += size
        if end == start + size:
            kept.append(entries[start])
            start += 1
        else:
            entries[start].set_sizes.add(size)
            kept += entries[start : start + size]
            start = end
    return kept
