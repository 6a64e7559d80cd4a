"""Trinity's way to find a slot: by the tokens of the tree's patterns on both of its sides.

The whole expression is never matched, since one new banner would then lose every field.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple, Protocol, Self

from lxml.html import HtmlElement

from extraction.wrappers.anchors import (
    Condition,
    Example,
    Narrowing,
    conditions_from_json,
    kept_conditions,
    other_places,
    part_from_json,
    separate,
    shared_conditions,
)
from extraction.wrappers.interface import Json, expect, expect_strings
from extraction.wrappers.places import RUN, PageIndex, Place, places_in
from extraction.wrappers.tokens import (
    Kind,
    Token,
    closing,
    opening,
    tag_name,
    tokens_after,
    tokens_back_through,
    tokens_before,
    tokens_inside,
)

ANY_TEXT = ""  # stands for a capture's text; no token has this key
SHORT_LEFT, LONGEST_LEFT, LONGEST_RIGHT = 4, 16, 4
NEAR_LEVELS, ENCLOSING_LEVELS = 3, 10
# A pattern cannot tell one row of a list from the next, nor one `<meta>` from another.
_TRAITS = ("named", "struck", "label", "lead")

Keys = tuple[str, ...]  # going outwards from the value


class Patterns(Protocol):
    """Which of the samples' tokens the trinary tree took for template."""

    def holds(self, example: Example, token: Token) -> bool: ...


def _left_of(place: Place) -> Iterator[Token]:
    if place.after is not None:
        return chain(tokens_back_through(place.after), tokens_before(place.after))
    return chain([opening(place.element)], tokens_before(place.element))


def _right_of(place: Place) -> Iterator[Token]:
    if place.after is not None:
        return islice(tokens_after(place.after), 1, None)
    inside = islice(tokens_inside(place.element), 1, None) if place.part == RUN else ()
    return chain(inside, [closing(place.element)], tokens_after(place.element))


def _matches(keys: Keys, tokens: Iterator[Token]) -> bool:
    for key in keys:
        token = next(tokens, None)
        if token is None or (token.key != key if key else token.kind is not Kind.TEXT):
            return False
    return True


def _enclosing(place: Place) -> Iterator[HtmlElement]:
    return islice(place.element.iterancestors(), ENCLOSING_LEVELS)


class _Side(NamedTuple):
    """One more thing that a context may require: `left`, `right` or `within`."""

    side: str
    keys: Keys

    def holds(self, place: Place) -> bool:
        if self.side == "within":
            name = self.keys[0][1:-1]
            return any(
                tag_name(above) == name and _matches(self.keys[1:], tokens_before(above))
                for above in _enclosing(place)
            )
        return _matches(self.keys, _left_of(place) if self.side == "left" else _right_of(place))


@dataclass(frozen=True, slots=True)
class Context:
    holder: str  # the element of the value, such as `p.price`
    part: str
    left: Keys
    right: Keys
    within: tuple[Keys, ...] = ()  # earlier patterns, each ending in a tag that is still open
    conditions: tuple[Condition, ...] = ()

    @property
    def fragility(self) -> int:
        return (len(self.left) - 1) // SHORT_LEFT

    def find(self, index: PageIndex) -> list[Place]:
        tests: list[_Side | Condition] = [_Side("left", self.left), _Side("right", self.right)]
        tests += [*(_Side("within", keys) for keys in self.within), *self.conditions]
        places = (place for e in self._holders(index) for place in places_in(e, self.part))
        return [place for place in places if all(test.holds(place) for test in tests)]

    def remains(self, index: PageIndex) -> list[HtmlElement]:
        """The element that would hold the value's element, if the left pattern opens it."""
        outer = self.left[1:]
        if self.part == RUN or not (outer and _is_classed(outer[0])):
            return []
        context = Context(outer[0][1:-1], self.part, outer, (), self.within)
        return [place.element for place in context.find(index)]

    def shortened(self) -> Self:
        return self

    def _holders(self, index: PageIndex) -> Iterable[HtmlElement]:
        """Start from a class that the index can look up, so that no other token is made."""
        tag = self.holder.partition(".")[0]
        if "." in self.holder:
            return _named(index, self.holder)
        around = filter(_is_classed, [*_still_open(self.left), *(keys[0] for keys in self.within)])
        if (outer := next(around, None)) is None:
            return index.page.root.iter(tag)
        return dict.fromkeys(e for box in _named(index, outer[1:-1]) for e in box.iter(tag))

    def __str__(self) -> str:
        before = ".*?".join(_shown(reversed(keys)) for keys in (*reversed(self.within), self.left))
        value = f"({self.part})" if self.part.startswith("@") else "(.*?)"
        return f"{before}{value}{_shown(self.right)}{''.join(map(str, self.conditions))}"

    def to_json(self) -> Json:
        return {
            "holder": self.holder,
            "part": self.part,
            "left": list(self.left),
            "right": list(self.right),
            "within": [list(keys) for keys in self.within],
            "conditions": [list(condition) for condition in self.conditions],
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        holder, left = expect(str, data["holder"]), expect_strings(data["left"])
        within = tuple(map(expect_strings, expect(list, data["within"])))
        if not (holder[:1].isalpha() and left and all(within)):
            raise ValueError("a context has no tag or no pattern")
        conditions = conditions_from_json(data["conditions"], 1)
        part = part_from_json(data["part"])
        return cls(holder, part, left, expect_strings(data["right"]), within, conditions)


def _named(index: PageIndex, name: str) -> list[HtmlElement]:
    tag, _, first_class = name.partition(".")
    return [element for element in index.find(tag, (first_class,)) if tag_name(element) == name]


def _is_classed(key: str) -> bool:
    return key.startswith("<") and key.endswith(">") and "." in key


def _still_open(left: Keys) -> Iterator[str]:
    closed = 0
    for key in left:
        if key.startswith("</"):
            closed += 1
        elif key.startswith("<") and closed:
            closed -= 1
        elif key.startswith("<"):
            yield key


def _shown(keys: Iterable[str]) -> str:
    return "".join(key or "[^<]+" for key in keys)


class _Shared(NamedTuple):
    """The tokens that all examples have on one side, and how many it takes to reach a pattern."""

    keys: Keys
    reach: int  # 0 if none of them is in a pattern


def learn_context(
    examples: Sequence[Example], patterns: Patterns, narrowing: Narrowing
) -> Context | None:
    """The shortest context that finds the examples and little else. None if no pattern is near."""
    places = [example.place for example in examples]
    left = _shared(examples, map(_left_of, places), patterns, LONGEST_LEFT)
    right = _shared(examples, map(_right_of, places), patterns, LONGEST_RIGHT)
    # Deep in a capture, such as a row that few pages have, a pattern that encloses it must do.
    is_deep = not 0 < left.reach <= SHORT_LEFT
    near = _enclosing_patterns(examples, patterns, NEAR_LEVELS) if is_deep else ()
    within = tuple(side.keys for side in islice(near, 1))
    if not (left.keys and (left.reach or within)):
        return None
    # A bare `<span>` may be unique on the samples, but will not be on other pages.
    telling = (n for n, key in enumerate(left.keys[:SHORT_LEFT], 1) if _is_telling(key))
    length = next(telling, min(SHORT_LEFT, len(left.keys)))
    length = min(length, 2) if within else max(length, left.reach)
    if not (within or any(map(_is_classed, _still_open(left.keys[:length])))):
        around = (side.keys for side in _enclosing_patterns(examples, patterns))
        within = tuple(islice((keys for keys in around if _is_classed(keys[0])), 1))
    holder, part = tag_name(places[0].element), places[0].part
    kept = kept_conditions(places, [trait for trait in narrowing.kept if trait in _TRAITS], 1)
    context = Context(holder, part, left.keys[:length], right.keys[: right.reach], within, kept)
    traits = [trait for trait in narrowing.traits if trait in _TRAITS]
    offered: Iterator[_Side | Condition] = chain(
        (_Side("left", left.keys[:n]) for n in range(length + 1, SHORT_LEFT + 1)),
        shared_conditions(places, traits, 1),
        _enclosing_patterns(examples, patterns),
        (_Side("right", right.keys[:n]) for n in range(right.reach + 1, len(right.keys) + 1)),
        (_Side("left", left.keys[:n]) for n in range(length + 1, len(left.keys) + 1)),
    )
    for test in separate(offered, other_places(context, examples))[0]:
        if isinstance(test, Condition):
            context = replace(context, conditions=(*context.conditions, test))
        elif test.side == "within":
            context = replace(context, within=(*context.within, test.keys))
        elif test.side == "left":
            context = replace(context, left=test.keys)
        else:
            context = replace(context, right=test.keys)
    return context


def _is_telling(key: str) -> bool:
    return _is_classed(key) or key == "<h1>" or bool(key and not key.startswith("<"))


def _shared(
    examples: Sequence[Example], sides: Iterable[Iterator[Token]], patterns: Patterns, most: int
) -> _Shared:
    keys: list[str] = []
    reach = 0
    for tokens in islice(zip(*sides, strict=False), most):
        is_same = len({token.key for token in tokens}) == 1
        is_pattern = is_same and any(map(patterns.holds, examples, tokens))
        if not is_pattern and all(token.kind is Kind.TEXT for token in tokens):
            keys.append(ANY_TEXT)
        elif is_same:
            keys.append(tokens[0].key)
        else:
            break
        reach = reach or is_pattern * len(keys)
    return _Shared(tuple(keys), reach)


def _enclosing_patterns(
    examples: Sequence[Example], patterns: Patterns, most_levels: int = ENCLOSING_LEVELS
) -> Iterator[_Side]:
    """The patterns that open an element around every example: first one tag, then longer runs."""
    levels = zip(*(_enclosing(example.place) for example in examples), strict=False)
    runs = []
    for elements in islice(levels, most_levels):
        sides = (_left_of(Place(element)) for element in elements)
        keys, reach = _shared(examples, sides, patterns, SHORT_LEFT)
        if reach == 1:
            runs.append(keys)
            yield _Side("within", keys[:1])
    yield from (_Side("within", keys[:n]) for n in range(2, SHORT_LEFT + 1) for keys in runs)
