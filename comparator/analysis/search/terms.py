"""From text to search terms. Both databases index these, so both find the same products.

Text is cut into runs of letters and runs of digits, and a run of digits is also paired with its
neighbours. That makes `WH-1000XM5`, `wh1000xm5` and `WH 1000 XM5` alike, but not `WH-1000XM4`.
"""

import re
from functools import lru_cache
from itertools import pairwise

from extraction.words import fold

MAX_WORD_LENGTH = 40

# A product matches a clause when it has any of the clause's terms.
Clause = frozenset[str]

# Chinese and Japanese put no spaces between words, so each of their characters is a piece.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(rf"\d+|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_GOES_WITH = re.compile(r"\s(?:for|fits|compatible|fur|pour|para|per|voor)\s")


def text_terms(text: str) -> set[str]:
    pieces = _pieces(text)
    return {*map(_stem, {*pieces, *typed_words(text).values()}), *_pairs(pieces)}


def text_words(text: str) -> set[str]:
    """Every piece, and every run of pieces that has no space in it, joined."""
    return {*_pieces(text), *typed_words(text).values()}


def headline_terms(name: str) -> set[str]:
    """Of `Case for Norvik X1`, the terms of `Case`."""
    return text_terms(_GOES_WITH.split(fold(name))[0])


def typed_words(text: str) -> dict[str, str]:
    """Each word as it is written, with its spelling in the index."""
    joined = {word: _spelling(word) for word in text.split()}
    return {word: spelling for word, spelling in joined.items() if spelling}


def word_clauses(word: str) -> list[Clause]:
    pieces = _pieces(word)
    whole = _stem(_spelling(word))
    required = _pairs(pieces) + [_stem(piece) for piece in pieces if piece.isalpha()]
    return [frozenset({term, whole}) for term in required or [whole]]


def any_of(words: list[str]) -> Clause:
    return frozenset(map(_stem, words))


def brand_term(brand: str) -> str:
    return f"_brand_{_spelling(brand)}"


def shop_term(shop_id: int) -> str:
    return f"_shop_{abs(shop_id)}"


def shop_ids(spaced_terms: str) -> set[int]:
    return set(map(int, re.findall(r" _shop_(\d+)", spaced_terms)))


def _pieces(text: str) -> list[str]:
    return [piece[:MAX_WORD_LENGTH] for piece in _PIECE.findall(fold(text).lower())]


@lru_cache(maxsize=10_000)
def _spelling(word: str) -> str:
    return "".join(_pieces(word))[:MAX_WORD_LENGTH]


def _pairs(pieces: list[str]) -> list[str]:
    return [f"{a}_{b}" for a, b in pairwise(pieces) if a.isdigit() or b.isdigit()]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    import snowballstemmer  # loads every language, which commands without a search need not pay

    # A stemmer keeps state, so threads must not share one.
    return snowballstemmer.stemmer("english").stemWord(word) if word.isalpha() else word
