"""A wrapper's slots, whether or not a label names them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

from lxml.html import HtmlElement

from extraction.wrappers.anchors import Example, Narrowing
from extraction.wrappers.fields import FIELDS, amounts_in
from extraction.wrappers.interface import Json, expect, expect_strings
from extraction.wrappers.learners import Learner, SlotKey
from extraction.wrappers.places import PageIndex, Place, lineage, run_of
from extraction.wrappers.rules import Locator, Rule, locator_from_json
from extraction.wrappers.samples import Study
from extraction.wrappers.tokens import Kind, tag_name
from extraction.wrappers.traits import BY_MEANING, BY_POSITION, BY_WORDING, own_caption

MOST_UNNAMED = 40
SHOWN_VALUES = 5
_SHOWN_LENGTH = 80
_MOST_EXAMPLES = 6  # of a repeated slot on one page, to judge what it holds
_MOST_ENTRIES = 30
_EXAMPLE_PAGES = 3
_LONGEST_CELL = 200
_SINGLE = Narrowing((*BY_MEANING, *BY_WORDING, *BY_POSITION), ())
_REPEATED = Narrowing((*BY_MEANING, "follows", "after"), ())

_Group = dict[Study, list[Place]]


@dataclass(frozen=True, slots=True)
class Slot:
    id: str  # its field's name, or `slot1` and so on
    locator: Locator
    label: str  # the template's own words before it
    values: tuple[str, ...]  # on the first samples
    field: str | None = None
    is_repeated: bool = False
    is_table: bool = False  # its values follow labels, and go into the specifications
    entries: tuple[str, ...] = ()  # a repeated slot's texts on one sample, for an admin to name

    def read(self, index: PageIndex) -> str | list[str] | None:
        texts = [text for place in self.locator.find(index) if (text := place.text)]
        return (texts if self.is_repeated else texts[0]) if texts else None

    def table_rows(self, index: PageIndex) -> dict[str, str]:
        rows = map(_row, self.locator.find(index)) if self.is_table else ()
        return {key: value for key, value in rows if key and 0 < len(value) <= _LONGEST_CELL}

    def to_json(self) -> Json:
        return {
            "id": self.id,
            "anchor": self.locator.to_json(),
            "label": self.label,
            "values": list(self.values),
            "field": self.field,
            "is_repeated": self.is_repeated,
            "is_table": self.is_table,
            "entries": list(self.entries),
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(
            expect(str, data["id"]),
            locator_from_json(data["anchor"]),
            expect(str, data["label"]),
            expect_strings(data["values"]),
            None if data["field"] is None else expect(str, data["field"]),
            expect(bool, data["is_repeated"]),
            expect(bool, data["is_table"]),
            expect_strings(data.get("entries", [])),
        )


def entry_of(place: Place) -> str:
    """One of a repeated slot's texts, after its label if it has one."""
    label = "" if own_caption(place.text) else place.label
    return " ".join(f"{label} {place.text}"[:_SHOWN_LENGTH].split())


def rule_slot(name: str, rule: Rule, label: str = "", values: tuple[str, ...] = ()) -> Slot:
    return Slot(name, rule.locator, label, values, rule.field, FIELDS[rule.field].is_list)


def find_slots(
    studies: Sequence[Study], learner: Learner, rules: Sequence[Rule]
) -> tuple[Slot, ...]:
    """The slots that the rules read, then those of the learner's others that most samples fill."""
    slots: list[Slot] = []
    taken: set[Place] = set()
    counts: Counter[str] = Counter()
    for rule in rules:
        found = _found(rule.locator, studies)
        places = {place for places in found.values() for place in places}
        if not places <= taken or rule.field not in counts:
            taken |= places
            counts[rule.field] += 1
            name = rule.field + (str(counts[rule.field]) if counts[rule.field] > 1 else "")
            slots.append(rule_slot(name, rule, *_shown(found)))
    return (*slots, *_unnamed_slots(studies, learner, taken))


def _unnamed_slots(studies: Sequence[Study], learner: Learner, taken: set[Place]) -> Iterator[Slot]:
    groups = list(filter(_varies, _groups(studies, learner, taken)))
    ranked = sorted(range(len(groups)), key=lambda n: (-_is_table(groups[n]), -len(groups[n])))
    unnamed: dict[Locator, _Group] = {}
    for group in (groups[number] for number in sorted(ranked[:MOST_UNNAMED])):
        pages = islice(group, _EXAMPLE_PAGES)
        examples = [Example(study.index, place) for study in pages for place in group[study]]
        if locator := learner.locate(examples, _REPEATED if _repeats(group) else _SINGLE):
            unnamed.setdefault(locator, _found(locator, list(group)[:SHOWN_VALUES]))
    varying = ((locator, found) for locator, found in unnamed.items() if _varies(found))
    for number, (locator, found) in enumerate(varying, 1):
        slot = Slot(f"slot{number}", locator, *_shown(found))
        if _repeats(found):
            entries = dict.fromkeys(map(entry_of, max(found.values(), key=len)[:_MOST_ENTRIES]))
            slot = replace(slot, is_repeated=True, is_table=_is_table(found), entries=(*entries,))
        yield slot


def _found(locator: Locator, studies: Sequence[Study]) -> _Group:
    return {study: places for study in studies if (places := locator.find(study.index))}


def _groups(studies: Sequence[Study], learner: Learner, taken: set[Place]) -> list[_Group]:
    """The unnamed texts by slot and by the tags above them, in page order."""
    by_slot: dict[tuple[SlotKey, Hashable], _Group] = defaultdict(lambda: defaultdict(list))
    for number, study in enumerate(studies):
        for slot, place in _texts(number, study, learner):
            above = lineage(place.element, 4)
            if place not in taken and taken.isdisjoint(map(Place, above)):
                column = tuple(_column(element) for element in above[:2])
                by_slot[slot, (*map(tag_name, above), place.part, column)][study].append(place)
    # Trinity often cuts one list into several captures.
    lists = {look for (_, look), group in by_slot.items() if _repeats(group)}
    groups: dict[Hashable, _Group] = defaultdict(lambda: defaultdict(list))
    for (slot, look), group in by_slot.items():
        for study, places in group.items():
            groups[look if look in lists else (slot, look)][study] += places
    return list(groups.values())


def _texts(number: int, study: Study, learner: Learner) -> Iterator[tuple[SlotKey, Place]]:
    for position, token in enumerate(study.tokens):
        if token.kind is Kind.TEXT and (slot := learner.slot_at(number, position)):
            yield slot, run_of(token) if len(token.holder) else Place(token.holder)


def _column(element: HtmlElement) -> int | None:
    """An element's position in a row of two, such as a label and its value."""
    parent = element.getparent()
    return parent.index(element) if parent is not None and len(parent) == 2 else None


def _repeats(group: _Group) -> bool:
    return any(len(places) > 1 for places in group.values())


def _varies(group: _Group) -> bool:
    return len({tuple(place.text for place in places) for places in group.values()}) > 1


def _row(place: Place) -> tuple[str, str]:
    text = place.text
    key, _, value = text.partition(":") if own_caption(text) else (place.label, "", text)
    return key.rstrip(": "), value.lstrip(": ")


def _is_table(group: _Group) -> bool:
    """Whether the labels recur from page to page with other values, as only a table's do."""
    if len(group) < 2 or not _repeats(group):
        return False
    values: dict[str, list[str]] = defaultdict(list)
    for study, places in group.items():
        rows = [_row(place) for place in places[:_MOST_EXAMPLES]]
        is_priced = any(a.sign for _, text in rows for a in amounts_in(text, study.setting.locale))
        is_link = next(places[0].element.iterancestors("a", "select"), None) is not None
        if is_priced or is_link or len(dict(rows)) < len(rows) or study.in_teaser(places[0]):
            return False
        for key, value in rows:
            values[key].append(value)
    usual = [
        texts for key, texts in values.items() if key[:1].isalpha() and 2 * len(texts) > len(group)
    ]
    is_vocabulary = 2 * sum(map(len, usual)) > sum(map(len, values.values()))
    return is_vocabulary and len(usual) > 1 and any(len(set(texts)) > 1 for texts in usual)


def _shown(found: _Group) -> tuple[str, tuple[str, ...]]:
    """The label that all the samples share, if any, and the first samples' texts."""
    labels = {places[0].label for places in found.values()}
    texts = (
        " | ".join(dict.fromkeys(place.text for place in places[:_MOST_EXAMPLES]))[:_SHOWN_LENGTH]
        for places in list(found.values())[:SHOWN_VALUES]
    )
    return labels.pop() if len(labels) == 1 else "", tuple(texts)
