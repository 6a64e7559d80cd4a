"""A slot's local anchor: a short path of tags above it, and the traits that single it out.

Nothing outside the path matters, so a new banner or a moved block costs nothing.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

from lxml.html import HtmlElement

from extraction.wrappers.interface import Json, expect, expect_strings
from extraction.wrappers.places import RUN, WHOLE, PageIndex, Place, classes_of, lineage, places_in
from extraction.wrappers.tokens import stable_names
from extraction.wrappers.traits import OF_THE_PLACE, TRAITS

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


def _trait_values(trait: str, level: int, place: Place) -> Collection[str]:
    element = lineage(place.element, level + 1)[-1] if level else place.element
    return TRAITS[trait](place, element)


@dataclass(frozen=True, slots=True)
class Anchor:
    path: tuple[Step, ...]  # from the place's element upwards
    part: str
    conditions: tuple[Condition, ...] = ()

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
        traits = "".join(f" [{c.trait}{'^' * c.level}: {c.value}]" for c in self.conditions)
        return f"{path} {self.part}{traits}"

    def to_json(self) -> Json:
        return {
            "path": [[step.tag, list(step.classes)] for step in self.path],
            "part": self.part,
            "conditions": [list(condition) for condition in self.conditions],
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        path = tuple(Step(expect(str, tag), expect_strings(names)) for tag, names in data["path"])
        conditions = tuple(
            Condition(trait, expect(int, level), expect(str, value))
            for trait, level, value in data["conditions"]
        )
        known = all(c.trait in TRAITS and 0 <= c.level < len(path) for c in conditions)
        part = expect(str, data["part"])
        if not (path and known and _PART.fullmatch(part)):
            raise ValueError("an anchor has no path, or an unknown part or condition")
        if not all(step.tag[:1].isalpha() for step in path):
            raise ValueError("an anchor's path has something other than a tag")
        return cls(path, part, conditions)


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


def learn_anchor(examples: Sequence[Example], traits: Sequence[str], keep: Sequence[str]) -> Anchor:
    """An anchor that finds the examples and as little else on their pages as `traits` allow.

    The traits in `keep` are required wherever the examples share them, needed or not.
    """
    places = [example.place for example in examples]
    attempts = []
    for length in PATH_LENGTHS:
        path = _shared_path(places, length)
        anchor = Anchor(path, places[0].part, _nearest(places, keep, len(path)))
        others = _other_places(anchor, examples)
        needed, left = _separate(_shared_conditions(places, traits, len(path)), others)
        attempts.append((left, replace(anchor, conditions=anchor.conditions + needed)))
        if not left or len(path) < length:
            break
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _other_places(anchor: Anchor, examples: Sequence[Example]) -> set[Place]:
    wanted = {example.place for example in examples}
    others: set[Place] = set()
    for index in dict.fromkeys(example.page for example in examples):
        others.update(place for place in anchor.find(index) if place not in wanted)
        if len(others) >= ENOUGH_OTHERS:
            break
    return others


def _nearest(places: Sequence[Place], traits: Sequence[str], levels: int) -> tuple[Condition, ...]:
    found = (next(_shared_conditions(places, [trait], levels), None) for trait in traits)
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


def _shared_conditions(
    places: Sequence[Place], traits: Sequence[str], levels: int
) -> Iterator[Condition]:
    for trait in traits:
        for level in range(1 if trait in OF_THE_PLACE else levels):
            for value in _trait_values(trait, level, places[0]):
                condition = Condition(trait, level, value)
                if (value or trait != "label") and all(map(condition.holds, places[1:])):
                    yield condition


def _separate(
    offered: Iterator[Condition], others: set[Place]
) -> tuple[tuple[Condition, ...], int]:
    """The first conditions that rule out the other places, and how many of those are left."""
    ruled_out: dict[Condition, set[Place]] = {}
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
