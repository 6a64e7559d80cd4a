"""Aligning two titles: for each word of one, how well the other explains it."""

from functools import lru_cache

from rapidfuzz.distance import OSA, LCSseq, Prefix

from comparator.matching.profiles import Profile

# How well a word is explained. Up to HINTED, it is left over.
MISSING, HINTED, ALIKE, SAME = range(4)

_NEGATIONS = ("out", "less", "free", "frei", "los")  # endings that turn a word round
_CONSONANTS = frozenset("bcdfghjklmnpqrstvwxyz")

Grades = list[int]  # one for each of a profile's words


def align(one: Profile, other: Profile) -> tuple[Grades, Grades]:
    ours, our_rest = _look_up(one, other)
    theirs, their_rest = _look_up(other, one)
    for at, word in our_rest:
        for other_at, rival in their_rest:
            if word[0] == rival[0] or word[-2:] == rival[-2:]:
                grade = _likeness(word, rival)
                ours[at], theirs[other_at] = max(ours[at], grade), max(theirs[other_at], grade)
    _explain_initials(our_rest, ours, other, theirs)
    _explain_initials(their_rest, theirs, one, ours)
    return ours, theirs


def leftovers(one: Profile, other: Profile) -> tuple[list[str], list[str]]:
    """The words that only the first title has, and those that only the second has."""
    first, second = (
        list(dict.fromkeys(w for w, grade in zip(p.words, grades, strict=True) if grade <= HINTED))
        for p, grades in zip((one, other), align(one, other), strict=True)
    )
    return first, second


def _look_up(one: Profile, other: Profile) -> tuple[Grades, list[tuple[int, str]]]:
    """Grades by spelling alone, and the words that another spelling may yet explain."""
    grades, rest = [], []
    for at, word in enumerate(one.words):
        if word in other.said or (word in other.compact and _is_respaced(one, at, other)):
            grades.append(SAME)
            continue
        if word in other.details:
            grades.append(ALIKE)
        elif len(word) > 3 and (word in other.compact or word in other.description):
            grades.append(HINTED)
        else:
            grades.append(MISSING)
        if not word[0].isdigit():
            rest.append((at, word))
    return grades, rest


def _is_respaced(one: Profile, at: int, other: Profile) -> bool:
    """Whether the other title has the word run together with a neighbour, or cut in two."""
    word, before, after = one.words[at], one.words[at - 1 : at], one.words[at + 1 : at + 2]
    if (before and before[0] + word in other.said) or (after and word + after[0] in other.said):
        return True
    return not word[0].isdigit() and any(
        word[:cut] in other.said and word[cut:] in other.said for cut in range(1, len(word))
    )


@lru_cache(maxsize=100_000)
def _likeness(word: str, rival: str) -> int:
    short, long = sorted((word, rival), key=len)
    shared = Prefix.similarity(short, long)
    if shared == len(short):
        return ALIKE if shared >= 3 and long[shared:] not in _NEGATIONS else HINTED
    if len(long) >= 5 and shared == len(long) - 1 and {short[-1], long[-1]} <= _CONSONANTS:
        return HINTED  # inflection changes a last vowel, but QWERTY is not QWERTZ
    if len(short) >= 4 and OSA.distance(short, long) <= (2 if len(short) >= 8 else 1):
        return ALIKE if len(long) >= 5 and shared else HINTED
    if shared >= max(4, len(short) - 2, len(long) - 3):
        return ALIKE
    is_contraction = shared and LCSseq.similarity(short, long) == len(short)
    return HINTED if is_contraction or shared >= 4 or long.endswith(short[-5:]) else MISSING


def _explain_initials(
    rest: list[tuple[int, str]], grades: Grades, other: Profile, theirs: Grades
) -> None:
    """Raises the grades of "EDT" and of "eau de toilette"."""
    for at, word in rest:
        if len(word) > 1 and (start := other.initials.find(word)) >= 0:
            grade = ALIKE if len(word) > 2 else HINTED
            grades[at] = max(grades[at], grade)
            for other_at in range(start, start + len(word)):
                theirs[other_at] = max(theirs[other_at], grade)
