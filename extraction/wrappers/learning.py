"""Learning a product wrapper from sample pages and their weak labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from extraction.values import PageKind, Reading
from extraction.wrappers.agreement import agreement
from extraction.wrappers.building import build_wrapper
from extraction.wrappers.fields import FIELDS
from extraction.wrappers.grouping import similarity, template_fingerprint
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.learners import LEARNERS, Dom, Learner, SlotKey, TreeMerging, Trinity
from extraction.wrappers.lessons import Lesson, take_lesson
from extraction.wrappers.naming import Candidate, elect
from extraction.wrappers.product import ProductWrapper
from extraction.wrappers.rules import Rule
from extraction.wrappers.samples import TEASER_FIELDS, Sample, Study, stated, usual_currency
from extraction.wrappers.slots import find_slots

__all__ = [
    "MAX_SAMPLES",
    "METHODS",
    "MIN_SAMPLES",
    "Learned",
    "Sample",
    "learn_best",
    "learn_wrapper",
]

METHODS = (Trinity.name, TreeMerging.name)  # those that learn a template; `LEARNERS` has all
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
        return self.scores.get(self.method, 1.0)


def learn_wrapper(
    samples: Sequence[Sample],
    method: str = METHODS[0],
    lessons: Sequence[Lesson] = (),
    *,
    use_markup: bool = True,
) -> ProductWrapper:
    """Raises WrapperError if the samples do not show a template with a name or a price."""
    if method not in LEARNERS:
        raise WrapperError(f"The method must be one of: {', '.join(LEARNERS)}.")
    studies, taught = _prepare(samples, lessons, use_markup)
    if len(studies) < 2:
        raise WrapperError(
            f"Learning needs at least 2 product pages of one template, and found {len(studies)}."
        )
    wrapper = _learn(studies, dict.fromkeys(FIELDS, (method,)), taught)
    if not {"name", "price"}.intersection(wrapper.fields):
        raise WrapperError("These pages share no slot that holds a name or a price.")
    return wrapper


def learn_best(
    samples: Sequence[Sample], lessons: Sequence[Lesson] = (), *, use_markup: bool = True
) -> Learned | None:
    """A wrapper that takes each field from the learner that does best on held-out samples.

    None means that there are too few samples or too little agreement: read pages alone.
    With a lesson that fits, one sample gives a wrapper for the taught fields and the name.
    """
    studies, taught = _prepare(samples, lessons, use_markup)
    scores, ranking = _compete(studies, taught) if len(studies) >= MIN_SAMPLES else ({}, {})
    if max(scores.values(), default=0) < LEAST_AGREEMENT:
        if not taught:
            return None
        # No learned price could be checked. The name's rule only tells that a page fits.
        ranking = {"name": (Dom.name,)}
    wrapper = _learn(studies, ranking, taught)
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


def _compete(
    studies: list[Study], taught: dict[Lesson, Rule]
) -> tuple[dict[str, float], dict[str, tuple[str, ...]]]:
    """Each learner's agreement on samples that it did not see, and each field's ranking."""
    held_out = studies[HOLD_OUT_EVERY - 1 :: HOLD_OUT_EVERY]
    seen = [study for study in studies if study not in held_out]
    learners = {name: learner_type(seen) for name, learner_type in LEARNERS.items()}

    @cache
    def rules(name: str, field: str) -> list[Rule]:
        return [winner.rule for winner in elect(field, seen, learners[name])]

    def score(name: str) -> float:
        own = (*reversed(taught.values()), *rules(name, "name"), *rules(name, "price"))
        return _score(build_wrapper(seen, name, "", own), held_out)

    def rank(field: str) -> tuple[str, ...]:
        perfect = [sum(bool(study.sightings[field]) for study in part) for part in (held_out, seen)]
        merits = {}
        for name in by_score:
            merits[name] = [_net_right(field, rules(name, field), p) for p in (held_out, seen)]
            if merits[name] >= perfect:
                break  # the others could only tie
        return tuple(sorted(by_score, key=lambda name: merits.get(name, []), reverse=True))

    scores = {name: score(name) for name in learners}
    by_score = sorted(scores, key=scores.__getitem__, reverse=True)
    return scores, {field: rank(field) for field in FIELDS}


def _net_right(field: str, rules: Sequence[Rule], studies: Sequence[Study]) -> int:
    """The samples that the rules read rightly, less those that they read wrongly."""
    net = 0
    for study in studies:
        found = next(filter(None, map(study.read, rules)), None)
        if found and found.value is not None and (study.labels[field] or field in TEASER_FIELDS):
            net += 1 if study.support(field, found.value) else -1
    return net


def _learn(
    studies: list[Study], ranking: Mapping[str, Sequence[str]], taught: dict[Lesson, Rule]
) -> ProductWrapper:
    """Give each field the rules of the first learner in its ranking that finds any."""
    learners: dict[str, Learner] = {}

    def learner(name: str) -> Learner:
        if name not in learners:
            learners[name] = LEARNERS[name](studies)
        return learners[name]

    elected: list[Candidate] = []
    for field, names in ranking.items():
        if any(study.sightings[field] for study in studies):
            elected += next(filter(None, (elect(field, studies, learner(n)) for n in names)), [])
    main = learner(ranking["price"][0] if "price" in ranking else Dom.name)
    named = _slot_names([(c.slot, c.rule.field) for c in elected if c.rule.learner == main.name])
    rules = (*reversed(taught.values()), *(winner.rule for winner in elected))
    wrapper = build_wrapper(studies, main.name, main.describe(named), rules)
    return replace(wrapper, slots=find_slots(studies, main, rules))


def _slot_names(named: list[tuple[SlotKey, str]]) -> dict[SlotKey, str]:
    """Such as `price`, `price2` for another layout, and `brand__sku` for a slot with both."""
    counts: Counter[str] = Counter()
    names: dict[SlotKey, list[str]] = defaultdict(list)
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
