"""Completing a wrapper: what its rules find on the samples shows what it may expect."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from extraction.values import Availability, Condition
from extraction.wrappers.fields import STATED_FIELDS
from extraction.wrappers.product import FilledSlots, ProductWrapper, read_slots, surroundings_of
from extraction.wrappers.rules import Rule
from extraction.wrappers.samples import Sample, Study, stated
from extraction.wrappers.surroundings import Surroundings, learn_familiar
from extraction.wrappers.traits import lead_words

LANDMARK_SHARE = 0.9
LONGEST_HINT = 10
# schema.org's keys for what a few samples may all happen to be without.
_MARKUP_KEYS = {"gtin": '"gtin', "rating": "ratingValue", "shipping": "shippingRate"}
_NEVER_HINTED = ("condition", "availability")  # their other values have other words


def build_wrapper(
    studies: Sequence[Study], method: str, template: str, rules: tuple[Rule, ...]
) -> ProductWrapper:
    found = {study: read_slots(rules, study.index, study.setting) for study in studies}
    priced = {
        study: around
        for study, slots in found.items()
        if (around := surroundings_of(slots, study.setting))
        and _holds_price(study, slots["price"][0], around.price)
    }
    classes = Counter(name for study in studies for name in study.index.classes)
    stock_is_stated = all(study.labels["availability"] for study in studies)
    has_stock_slot = any(rule.field == "availability" for rule in rules)
    return ProductWrapper(
        method=method,
        template=template,
        rules=rules,
        landmarks=frozenset(c for c, n in classes.items() if n >= LANDMARK_SHARE * len(studies)),
        familiar=learn_familiar([_aspects(study, around) for study, around in priced.items()]),
        currency=studies[0].setting.locale.currency,
        range_wordings=_range_wordings(priced),
        lacks=_lacking(found)
        | ({"availability": ""} if stock_is_stated and has_stock_slot else {}),
        overrules_listings=any(_overrules(study.sample, a.price) for study, a in priced.items()),
    )


def _holds_price(study: Study, rule: Rule, amount: Decimal) -> bool:
    """A slot that held an old price, or what no lesson meant, must not make its layout familiar."""
    is_doubtful = rule.taught or study.support("old_price", amount)
    return bool(study.support("price", amount)) or not is_doubtful


def _overrules(sample: Sample, price: Decimal) -> bool:
    return sample.listed is not None and sample.listed.price not in (None, price)


def _aspects(study: Study, around: Surroundings) -> dict[str, set[str]]:
    """A warning about stock is part of the template only if goods in stock have it too."""
    in_stock = study.support("availability", Availability.IN_STOCK)
    return around.aspects() | ({} if in_stock else {"stock": set()})


def _range_wordings(priced: dict[Study, Surroundings]) -> frozenset[str]:
    votes: Counter[str] = Counter()
    for study, around in priced.items():
        votes[lead_words(around.place.text)] += 1 if study.sample.reading.price_is_from else -1
    return frozenset(+votes)


def _lacking(found: dict[Study, FilledSlots]) -> dict[str, str]:
    """The fields that readings gave where no slot did. Goods count as new unless told."""
    lacking = {
        field: key
        for field, key in _MARKUP_KEYS.items()
        if not any(key in study.sample.page.html for study in found)
    }
    for field in STATED_FIELDS:
        missed = [
            study
            for study, slots in found.items()
            if field not in slots
            and stated(study.sample.reading, field) not in (None, Condition.NEW)
        ]
        if len(missed) > 1 or (missed and field in _NEVER_HINTED):
            lacking[field] = _hint(field, missed)
    return lacking


def _hint(field: str, studies: list[Study]) -> str:
    """A text that all these pages show the field by: its markup's key, or its opening words."""
    evidence = studies[0].sample.reading.sources.get(field)
    hint = _MARKUP_KEYS.get(field, field)
    if evidence and evidence.source == "text":
        hint = evidence.text[:LONGEST_HINT]
    while not all(hint in study.sample.page.html for study in studies):
        hint = hint[:-1]
    return "" if field in _NEVER_HINTED else hint
