"""What one title says and the other does not, forgiving spelling and spacing."""

from rapidfuzz import fuzz

from comparator.matching.profiles import Profile
from extraction.titles import terms
from extraction.titles.words import has_digit

MISSPELT_FROM = 75  # per cent alike


def own_pieces(one: Profile, other: Profile) -> list[str]:
    """What only this title says, apart from spelling, spacing and little words."""
    theirs = {terms.OTHER_SPELLINGS.get(piece, piece) for piece in other.pieces}
    return [
        piece
        for piece in dict.fromkeys(one.pieces)
        if terms.OTHER_SPELLINGS.get(piece, piece) not in theirs
        and piece not in terms.LITTLE_WORDS
        and not (len(piece) > 2 and has_word(other, piece))
    ]


def has_word(profile: Profile, word: str) -> bool:
    if has_digit(word):
        return word in profile.numbers
    return word in profile.compact or any(
        fuzz.ratio(word, piece) >= MISSPELT_FROM for piece in profile.pieces
    )
