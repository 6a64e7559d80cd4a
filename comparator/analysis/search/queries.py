"""Understanding what a shopper typed, and forgiving it when no product has every word."""

from dataclasses import dataclass, field

from comparator.analysis.search import index, terms, vocabulary
from comparator.analysis.search.identifiers import identified_products
from comparator.analysis.search.language import asking_language_once
from comparator.analysis.search.parsing import Parser, Word, clauses_of
from comparator.analysis.search.terms import Clause
from extraction.titles import colour

MAX_CORRECTED = 4  # words of one query
MOST_COUNTED = 100  # matches of one guess

_DETAIL, _OTHER, _BRAND, _KIND = range(4)


@dataclass(frozen=True)
class Query:
    words: list[Word] = field(default_factory=list)
    product_ids: list[int] | None = None  # when the query names products outright
    corrected: str = ""  # what was searched for, if not what was typed
    dropped: list[str] = field(default_factory=list)

    @property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.words)


@asking_language_once()
def read_query(text: str, is_unfinished: bool = False, may_drop_words: bool = False) -> Query:
    if (product_ids := identified_products(text)) is not None:
        return Query(product_ids=product_ids)
    parser = Parser()
    typed = parser.parse(text)
    if not typed:
        return Query(product_ids=[])
    if is_unfinished:
        typed[-1].others.update(map(terms.stem, vocabulary.completions(typed[-1].spelling)))
    if _has_match(typed):
        return Query(typed)
    better = _corrections(typed, parser)
    words = parser.parse(" ".join(better.get(w.text, w.text) for w in typed)) if better else typed
    kept = _nearest(words) if may_drop_words and not _has_match(words) else words
    as_typed = {guess: text for text, guess in better.items()}
    dropped = [as_typed.get(w.text, w.text) for w in words if w not in kept and not w.is_filler]
    return Query(kept, None, _text(kept) if _text(kept) != _text(typed) else "", dropped)


def _corrections(words: list[Word], parser: Parser) -> dict[str, str]:
    """Only words that no product has are replaced, so `red kettle` never finds a bed."""
    unknown = [word for word in words if not (word.is_filler or _has_match([word]))]
    context = clauses_of(word for word in words if word not in unknown)
    better = {word.text: _best_guess(word, context, parser) for word in unknown[:MAX_CORRECTED]}
    return {text: guess for text, guess in better.items() if guess}


def _best_guess(word: Word, context: list[Clause], parser: Parser) -> str:
    """The guess that most products have along with the other words, or else the likeliest."""
    likeliest = ""
    for group in vocabulary.guesses(word.spelling):
        clauses = {guess: clauses_of(parser.parse(guess)) for guess in group}
        counts = {g: len(index.some_matches(clauses[g] + context, MOST_COUNTED)) for g in group}
        if any(counts.values()):
            return max(group, key=counts.__getitem__)
        likeliest = likeliest or next((g for g in group if index.has_match(clauses[g])), "")
    return likeliest


def _nearest(words: list[Word]) -> list[Word]:
    """As many of the words as some product has. All of them, if too little would be left."""
    needed = [word for word in words if not word.is_filler]
    kept = _most_together(sorted((word for word in needed if _has_match([word])), key=_importance))
    if 2 * len(kept) < len(needed) and all(_importance(word) < _BRAND for word in kept):
        return words
    return [word for word in words if word in kept]  # `rum and cola` leaves `cola`, not `and cola`


def _most_together(words: list[Word]) -> list[Word]:
    """The words come in rising order of importance, and each has a match by itself."""
    without_one = ([other for other in words if other is not word] for word in words)
    for choice in (words, *without_one):
        if _has_match(choice):
            return choice
    kept: list[Word] = []
    for word in reversed(words):
        if _has_match([*kept, word]):
            kept.append(word)
    return kept


def _importance(word: Word) -> int:
    """The kind of goods matters most, then the brand, and a size or a colour least."""
    if word.categories:
        return _KIND
    if word.size or colour(word.text):
        return _DETAIL
    return _BRAND if index.has_match([frozenset({terms.brand_term(word.text)})]) else _OTHER


def _has_match(words: list[Word]) -> bool:
    clauses = clauses_of(words)
    return bool(clauses) and index.has_match(clauses)


def _text(words: list[Word]) -> str:
    return " ".join(word.text for word in words)
