"""The wrapper of a shop's product pages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from extraction.money import Amount
from extraction.page import Page
from extraction.values import Availability, Evidence, PageKind, PriceCandidate, Reading
from extraction.words import labels
from extraction.wrappers.fields import STATED_FIELDS, Setting, amounts_in
from extraction.wrappers.interface import Json, expect, expect_strings, opened, stamp
from extraction.wrappers.learners import LEARNERS
from extraction.wrappers.places import PageIndex, is_larger
from extraction.wrappers.rules import TAUGHT as TAUGHT
from extraction.wrappers.rules import UNNAMED_LEARNER, Found, Rule
from extraction.wrappers.samples import locale_for
from extraction.wrappers.slots import Slot, rule_slot
from extraction.wrappers.surroundings import (
    PRICE_BOX,
    PRICE_TERMS,
    Familiar,
    Surroundings,
    amounts_within,
    doubted_fields,
)
from extraction.wrappers.traits import BY_CAPTION, lead_words

LEARNED_SOURCES = frozenset({*LEARNERS, UNNAMED_LEARNER})
UNSURE = 0.0  # the confidence of a slot that shows something new; its field is left empty
LANDMARKS_NEEDED = 0.6
EVIDENCE_LENGTH = 200
_KIND = "product wrapper"
_VERSION = 2  # version 1 has only anchors, and no slots

FilledSlots = dict[str, tuple[Rule, Found]]


@dataclass(frozen=True)
class ProductWrapper:
    method: str
    template: str  # the learner's expression or schema
    rules: tuple[Rule, ...]  # for each field, in the order to try them
    landmarks: frozenset[str]  # classes that nearly all the samples had
    familiar: Familiar
    currency: str | None
    range_wordings: frozenset[str]  # such as "from"
    # Fields that a page may have although its slot is empty, each with a text that then shows.
    lacks: Mapping[str, str]
    slots: tuple[Slot, ...] = ()
    overrules_listings: bool = True  # its price differed from a listing's on some sample

    @property
    def learners(self) -> dict[str, str]:
        """The learner of each field's first rule, or "lesson"."""
        return {rule.field: rule.learner for rule in reversed(self.rules)}

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(rule.field for rule in self.rules))

    def describe(self) -> str:
        rules = (f"{rule.field} ({rule.learner}): {rule.locator}" for rule in self.rules)
        return "\n".join([self.template, "", *rules])

    def slot_texts(self, page: Page) -> dict[str, str | list[str] | None]:
        """Every slot's text by its id; a list for a repeated slot. None where it is missing."""
        index = PageIndex(page)
        fits = self._has_landmarks(index)
        # Version 1 kept no slots but those of its rules.
        slots = self.slots or [rule_slot(rule.field, rule) for rule in reversed(self.rules)]
        return {slot.id: slot.read(index) if fits else None for slot in slots}

    def _has_landmarks(self, index: PageIndex) -> bool:
        return len(self.landmarks & index.classes) >= LANDMARKS_NEEDED * len(self.landmarks)

    def apply(self, page: Page) -> Reading:
        index = PageIndex(page)
        setting = Setting(page, locale_for(self.currency))
        if not self._has_landmarks(index):
            return Reading(kind=PageKind.OTHER)
        found = read_slots(self.rules, index, setting)
        if "name" in self.fields and "name" not in found:
            return Reading(kind=PageKind.OTHER)
        reading = Reading(url=page.canonical or page.url or None)
        for field, (rule, (value, place)) in found.items():
            reading.sources[field] = Evidence(rule.learner, place.text[:EVIDENCE_LENGTH])
            if value is not None:
                setattr(reading, field, value)
        self._add_table_rows(reading, index)
        doubted = {field for field, (_, slot) in found.items() if slot.value is None}
        hinted = {field for field, hint in self.lacks.items() if hint in page.html}
        if "rating" in found and "review_count" in self.fields:
            hinted.add("review_count")  # a rated product has reviews
        doubted |= hinted - found.keys()
        if around := surroundings_of(found, setting):
            doubted |= self._complete_price(reading, around, found["price"][0])
        else:
            reading.rivals = _candidates(self._amounts_near_missing_price(index, setting))
        self._withhold(reading, doubted)
        return reading

    def _add_table_rows(self, reading: Reading, index: PageIndex) -> None:
        for slot in self.slots:
            if rows := slot.table_rows(index):
                reading.specs = rows | reading.specs
                text = ", ".join(rows)[:EVIDENCE_LENGTH]
                reading.sources.setdefault("specs", Evidence(self.method, text))

    def _complete_price(self, reading: Reading, around: Surroundings, rule: Rule) -> set[str]:
        """Add what goes with the price, and say which fields its surroundings put in doubt."""
        amount = amounts_in(around.place.raw, around.locale)[rule.cut.start]
        if currency := amount.currency or self.currency:
            reading.currency, reading.sources["currency"] = currency, reading.sources["price"]
        reading.price_is_from = lead_words(around.place.text) in self.range_wordings
        doubted = doubted_fields(around.aspects(), self.familiar)
        if reading.availability in (Availability.OUT_OF_STOCK, Availability.PREORDER):
            doubted.discard("availability")
        if reading.old_price is not None and reading.old_price <= around.price:
            reading.old_price = None
            del reading.sources["old_price"]
        is_captioned = rule.taught and any(c.trait in BY_CAPTION for c in rule.locator.conditions)
        new_terms = PRICE_TERMS & labels(around.place.text) - self.familiar.get("meaning", set())
        if is_captioned and not new_terms:
            doubted.discard("price")  # the admin chose the amount by its caption, in any layout
        if "price" in doubted:
            reading.rivals = _candidates(amount for amount, _ in around.amounts)
        return doubted

    def _amounts_near_missing_price(self, index: PageIndex, setting: Setting) -> list[Amount]:
        locators = [rule.locator for rule in self.rules if rule.field == "price"]
        boxes = [box for locator in locators for box in locator.remains(index)[:1]]
        small = [box for box in boxes if not is_larger(box, PRICE_BOX[1])]
        return [amount for box in small for amount, _ in amounts_within(box, setting.locale)]

    def _withhold(self, reading: Reading, doubted: set[str]) -> None:
        if "price" in doubted or (reading.price is None and "price" in self.fields):
            doubted = doubted | {"price", "old_price", "currency"}
        blank, learners = Reading(), self.learners
        for field in sorted(doubted):
            setattr(reading, field, getattr(blank, field))
            text = reading.sources[field].text if field in reading.sources else ""
            reading.sources[field] = Evidence(learners.get(field, UNNAMED_LEARNER), text, UNSURE)

    def to_json(self) -> Json:
        body = {
            "method": self.method,
            "rules": [rule.to_json() for rule in self.rules],
            "currency": self.currency,
            "range_wordings": sorted(self.range_wordings),
            "lacks": dict(self.lacks),
            "familiar": {aspect: sorted(known) for aspect, known in self.familiar.items()},
            "landmarks": sorted(self.landmarks),
            "template": self.template,
            "slots": [slot.to_json() for slot in self.slots],
            "overrules_listings": self.overrules_listings,
        }
        return stamp(_KIND, body, _VERSION)

    @classmethod
    def from_json(cls, data: object) -> Self:
        with opened(data, _KIND, _VERSION) as body:
            return cls(
                method=expect(str, body["method"]),
                template=expect(str, body["template"]),
                rules=tuple(map(Rule.from_json, expect(list, body["rules"]))),
                landmarks=_strings(body["landmarks"]),
                familiar={aspect: _strings(known) for aspect, known in body["familiar"].items()},
                currency=None if body["currency"] is None else expect(str, body["currency"]),
                range_wordings=_strings(body["range_wordings"]),
                lacks={_field(name): expect(str, hint) for name, hint in body["lacks"].items()},
                slots=tuple(map(Slot.from_json, expect(list, body.get("slots", [])))),
                overrules_listings=expect(bool, body.get("overrules_listings", True)),
            )


def is_taught(reading: Reading, field: str) -> bool:
    """Whether an admin's lesson gave the field's value."""
    evidence = reading.sources.get(field)
    return evidence is not None and evidence.source == TAUGHT and evidence.confidence != UNSURE


def read_slots(rules: Sequence[Rule], index: PageIndex, setting: Setting) -> FilledSlots:
    """For each field, the first rule that finds anything."""
    found = {}
    for rule in rules:
        if rule.field not in found and (slot := rule.read(index, setting)):
            found[rule.field] = rule, slot
    return found


def surroundings_of(found: FilledSlots, setting: Setting) -> Surroundings | None:
    if "price" not in found or found["price"][1].value is None:
        return None
    price, place = found["price"][1]
    title = found["name"][1].place if "name" in found else None
    return Surroundings(price, place, title, setting.locale)


def _candidates(amounts: Iterable[Amount]) -> list[PriceCandidate]:
    evidence = Evidence(UNNAMED_LEARNER, "near the price slot", UNSURE)
    return list(dict.fromkeys(PriceCandidate(a.value, a.currency, evidence) for a in amounts))


def _strings(value: object) -> frozenset[str]:
    return frozenset(expect_strings(value))


def _field(name: str) -> str:
    if name not in STATED_FIELDS:
        raise ValueError(f"there is no field {name!r}")
    return name
