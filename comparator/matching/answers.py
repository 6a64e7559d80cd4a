"""What the admin's answers about pairs say about single words."""

from collections import Counter
from collections.abc import Iterable, Sequence

from comparator.matching.alignment import leftovers
from comparator.matching.common_words import LITTLE, NUMBER, kind_of
from comparator.matching.profiles import Profile, read_profile
from comparator.matching.records import Record

ANSWERS_NEEDED = 3
MOST_HARMLESS_WORDS = 3  # a pair that differs in more is a rewording, and teaches no word


def differing_words(first: Record, second: Record) -> tuple[str, ...]:
    """The words that only one of the titles has, folded."""
    return telling_leftovers(read_profile(first), read_profile(second))


def telling_leftovers(first: Profile, second: Profile) -> tuple[str, ...]:
    return tuple(
        word for own in leftovers(first, second) for word in own if kind_of(word) != LITTLE
    )


def verdicts(answers: Iterable[tuple[Sequence[str], bool]]) -> dict[str, bool]:
    """Whether each word is harmless, from pairs' differing words and whether they were one product.

    A "different" blames a word only if it was the only one. Mixed answers give no verdict.
    """
    harmless: Counter[str] = Counter()
    telling: Counter[str] = Counter()
    for words, is_same in answers:
        if len(words) <= (MOST_HARMLESS_WORDS if is_same else 1):
            (harmless if is_same else telling).update(w for w in words if kind_of(w) != NUMBER)
    return {
        word: word in harmless
        for word, count in (harmless + telling).items()
        if count >= ANSWERS_NEEDED and not (word in harmless and word in telling)
    }
