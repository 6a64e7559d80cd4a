"""Learning a product wrapper from sample pages and their weak labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from extraction.values import PageKind, Reading
from extraction.wrappers.building import build_wrapper
from extraction.wrappers.combining import agreement
from extraction.wrappers.fields import FIELDS
from extraction.wrappers.grouping import similarity, template_fingerprint
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.learners import LEARNERS, Slot
from extraction.wrappers.lessons import Lesson, take_lesson
from extraction.wrappers.naming import elect
from extraction.wrappers.product import ProductWrapper
from extraction.wrappers.rules import Rule
from extraction.wrappers.samples import Sample, Study, stated, usual_currency

__all__ = [
    "MAX_SAMPLES",
    "METHODS",
    "MIN_SAMPLES",
    "Learned",
    "Sample",
    "learn_best",
    "learn_wrapper",
]

METHODS = tuple(LEARNERS)
MIN_SAMPLES = 4
MAX_SAMPLES = 20
HOLD_OUT_EVERY = 3
LEAST_AGREEMENT = 0.5
STRANGER_BELOW = 0.35  # similarity to the most typical sample
SHOWN_SAMPLES = 5


@dataclass(frozen=True, slots=True)
class Learned:
    wrapper: ProductWrapper
    scores: dict[str, float]  # each learner's agreement on samples that it did not see
    sample_values: list[dict[str, str]]
    unused_lessons: list[Lesson]  # those that fit none of the samples

    @property
    def method(self) -> str:
        return self.wrapper.method

    @property
    def agreement(self) -> float:
        return self.scores[self.method]


def learn_wrapper(
    samples: Sequence[Sample],
    method: str = METHODS[0],
    lessons: Sequence[Lesson] = (),
    *,
    use_markup: bool = True,
) -> ProductWrapper:
    """Raises WrapperError if the samples do not show a template with a name or a price."""
    if method not in LEARNERS:
        raise WrapperError(f"The method must be one of: {', '.join(METHODS)}.")
    studies, taught = _prepare(samples, lessons, use_markup)
    if len(studies) < 2:
        raise WrapperError(
            f"Learning needs at least 2 product pages of one template, and found {len(studies)}."
        )
    wrapper = _learn(studies, method, taught)
    if not {"name", "price"}.intersection(wrapper.fields):
        raise WrapperError("These pages share no slot that holds a name or a price.")
    return wrapper


def learn_best(
    samples: Sequence[Sample], lessons: Sequence[Lesson] = (), *, use_markup: bool = True
) -> Learned | None:
    """The wrapper of the learner that does best on held-out samples, learned from all of them.

    None means that there are too few samples or too little agreement: read pages alone.
    """
    studies, taught = _prepare(samples, lessons, use_markup)
    if len(studies) < MIN_SAMPLES:
        return None
    held_out = studies[HOLD_OUT_EVERY - 1 :: HOLD_OUT_EVERY]
    seen = [study for study in studies if study not in held_out]
    scores = {method: _score(_learn(seen, method, taught), held_out) for method in METHODS}
    best = max(METHODS, key=scores.__getitem__)
    if scores[best] < LEAST_AGREEMENT:
        return None
    wrapper = _learn(studies, best, taught)
    values = [_shown(wrapper.apply(study.sample.page)) for study in studies[:SHOWN_SAMPLES]]
    return Learned(wrapper, scores, values, [lesson for lesson in lessons if lesson not in taught])


def _prepare(
    samples: Sequence[Sample], lessons: Sequence[Lesson], use_markup: bool
) -> tuple[list[Study], dict[Lesson, Rule]]:
    usable = _of_one_template([sample for sample in samples if _shows_product(sample, lessons)])
    currency = usual_currency(usable)
    studies = [Study(sample, currency, use_markup) for sample in usable]
    rules = {lesson: take_lesson(lesson, studies) for lesson in lessons}
    return studies, {lesson: rule for lesson, rule in rules.items() if rule}


def _shows_product(sample: Sample, lessons: Sequence[Lesson]) -> bool:
    """A page that the reader cannot make out may still be what a listing or the admin says."""
    vouched_for = sample.reading.kind is PageKind.OTHER and bool(sample.listed or lessons)
    return sample.reading.kind is PageKind.PRODUCT or vouched_for


def _of_one_template(samples: list[Sample]) -> list[Sample]:
    """One stray page would leave the samples nothing in common."""
    samples = samples[: 2 * MAX_SAMPLES]
    prints = [template_fingerprint(sample.page) for sample in samples]
    table = [[similarity(one, other) for other in prints] for one in prints]
    typical = zip(samples, max(table, key=sum, default=[]), strict=True)
    return [sample for sample, score in typical if score >= STRANGER_BELOW][:MAX_SAMPLES]


def _learn(studies: list[Study], method: str, taught: dict[Lesson, Rule]) -> ProductWrapper:
    data = {
        (number, sighting.position)
        for number, study in enumerate(studies)
        for sightings in study.sightings.values()
        for sighting in sightings
    }
    template = LEARNERS[method]([study.tokens for study in studies], data)
    elected = [winner for field in FIELDS for winner in elect(field, studies, template.slots)]
    names = _slot_names([(winner.slot, winner.rule.field) for winner in elected])
    rules = (*reversed(taught.values()), *(winner.rule for winner in elected))
    return build_wrapper(studies, method, template.describe(names), rules)


def _slot_names(named: list[tuple[Slot, str]]) -> dict[Slot, str]:
    """Such as `price`, `price2` for another layout, and `brand__sku` for a slot with both."""
    counts: Counter[str] = Counter()
    names: dict[Slot, list[str]] = defaultdict(list)
    for slot, field in dict.fromkeys(named):
        counts[field] += 1
        names[slot].append(f"{field}{counts[field]}" if counts[field] > 1 else field)
    return {slot: "__".join(fields) for slot, fields in names.items()}


def _score(wrapper: ProductWrapper, studies: list[Study]) -> float:
    """Agreement with the readings. Where they differ, siding with the listing counts as well."""
    pairs = []
    for study in studies:
        wrapped, wanted = wrapper.apply(study.sample.page), study.sample.reading
        if study.support("price", wrapped.price):
            wanted = replace(wanted, kind=PageKind.PRODUCT, price=wrapped.price)
        pairs.append((wrapped, wanted))
    return agreement(pairs) or 0.0


def _shown(reading: Reading) -> dict[str, str]:
    shown = {field: stated(reading, field) for field in ("url", *FIELDS, "currency")}
    shown["category"] = " > ".join(reading.category) or None
    shown["specs"] = "; ".join(f"{key}: {value}" for key, value in reading.specs.items()) or None
    return {field: str(value)[:200] for field, value in shown.items() if value is not None}
