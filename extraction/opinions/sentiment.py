"""VADER with the wording of product reviews, and a small linear model over what it finds."""

import json
import math
import re
from collections.abc import Mapping
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from extraction.opinions.english import tidy, wording

NEGATION_REACH = 7  # words
_NEGATION = re.compile(
    r"\b(?:no|not|never|cannot|nothing|none|neither|without|hardly|\w+n't"
    r"|(?:do|does|did|is|was|ca|wo|would|could|have)nt)\b"
)
_CLAUSE_END = re.compile(r"[,;:()!?]|\. | - |\b(?:but|because|so|and)\b")
_HYPHENATED = re.compile(r"[\w'-]+")
_SIGNS = {
    "negation": _NEGATION,
    "contrast": re.compile(r"\b(?:but|though|except|only|even)\b"),
    "condition": re.compile(r"\b(?:if|unless|would|should|may|might)\b|\?"),
    "emphasis": re.compile(r"\b(?:very|really|extremely|so|definitely|absolutely)\b|!"),
    "ability": re.compile(r"\b(?:you can|allows|lets|able to|everything|all the)\b(?!'t)"),
}


class Sentiment(StrEnum):
    POSITIVE = "positive"
    NEUTRAL = "neutral"
    NEGATIVE = "negative"


Weights = Mapping[str, Mapping[str, float]]  # by sentiment, then by feature


class Verdict(NamedTuple):
    """A word or phrase of praise or blame, at its place in a text."""

    start: int
    end: int
    weight: float  # from -4 to 4, and turned round if it is denied


def judge(text: str) -> Sentiment:
    chances = probabilities(text)
    return max(chances, key=chances.__getitem__)


def probabilities(text: str, weights: Weights | None = None) -> dict[Sentiment, float]:
    found = features(text)
    odds = {
        Sentiment(sentiment): math.exp(sum(own[name] * value for name, value in found.items()))
        for sentiment, own in (weights or _weights()).items()
    }
    return {sentiment: value / sum(odds.values()) for sentiment, value in odds.items()}


def verdicts(tidied: str) -> list[Verdict]:
    found: list[Verdict] = []
    lexicon, rest = _analyser().lexicon, tidied
    for stand_in, phrase in _phrases().items():
        found += [Verdict(*match.span(), lexicon[stand_in]) for match in phrase.finditer(rest)]
        rest = phrase.sub(lambda match: " " * len(match[0]), rest)
    words = (word for word in _HYPHENATED.finditer(rest) if not _NEGATION.fullmatch(word[0]))
    found += [Verdict(*word.span(), lexicon[word[0]]) for word in words if lexicon.get(word[0])]

    def is_denied(verdict: Verdict) -> bool:
        before = _CLAUSE_END.split(rest[: verdict.start])[-1].split()[-NEGATION_REACH:]
        return any(map(_NEGATION.match, before))

    return [v._replace(weight=-v.weight) if is_denied(v) else v for v in found]


def features(text: str) -> dict[str, float]:
    text = tidy(text)
    for stand_in, phrase in _phrases().items():
        text = phrase.sub(f" {stand_in} ", text)
    scores = _analyser().polarity_scores(text)
    return {
        "bias": 1.0,
        "compound": scores["compound"],
        "strength": abs(scores["compound"]),
        "positive": math.sqrt(scores["pos"]),
        "negative": math.sqrt(scores["neg"]),
        **_weights_of_words(text),
        **{name: float(bool(sign.search(text))) for name, sign in _SIGNS.items()},
    }


def _weights_of_words(text: str) -> dict[str, float]:
    """VADER looks three words back for a "not"; in reviews it often rules the whole clause."""
    lexicon = _analyser().lexicon
    sums = dict.fromkeys(["praise", "blame", "denied praise", "denied blame"], 0.0)
    for clause in _CLAUSE_END.split(text):
        denied_until = -1
        for place, word in enumerate(clause.split()):
            if _NEGATION.match(word):
                denied_until = place + NEGATION_REACH
            elif weight := lexicon.get(word.strip(".'\"")):
                kind = "praise" if weight > 0 else "blame"
                sums[f"denied {kind}" if place <= denied_until else kind] += abs(weight)
    return {kind: math.sqrt(total) for kind, total in sums.items()}


@cache
def _phrases() -> dict[str, re.Pattern[str]]:
    return {
        _stand_in(weight): re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")
        for weight, patterns in wording()["phrases"].items()
    }


def _stand_in(weight: str) -> str:
    return f"phrase{weight}"


@cache
def _analyser() -> SentimentIntensityAnalyzer:
    analyser = SentimentIntensityAnalyzer()
    for weight, words in wording()["words"].items():
        analyser.lexicon.update(dict.fromkeys(words.split(), float(weight)))
    analyser.lexicon.update({_stand_in(weight): float(weight) for weight in wording()["phrases"]})
    return analyser


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(files("extraction.opinions").joinpath("weights.json").read_text())["weights"]
