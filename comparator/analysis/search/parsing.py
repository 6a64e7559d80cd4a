"""A query's words, each with every way in which a product can have it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

from comparator.analysis.search import headlines, index, language, measures, terms, vocabulary
from comparator.analysis.search.terms import Clause
from comparator.catalogue.categories.names import is_list
from comparator.catalogue.models import Category

MAX_WORDS = 12
MAX_CLAUSES = 24
MAX_CATEGORIES = 300  # for one word

_LIMIT = "|".join(language.LISTS["prices"]["limits"].split(", "))
# One word that no product has, so the page leaves it out, and says so, before any other.
_PRICE_WISH = rf"(?:{_LIMIT}) (?:[$£€] ?\d[\d.,]*|\d[\d.,]* ?[$£€])"
_WORD = re.compile(rf"{measures.TYPED_MEASURE.pattern}|(?P<price>{_PRICE_WISH})|\S+")
_NO_TERM = "_nothing"
_PACK_OF = re.compile(r"\bpack of (\d+)")


@dataclass
class Word:
    text: str  # as typed; a size such as `55 inch` is one word
    spelling: str
    required: list[Clause]  # a product has the word if it meets all these clauses,
    others: set[str] = field(default_factory=set)  # or has any of these terms,
    categories: set[str] = field(default_factory=set)  # or is in one of these categories
    size: str = ""  # the term of a product that states this size with its unit
    is_filler: bool = False

    @property
    def clauses(self) -> list[Clause]:
        return [clause | self.others | self.categories for clause in self.required]


def clauses_of(words: Iterable[Word]) -> list[Clause]:
    needed = (clause for word in words if not word.is_filler for clause in word.clauses)
    return list(dict.fromkeys(needed))[:MAX_CLAUSES]


class Parser:
    """Reads the categories once, however many spellings of a query are tried."""

    def parse(self, text: str) -> list[Word]:
        words = list(_words(text))[:MAX_WORDS]
        _mark_fillers(words)
        _add_joined_and_split(words)
        for span, term in terms.synonym_terms([word.spelling for word in words]):
            for place in span:
                words[place].others.add(term)
        self._add_categories([word for word in words if not (word.is_filler or word.size)])
        return words

    @cached_property
    def _categories(self) -> list[tuple[int, int | None, str]]:
        return list(Category.objects.order_by("pk").values_list("pk", "parent", "name"))

    def _add_categories(self, words: list[Word]) -> None:
        """`phone` names Mobile Phones, but neither Phone Cases nor Phones & Tablets."""
        clauses = [word.clauses for word in words]
        typed = frozenset().union(*(clause for own in clauses for clause in own))
        site_language = language.site_language()
        for pk, _, name in self._categories if words else ():
            needed, name_terms = _category_terms(name, site_language)
            if needed and terms.matches(needed, typed):
                for word, own in zip(words, clauses, strict=True):
                    if terms.matches(own, name_terms) and len(word.categories) < MAX_CATEGORIES:
                        word.categories.update(map(terms.category_term, self._branch(pk)))

    def _branch(self, category_id: int) -> list[int]:
        branch = [category_id]
        for pk in branch:
            if len(branch) < MAX_CATEGORIES:
                branch.extend(self._children[pk])
        return branch[:MAX_CATEGORIES]

    @cached_property
    def _children(self) -> dict[int | None, list[int]]:
        children = defaultdict(list)
        for pk, parent, _ in self._categories:
            children[parent].append(pk)
        return children


def _words(text: str) -> Iterator[Word]:
    as_typed = {terms.fold(word): word for word in text.split()}
    for found in _WORD.finditer(_PACK_OF.sub(r"\1 pack", terms.fold(text))):
        shown, spelling = as_typed.get(found[0], found[0]), terms.spelling(found[0])
        if found[1]:
            sizes = measures.terms_for(found[1], found[2])
            yield Word(shown, spelling, [frozenset(sizes)], size=sizes[0])
        elif found["price"]:
            yield Word(shown, spelling, [frozenset({_NO_TERM})])
        elif spelling:
            yield Word(shown, spelling, terms.word_clauses(found[0]))


def _mark_fillers(words: list[Word]) -> None:
    """A filler counts after all in a brand's name, and in a query that has nothing else."""
    fillers = [language.is_filler(word.spelling) for word in words]
    if all(fillers):
        return
    for word, is_filler in zip(words, fillers, strict=True):
        word.is_filler = is_filler
    for word, following in pairwise(words):
        brand = frozenset({terms.brand_term(word.text + following.text)})
        if word.is_filler and index.has_match([brand]):
            word.is_filler = False


def _add_joined_and_split(words: Sequence[Word]) -> None:
    for word, following in pairwise(words):
        if (joined := word.spelling + following.spelling).isalpha():
            word.others.add(terms.stem(joined))
            following.others.add(terms.stem(joined))
    cuts = [(word, *pair) for word in words for pair in vocabulary.halves(word.spelling)]
    known = vocabulary.known({start for _, start, _ in cuts})
    for word, start, end in cuts:
        if start in known:
            word.others.add(terms.pair_term(start, end))


@lru_cache(maxsize=20_000)
def _category_terms(name: str, _language: str) -> tuple[list[Clause], frozenset[str]]:
    """What a query needs in order to name a category, and all the terms of that name."""
    folded = terms.fold(name)
    if is_list(folded):
        kinds = [piece for piece in terms.pieces(folded) if not language.is_filler(piece)]
        needed = [frozenset({terms.stem(kind)}) for kind in kinds]
    else:
        needed = [frozenset(headlines.main_terms(folded))]
    return needed, frozenset(terms.text_terms(folded))
