"""A judge for any language, learned from reviews with their stars as labels.

It is naive Bayes over words and word pairs. It tests itself on reviews that it did not learn from,
and judges only clauses that score as clearly as those that it nearly always got right.
"""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

from extraction.opinions.aspects import LONGEST_SENTENCE, Opinion, excerpt
from extraction.opinions.english import WORD, sentences
from extraction.opinions.sentiment import Sentiment
from extraction.words import fold

FOLDS = 5
LEAST_REVIEWS_PER_TERM = 3
MOST_TERMS = 20_000
LEAST_PRECISION = 0.95
LEAST_TESTED = 30  # clauses that must reach a margin for it to be trusted
GOOD_STARS, BAD_STARS = 4, 2

_SIGNS = {Sentiment.POSITIVE: 1, Sentiment.NEGATIVE: -1}

Example = tuple[str, Sentiment]


@dataclass(frozen=True, eq=False)
class LearnedJudge:
    weights: dict[str, float]  # log odds of a good review, by word or word pair
    margins: dict[str, float]  # the score that each sentiment needs; absent if never reliable

    def judge(self, text: str) -> Sentiment | None:
        """None when it is not sure."""
        score = _score(self.weights, text)
        sure = (s for s, sign in _SIGNS.items() if sign * score >= self.margins.get(s, math.inf))
        return next(sure, None)

    def opinions(self, sentence: str) -> Iterator[Opinion]:
        """For a sentence that is not English. Aspects have their English names."""
        for clause in _clauses(sentence):
            words = WORD.findall(fold(clause))
            is_plain = "?" not in clause and _listed("hedges").isdisjoint(words)
            if is_plain and len(words) <= LONGEST_SENTENCE and (sentiment := self.judge(clause)):
                for aspect in dict.fromkeys(filter(None, map(_aspects().get, words))):
                    yield Opinion(aspect, sentiment, excerpt(clause, sentence))


def sentiment_of_stars(stars: float | None) -> Sentiment | None:
    """None for a middling rating, or for none."""
    if stars is None or BAD_STARS < stars < GOOD_STARS:
        return None
    return Sentiment.POSITIVE if stars >= GOOD_STARS else Sentiment.NEGATIVE


def learn_judge(reviews: Iterable[tuple[str, float]]) -> LearnedJudge:
    """From distinct texts with their stars out of 5."""
    examples = [(text, label) for text, stars in reviews if (label := sentiment_of_stars(stars))]
    parts = [examples[start::FOLDS] for start in range(FOLDS)]
    counts = [_count(part) for part in parts]
    tested = []
    for place, part in enumerate(parts):
        weights = _weights(counts[:place] + counts[place + 1 :])
        for text, label in part:
            clauses = (clause for sentence in sentences(text) for clause in _clauses(sentence))
            tested += [(_score(weights, clause), label) for clause in clauses]
    margins = {sentiment.value: _margin(tested, sentiment) for sentiment in _SIGNS}
    return LearnedJudge(_weights(counts), {name: m for name, m in margins.items() if m})


def _count(examples: Iterable[Example]) -> Counter[tuple[str, Sentiment]]:
    return Counter((term, label) for text, label in examples for term in _terms(text))


def _weights(parts: Iterable[Counter[tuple[str, Sentiment]]]) -> dict[str, float]:
    counts = sum(parts, Counter())
    uses: Counter[str] = Counter()
    totals: Counter[Sentiment] = Counter()
    for (term, label), count in counts.items():
        uses[term] += count
        totals[label] += count
    if len(totals) < len(_SIGNS):
        return {}

    def rate(term: str, label: Sentiment) -> float:
        # Smoothed by each side's share, so that rare words do not favour the rarer side.
        return counts[term, label] / totals[label] + 2 / totals.total()

    return {
        term: round(math.log(rate(term, Sentiment.POSITIVE) / rate(term, Sentiment.NEGATIVE)), 2)
        for term, count in uses.most_common(MOST_TERMS)
        if count >= LEAST_REVIEWS_PER_TERM
    }


def _margin(tested: Sequence[tuple[float, Sentiment]], sentiment: Sentiment) -> float | None:
    """The lowest score from which a verdict was precise enough, were both sides equally common."""
    sizes, sign = Counter(label for _, label in tested), _SIGNS[sentiment]
    scored = sorted(((sign * s, label) for s, label in tested if sign * s > 0), reverse=True)
    margin, right, total = None, 0.0, 0.0
    for count, (score, label) in enumerate(scored, 1):
        total += 1 / sizes[label]
        right += (label == sentiment) / sizes[label]
        is_last_of_score = count == len(scored) or scored[count][0] < score
        if is_last_of_score and count >= LEAST_TESTED and right >= LEAST_PRECISION * total:
            margin = score
    return margin


def _score(weights: dict[str, float], text: str) -> float:
    return round(sum(weights.get(term, 0) for term in _terms(text)), 2)


def _terms(text: str) -> set[str]:
    """Without the aspects: that people often complain of a lid says nothing of this one."""
    words = [word for word in WORD.findall(fold(text)) if word not in _aspects()]
    return {*words, *map(" ".join, pairwise(words))}


def _clauses(sentence: str) -> list[str]:
    return [clause for clause in _clause_break().split(sentence) if WORD.search(clause)]


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("other_languages.toml").read_text("utf-8"))


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(WORD.findall(fold(_wording()[name])))


@cache
def _clause_break() -> re.Pattern[str]:
    contrasts = "|".join(WORD.findall(_wording()["contrasts"]))
    return re.compile(rf",? (?:{contrasts})\b,?|[;,](?= )", re.IGNORECASE)


@cache
def _aspects() -> dict[str, str]:
    named = _wording()["aspects"].items()
    return {word: aspect for aspect, words in named for word in WORD.findall(fold(words))}
