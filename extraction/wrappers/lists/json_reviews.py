"""Reviews that a shop serves as JSON, for its page's script to draw."""

import datetime
import html
import json
import re
from typing import NamedTuple

from extraction.reading.markup import Item, children, nested_items, text
from extraction.values import Review
from extraction.wrappers.lists.dates import read_date
from extraction.wrappers.lists.ratings import scaled
from extraction.wrappers.lists.reviews import review_of, without_names

_TEXT_KEY = re.compile(r"(?:review_?)?(?:text|body|content|comments?|message)|review|description")
_SCORE_KEY = re.compile(r"(?:overall_?|review_?|star_?)?(?:rating|score|stars)(?:_?value)?")
_BEST_KEY = re.compile(r"(?:best|max)_?(?:rating|score)|rating_?range")
_DATE_KEY = re.compile(r"date.*|.*date|(?:created|published|submitted|submission).*")
_AUTHOR_KEY = re.compile(r"(?:author|reviewer|user|customer|nick|display)_?(?:name|nickname)?|name")
_NEXT_KEY = re.compile(r"next(?:_?page)?(?:_?(?:url|link))?")
_HTML = re.compile(r"\s*<(?:div|li|ul|ol|article|section)\b")
_MOST_REVIEWS = 1_000


class ServedReviews(NamedTuple):
    reviews: list[Review]
    html: str  # of reviews that come ready drawn
    next_url: str | None  # as written


def read_json_reviews(body: bytes) -> ServedReviews | None:
    """Every object that has both a text and a score. None if the body is not JSON."""
    try:
        items = nested_items(json.loads(body, parse_float=str))
    except (ValueError, RecursionError):
        return None
    reviews = dict.fromkeys(filter(None, map(_review, items)))
    strings = (value for item in items for value in item.values() if isinstance(value, str))
    drawn = "" if reviews else max(filter(_HTML.match, strings), key=len, default="")
    following = (item[key] for item in items for key in filter(_NEXT_KEY.fullmatch, item))
    urls = (url for url in following if isinstance(url, str) and re.search(r"[/?]", url))
    next_url = next(map(html.unescape, urls), None)
    return ServedReviews(list(reviews)[:_MOST_REVIEWS], drawn, next_url)


def _review(item: Item) -> Review | None:
    words = _field(item, _TEXT_KEY)
    scores = next((each for key in _keys(item, _SCORE_KEY) for each in children(item, key)), item)
    score = _field(scores, _SCORE_KEY) or (text(scores, "value") if scores is not item else None)
    rating = scaled(score, _field(scores, _BEST_KEY))
    if not (words and rating) or "price" in item:  # a product has a text and a score too
        return None
    words = without_names(words, filter(None, [_field(item, _AUTHOR_KEY)]))
    return review_of(words, rating, _day(item)) if words else None


def _day(item: Item) -> datetime.date | None:
    stated = (text(item, key) or "" for key in _keys(item, _DATE_KEY))
    return next(filter(None, map(read_date, stated)), None)


def _field(item: Item, names: re.Pattern[str]) -> str | None:
    return text(item, *_keys(item, names))


def _keys(item: Item, names: re.Pattern[str]) -> list[str]:
    return list(filter(names.fullmatch, item))
