"""What a name says that a product is, as opposed to what it goes with."""

import re

from comparator.analysis.search import language, terms
from comparator.analysis.search.measures import TYPED_MEASURE
from extraction.titles.terms import ACCESSORIES, FOR, WITH, split_colours

ACCESSORY = "_accessory"
MIXTURE = "_mixture"

_GOES_WITH = re.compile(rf"\s{FOR.pattern}\s(?!(?:her|him|(?:wo)?m[ae]n|kids|homme|femme|lui)\b)")
_ACCESSORY = re.compile("|".join(kind.pattern for kind in ACCESSORIES.values()))
_ASIDE = re.compile(r"[,(|]|\s-\s")
_AND = re.compile(r"\s(?:&|and)\s")
_ENDS_IN_LIST = re.compile(r"\s(?:&|and) \S+(?: \d\S*| x)*$")


def headline(name: str) -> str:
    """Of `Case for Norvik X1`, the folded `case`."""
    return _GOES_WITH.split(terms.fold(name))[0]


def headline_terms(name: str, brand: str) -> set[str]:
    """The headline's terms, with labels for its first and main words, accessories and mixtures."""
    own = headline(name)
    found, thing = terms.text_terms(own), WITH.split(own)[0]
    if not _ENDS_IN_LIST.search(named := _ASIDE.split(thing)[0]):  # `rum & cola` is no cola
        found.update(map(main_term, main_terms(named)))
    if _AND.search(named.replace(terms.fold(brand), "")):  # the `&` of a brand joins no goods
        found.add(MIXTURE)
    found.update(first_term(word) for word in own.split()[:1])
    if _ACCESSORY.search(thing) or _GOES_WITH.search(terms.fold(name)):
        found.add(ACCESSORY)
    return found


def main_terms(folded: str) -> set[str]:
    """The terms for the word that names the kind: `bar`, in `milk chocolate bar 110g`."""
    plain = split_colours(TYPED_MEASURE.sub(" ", folded))[1]
    words = [word for word in map(terms.spelling, plain.split()) if word.isalpha()]
    if not words:
        return set()
    is_first = language.names_kind_first()
    place, pair = (0, words[:2]) if is_first else (len(words) - 1, words[-2:])
    found = {term for span, term in terms.synonym_terms(words) if place in span}
    return found | {terms.stem(words[place]), terms.pair_term(pair[0], pair[-1])}


def main_term(term: str) -> str:
    return f"_main_{term}"


def first_term(folded_word: str) -> str:
    return f"_first_{terms.stem(terms.spelling(folded_word))}"
