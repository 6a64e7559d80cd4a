"""A form's text as a TF-IDF vector, and the linear SVM that reads it."""

import re
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import hypot, log
from urllib.parse import unquote

import snowballstemmer

from extraction.forms.clues import SEARCH, TOPICS, mentions
from extraction.forms.controls import Form, names_of, wording_of

_WORD = re.compile(r"[^\W\d_]{2,30}")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_STOP_WORDS = frozenset(
    "the and for of to in on at by or an is are with your our you this that from all "  # noqa: SIM905
    "submit form input button btn http https www com".split()
)
_LONGEST_TEXT = 3000
_TOPIC_WEIGHT = 3.0


@dataclass(frozen=True, slots=True)
class LinearSvm:
    """Terms are kept as checksums, so the parameters hold no text of the training pages."""

    idf: Mapping[str, float]
    weights: Mapping[str, float]
    bias: float

    def margin(self, terms: Mapping[str, float]) -> float:
        vector = tf_idf(terms, self.idf)
        return self.bias + sum(value * self.weights[term] for term, value in vector.items())


def tf_idf(terms: Mapping[str, float], idf: Mapping[str, float]) -> dict[str, float]:
    vector = {term: weight * idf[term] for term, weight in terms.items() if term in idf}
    length = hypot(*vector.values())
    return {term: value / length for term, value in vector.items()}


def form_terms(form: Form) -> dict[str, float]:
    """The log frequency of each stem and topic in the form, its page's title and its address."""
    elements = [form.element, *form.controls, *form.element.iter("img")]
    attributes = " ".join(f"{names_of(element)} {wording_of(element)}" for element in elements)
    own = _plain(f"{attributes[:_LONGEST_TEXT]} {' '.join(form.text.split())[:_LONGEST_TEXT]}")
    context = _plain(f"{form.page.title} {unquote(form.page.url)}"[:_LONGEST_TEXT])
    words = _WORD.findall(f"{own} {context}")
    stems = Counter(_stem(word) for word in words if not _is_stop_word(word))
    terms = {stem: 1 + log(count) for stem, count in stems.items()}
    for topic, clue in TOPICS.items():
        for place, text in (("form", own), ("page", context)):
            if count := len(clue.findall(text)):
                terms[f"{place}:{topic}"] = _TOPIC_WEIGHT * (1 + log(min(count, 3)))
    return {f"{zlib.crc32(term.encode()):08x}": weight for term, weight in terms.items()}


def _plain(text: str) -> str:
    return _CAMEL_HUMP.sub(" ", text).lower()


def _is_stop_word(word: str) -> bool:
    """Every search form says "search", whatever it searches."""
    return word in _STOP_WORDS or (len(word) < 10 and mentions(SEARCH, word))


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
