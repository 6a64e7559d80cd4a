"""Learning a list wrapper from a few pages of one template."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from extraction.page import Page
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.lists import offers, pat, reviews, suffix, tree
from extraction.wrappers.lists.blocks import Repeat, Streams
from extraction.wrappers.lists.categories import trail_place
from extraction.wrappers.lists.cuts import locators
from extraction.wrappers.lists.dates import read_date
from extraction.wrappers.lists.judging import Sample, Verdict, judge
from extraction.wrappers.lists.noise import remove_noise
from extraction.wrappers.lists.places import Locator, differences, path_to, tag_of
from extraction.wrappers.lists.wrapper import OFFERS, REVIEWS, ListWrapper, digest
from extraction.wrappers.tokens import tag_name, tokenise

_LEARNERS: dict[str, Callable[[Streams], list[Repeat]]] = {
    "suffix": suffix.find_repeats,
    "pat": pat.find_repeats,
    "tree": tree.find_repeats,
}
METHODS = tuple(_LEARNERS)
MOST_SAMPLES = 6
_MOST_JUDGED = 12
_MOST_LONE_DATES = 5
_FAR_SMALLER = 0.15
_MOST_LEARNED_RECORDS = 120
_LONGEST_PATTERN = 4_000


def learn_list(
    pages: Sequence[Page], wanted: str, method: str | None = None, lesson: str | None = None
) -> ListWrapper | None:
    """The wrapper of the pages' main list of offers or reviews; None if they show none.

    With no `method`, the learner is taken that does best on a page that it did not see.
    A `lesson` that points at no list, as after a redesign, is passed over.
    """
    if wanted not in (OFFERS, REVIEWS):
        raise WrapperError(f"A list holds {OFFERS} or {REVIEWS}, not {wanted!r}.")
    if method not in (None, *METHODS):
        raise WrapperError(f"The list learners are {', '.join(METHODS)}, not {method!r}.")
    samples = [Sample(page) for page in pages[:MOST_SAMPLES]]
    training = _Training(samples, wanted, lesson)
    if method:
        methods = [method]
    elif len(samples) > 1:
        methods = _Training(samples[:-1], wanted, lesson).best_methods(samples[-1:])
    else:
        methods = training.best_methods(samples)
    wrapper = next(filter(None, map(training.learn, methods)), None)
    if wrapper is None and lesson:
        return learn_list(pages, wanted, method)
    if wrapper is None or wanted == REVIEWS:
        return wrapper
    return replace(wrapper, trail=next(filter(None, map(trail_place, pages[:MOST_SAMPLES])), ()))


def lesson_at(element: HtmlElement) -> str:
    """What to store when the admin marks an element inside a record of a saved page."""
    return " ".join(path_to(element))


class _Choice(NamedTuple):
    rank: tuple[int, float]
    promise: float
    repeat: Repeat
    wrapper: ListWrapper
    verdict: Verdict

    def outclasses(self, promise: float, repeat: Repeat) -> bool:
        """Whether another list is far smaller, or only a part of records that read in full."""
        if promise < self.promise * self.verdict.complete * _FAR_SMALLER:
            return True
        path = self.wrapper.locator.path
        is_inside = path_to(repeat.blocks[0][0])[: len(path)] == path
        is_shorter = len(repeat.blocks) <= self.verdict.records
        return is_inside and is_shorter and self.verdict.complete == 1


class _Training:
    """One set of samples. The learners mostly find the same lists, which are judged once."""

    def __init__(self, samples: list[Sample], wanted: str, lesson: str | None) -> None:
        self.samples, self.wanted = samples, wanted
        self.lesson = tuple((lesson or "").split())
        self._by_root = {sample.page.root: sample for sample in samples}
        self._judged: dict[Locator, tuple[ListWrapper, Verdict]] = {}
        self._learned: dict[str, ListWrapper | None] = {}

    def best_methods(self, unseen: list[Sample]) -> list[str]:
        def score(method: str) -> tuple[float, float]:
            wrapper = self.learn(method)
            if wrapper is None:
                return 0.0, 0.0
            seen = self._judged[wrapper.locator][1].score
            return (seen if unseen is self.samples else judge(wrapper, unseen).score), seen

        return sorted(METHODS, key=score, reverse=True)

    def learn(self, method: str) -> ListWrapper | None:
        if method not in self._learned:
            attempts = (self._best(repeats, method) for repeats in self._attempts(method))
            self._learned[method] = next(filter(None, attempts), None)
        return self._learned[method]

    def _attempts(self, method: str) -> Iterator[Iterable[Repeat]]:
        """Two categories may show the very same list, which then passes for noise."""
        if self._streams and not self.lesson:
            yield _LEARNERS[method](self._without_noise)
        if self.lesson or (len(self._streams) > 1 and self.wanted == OFFERS):
            yield [repeat for each in self._streams for repeat in _LEARNERS[method]([each])]
        if self.wanted == REVIEWS:
            yield [repeat for sample in self.samples for repeat in _lone_reviews(sample)]

    @cached_property
    def _streams(self) -> Streams:
        """The longest page of each title, since pages of one title may share their records."""
        by_size = sorted(self.samples, key=lambda sample: len(sample.page.flow.text))
        return [tokenise(root) for root in {s.page.title: s.page.root for s in by_size}.values()]

    @cached_property
    def _without_noise(self) -> Streams:
        return remove_noise(self._streams)

    def _best(self, repeats: Iterable[Repeat], method: str) -> ListWrapper | None:
        """Read the lists that may hold what is wanted, those with the most text first."""
        promising = [(promise, each) for each in repeats if (promise := self._promise(each))]
        best: _Choice | None = None
        tried: set[frozenset[Hashable]] = set()
        for promise, repeat in sorted(promising, key=lambda pair: -pair[0]):
            if len(tried) == _MOST_JUDGED:
                break
            if best and not self.lesson and best.outclasses(promise, repeat):
                continue
            choices = locators(repeat.blocks[:_MOST_LEARNED_RECORDS])
            key = frozenset((each.path, each.tag, each.classes, each.span) for each in choices)
            if not choices or key in tried:
                continue
            tried.add(key)
            wrapper, verdict = max(map(self._fitted, choices), key=lambda pair: pair[1])
            rank = (-differences(wrapper.locator.path, self.lesson), verdict.score)
            if verdict.score and (best is None or rank > best.rank):
                best = _Choice(rank, promise, repeat, wrapper, verdict)
        if best is None:
            return None
        pattern = best.repeat.describe()[:_LONGEST_PATTERN]
        return replace(best.wrapper, method=method, pattern=pattern)

    def _promise(self, repeat: Repeat) -> float:
        first = repeat.blocks[0]
        if self.lesson and not any(map(self._holds_lesson, first)):
            return 0.0
        lengths = []
        for block in repeat.blocks:
            sample = self._by_root[block[0].getroottree().getroot()]
            if sample.may_hold(block, self.wanted):
                lengths.append(sum(map(sample.page.flow.length, block)))
        return sum(length**0.8 for length in lengths) * len(lengths) / len(repeat.blocks)

    def _holds_lesson(self, element: HtmlElement) -> bool:
        path = path_to(element)
        same_tags = list(map(tag_of, path)) == list(map(tag_of, self.lesson[: len(path)]))
        return same_tags and differences(path[1:-1], self.lesson[1:]) <= len(path) // 4

    def _fitted(self, locator: Locator) -> tuple[ListWrapper, Verdict]:
        if locator not in self._judged:
            self._judged[locator] = self._fit(locator)
        return self._judged[locator]

    def _fit(self, locator: Locator) -> tuple[ListWrapper, Verdict]:
        wrapper = ListWrapper(self.wanted, "", "", locator, taught=bool(self.lesson))
        records = [record for sample in self.samples for record in sample.cut(wrapper)[0]]
        learn_slots = offers.learn_slots if self.wanted == OFFERS else reviews.learn_slots
        spread = records[:: len(records) // _MOST_LEARNED_RECORDS + 1]
        wrapper = replace(wrapper, slots=learn_slots(spread, self.samples[0].locale))
        if self.wanted == REVIEWS and len(self._streams) > 1:
            wrapper = replace(wrapper, shop_wide=_shop_wide(wrapper, self.samples))
        verdict = judge(wrapper, self.samples)
        return replace(wrapper, agreement=round(verdict.complete, 3)), verdict


def _shop_wide(wrapper: ListWrapper, samples: list[Sample]) -> frozenset[str]:
    """Reviews that all products show, or two show as their whole list: one may be a coincidence."""
    by_title: dict[str, set[str]] = {}
    for sample in samples:
        by_title.setdefault(sample.page.title, set()).update(
            map(digest, wrapper.reviews(sample.page))
        )
    counts = Counter(review for shown in by_title.values() for review in shown)
    everywhere = {review for review, count in counts.items() if count == len(by_title) > 2}
    lists = Counter(frozenset(shown) for shown in by_title.values() if len(shown) > 1)
    return frozenset(everywhere.union(*(shown for shown, count in lists.items() if count > 1)))


def _lone_reviews(sample: Sample) -> Iterator[Repeat]:
    """One review repeats nothing: try the elements around each printed date."""
    flow = sample.page.flow
    dated = list(dict.fromkeys(each for each in flow.owners if read_date(flow.text_of(each, 90))))
    starts = [flow.span(element)[0] for element in dated if not len(element)]
    for element in dated[:_MOST_LONE_DATES]:
        for holder in islice(element.iterancestors(), 4):
            has_others = sum(start in range(*flow.span(holder)) for start in starts) > 1
            if has_others or holder.tag == "body" or not sample.around.reviews_weight(holder):
                break
            yield Repeat([(holder,)], partial(tag_name, holder))
