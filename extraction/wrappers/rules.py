"""A rule reads one field: an anchor finds the slot, and a cut takes the value from its text."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from extraction.wrappers.anchors import Anchor, Example, learn_anchor
from extraction.wrappers.fields import FIELDS, LABELLED_FIELDS, Cut, ListField, Setting
from extraction.wrappers.interface import Json, expect
from extraction.wrappers.places import PageIndex, Place
from extraction.wrappers.traits import BY_MEANING, BY_POSITION, BY_WORDING


class Found(NamedTuple):
    value: Any  # None if the rule found places that contradict each other
    place: Place


class Rule(NamedTuple):
    field: str
    anchor: Anchor
    cut: Cut
    taught: bool = False

    def read(self, index: PageIndex, setting: Setting) -> Found | None:
        field = FIELDS[self.field]
        places = self.anchor.find(index)
        if isinstance(field, ListField):
            value = field.gather(places, self.cut)
            return Found(value, places[0]) if value else None
        values = (Found(field.read(place, self.cut, setting), place) for place in places)
        found = (one for one in values if one.value is not None)
        first = next(found, None)
        if first and not all(field.same(first.value, other.value) for other in found):
            return Found(None, first.place)
        return first

    def to_json(self) -> Json:
        return self._asdict() | {"anchor": self.anchor.to_json(), "cut": self.cut._asdict()}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        if data["field"] not in FIELDS:
            raise ValueError(f"there is no field {data['field']!r}")
        cut = Cut(
            *(expect(type(usual), data["cut"][key]) for key, usual in Cut()._asdict().items())
        )
        if min(cut.start, cut.dropped) < 0:
            raise ValueError("a cut has a negative position")
        return cls(data["field"], Anchor.from_json(data["anchor"]), cut, bool(data["taught"]))


def learn_rule(field: str, examples: Sequence[Example], cut: Cut, *, by_position: bool) -> Rule:
    """A label is kept even if the samples need none, since other pages have other rows."""
    keep = ["id", "named"] if examples[0].place.part.startswith("@") else ["id"]
    if FIELDS[field].is_list:
        return Rule(field, learn_anchor(examples, (*BY_MEANING, "follows", "after"), keep), cut)
    traits = [*BY_MEANING, *BY_WORDING, *(BY_POSITION if by_position else ())]
    has_label = field in LABELLED_FIELDS or examples[0].place.label.endswith(":")
    if has_label and not cut.prefix:
        keep.append("label")
    return Rule(field, learn_anchor(examples, traits, keep), cut)
