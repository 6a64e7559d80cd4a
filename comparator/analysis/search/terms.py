"""From text to search terms. Both databases index these, so both find the same products.

Text is cut into pieces, which are runs of letters and numbers, and each piece is also paired with
the next. That makes `WH-1000XM5`, `wh1000xm5` and `WH 1000 XM5` alike, but not `WH-1000XM4`, and
lets `fridgefreezer` find `fridge freezer`. Terms that begin with `_` are labels, not words.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from comparator.analysis.search import language
from comparator.analysis.search.measures import measure_terms
from comparator.catalogue.categories.words import broader_kinds, synonyms
from extraction.titles import words as titles
from extraction.words import fold as fold_letters

MAX_WORD_LENGTH = 40
MAX_TEXT_LENGTH = 2000
LONGEST_SYNONYM = 3  # in pieces

# A product matches a clause when it has any of the clause's terms.
Clause = frozenset[str]
_Kinds = dict[tuple[str, ...], str]  # by the stems of a name; empty for a stem that only begins one

_PIECE = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_POSSESSIVE = re.compile(r"(?<=[^\W\d])'s\b")


def fold(text: str) -> str:
    """Lower case without accents. Each Chinese or Japanese character becomes a word."""
    return _POSSESSIVE.sub("s", fold_letters(titles.fold(text, MAX_TEXT_LENGTH)).lower())


def pieces(folded: str) -> list[str]:
    return [piece[:MAX_WORD_LENGTH].replace(".", "_") for piece in _PIECE.findall(folded)]


def spelling(folded: str) -> str:
    """Without spaces and punctuation."""
    return "".join(pieces(folded))[:MAX_WORD_LENGTH]


def stem(word: str) -> str:
    return language.stem(word, language.site_language())


def text_words(folded: str) -> set[str]:
    """Every piece, and every run of pieces that has no space in it, joined."""
    joined = (spelling(word) for word in folded.split() if not word.isalpha())
    return {*pieces(folded), *filter(None, joined)}


def text_terms(folded: str) -> set[str]:
    own = pieces(folded)
    return {
        *map(stem, text_words(folded)),
        *(pair_term(*pair) for pair in pairwise(own)),
        *(term for _, term in synonym_terms(own)),
        *(term for _, term in _kind_terms(own, _broader_kinds(language.site_language()))),
        *measure_terms(folded),
    }


def word_clauses(word: str) -> list[Clause]:
    """What a product needs in order to have a folded word, joined or in its pieces."""
    own, whole = pieces(word), stem(spelling(word))
    required = [pair_term(a, b) for a, b in pairwise(own) if not (a + b).isalpha()]
    required += [stem(piece) for piece in own if piece.isalpha()]
    return [frozenset({term, whole}) for term in required or [whole]]


def pair_term(first: str, second: str) -> str:
    """The letters of a model code are not stemmed."""
    if first.isalpha() and second.isalpha():
        return f"{stem(first)}_{stem(second)}"
    return f"{first}_{second}"


def synonym_terms(words: Sequence[str]) -> Iterator[tuple[range, str]]:
    """Where the words name a kind of goods that has other names, and the term that all share."""
    return _kind_terms(words, _kinds(language.site_language()))


def _kind_terms(words: Sequence[str], kinds: _Kinds) -> Iterator[tuple[range, str]]:
    stems = tuple(map(stem, words))
    for start in (place for place, first in enumerate(stems) if (first,) in kinds):
        for stop in range(start + 1, min(start + LONGEST_SYNONYM, len(stems)) + 1):
            if kind := kinds.get(stems[start:stop]):
                yield range(start, stop), f"_kind_{kind}"


def matches(clauses: Iterable[Clause], terms: set[str] | frozenset[str]) -> bool:
    return not any(map(terms.isdisjoint, clauses))


def brand_term(brand: str) -> str:
    return f"_brand_{spelling(fold(brand))}"


def category_term(category_id: int) -> str:
    return f"_category_{category_id}"


def shop_term(shop_id: int) -> str:
    return f"_shop_{abs(shop_id)}"


def shop_ids(spaced_terms: str) -> set[int]:
    return set(map(int, re.findall(r" _shop_(\d+)", spaced_terms)))


@cache
def _kinds(site_language: str) -> _Kinds:
    return _by_stems(synonyms({"en", site_language}))


@cache
def _broader_kinds(_site_language: str) -> _Kinds:
    return _by_stems(broader_kinds())


def _by_stems(kinds: dict[str, str]) -> _Kinds:
    named = {tuple(map(stem, pieces(fold(phrase)))): kind for phrase, kind in kinds.items()}
    return {stems[:1]: "" for stems in named} | named
