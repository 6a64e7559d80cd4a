"""Reading a star rating, however it is drawn."""

import re
from itertools import islice

from lxml.html import HtmlElement

from extraction.words.styling import name_words
from extraction.words.vocabulary import exact_labels, labels

_SCORE = r"(?<![\d.,/])(\d{1,3}(?:[.,]\d{1,4})?)"
_SCORE_OF_BEST = re.compile(
    _SCORE + r" ?(/|[^\W\d]{1,5}(?: [^\W\d]{2})?) ?(5|10|100)(?:[.,]0)?(?![\d/])"
)
_SCORE_IN_STARS = re.compile(_SCORE + r" ?(?:star|stern|étoile|estre|stell|ster|gwiazd)", re.I)
_SCORE_AFTER_LABEL = re.compile(r"([^\d:]{4,30}): ?([1-5](?:[.,]\d\d?)?)")
_WIDTH = re.compile(r"(?<![\w-])width\s*:\s*(\d{1,3}(?:\.\d+)?)%", re.IGNORECASE)
_TEXT_ATTRIBUTES = ("aria-label", "title", "alt")
_SCORE_ATTRIBUTES = ("data-rating", "data-score", "data-average-rating")
_NUMBER_WORDS = ("one", "two", "three", "four", "five")
# As in "rating-4", "stars_45" and "stars_4_5.gif".
_NAMED_SCORE = re.compile(r"(?:rating|rated|stars?)[-_]{0,2}([1-5])(?:[-_.]?([05]))?(?![\da-z])")
_EMPTY_WORDS = frozenset(["o", "empty", "off", "outline", "border", "far", "inactive", "grey"])
_MOST_PARTS = 40
_BEST = 5


def printed_rating(text: str) -> tuple[float, int] | None:
    """The score and the best score in a text such as "4,7 von 5", "9/10", "4 stars" or "★★★★☆"."""
    for match in _SCORE_OF_BEST.finditer(text):
        if "out_of" in exact_labels(match[2]):
            return _checked(match[1], int(match[3]))
    if stars := _SCORE_IN_STARS.search(text):
        return _checked(stars[1], _BEST)
    labelled = _SCORE_AFTER_LABEL.fullmatch(text)
    # A whole number is also an "energy rating" or an "age rating", so its label must be exact.
    if labelled and "rating" in (exact_labels if labelled[2].isdigit() else labels)(labelled[1]):
        return _checked(labelled[2], _BEST)
    if "★" in text and text.count("★") + text.count("☆") == _BEST:
        return float(text.count("★")), _BEST
    return None


def rating_in_text(text: str) -> float | None:
    """The printed rating, out of 5."""
    return _out_of_five(printed_rating(text))


def read_rating(element: HtmlElement) -> float | None:
    """The rating out of 5 that an element shows as text, as a bar's width or as star icons."""
    parts = list(islice(element.iter("*"), _MOST_PARTS))
    texts = [" ".join(" ".join(islice(element.itertext(), _MOST_PARTS)).split())]
    texts += [text for part in parts for name in _TEXT_ATTRIBUTES if (text := part.get(name))]
    # Five icons titled "1 star" to "5 stars" are a form to vote with, not a rating.
    stated = [rating for text in texts if (rating := rating_in_text(text[:200]))]
    if stated:
        return stated[0] if len(set(stated)) < _BEST else None
    for part in parts:
        for name in _SCORE_ATTRIBUTES:
            if re.fullmatch(_SCORE, score := part.get(name, "")):
                return _out_of_five(_checked(score, _BEST))
        if width := _WIDTH.search(part.get("style", "")):
            return _out_of_five(_checked(width[1], 100))
    return _named_score(parts) or _count_icons(parts)


def _named_score(parts: list[HtmlElement]) -> float | None:
    """The one score that class names or a picture's file name give. Icons are often numbered."""
    scores = set()
    for part in parts:
        names = f"{part.get('class', '')} {part.get('src', '').rpartition('/')[2]}"[:300].lower()
        scores |= {float(f"{whole}.{half or 0}") for whole, half in _NAMED_SCORE.findall(names)}
        if name_words(part) & {"star", "stars", "rating"}:
            spelled = set(names.split()).intersection(_NUMBER_WORDS)
            scores |= {_NUMBER_WORDS.index(word) + 1.0 for word in spelled}
    return scores.pop() if len(scores) == 1 and max(scores) <= _BEST else None


def _count_icons(parts: list[HtmlElement]) -> float | None:
    icons = [names for part in parts if not len(part) and "star" in (names := name_words(part))]
    filled = [names for names in icons if "half" in names or not names & _EMPTY_WORDS]
    if not filled or len(filled) > _BEST:
        return None
    # One icon alone is decoration, and icons of several looks that all seem filled are unreadable.
    total = sum(0.5 if "half" in names else 1.0 for names in filled)
    whole_looks = {names for names in filled if "half" not in names}
    return total if len(icons) > 1 and len(whole_looks) <= 1 else None


def _checked(printed: str, best: int) -> tuple[float, int] | None:
    score = float(printed.replace(",", "."))
    return (score, best) if 0 < score <= best else None


def _out_of_five(rating: tuple[float, int] | None) -> float | None:
    return round(rating[0] * _BEST / rating[1], 2) if rating else None
