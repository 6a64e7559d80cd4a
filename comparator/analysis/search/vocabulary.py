"""The words that products have, for completing and correcting what shoppers type."""

from collections.abc import Collection, Iterator
from string import ascii_lowercase

from django.db.models import QuerySet
from django.db.models.functions import Length
from rapidfuzz import process
from rapidfuzz.distance import OSA

from comparator.analysis.models import SearchWord

MAX_COMPLETIONS = 20
MAX_GUESSES = 6
SHORTEST_COMPLETED = 3
CORRECTED_LENGTHS = range(4, 25)
SHORTEST_WITH_TWO_SLIPS = 6
ALPHABETS = (ascii_lowercase, "αβγδεζηθικλμνξοπρστυφχψω", "абвгдежзиклмнопрстуфхцчшщъыьэюяіє")


def known(words: Collection[str]) -> set[str]:
    return set(SearchWord.objects.filter(pk__in=words).values_list("pk", flat=True))


def completions(start: str) -> list[str]:
    # A range can use the primary key on both databases; LIKE cannot on SQLite.
    following = SearchWord.objects.filter(pk__gte=start).order_by("pk").values_list("pk", flat=True)
    return [word for word in following[:MAX_COMPLETIONS] if word.startswith(start)]


def halves(word: str) -> list[tuple[str, str]]:
    """Every way to cut a word of letters in two."""
    return [(word[:cut], word[cut:]) for cut in range(1, len(word) - 1)] if word.isalpha() else []


def guesses(word: str) -> Iterator[list[str]]:
    """What a word that no product has may stand for, in groups, the likeliest group first.

    A word with a digit gets none: a model code one character away is another product.
    """
    if not word.isalpha() or len(word) < SHORTEST_COMPLETED:
        return
    longer = sorted(filter(str.isalpha, completions(word)), key=len)[:MAX_GUESSES]
    if len(word) not in CORRECTED_LENGTHS:
        yield longer
        return
    slips = _slips(word)
    yield [*slips[1], *known({word.replace("f", "ph")} - {word}), *longer]
    parts = known({half for pair in halves(word) for half in pair if len(half) > 1})
    yield [" ".join(pair) for pair in halves(word) if parts.issuperset(pair)][:MAX_GUESSES]
    if len(word) >= SHORTEST_WITH_TWO_SLIPS:
        yield slips[2]


def _slips(word: str) -> dict[int, list[str]]:
    """Known words by their distance. The first letter is wrong only if nothing else is."""
    letters = next((alphabet for alphabet in ALPHABETS if word[0] in alphabet), word)
    other_starts = {letter + rest for letter in letters for rest in (word, word[1:])}
    other_starts |= {word[1:], word[1] + word[0] + word[2:]}
    candidates = [*_with_same_start(word), *sorted(known(other_starts))]
    near = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=2, limit=None)
    words = [(other, slips) for other, slips, _ in near if other.isalpha()]
    return {n: [other for other, slips in words if slips == n][:MAX_GUESSES] for n in (1, 2)}


def _with_same_start(word: str) -> QuerySet[SearchWord, str]:
    starting = SearchWord.objects.filter(pk__gte=word[0], pk__lt=chr(ord(word[0]) + 1))
    measured = starting.filter(is_alphabetic=True).alias(length=Length("pk"))
    alike = measured.filter(length__gte=len(word) - 2, length__lte=len(word) + 2)
    return alike.values_list("pk", flat=True)
