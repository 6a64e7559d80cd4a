"""A record's rating as printed: a score and the best score."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from extraction.words import name_words, printed_rating, read_rating
from extraction.wrappers.lists.records import Record

Rating = tuple[float, float]

_STARS = 5
_RATING_WORDS = frozenset(["star", "stars", "rating", "ratings", "score", "rate", "note"])
_MARKED = etree.XPath(
    """descendant::*/@class[contains(., 'tar') or contains(., 'ating') or contains(., 'core')]
    | descendant::*/@data-rating | descendant::*/@data-score"""
)
_CAPTIONS = etree.XPath(
    """(descendant::*/@aria-label | descendant::*/@title | descendant::img/@alt)
    [string-length() < 60]"""
)
_NUMBERED_CLASS = re.compile(r"(?:stars?|rating|rate|bubble|\br)[-_]{0,2}([1-5])(?:[-_]?([05]))?\b")
_SCORE = re.compile(r"(?:10|\d)(?:[.,]\d\d?)?")
_LONGEST_LINE = 40


def record_rating(record: Record, filled_star: str, name: str = "") -> Rating | None:
    """A name such as "5 Star Kettle" is no rating, so texts that are part of it are passed over."""
    captions = {rating for text in _CAPTIONS(record.element) if (rating := _stated(text, name))}
    if len(captions) == 1:
        return captions.pop()
    for element in islice(_marked(record.element), 4):
        if rating := _stated(record.flow.text_of(element, _LONGEST_LINE), name) or _drawn(element):
            return rating
    for looks in _icon_rows(record) if filled_star else ():
        if looks[0] == filled_star:
            return looks.count(filled_star), _STARS
    return None


def review_rating(record: Record, filled_star: str) -> Rating | None:
    """Reviews also print their score in microdata, in words, or as a number on its own."""
    stated = {
        part.get("itemprop"): part.get("content") or record.flow.text_of(part)
        for part in reversed(record.element.findall(".//*[@itemprop]"))
    }
    if rating := scaled(stated.get("ratingValue"), stated.get("bestRating")):
        return rating
    if rating := record_rating(record, filled_star):
        return rating
    for position, line in record.lines():
        if len(line) < _LONGEST_LINE and (rating := printed_rating(line)):
            return rating
        is_marked = not name_words(record.flow.element_at(position)).isdisjoint(_RATING_WORDS)
        if (is_marked or not line.isdigit()) and (rating := scaled(line, None)):
            return rating
    return None


def scaled(score: str | None, best: str | None) -> Rating | None:
    """A score with its scale, which if unstated is the smaller of 5 and 10 that fits."""
    if not score or not (_SCORE.fullmatch(score) or (best and score.isdecimal())):
        return None
    value = float(score.replace(",", "."))
    top = float(best) if best and best.isdecimal() else _STARS * (1 + (value > _STARS))
    return (value, top) if 0 < value <= top else None


def filled_star_look(records: Sequence[Record]) -> str:
    """With no telling class names, rows of five icons show it by how many look like the first."""
    counts: dict[str, set[int]] = defaultdict(set)
    for looks in (looks for record in records for looks in _icon_rows(record)):
        filled = looks.count(looks[0])
        if len(set(looks)) <= 2 and set(looks[:filled]) == {looks[0]}:
            counts[looks[0]].add(filled)
    return next((look for look, seen in counts.items() if len(seen) > 1), "")


def _stated(text: str, name: str) -> Rating | None:
    is_name = name and (text in name or name in text)
    return None if is_name else printed_rating(text)


def _marked(record: HtmlElement) -> Iterator[HtmlElement]:
    for attribute in _MARKED(record):
        element = attribute.getparent()
        if attribute.attrname != "class" or not name_words(element).isdisjoint(_RATING_WORDS):
            yield element


def _drawn(element: HtmlElement) -> Rating | None:
    """A rating in a class such as `stars-45`, or in a bar's width or a row of icons."""
    for part in islice(element.iter("*"), 3):
        numbered = _NUMBERED_CLASS.search(part.get("class", ""))
        # Five icons numbered one to five say nothing by their numbers.
        if numbered and part.xpath("count(../*[name() = $tag])", tag=str(part.tag)) < _STARS:
            return float(f"{numbered[1]}.{numbered[2] or 0}"), _STARS
    score = read_rating(element) or (None if len(element) else read_rating(_row_of(element)))
    return (score, _STARS) if score else None


def _row_of(icon: HtmlElement) -> HtmlElement:
    return next((each for each in islice(icon.iterancestors(), 2) if len(each) >= _STARS), icon)


def _icon_rows(record: Record) -> Iterator[list[str]]:
    """The looks of each five textless siblings of one tag."""
    for parent in record.element.iter("*"):
        if len(parent) >= _STARS:
            icons = [
                child
                for child in parent.iterchildren("span", "i", "img", "li", "svg")
                if not record.flow.length(child)
            ]
            if len(icons) == _STARS:
                yield [" ".join(map(_look, icon.iter("*"))) for icon in icons]


def _look(part: HtmlElement) -> str:
    return f"{part.tag!s}.{part.get('class', '')}{part.get('src', '')}"
