"""The rest of what a product page shows: category path, rating, picture, description."""

import re
from itertools import islice

from lxml.html import HtmlElement

from extraction.flow import plain
from extraction.reading.layout import ELSEWHERE, Layout
from extraction.reading.names import likeness
from extraction.reading.shop_name import is_headed_by_shop
from extraction.words import exact_labels, labels, name_words, rating_in_text, read_rating

_REVIEW_COUNT = re.compile(
    r"(?<![\d.,])(\d{1,3}(?:[.,]\d{3})*|\d{1,7})\)?\s([^\W\d]+(?: [^\W\d]+)?)"
)
_COUNT_AFTER_WORD = re.compile(r"([^\W\d]+)\s?(?:\(|:(?=\s?\d+$))\s?(\d{1,7})\s?(?:\)|$)")
_MAY_BE_RATING = re.compile(r"[\s/]5(?![\d,.]\d)|★|:\s?[1-5](?:[.,]\d\d?)?$")
_CAPTION = re.compile(r"([^\W\d][\w ]{4,15}?)\s?:\s?")
_RATING_WORDS = frozenset(["rating", "ratings", "stars", "star", "rate", "score"])
_BESIDE_TITLE, _REACH = 100, 700
_LONGEST_DESCRIPTION = 2_000


def shown_rating(layout: Layout) -> tuple[float | None, int | None, str]:
    """The rating and the number of reviews beside the title, and the text that says so."""
    rating, count, source = None, None, ""
    for position, line in layout.lines(layout.title_start - 100, layout.title_end + _REACH):
        if len(line) > 120:
            continue
        stated = _review_count(line) if labels(line) & {"reviews", "no_reviews"} else None
        if "shop_reviews" in labels(line):
            continue
        if (stated is None and not _MAY_BE_RATING.search(line)) or not layout.is_own(position):
            continue
        is_apart = layout.distance(position) > _BESIDE_TITLE
        if is_apart and is_headed_by_shop(layout.page, layout.flow.element_at(position)):
            break
        if count is None and stated is not None:
            count, source = stated, plain(line)
        if rating is None and count != 0:
            rating = _rating_around(layout, layout.flow.element_at(position), stated is not None)
            rating = rating or (rating_in_text(plain(line)) if "rating" in labels(line) else None)
    return rating, count, source


def _review_count(line: str) -> int | None:
    if "no_reviews" in labels(line):
        return 0
    for match in _REVIEW_COUNT.finditer(line):
        if "reviews" in exact_labels(match[2]) | exact_labels(match[2].split()[0]):
            return int(re.sub("[.,]", "", match[1]))
    after = _COUNT_AFTER_WORD.search(line)
    return int(after[2]) if after and "reviews" in exact_labels(after[1]) else None


def _rating_around(layout: Layout, element: HtmlElement, counts_reviews: bool) -> float | None:
    for holder in [element, *islice(element.iterancestors(), 2)]:
        if layout.flow.length(holder) > 150:
            break
        is_rating = counts_reviews or name_words(holder) & _RATING_WORDS
        if is_rating and (rating := read_rating(holder)):
            return rating
    return None


def linked_categories(layout: Layout) -> list[str]:
    """The links in a line such as "Categories: Tea, Gifts" soon after the title."""
    for position, line in layout.lines(layout.title_end, layout.title_end + 3 * _REACH):
        for label in _CAPTION.finditer(line):
            if "category" in exact_labels(label[1]) and layout.is_own(position):
                link = layout.flow.element_at(position + label.end())
                links = [link, *link.itersiblings("a")] if link.tag == "a" else []
                return [layout.flow.text_of(each, 100) for each in links]
    return []


def shown_image(layout: Layout) -> str | None:
    """The picture that is described like the product, or else the first one in the title's box."""
    if layout.title is None:
        return None
    for holder in islice(layout.title.iterancestors(), 6):
        pictures = [
            picture
            for picture in islice(holder.iter("img"), 20)
            if not re.search(r"logo|icon|\.svg|\.gif", picture.get("src", ""), re.IGNORECASE)
            and layout.zones(picture).isdisjoint(ELSEWHERE)
        ]
        pictures.sort(key=lambda picture: likeness(picture.get("alt", ""), layout.name) < 0.5)
        for picture in pictures:
            if address := layout.page.absolute(picture.get("data-src") or picture.get("src", "")):
                return address
    return None


def shown_description(layout: Layout) -> str | None:
    for element in islice(layout.page.root.iter("div", "section", "p"), 3_000):
        names = f"{element.get('class')} {element.get('id')}"
        if "escription" not in names or layout.flow.length(element) < 30:
            continue
        if layout.zones_at(layout.flow.span(element)[0]).isdisjoint(ELSEWHERE):
            return layout.flow.text_of(element, _LONGEST_DESCRIPTION)
    return layout.page.meta.get("description")
