"""Where a list stands in a template, and finding it again in linear time."""

from dataclasses import dataclass
from operator import ne

from lxml.html import HtmlElement

from extraction.wrappers.interface import Json, expect, expect_strings
from extraction.wrappers.lists.blocks import Block
from extraction.wrappers.tokens import tag_name

Path = tuple[str, ...]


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
        return 2 * len(self.landmarks & names_in(element)) > len(self.landmarks) > 0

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


def names_in(element: HtmlElement) -> set[str]:
    return set(map(tag_name, element.iter("*")))
