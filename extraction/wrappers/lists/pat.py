"""The PAT-tree learner: maximal repeats of the page's structure tags, filtered to block patterns.

The suffix array's intervals are the PAT tree's inner nodes.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from statistics import median

from extraction.wrappers.lists.blocks import LONGEST_BLOCK, Block, Repeat, Streams
from extraction.wrappers.lists.noise import closing_positions
from extraction.wrappers.suffixes import SuffixArray
from extraction.wrappers.tokens import Kind, Token, encode

MOST_IRREGULAR = 0.6  # the median deviation of the gaps between blocks, over the median gap
LEAST_COMPACT = 0.4  # the median block over the median gap
LEAST_COVERAGE = 0.005  # the blocks' share of their page's tags

_TEXT_TAGS = frozenset(["b", "i", "u", "em", "strong", "small", "sup", "sub", "font", "bdi"])
_LONGEST_SHOWN = 60


@dataclass(slots=True)
class _Tags:
    """One page's structure tags."""

    tokens: list[Token]
    closes: dict[int, int]

    def siblings(self, start: int, stop: int) -> Iterator[int]:
        """The positions of an element and of its later siblings that open before `stop`."""
        while start < stop and start in self.closes:
            yield start
            start = self.closes[start] + 1


def find_repeats(streams: Streams) -> list[Repeat]:
    structure = [[token for token in tokens if _is_structure(token)] for tokens in streams]
    pages = [_Tags(tokens, closing_positions(tokens)) for tokens in structure]
    places: dict[Hashable, int] = {}
    suffixes = SuffixArray(encode(_symbols(tokens, places) for tokens in structure))
    repeats = []
    for length, starts in _maximal_repeats(suffixes, pages):
        number, offsets = next(iter(starts.items()))
        pattern = partial(_pattern, pages[number].tokens, offsets[0], length)
        for span in {1, _usual_span(pages[number], offsets)}:
            blocks = [b for page, own in starts.items() for b in _blocks(pages[page], own, span)]
            if blocks:
                repeats.append(Repeat(blocks, pattern))
    return repeats


def _is_structure(token: Token) -> bool:
    return token.kind is not Kind.TEXT and token.element.tag not in _TEXT_TAGS


def _symbols(tokens: Sequence[Token], places: dict[Hashable, int]) -> Iterator[Hashable]:
    """An opening tag stands with its parent's place, so a repeat never mixes levels or boxes."""
    parents = [-1]
    for token in tokens:
        if token.kind is Kind.OPEN:
            yield parents[-1], str(token.element.tag)
            parents.append(places.setdefault((parents[-1], token.key), len(places)))
        else:
            parents.pop()
            yield token.key


def _maximal_repeats(
    suffixes: SuffixArray, pages: list[_Tags]
) -> Iterator[tuple[int, dict[int, list[int]]]]:
    """Each repeat that starts an element: its length, and its offsets on pages that have two."""
    for interval in suffixes.intervals():
        page, offset = suffixes.locate(int(suffixes.order[interval.first]))
        siblings = pages[page].siblings(offset, offset + interval.length)
        # A pattern of more siblings than one record has is several records.
        if not 0 < len(list(islice(siblings, LONGEST_BLOCK + 1))) <= LONGEST_BLOCK:
            continue
        positions = suffixes.positions(interval)
        before = {int(suffixes.text[position - 1]) for position in positions}
        if len(before) == 1 and pages[page].tokens[offset - 1].kind is Kind.CLOSE:
            continue  # not maximal: the same sibling always comes before it
        starts = defaultdict(list)
        for page, offset in map(suffixes.locate, positions):
            starts[page].append(offset)
        if several := {page: own for page, own in starts.items() if len(own) > 1}:
            yield interval.length, several


def _usual_span(page: _Tags, starts: list[int]) -> int:
    """How many siblings most often lie between one start and the next."""
    spans = Counter(len(list(page.siblings(*pair))) for pair in pairwise(starts))
    return min(spans.most_common(1)[0][0], LONGEST_BLOCK)


def _blocks(page: _Tags, starts: list[int], span: int) -> list[Block]:
    """The blocks of `span` siblings, if they are regular, compact and cover enough of the page."""
    stops = [*starts[1:], len(page.tokens)]
    members = [list(islice(page.siblings(*pair), span)) for pair in zip(starts, stops, strict=True)]
    sizes = [page.closes[own[-1]] - own[0] + 1 for own in members]
    gaps = [later - earlier for earlier, later in pairwise(starts)]
    gap = median(gaps)
    if (
        median(abs(each - gap) for each in gaps) > MOST_IRREGULAR * gap
        or median(sizes) < LEAST_COMPACT * gap
        or sum(sizes) < LEAST_COVERAGE * len(page.tokens)
    ):
        return []
    return [tuple(page.tokens[position].element for position in own) for own in members]


def _pattern(tokens: list[Token], start: int, length: int) -> str:
    shown = "".join(token.key for token in tokens[start : start + min(length, _LONGEST_SHOWN)])
    return f"({shown}…)+"
