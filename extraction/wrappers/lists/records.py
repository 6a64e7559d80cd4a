"""One record's element with its text, and what the records of a list have in common."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lxml.html import HtmlElement

from extraction.flow import LINE_BREAK, build_flow, plain
from extraction.words import hides
from extraction.wrappers.interface import Json, expect, expect_strings
from extraction.wrappers.lists.blocks import Block, as_element
from extraction.wrappers.lists.places import Path

_MOST_SLOTS = 4
_LONGEST_FIXED = 120


class Record:
    def __init__(self, block: Block) -> None:
        self.element = as_element(block)
        self.flow = build_flow(self.element)
        self._hidden = {self.element: False}

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line as printed, with its position in the flow."""
        position = 0
        for line in self.flow.text.split(LINE_BREAK):
            if line:
                yield position, plain(line)
            position += len(line) + 1

    def runs(self) -> Iterator[tuple[HtmlElement, str]]:
        """Each run of text, after the mark of the gap before it, with the element that holds it."""
        starts = self.flow.starts
        ends = [*starts[1:], len(self.flow.text)]
        for owner, start, end in zip(self.flow.owners, starts, ends, strict=False):
            yield owner, self.flow.text[start:end]

    def line_at(self, position: int) -> str:
        return plain(self.flow.text[slice(*self.flow.line_around(position))])

    def run_at(self, position: int) -> str:
        starts = self.flow.starts
        following = bisect_right(starts, position)
        end = starts[following] if following < len(starts) else None
        return self.flow.text[starts[following - 1] : end]

    def holders(self, element: HtmlElement) -> Iterator[HtmlElement]:
        """The element and its ancestors inside the record."""
        current: HtmlElement | None = element
        while current is not None and current is not self.element:
            yield current
            current = current.getparent()

    def hides(self, element: HtmlElement) -> bool:
        """The answer is kept, since most of a record's texts share their holders."""
        if element not in self._hidden:
            self._hidden[element] = any(map(hides, self.holders(element)))
        return self._hidden[element]


@dataclass(frozen=True, slots=True)
class Slots:
    """What was learned about the inside of a list's records."""

    main: tuple[Path, ...] = ()  # where the name, or the review's text, stands; likeliest first
    fixed: frozenset[str] = frozenset()  # texts that nearly all records have: the template's
    star: str = ""  # the look of a filled star, where only the look tells

    def to_json(self) -> Json:
        return {"main": list(map(list, self.main)), "fixed": sorted(self.fixed), "star": self.star}

    @classmethod
    def from_json(cls, data: Json) -> "Slots":
        main = tuple(map(expect_strings, expect(list, data["main"])))
        return cls(main, frozenset(expect_strings(data["fixed"])), expect(str, data["star"]))


def fixed_texts(records: Sequence[Record]) -> frozenset[str]:
    counts: Counter[str] = Counter()
    for record in records:
        counts.update({plain(run) for _, run in record.runs()} | {t for _, t in record.lines()})
    least = max(3, 0.9 * len(records))
    return frozenset(
        text
        for text, count in counts.items()
        if count >= least and len(text) < _LONGEST_FIXED and sum(map(str.isalpha, text)) > 3
    )


def elected(votes: Sequence[Path]) -> tuple[Path, ...]:
    """The winning slot, which corrects single records' errors, then others with real support."""
    ranked = Counter(votes).most_common(_MOST_SLOTS)
    least = max(2, len(votes) / 8)
    return tuple(path for path, count in ranked if count >= least or path == ranked[0][0])
