"""A rule reads one field: a locator finds the slot, and a cut takes the value from its text."""

from typing import Any, NamedTuple, Self

from extraction.wrappers.anchors import Anchor, Narrowing
from extraction.wrappers.contexts import Context
from extraction.wrappers.fields import FIELDS, LABELLED_FIELDS, Cut, ListField, Setting
from extraction.wrappers.interface import Json, expect
from extraction.wrappers.places import PageIndex, Place
from extraction.wrappers.traits import BY_MEANING, BY_POSITION, BY_WORDING

TAUGHT = "lesson"
UNNAMED_LEARNER = "wrapper"  # of the rules in version 1, which did not record theirs

Locator = Anchor | Context


class Found(NamedTuple):
    value: Any  # None if the rule found places that contradict each other
    place: Place


class Rule(NamedTuple):
    field: str
    locator: Locator
    cut: Cut
    learner: str  # or TAUGHT

    @property
    def taught(self) -> bool:
        return self.learner == TAUGHT

    def read(self, index: PageIndex, setting: Setting) -> Found | None:
        field = FIELDS[self.field]
        places = self.locator.find(index)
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
        return {
            "field": self.field,
            "anchor": self.locator.to_json(),
            "cut": self.cut._asdict(),
            "taught": self.taught,
            "learner": self.learner,
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        if data["field"] not in FIELDS:
            raise ValueError(f"there is no field {data['field']!r}")
        cut = Cut(
            *(expect(type(usual), data["cut"][key]) for key, usual in Cut()._asdict().items())
        )
        if min(cut.start, cut.dropped) < 0:
            raise ValueError("a cut has a negative position")
        learner = TAUGHT if data["taught"] else expect(str, data.get("learner", UNNAMED_LEARNER))
        return cls(data["field"], locator_from_json(data["anchor"]), cut, learner)


def locator_from_json(data: Json) -> Locator:
    return Context.from_json(data) if "left" in data else Anchor.from_json(data)


def narrowing_for(field: str, place: Place, cut: Cut, *, by_position: bool) -> Narrowing:
    """A label is kept even if the samples need none, since other pages have other rows."""
    kept = ("id", "named") if place.part.startswith("@") else ("id",)
    if FIELDS[field].is_list:
        return Narrowing((*BY_MEANING, "follows", "after"), kept)
    traits = (*BY_MEANING, *BY_WORDING, *(BY_POSITION if by_position else ()))
    has_label = field in LABELLED_FIELDS or place.label.endswith(":")
    return Narrowing(traits, (*kept, "label") if has_label and not cut.prefix else kept)
