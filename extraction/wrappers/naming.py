"""Naming slots: the samples' weak labels vote on which slots hold each field."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from extraction.words import is_hidden
from extraction.wrappers.anchors import Example
from extraction.wrappers.fields import FIELDS, LABELLED_FIELDS, ListField, amounts_in
from extraction.wrappers.learners import Learner, SlotKey
from extraction.wrappers.places import WHOLE, lineage
from extraction.wrappers.rules import Found, Rule, narrowing_for
from extraction.wrappers.samples import TEASER_FIELDS, Sighting, Study
from extraction.wrappers.tokens import tag_name
from extraction.wrappers.traits import TRAITS, lead_words

MOST_CANDIDATES = {"price": 48, "name": 16, "category": 24}
MOST_OTHER_CANDIDATES = 10
MOST_RULES = 6
# The share of labelled pages that the first rule must get right, and each further one.
PLURALITY = 0.4
MAJORITY = 0.6

_Group = list[tuple[Study, Sighting]]


@dataclass(eq=False)
class Candidate:
    """A rule for a slot, with how it fares on all the samples."""

    rule: Rule
    slot: SlotKey
    found: dict[Study, Found]

    @cached_property
    def right(self) -> set[Study]:
        field = self.rule.field
        return {study for study, found in self.found.items() if study.support(field, found.value)}

    @cached_property
    def wrong(self) -> set[Study]:
        """For fields that other products' cards show too, a reading's silence is a vote against."""
        field = self.rule.field
        judged = {study for study in self.found if study.labels[field] or field in TEASER_FIELDS}
        return judged - self.right

    @property
    def is_button(self) -> bool:
        return all(found.place.element.tag == "button" for found in self.found.values())

    def encloses(self, other: "Candidate") -> bool:
        """Whether this reads the same values from the parent of the other's element."""
        return self.right >= other.right and all(
            self.found[study].place.element is other.found[study].place.element.getparent()
            for study in other.right
        )

    def is_credible(self, share: float) -> bool:
        """One agreeing page may be chance, unless a label backs it or the slot is as rare."""
        labelled = any(condition.trait == "label" for condition in self.rule.locator.conditions)
        by_chance = len(self.right) < 2 and len(self.found) > 2 and not labelled
        judged = len(self.right) + len(self.wrong)
        return bool(self.right) and len(self.right) >= share * judged and not by_chance

    def merit(self) -> tuple[float, ...]:
        field = self.rule.field
        votes = sum(study.support(field, found.value) for study, found in self.found.items())
        place = next(iter(self.found.values())).place
        shows_one_amount = "price" in field and all(
            [bool(amount.sign) for amount in amounts_in(found.place.raw, study.setting.locale)]
            == [True]
            for study, found in self.found.items()
        )
        return (
            round(votes * len(self.right) / (len(self.right) + len(self.wrong)), 1),
            next(place.element.iterancestors("head"), None) is None,
            not is_hidden(place.element),
            shows_one_amount,
            field == "name" and any(element.tag == "h1" for element in lineage(place.element, 2)),
            -self.rule.locator.fragility,
            -len(place.text),
            place.part == WHOLE,
        )


def elect(field: str, studies: Sequence[Study], learner: Learner) -> list[Candidate]:
    """The rules for a field, in the order to try them: the winner, and any for other layouts."""
    candidates = [c for c in _candidates(field, studies, learner) if c.is_credible(PLURALITY)]
    candidates.sort(key=Candidate.merit, reverse=True)
    elected = candidates[:1]
    for candidate in candidates[1:]:
        if len(elected) == MOST_RULES or not candidate.is_credible(MAJORITY):
            continue
        answers = {study: one for one in reversed(elected) for study in one.found}
        if _corrects(candidate, answers):
            elected.insert(0, candidate)
        elif len(candidate.right - answers.keys()) > len(candidate.wrong - answers.keys()):
            elected.append(candidate)
    if field == "availability":  # words about stock outrank the presence of a button
        elected += [c for c in candidates if not c.is_button and not c.wrong][:1]
        elected.sort(key=lambda candidate: candidate.is_button)
    if field == "name" and elected:
        elected += [other for other in candidates if other.encloses(elected[0])][:1]
    if field in ("name", "price"):
        elected += _fallbacks(elected, studies)
    return list({candidate.rule: candidate for candidate in elected}.values())


def _fallbacks(elected: Sequence[Candidate], studies: Sequence[Study]) -> list[Candidate]:
    """The same slots on a shorter path, where the samples show that to be as good."""
    fallbacks = []
    for winner in elected:
        rule = winner.rule._replace(locator=winner.rule.locator.shortened())
        fallback = _try(rule, winner.slot, studies)
        if fallback.right >= winner.right and fallback.wrong <= winner.wrong:
            fallbacks.append(fallback)
    return fallbacks


def _try(rule: Rule, slot: SlotKey, studies: Sequence[Study]) -> Candidate:
    read = ((study, study.read(rule)) for study in studies)
    found = {study: one for study, one in read if one}
    if rule.field == "old_price":  # its slot may hold the price itself when there is no sale
        found = {s: one for s, one in found.items() if not s.support("price", one.value)}
    if rule.field == "review_count":  # readings leave a count of zero out
        found = {s: one for s, one in found.items() if one.value != 0 or s.labels[rule.field]}
    return Candidate(rule, slot, found)


def _corrects(candidate: Candidate, answers: Mapping[Study, Candidate]) -> bool:
    """Whether a slot of a rarer layout, such as a sale price, should go before the others."""
    missed = {s: one.found[s].value for s, one in answers.items() if s in one.wrong}
    fixed = candidate.right & missed.keys()
    explained = candidate.rule.field == "price" and any(
        missed[study] is None or study.support("old_price", missed[study]) for study in fixed
    )
    return not candidate.wrong and (len(fixed) > 1 or explained)


def _candidates(field: str, studies: Sequence[Study], learner: Learner) -> Iterator[Candidate]:
    tried: set[Rule] = set()
    settled: set[Study] = set()  # the pages read by a rule that is never wrong
    for slot, group in _groups(field, studies, learner):
        voters = {study for study, _ in group}
        if voters <= settled and 2 * len(voters) < len(settled):
            continue
        rule = _learn_rule(field, group, learner)
        if rule and rule not in tried:
            tried.add(rule)
            yield (candidate := _try(rule, slot, studies))
            if not candidate.wrong:
                settled |= {study for study in candidate.right if study.sightings[field]}
        if len(tried) == MOST_CANDIDATES.get(field, MOST_OTHER_CANDIDATES):
            return


def _groups(field: str, studies: Sequence[Study], learner: Learner) -> list[tuple[SlotKey, _Group]]:
    """The sightings by slot, most votes first. A slot that holds several things is divided."""
    groups: dict[tuple[SlotKey, Hashable], _Group] = defaultdict(list)
    list_slots: dict[Hashable, SlotKey] = {}  # Trinity often cuts one list into several slots
    is_list = FIELDS[field].is_list
    for number, study in enumerate(studies):
        for sighting in study.sightings[field]:
            slot = learner.slot_at(number, sighting.position)
            for look in _looks(field, sighting) if slot else ():
                group = groups[list_slots.setdefault(look, slot) if is_list else slot, look]
                if is_list or not group or group[-1][0] is not study:
                    group.append((study, sighting))
    distinct = {tuple(group): slot for (slot, _), group in groups.items()}
    ranked = sorted(distinct, key=lambda group: -len({study for study, _ in group}))
    limit = 3 * MOST_CANDIDATES.get(field, MOST_OTHER_CANDIDATES)
    return [(distinct[group], list(group)) for group in ranked[:limit]]


def _looks(field: str, sighting: Sighting) -> Iterator[Hashable]:
    _, place, cut = sighting
    tags = tuple(str(element.tag) for element in lineage(place.element, 4))
    look = (tags, tag_name(place.element), place.part, cut)
    yield look
    if field in ("name", "price"):  # a few wrong labels must not hide that it is always the first
        yield look, *(tuple(TRAITS["after"](place, above)) for above in lineage(place.element, 2))
    if field in LABELLED_FIELDS or field == "availability":
        yield look, place.label
    elif "price" in field:
        yield look, lead_words(place.text), place.label if place.label.endswith(":") else ""


def _learn_rule(name: str, group: _Group, learner: Learner) -> Rule | None:
    field = FIELDS[name]
    examples = [Example(study.index, sighting.place) for study, sighting in group]
    # A brand that never changes and needs counting to be found is an entry in a menu.
    by_position = name not in LABELLED_FIELDS or len({e.place.text for e in examples}) > 1
    study, (_, place, cut) = group[0]
    locator = learner.locate(examples, narrowing_for(name, place, cut, by_position=by_position))
    if locator is None:
        return None
    if isinstance(field, ListField):
        value: Any = study.labels[name][0].value
        cut = field.list_cut(locator.find(study.index), value)
    return Rule(name, locator, cut, learner.name)
