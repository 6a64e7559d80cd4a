"""Ordering a search's matches by how well their names answer it."""

from collections import defaultdict
from collections.abc import Callable, Collection
from itertools import pairwise

from django.db.models import Case, Expression, When

from comparator.analysis.models import SearchEntry
from comparator.analysis.search import headlines, index, terms
from comparator.analysis.search.parsing import Word
from comparator.analysis.search.terms import Clause

# Points for each word of the query.
IN_HEADLINE = 4  # not only in what the product goes with, or in another shop's name for it
IN_CATEGORY = 3  # `kettle`, for a product in Kettles
MAIN_WORD = 2  # `milk`, for skimmed milk but not for milk chocolate
AS_TYPED = 1  # a size with its unit, a word beside the next one, or one that begins the name
# Points for the product.
ACCESSORY = -3
MIXTURE = -2  # `rum & cherry cola` ends in `cola`, but is less of one than `cola zero`


def relevance(words: list[Word], product_ids: Collection[int]) -> Expression:
    """Each of these products' points, as a column to sort by."""
    points_of = _scorer(words)
    by_points = defaultdict(list)
    entries = SearchEntry.objects.filter(index.among("pk", product_ids))
    for pk, headline in entries.values_list("pk", "headline"):
        by_points[points_of(set(headline.split()))].append(pk)
    cases = (When(pk__in=index.listed(ids), then=points) for points, ids in by_points.items())
    return Case(*cases, default=0)


def _scorer(words: list[Word]) -> Callable[[set[str]], int]:
    rules: list[tuple[list[Clause], int]] = [
        ([frozenset({headlines.ACCESSORY})], ACCESSORY),
        ([frozenset({headlines.MIXTURE})], MIXTURE),
    ]
    for word in (word for word in words if not word.is_filler):
        main = map(headlines.main_term, {terms.stem(word.spelling), *word.others})
        rules += [
            (word.clauses, IN_HEADLINE),
            ([frozenset(word.categories)], IN_CATEGORY),
            ([frozenset({*main, *word.categories})], MAIN_WORD),
            ([frozenset({word.size, headlines.first_term(word.spelling)})], AS_TYPED),
        ]
    for word, following in pairwise(words):
        last, first = terms.pieces(terms.fold(word.text)), terms.pieces(terms.fold(following.text))
        rules.append(([frozenset({terms.pair_term(last[-1], first[0])})], AS_TYPED))
    return lambda headline: sum(n for clauses, n in rules if terms.matches(clauses, headline))
