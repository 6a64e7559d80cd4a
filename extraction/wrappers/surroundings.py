"""What stands around a price, so that a wrapper notices what its samples never showed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from lxml.html import HtmlElement

from extraction.money import Amount, Locale
from extraction.words import is_struck
from extraction.wrappers.fields import amounts_in, says_unavailable
from extraction.wrappers.places import Place, classes_of, is_larger, lineage
from extraction.wrappers.tokens import Kind, tag_name, tokenise
from extraction.wrappers.traits import lead_words

STYLED_LEVELS = 3
PRICE_BOX = (4, 30)  # levels, elements
OFFER_BOX = (7, 120)
# An aspect that is new on more samples than this share is page data, and says nothing.
NOVELTY_LIMIT = 0.34

Familiar = Mapping[str, frozenset[str]]


def box_around(element: HtmlElement, levels: int, elements: int) -> HtmlElement:
    """The largest near ancestor that is still small."""
    for ancestor in lineage(element, levels)[1:]:
        if is_larger(ancestor, elements):
            break
        element = ancestor
    return element


def amounts_within(box: HtmlElement, locale: Locale) -> Iterator[tuple[Amount, Place]]:
    """Each amount that has a currency sign, with the innermost element that shows all of it."""
    shown: set[HtmlElement] = set()
    for token in tokenise(box):
        if token.kind is not Kind.TEXT or not any(map(str.isdigit, token.key)):
            continue
        for element in lineage(token.holder, 2):
            if element in shown:
                break
            place = Place(element)
            if signed := [amount for amount in amounts_in(place.raw, locale) if amount.sign]:
                shown.add(element)
                yield from ((amount, place) for amount in signed)
                break
            if len(element) or len(token.key) > len("1 000 000.00"):
                break


@dataclass
class Surroundings:
    """The aspects of one page's price slot, each a set of short descriptions."""

    price: Decimal
    place: Place
    title: Place | None
    locale: Locale

    @cached_property
    def amounts(self) -> list[tuple[Amount, Place]]:
        return list(amounts_within(box_around(self.place.element, *PRICE_BOX), self.locale))

    def aspects(self) -> dict[str, set[str]]:
        element = self.place.element
        styled = enumerate(lineage(element, STYLED_LEVELS))
        return {
            **{f"classes {level}": set(classes_of(above)) for level, above in styled},
            "look": {f"{len(amounts_in(self.place.raw, self.locale))} {is_struck(element)}"},
            "wording": {lead_words(self.place.text)},
            "distance": {str(self._levels_to_title())},
            "lower": {_look(place) for amount, place in self.amounts if amount.value < self.price},
            "higher": {_look(place) for amount, place in self.amounts if amount.value > self.price},
            "stock": set(self._stock_warnings()),
        }

    def _levels_to_title(self) -> int:
        """Another product's price lies further from the name than the page's own."""
        above = set() if self.title is None else set(self.title.element.iterancestors())
        return next((n for n, e in enumerate(self.place.element.iterancestors()) if e in above), 0)

    def _stock_warnings(self) -> Iterator[str]:
        for token in tokenise(box_around(self.place.element, *OFFER_BOX)):
            if token.kind is Kind.TEXT and says_unavailable(token.key):
                yield f"{tag_name(token.holder)} {lead_words(token.key)}"
            elif token.key.startswith("<button") and token.element.get("disabled") is not None:
                yield f"{token.key} disabled"


def _look(place: Place) -> str:
    tags = " ".join(map(tag_name, lineage(place.element, 2)))
    return f"{tags} {lead_words(place.text)}"


def learn_familiar(samples: Sequence[Mapping[str, set[str]]]) -> Familiar:
    """All that the samples showed of each aspect that is part of the template."""
    familiar = {}
    for aspect in sorted({aspect for sample in samples for aspect in sample}):
        shown = [sample.get(aspect, set()) for sample in samples]
        counts = Counter(value for values in shown for value in values)
        novel = sum(any(counts[value] == 1 for value in values) for values in shown)
        if novel <= max(NOVELTY_LIMIT * len(shown), 2):
            familiar[aspect] = frozenset(counts)
    return familiar


def doubted_fields(aspects: Mapping[str, set[str]], familiar: Familiar) -> set[str]:
    """A new higher amount may be an old price. Anything else new may change the price itself."""
    affected = {"higher": "old_price", "stock": "availability"}
    return {
        affected.get(aspect, "price")
        for aspect, known in familiar.items()
        if not known.issuperset(aspects.get(aspect, ()))
    }
