"""Where a list stands in a template, and finding it again in linear time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import ne

from lxml.html import HtmlElement

from extraction.wrappers.interface import Json, expect, expect_strings
from extraction.wrappers.lists.blocks import LONGEST_BLOCK, Block
from extraction.wrappers.tokens import stable_names, tag_name

Path = tuple[str, ...]

_USUAL = 0.8  # the share of the records that have a part, for it to count as always there


def path_to(element: HtmlElement, top: HtmlElement | None = None) -> Path:
    """The steps down to an element, from `top` or else from the page's root."""
    steps = []
    while element is not top and (parent := element.getparent()) is not None:
        steps.append(tag_name(element))
        element = parent
    return tuple(reversed(steps))


def differences(one: Path, other: Path) -> int:
    return sum(map(ne, one, other))


def tag_of(step: str) -> str:
    return step.partition(".")[0]


def follow(top: HtmlElement, path: Path) -> list[HtmlElement]:
    """The elements down the path's tags whose classes agree best with it, if half of them do."""
    reached = [(0, top)]
    for step in path:
        tag = tag_of(step)
        reached = [
            (misses + (tag_name(child) != step), child)
            for misses, element in reached
            for child in element
            if child.tag == tag
        ]
    fewest = min((misses for misses, _ in reached), default=0)
    return [element for misses, element in reached if misses == fewest <= (len(path) + 1) // 2]


@dataclass(frozen=True, slots=True)
class Locator:
    """A record starts at a `tag` under `path`, known by its classes or else by its landmarks."""

    path: Path
    tag: str
    classes: frozenset[str]
    landmarks: frozenset[str]
    span: int  # the most siblings in one record

    def blocks(self, parent: HtmlElement) -> list[Block]:
        if self.span == 1:
            return [(child,) for child in parent if self._starts_record(child)]
        blocks: list[list[HtmlElement]] = []
        for child in parent.iterchildren("*"):
            if self._starts_record(child):
                blocks.append([child])
            elif blocks and len(blocks[-1]) < self.span:
                blocks[-1].append(child)
        return list(map(tuple, blocks))

    def _starts_record(self, element: HtmlElement) -> bool:
        if element.tag != self.tag:
            return False
        if self.classes and self.classes.issubset(element.get("class", "").split()):
            return True
        return 2 * len(self.landmarks & _names_in(element)) > len(self.landmarks) > 0

    def to_json(self) -> Json:
        return {
            "path": list(self.path),
            "tag": self.tag,
            "classes": sorted(self.classes),
            "landmarks": sorted(self.landmarks),
            "span": self.span,
        }

    @classmethod
    def from_json(cls, data: Json) -> "Locator":
        return cls(
            expect_strings(data["path"]),
            expect(str, data["tag"]),
            frozenset(expect_strings(data["classes"])),
            frozenset(expect_strings(data["landmarks"])),
            expect(int, data["span"]),
        )


def locate(blocks: Sequence[Block]) -> Locator | None:
    """Generalise a learner's cuts. None if nothing tells a record's start from its other parts."""
    tag = Counter(block[0].tag for block in blocks).most_common(1)[0][0]
    blocks = [b for b in blocks if b[0].tag == tag and b[0].getparent() is not None]
    if not blocks:
        return None
    starts = [block[0] for block in blocks]
    classes = _usual(stable_names(start.get("class", "")) for start in starts)
    landmarks = _usual(map(_names_in, starts))
    for follower in (part for block in blocks for part in block[1:] if part.tag == tag):
        landmarks -= _names_in(follower)
        classes -= set(follower.get("class", "").split())
    span = max(map(len, blocks))
    if span > LONGEST_BLOCK or not (classes or landmarks) or _is_rotated(blocks):
        return None
    return Locator(path_to(starts[0].getparent()), str(tag), classes, landmarks, span)


def _is_rotated(blocks: Sequence[Block]) -> bool:
    """Whether the cuts fall inside records, which would pair a price with the next one's name.

    Then the siblings before the first cut end like a block does, and the last block is short.
    """
    first = blocks[0]
    before = next(first[0].itersiblings("*", preceding=True), None)
    if len(first) == 1 or before is None or _names_in(before) != _names_in(first[-1]):
        return False
    parent = first[0].getparent()
    starts = [each for each in parent if _names_in(each) == _names_in(first[0])]
    rest = islice(starts[-1].itersiblings("*"), LONGEST_BLOCK)
    return all(_names_in(each) != _names_in(first[-1]) for each in rest)


def _names_in(element: HtmlElement) -> set[str]:
    return set(map(tag_name, element.iter("*")))


def _usual(groups: Iterable[Iterable[str]]) -> frozenset[str]:
    sets = list(map(set, groups))
    counts = Counter(name for names in sets for name in names)
    return frozenset(name for name, count in counts.items() if count >= _USUAL * len(sets))
