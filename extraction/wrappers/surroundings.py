"""What stands around a price, so that a wrapper notices what its samples never showed."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import dropwhile, islice

from lxml import etree
from lxml.html import HtmlElement

from extraction.money import Amount, Locale
from extraction.words import is_struck, labels
from extraction.wrappers.fields import amounts_in, says_unavailable
from extraction.wrappers.places import Place, classes_of, is_larger, lineage, run_of
from extraction.wrappers.tokens import Kind, squeeze, tag_name, tokenise
from extraction.wrappers.traits import lead_words

STYLED_LEVELS = 3
PRICE_BOX = (4, 30)  # levels, elements
OFFER_BOX = (7, 120)
# An aspect that is new on more samples than this share is page data, and says nothing.
NOVELTY_LIMIT = 0.34
PRICE_TERMS = frozenset({"member", "instalment", "saving", "on_buying"})  # lists of words
_TEXTS = etree.XPath("descendant::text()[normalize-space()]", smart_strings=False)
_DISABLED = etree.XPath("boolean(descendant-or-self::button[@disabled])")
_DIGIT = re.compile(r"\d")
_BARE_NUMBER = re.compile(r"\d[\d., ]*")

Familiar = Mapping[str, frozenset[str]]


def box_around(element: HtmlElement, levels: int, elements: int) -> HtmlElement:
    """The largest near ancestor that is still small."""
    for ancestor in lineage(element, levels)[1:]:
        if is_larger(ancestor, elements):
            break
        element = ancestor
    return element


def amounts_within(box: HtmlElement, locale: Locale) -> Iterator[tuple[Amount, Place]]:
    """Each amount that has a currency sign, with the innermost place that shows all of it."""
    for token in tokenise(box):
        if token.kind is not Kind.TEXT or not _DIGIT.search(token.key):
            continue
        places = [run_of(token)]
        if _BARE_NUMBER.fullmatch(token.key):
            places += map(Place, lineage(token.holder, 2))
        for place in places:
            if signed := [amount for amount in amounts_in(place.raw, locale) if amount.sign]:
                yield from ((amount, place) for amount in signed)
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
            "meaning": set(labels(self.place.text)),
            "distance": self._distance_to_title(),
            "lower": {_look(place) for amount, place in self.amounts if amount.value < self.price},
            "higher": {_look(place) for amount, place in self.amounts if amount.value > self.price},
            "stock": set(self._stock_warnings()),
        }

    def _distance_to_title(self) -> set[str]:
        """The steps up from the price and down to the name: another product's price has others."""
        if self.title is None:
            return set()
        text = self.title.text
        ancestors = dropwhile(
            lambda above: not is_larger(above, PRICE_BOX[1]) and Place(above).text == text,
            self.title.element.iterancestors(),
        )
        depths = {above: n for n, above in enumerate(ancestors)}
        steps = enumerate(self.place.element.iterancestors())
        return set(islice((f"{n} {depths[above]}" for n, above in steps if above in depths), 1))

    def _stock_warnings(self) -> Iterator[str]:
        box = box_around(self.place.element, *OFFER_BOX)
        if not (_DISABLED(box) or any(map(says_unavailable, map(squeeze, _TEXTS(box))))):
            return  # as most pages do, long before their tokens are made
        for token in tokenise(box):
            if token.kind is Kind.TEXT and says_unavailable(token.key):
                yield f"{tag_name(token.holder)} {lead_words(token.key)}"
            elif token.key.startswith("<button") and token.element.get("disabled") is not None:
                yield f"{token.key} disabled"


def _look(place: Place) -> str:
    tags = " ".join(map(tag_name, lineage(place.element, 2)))
    return f"{tags} {' '.join(sorted(labels(place.text)))}"


def learn_familiar(samples: Sequence[Mapping[str, set[str]]]) -> Familiar:
    """All that the samples showed of each aspect that is part of the template."""
    familiar = {}
    for aspect in sorted({aspect for sample in samples for aspect in sample}):
        shown = [sample.get(aspect, set()) for sample in samples]
        counts = Counter(value for values in shown for value in values)
        novel = sum(any(counts[value] == 1 for value in values) for values in shown)
        # Free wording shows itself at once; then only its meaning is watched.
        if novel <= (0 if aspect == "wording" else max(NOVELTY_LIMIT * len(shown), 2)):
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
