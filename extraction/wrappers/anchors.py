"""An anchor: a path of tags above a value, and the traits that tell it from its neighbours.

Tree merging takes the path from its merged tree. The DOM learner and lessons take a short one from
the examples themselves.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from lxml.html import HtmlElement

from extraction.wrappers.interface import Json, expect, expect_strings
from extraction.wrappers.places import RUN, WHOLE, PageIndex, Place, classes_of, lineage, places_in
from extraction.wrappers.tokens import stable_names
from extraction.wrappers.traits import BY_POSITION, OF_THE_PLACE, TRAITS

ENOUGH_OTHERS = 100  # counter-examples, past which more pages tell nothing new
SHORT_PATH = 3
PATH_LENGTHS = (6, 14)  # the longer one only if the shorter cannot single the place out
_PART = re.compile(rf"{WHOLE}|{RUN}|@[\w-]+")


class Step(NamedTuple):
    tag: str
    classes: tuple[str, ...]  # any one will do, since some tell a state such as `in-stock`

    def fits(self, element: HtmlElement) -> bool:
        return element.tag == self.tag and (
            not self.classes or _has_any(element.get("class", ""), self.classes)
        )


@lru_cache(maxsize=8192)
def _has_any(attribute: str, classes: tuple[str, ...]) -> bool:
    return any(name in classes for name in stable_names(attribute))


class Condition(NamedTuple):
    trait: str
    level: int  # 0 is the place's element, 1 its parent
    value: str

    def holds(self, place: Place) -> bool:
        return self.value in _trait_values(self.trait, self.level, place)

    def __str__(self) -> str:
        return f" [{self.trait}{'^' * self.level}: {self.value}]"


def _trait_values(trait: str, level: int, place: Place) -> Collection[str]:
    element = lineage(place.element, level + 1)[-1] if level else place.element
    return TRAITS[trait](place, element)


@dataclass(frozen=True, slots=True)
class Anchor:
    path: tuple[Step, ...]  # from the place's element upwards
    part: str
    conditions: tuple[Condition, ...] = ()

    @property
    def fragility(self) -> int:
        return sum(condition.trait in BY_POSITION for condition in self.conditions)

    def find(self, index: PageIndex) -> list[Place]:
        found = _follow(self.path, index)
        places = [place for element in found for place in places_in(element, self.part)]
        for condition in self.conditions:
            places = list(filter(condition.holds, places))
        return places

    def remains(self, index: PageIndex) -> list[HtmlElement]:
        """The elements at the lowest step of the path that the page still has, if it is near."""
        found = (_follow(self.path[lost:], index) for lost in range(min(3, len(self.path) - 1)))
        return next(filter(None, found), [])

    def shortened(self) -> Self:
        """The same anchor for pages whose outer layout differs."""
        near = (condition for condition in self.conditions if condition.level < SHORT_PATH)
        return replace(self, path=self.path[:SHORT_PATH], conditions=tuple(near))

    def __str__(self) -> str:
        path = " > ".join(".".join((s.tag, *s.classes[:1])) for s in reversed(self.path))
        return f"{path} {self.part}{''.join(map(str, self.conditions))}"

    def to_json(self) -> Json:
        return {
            "path": [[step.tag, list(step.classes)] for step in self.path],
            "part": self.part,
            "conditions": [list(condition) for condition in self.conditions],
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        path = tuple(Step(expect(str, tag), expect_strings(names)) for tag, names in data["path"])
        if not (path and all(step.tag[:1].isalpha() for step in path)):
            raise ValueError("an anchor's path is empty, or has something other than a tag")
        conditions = conditions_from_json(data["conditions"], len(path))
        return cls(path, part_from_json(data["part"]), conditions)


def conditions_from_json(data: Any, levels: int) -> tuple[Condition, ...]:
    conditions = tuple(
        Condition(trait, expect(int, level), expect(str, value)) for trait, level, value in data
    )
    if not all(c.trait in TRAITS and 0 <= c.level < levels for c in conditions):
        raise ValueError("a rule has an unknown condition")
    return conditions


def part_from_json(data: object) -> str:
    if not _PART.fullmatch(part := expect(str, data)):
        raise ValueError("a rule reads an unknown part of an element")
    return part


def _follow(path: Sequence[Step], index: PageIndex) -> list[HtmlElement]:
    """Start from the lowest step that the index can look up, check upwards, then descend."""
    pivot = next((level for level, step in enumerate(path) if step.classes), 0)
    found = [e for e in index.find(*path[pivot]) if _lies_under(e, path[pivot + 1 :])]
    for step in reversed(path[:pivot]):
        found = [child for element in found for child in element.iterchildren(step.tag)]
    return found


def _lies_under(element: HtmlElement, steps: Sequence[Step]) -> bool:
    for step in steps:
        if (above := element.getparent()) is None or not step.fits(above):
            return False
        element = above
    return True


class Example(NamedTuple):
    page: PageIndex
    place: Place


class Narrowing(NamedTuple):
    """The traits that may tell a field's place from others, best first."""

    traits: tuple[str, ...]
    kept: tuple[str, ...]  # required wherever the examples share them, needed or not


class Finder(Protocol):
    def find(self, index: PageIndex) -> list[Place]: ...


class PlaceTest(Protocol):
    def holds(self, place: Place) -> bool: ...


_Test = TypeVar("_Test", bound=PlaceTest)


def learn_anchor(
    examples: Sequence[Example],
    narrowing: Narrowing,
    rank: Callable[[Anchor, Condition], float] | None = None,
) -> Anchor:
    """The DOM rule: a short path that finds the examples, and as little else as traits allow.

    `rank` puts some conditions before others, lowest first.
    """
    places = [example.place for example in examples]
    attempts = []
    for length in PATH_LENGTHS:
        path = _shared_path(places, length)
        attempts.append(narrow_path(path, examples, narrowing, rank))
        if not attempts[-1][1] or len(path) < length:
            break
    return min(attempts, key=lambda attempt: attempt[1])[0]


def narrow_path(
    path: tuple[Step, ...],
    examples: Sequence[Example],
    narrowing: Narrowing,
    rank: Callable[[Anchor, Condition], float] | None = None,
) -> tuple[Anchor, int]:
    """Add the conditions that leave only the examples. Also counts the other places left."""
    places = [example.place for example in examples]
    anchor = Anchor(path, places[0].part, kept_conditions(places, narrowing.kept, len(path)))
    offered = shared_conditions(places, narrowing.traits, len(path))
    if rank:
        offered = iter(sorted(offered, key=lambda condition: rank(anchor, condition)))
    needed, left = separate(offered, other_places(anchor, examples))
    return replace(anchor, conditions=anchor.conditions + needed), left


def other_places(finder: Finder, examples: Sequence[Example]) -> set[Place]:
    wanted = {example.place for example in examples}
    others: set[Place] = set()
    for index in dict.fromkeys(example.page for example in examples):
        others.update(place for place in finder.find(index) if place not in wanted)
        if len(others) >= ENOUGH_OTHERS:
            break
    return others


def kept_conditions(
    places: Sequence[Place], traits: Sequence[str], levels: int
) -> tuple[Condition, ...]:
    levels = min(levels, PATH_LENGTHS[0])
    found = (next(shared_conditions(places, [trait], levels), None) for trait in traits)
    return tuple(filter(None, found))


def _shared_path(places: Sequence[Place], length: int) -> tuple[Step, ...]:
    path = []
    for elements in zip(*(lineage(place.element, length) for place in places), strict=False):
        if len({element.tag for element in elements}) > 1:
            break
        shared = set.intersection(*(set(classes_of(element)) for element in elements))
        names = tuple(name for name in classes_of(elements[0]) if name in shared)
        path.append(Step(str(elements[0].tag), names))
    return tuple(path)


def shared_conditions(
    places: Sequence[Place], traits: Sequence[str], levels: int
) -> Iterator[Condition]:
    for trait in traits:
        for level in range(1 if trait in OF_THE_PLACE else levels):
            for value in _trait_values(trait, level, places[0]):
                condition = Condition(trait, level, value)
                if (value or trait != "label") and all(map(condition.holds, places[1:])):
                    yield condition


def separate(offered: Iterator[_Test], others: set[Place]) -> tuple[tuple[_Test, ...], int]:
    """The first conditions that rule out the other places, and how many of those are left."""
    ruled_out: dict[_Test, set[Place]] = {}
    left = set(others)
    while left and (condition := next(offered, None)):
        if not all(map(condition.holds, left)):
            ruled_out[condition] = {place for place in others if not condition.holds(place)}
            left -= ruled_out[condition]
    for condition in list(ruled_out):
        rest = (places for other, places in ruled_out.items() if other != condition)
        if ruled_out[condition] <= set().union(*rest):
            del ruled_out[condition]
    return tuple(ruled_out), len(left)
