"""What an English sentence praises or criticises in a product. What is unsure is left out."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from extraction.opinions.english import WORD, tidy, wording
from extraction.opinions.sentiment import Sentiment, Weights, probabilities, verdicts

# How sure the model must be of a clause, and of its sentence. It is slower to see a complaint.
LEAST_PROBABILITY = {Sentiment.POSITIVE: 0.6, Sentiment.NEGATIVE: 0.5}
LEAST_WEIGHT = 1.5  # of the word that gives the verdict
MOST_WORDS_BEFORE, MOST_WORDS_AFTER = 3, 3  # between that word and the aspect
LONGEST_SENTENCE = 30  # words
LONGEST_LONE_CLAUSE = 6  # words; a longer one needs its sentence to agree

_CLAUSE_BREAK = re.compile(
    r",? \b(?:but|however|although|though|whereas|except)\b,?|[;.!](?= )|, and ", re.IGNORECASE
)


class Opinion(NamedTuple):
    aspect: str
    sentiment: Sentiment
    quote: str  # the sentence, or only the clause if the rest says something else


def aspect_names() -> list[str]:
    return [name.strip() for name in wording()["aspects"].split(",")]


def aspect_opinions(text: str) -> dict[str, Sentiment]:
    """Each clause is judged alone: "great sound but a weak battery" says two things."""
    return {opinion.aspect: opinion.sentiment for opinion in sentence_opinions(text)}


def sentence_opinions(sentence: str, weights: Weights | None = None) -> Iterator[Opinion]:
    for clause in _CLAUSE_BREAK.split(sentence):
        for aspect, sentiment in _plain_verdicts(tidy(clause)):
            least = LEAST_PROBABILITY[sentiment]
            if probabilities(clause, weights)[sentiment] < least:
                continue
            if _is_one_sided(sentence) and probabilities(sentence, weights)[sentiment] >= least:
                yield Opinion(aspect, sentiment, sentence)
            elif len(clause.split()) <= LONGEST_LONE_CLAUSE:
                yield Opinion(aspect, sentiment, excerpt(clause, sentence))


def excerpt(clause: str, sentence: str) -> str:
    """The clause, with an ellipsis wherever the sentence goes on."""
    before, own, after = sentence.partition(clause.strip())
    return f"{'…' if WORD.search(before) else ''}{own}{'…' if WORD.search(after) else ''}"


def _is_one_sided(sentence: str) -> bool:
    signs = {verdict.weight > 0 for verdict in verdicts(tidy(sentence))}
    return len(signs) == 1 and len(sentence.split()) <= LONGEST_SENTENCE


def _plain_verdicts(clause: str) -> Iterator[tuple[str, Sentiment]]:
    """Aspects with a strong word close by, in a clause that has no hedge and no opposite word."""
    aspects = list(_aspects().finditer(clause))
    if not aspects or "?" in clause or not _hedges().isdisjoint(WORD.findall(clause)):
        return
    found = verdicts(clause)
    if len({verdict.weight > 0 for verdict in found}) != 1:
        return
    sentiment = Sentiment.POSITIVE if found[0].weight > 0 else Sentiment.NEGATIVE
    for aspect in aspects:
        if any(
            abs(weight) >= LEAST_WEIGHT
            and (start, end) != aspect.span()
            and _are_close(clause[end : aspect.start()], MOST_WORDS_BEFORE)
            and _are_close(clause[aspect.end() : start], MOST_WORDS_AFTER)
            for start, end, weight in found
        ):
            yield aspect[1], sentiment


def _are_close(between: str, most_words: int) -> bool:
    return len(between.split()) <= most_words and not re.search("[,()]", between)


@cache
def _hedges() -> frozenset[str]:
    return frozenset(wording()["hedges"].split())


@cache
def _aspects() -> re.Pattern[str]:
    names = sorted(aspect_names(), key=len, reverse=True)
    return re.compile(rf"\b({'|'.join(map(re.escape, names))})s?\b")
