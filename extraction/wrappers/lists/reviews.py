"""Reading a list's records as reviews, without their authors' names."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt

from lxml.html import HtmlElement

from extraction.flow import LINE_BREAK, plain
from extraction.money import Locale
from extraction.page import Page
from extraction.reading import markup
from extraction.values import Review
from extraction.words import labels, name_words
from extraction.words.styling import lineage
from extraction.wrappers.lists.dates import read_date
from extraction.wrappers.lists.places import Path, path_to
from extraction.wrappers.lists.ratings import Rating, filled_star_look, review_rating, scaled
from extraction.wrappers.lists.records import Record, Slots, fixed_texts

_AUTHOR_WORDS = frozenset(["author", "reviewer", "username", "nickname", "name", "byline", "fn"])
_REPLY_WORDS = frozenset(["reply", "replies", "response", "answer", "children"])
_BODY_WORDS = frozenset(["text", "body", "content", "comment", "description", "reviewBody"])
_TITLE_TAGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6", "b", "strong", "a", "th", "cite"])
_FORMATTING_TAGS = frozenset(["b", "i", "em", "strong", "u", "a", "span", "mark", "q"])
_SHOP_TYPES = frozenset(["organization", "store", "onlinestore", "localbusiness", "website"])
_SIGNATURE = re.compile(r"(?<=[.!?\"”)])\s*[-–—~]+\s*(?:[A-ZÀ-Þ][\w'.-]*,?\s?){1,3}$")
_LONGEST_BYLINE = 90
_LONGEST_AUTHOR = 40
_VOTERS = 20


def learn_slots(records: Sequence[Record], locale: Locale) -> Slots:
    """The text's slot is the one with the most prose that differs from record to record."""
    fixed = fixed_texts(records) - {name for record in records for name in _authors(record)}
    main, is_prose = _wordiest_slot(records, fixed)
    if not is_prose:
        # The same words from every reviewer are still their text; their names are not.
        fixed = frozenset(text for text in fixed if not _is_sentence(text))
        main, _ = _wordiest_slot(records, fixed)
    return Slots(main, fixed, filled_star_look(records))


def read_review(record: Record, slots: Slots, locale: Locale) -> Review | None:
    text = next(filter(None, (_text_at(record, path, slots.fixed) for path in slots.main)), "")
    if not text and (prose := _prose_by_slot(record, slots.fixed)):
        # A short review may have markup of its own, but a name must not be taken for one.
        path = max(prose, key=lambda path: prose[path][1])
        text = _text_at(record, path, slots.fixed) if _is_sentence(prose[path][0]) else ""
    text = without_names(text, _authors(record))
    rating = review_rating(record, slots.star)
    return review_of(text, rating, record_date(record, locale)) if text else None


def marked_up_reviews(page: Page) -> list[Review]:
    """The schema.org reviews that are not about the shop."""
    found = []
    for _, items in markup.page_items(page):
        shops = [item for item in items if markup.types(item) & _SHOP_TYPES]
        of_shop = {id(review) for shop in shops for review in markup.children(shop, "review")}
        for item in items:
            subjects = map(markup.types, markup.children(item, "itemreviewed"))
            is_foreign = id(item) in of_shop or any(kinds & _SHOP_TYPES for kinds in subjects)
            if "review" in markup.types(item) and not is_foreign:
                found.append(_marked_up_review(item))
    return list(dict.fromkeys(review for review in found if review.text))


def record_date(record: Record, locale: Locale) -> datetime.date | None:
    stated = record.element.xpath(".//@datetime | .//*[@itemprop='datePublished']/@content")
    printed = (line for _, line in record.lines() if len(line) < _LONGEST_BYLINE)
    dates = (read_date(text, locale.territory == "US") for text in (*stated, *printed))
    return next(filter(None, dates), None)


def _marked_up_review(item: markup.Item) -> Review:
    text = markup.text(item, "reviewbody", "description") or ""
    scores = next(iter(markup.children(item, "reviewrating")), item)
    rating = scaled(markup.text(scores, "ratingvalue"), markup.text(scores, "bestrating"))
    day = read_date(markup.text(item, "datepublished", "datecreated") or "")
    return review_of(without_names(text, filter(None, [markup.text(item, "author")])), rating, day)


def review_of(text: str, rating: Rating | None, day: datetime.date | None) -> Review:
    if rating is None:
        return Review(text, date=day)
    return Review(text, float(rating[0]), float(rating[1]), day)


def _wordiest_slot(
    records: Sequence[Record], fixed: frozenset[str]
) -> tuple[tuple[Path, ...], bool]:
    """The slot, if there is any, and whether a sentence stands in it."""
    scores: dict[Path, dict[str, float]] = defaultdict(dict)
    for record in records[:_VOTERS]:
        for path, (text, score) in _prose_by_slot(record, fixed).items():
            scores[path][text] = score
    if not scores:
        return (), False
    best = max(scores, key=lambda path: sum(scores[path].values()))
    return (best,), any(map(_is_sentence, scores[best]))


def _prose_by_slot(record: Record, fixed: frozenset[str]) -> dict[Path, tuple[str, float]]:
    """Each slot's text, with a score for how much it looks like a review's."""
    runs: dict[Path, list[str]] = defaultdict(list)
    weights: dict[Path, float] = {}
    for owner, run in record.runs():
        if plain(run) not in fixed and (weight := _weight(record, owner)):
            path = path_to(owner, record.element)
            runs[path].append(run)
            weights[path] = weight
    texts = {path: plain(" ".join(own)) for path, own in runs.items()}
    return {
        path: (text, sqrt(len(text)) * weights[path] * (1 if _is_sentence(text) else 0.3))
        for path, text in texts.items()
        if any(map(str.isalpha, text)) and not _is_byline(text)
    }


def _weight(record: Record, owner: HtmlElement) -> float:
    weight = 1.3 if owner.tag in ("p", "blockquote", "q") else 1.0
    if _is_author(record, owner) or _is_reply(record, owner):
        return 0.0
    if owner.tag in ("button", "label", "option", "time"):
        return 0.0
    near = lineage(owner, 0 if owner is record.element else 1)
    words = {word for each in near for word in (*name_words(each), each.get("itemprop"))}
    if "title" in words or any(each.tag in _TITLE_TAGS for each in near):
        weight *= 0.4
    return weight * (1.5 if words & _BODY_WORDS else 1) * (0.5 if record.hides(owner) else 1)


def _text_at(record: Record, path: Path, fixed: frozenset[str]) -> str:
    runs = []
    bodies = {each for each in set(record.flow.owners) if path_to(each, record.element) == path}
    for owner, run in record.runs():
        if owner in bodies or _is_emphasis(record, owner, bodies):
            runs.append("" if plain(run) in fixed or _is_reply(record, owner) else run)
        else:
            runs.append(LINE_BREAK)
    lines = [line for line in map(plain, "".join(runs).split(LINE_BREAK)) if line]
    return " ".join(line for line in lines if not _is_byline(line))


def _is_emphasis(record: Record, element: HtmlElement, bodies: set[HtmlElement]) -> bool:
    """Whether this is part of the text around it. At the text's edge it is a name or a button."""
    body = element.getparent()
    if body not in bodies or element.tag not in _FORMATTING_TAGS or _is_author(record, element):
        return False
    (start, end), (first, last) = record.flow.span(element), record.flow.span(body)
    return first < start and (end < last or end - start > _LONGEST_BYLINE)


def _is_sentence(text: str) -> bool:
    words = text.split()
    return sum(word.islower() for word in words) > 2 or text.endswith(("!", "。")) or len(text) > 60


def _is_byline(text: str) -> bool:
    return len(text) < _LONGEST_BYLINE and not text.endswith((".", "!")) and bool(read_date(text))


def _is_author(record: Record, element: HtmlElement) -> bool:
    return any(
        record.flow.length(holder) < _LONGEST_BYLINE
        and (holder.get("itemprop") == "author" or not name_words(holder).isdisjoint(_AUTHOR_WORDS))
        for holder in record.holders(element)
    )


def _is_reply(record: Record, element: HtmlElement) -> bool:
    return any(
        not name_words(holder).isdisjoint(_REPLY_WORDS)
        or (len(holder) > 1 and "reply" in labels(record.flow.text_of(holder[0], 40)))
        for holder in record.holders(element)
        if record.flow.span(holder)[0]
    )


def _authors(record: Record) -> Iterator[str]:
    for owner, run in record.runs():
        if len(run) < _LONGEST_AUTHOR and _is_author(record, owner):
            yield plain(run)


def without_names(text: str, authors: Iterable[str]) -> str:
    """A one-word name may be a common word too, so it goes only where it signs the text."""
    for author in authors:
        if author[:1].isupper() and " " in author:
            text = text.replace(author, "")
        text = re.sub(rf"^{re.escape(author)}\s?:|(?<=[\W])\s*{re.escape(author)}\.?$", "", text)
    return plain(_SIGNATURE.sub("", text)).rstrip("-–—~ ")
