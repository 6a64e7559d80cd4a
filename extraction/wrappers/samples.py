"""Sample pages with their weak labels, and the places where each label's value stands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from lxml import etree

from extraction.money import Locale
from extraction.page import Page
from extraction.values import Reading
from extraction.wrappers.fields import FIELDS, Cut, Setting
from extraction.wrappers.places import PageIndex, Place, is_larger, lineage, run_of
from extraction.wrappers.rules import Found, Rule
from extraction.wrappers.tokens import Kind, Token, tag_name, tokenise

MOST_SIGHTINGS = 60  # of one field on one page
ENCLOSING_LEVELS = 4
SMALL_ELEMENT = 24
LEAST_WEIGHT = 0.3
TEASER_FIELDS = frozenset({"old_price", "rating", "review_count"})
TEASER_LEVELS, TEASER_ELEMENTS = 7, 80
_TEASER_LINK = etree.XPath("boolean(descendant-or-self::a[@href]//img)")
_VALUE_ATTRIBUTES = {"meta": ("content",), "img": ("src", "data-src"), "a": ("href",)}


@dataclass(frozen=True, slots=True)
class Sample:
    """A product page, its single-page reading, and what a listing said of the same product."""

    page: Page
    reading: Reading
    listed: Reading | None = None


class Label(NamedTuple):
    value: Any
    weight: float


class Sighting(NamedTuple):
    position: int  # of a token of the value
    place: Place
    cut: Cut


def stated(reading: Reading, field: str) -> Any:
    """A field's value, with None for every kind of empty."""
    value = getattr(reading, field)
    return value if value or value == 0 else None


def usual_currency(samples: Sequence[Sample]) -> str | None:
    votes = Counter(sample.reading.currency for sample in samples if sample.reading.currency)
    return votes.most_common(1)[0][0] if votes else None


def locale_for(currency: str | None) -> Locale:
    return Locale(currencies=(currency,) if currency else ())


class Study:
    """What learning works out about one sample, once for all learners."""

    def __init__(self, sample: Sample, currency: str | None, use_markup: bool) -> None:
        self.sample = sample
        self.setting = Setting(sample.page, locale_for(currency))
        self.index = PageIndex(sample.page)
        self.tokens = tokenise(sample.page.root)
        self.labels = {field: list(_labels(sample, field)) for field in FIELDS}
        self._use_markup = use_markup
        self._found: dict[Rule, Found | None] = {}

    def read(self, rule: Rule) -> Found | None:
        if rule not in self._found:
            self._found[rule] = rule.read(self.index, self.setting)
        return self._found[rule]

    def support(self, field: str, value: Any) -> float:
        """The weight of the labels that agree with a value."""
        agreeing = (
            label.weight
            for label in self.labels[field]
            if value is not None and FIELDS[field].same(label.value, value)
        )
        return sum(agreeing)

    @cached_property
    def sightings(self) -> dict[str, list[Sighting]]:
        return {
            field: [
                sighting
                for label in labels
                for sighting in islice(self.sight(field, label.value), MOST_SIGHTINGS)
            ]
            for field, labels in self.labels.items()
        }

    def sight(self, name: str, value: Any) -> Iterator[Sighting]:
        """The places from which this value can be read, in page order and inner ones first."""
        field = FIELDS[name]
        may_hold = field.clue(value)
        tried: set[Place] = set()
        for text, position, attribute in self._clues[name if name in self._clues else "text"]:
            if not may_hold(text):
                continue
            token = self.tokens[position]
            places = [Place(token.element, attribute)] if attribute else places_around(token, name)
            for place in (place for place in places if place not in tried):
                tried.add(place)
                cut = field.cut_for(place, value, self.setting)
                if cut is not None and not (name in TEASER_FIELDS and self.in_teaser(place)):
                    yield Sighting(position, place, cut)

    def in_teaser(self, place: Place) -> bool:
        """Whether the place is in one of a row of like cards that link to other products."""
        name = self.sample.reading.name or ""
        for card in lineage(place.element, TEASER_LEVELS):
            if is_larger(card, TEASER_ELEMENTS) or (name and name in Place(card).text):
                return False
            near = (
                *islice(card.itersiblings("*"), 1),
                *islice(card.itersiblings("*", preceding=True), 1),
            )
            if _TEASER_LINK(card) and any(
                tag_name(e) == tag_name(card) and _TEASER_LINK(e) for e in near
            ):
                return True
        return False

    @cached_property
    def _clues(self) -> dict[str, list[tuple[str, int, str]]]:
        """The texts to search, each with its token's position and the attribute it came from."""
        texts, addresses, tags = [], [], []
        for position, (kind, key, element, _) in enumerate(self.tokens):
            if kind is Kind.TEXT:
                texts.append((key, position, ""))
            elif kind is Kind.OPEN:
                tags.append((key, position, ""))
                names = _VALUE_ATTRIBUTES.get(str(element.tag), ())
                found = [(element.get(name, ""), position, f"@{name}") for name in names]
                if element.tag != "meta":
                    addresses += found
                elif self._use_markup or element.get("name") == "description":
                    texts += found
                    addresses += found
        return {"text": texts, "image": addresses, "rating": tags + texts}


def places_around(token: Token, field: str) -> Iterator[Place]:
    """A token's own run of text, and the elements around it that may be one value."""
    holder = token.holder
    if token.kind is Kind.TEXT and len(holder):
        yield run_of(token)
    for element in lineage(holder, ENCLOSING_LEVELS):
        if field != "description" and is_larger(element, SMALL_ELEMENT):
            return
        yield Place(element)


def _labels(sample: Sample, field: str) -> Iterator[Label]:
    for reading in filter(None, (sample.reading, sample.listed)):
        if (value := stated(reading, field)) is not None:
            evidence = reading.sources.get(field)
            yield Label(value, max(evidence.confidence, LEAST_WEIGHT) if evidence else 1.0)
