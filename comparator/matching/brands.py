"""Finding brands in titles, for the shops that state none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from comparator.matching.common_words import KIND_FIRST, LETTERS, NAME, kind_of, read_formats
from comparator.matching.records import Record
from extraction.titles import terms
from extraction.titles.words import compact, fold

LONGEST_BRAND = 3  # words
MAX_BRAND_LENGTH = 100
LEADING_SHARE = 0.8  # of a word's titles that it opens, if it is a brand
FEWEST_LINES = 3  # that follow a phrase, to show that it is a longer brand and not one product
KIND_FIRST_SHARE = 0.1  # of a shop's titles, from which it is taken to put the kind of goods first

_WORD = re.compile(r"[^\s,;:()|/]+")
_Title = list[tuple[str, str]]  # each word, compact and as written


def learn_brands(records: Sequence[Record]) -> dict[str, str]:
    """The brands that shops state and those that open titles, by their compact spelling."""
    unbranded = defaultdict(list)
    for record in records:
        if not record.brand:
            unbranded[record.shop].append(record.name)
    titles = [
        _words(name)
        for names in unbranded.values()
        if _opens_with_brands(names)
        for name in dict.fromkeys(names) if not read_formats(fold(name)).get("binding")
    ]  # fmt: skip
    stated = Counter(record.brand for record in records if record.brand)
    brands = [*_opening_phrases(titles), *(brand for brand, _ in stated.most_common()[::-1])]
    return {key: brand for brand in brands if _may_be_brand(key := compact(fold(brand)))}


def brand_keys(title: str) -> list[str]:
    """The phrases that may be the title's brand: the earliest first, and then the longest."""
    keys = [key for key, _ in _words(terms.FOR.split(fold(title), maxsplit=1)[0])]
    ends = range(LONGEST_BRAND, 0, -1)
    return ["".join(keys[start : start + n]) for start in range(len(keys)) for n in ends]


def brand_in(title: str, brands: Mapping[str, str]) -> str:
    return next((brands[key] for key in brand_keys(title) if key in brands), "")


def _words(title: str) -> _Title:
    found = ((compact(fold(word)), word) for word in _WORD.findall(title))
    return [(key, word) for key, word in found if key or word == "&"]


def _may_be_brand(key: str) -> bool:
    return 1 < len(key) <= MAX_BRAND_LENGTH and not key.isdigit() and _is_name(key)


def _is_name(key: str) -> bool:
    return not key or ((kind_of(key) in (NAME, LETTERS) or not key.isalpha()) and not key.isdigit())


def _opens_with_brands(names: list[str]) -> bool:
    """English and German titles do. Most other languages open with what the goods are."""
    others = sum(bool(KIND_FIRST.search(fold(name))) for name in names)
    return others <= KIND_FIRST_SHARE * len(names)


def _opening_phrases(titles: list[_Title]) -> Iterator[str]:
    anywhere = Counter(key for title in titles for key in dict(title))
    opened = defaultdict(list)
    for title in filter(None, titles):
        opened[title[0][0]].append(title)
    for key, own in opened.items():
        is_plain = key[:1].isalpha() and not terms.split_colours(key)[0]
        if is_plain and len(own) > 1 and len(own) >= LEADING_SHARE * anywhere[key]:
            spellings = (" ".join(word for _, word in title[: _length(own)]) for title in own)
            yield max(spellings, key=lambda text: (not text.isupper(), not text.islower()))


def _length(titles: list[_Title]) -> int:
    """How many words the brand of these titles has, given that they open alike."""
    for length in range(LONGEST_BRAND, 1, -1):
        openings = {tuple(key for key, _ in title[:length]) for title in titles}
        lines = {title[length][0] for title in titles if len(title) > length}
        opening = min(openings)
        is_shared = len(openings) == 1 and len(opening) == length and all(map(_is_name, opening))
        is_unfinished = len(opening) == length and len(opening[-2]) <= 2  # "Dr Oetker", "A & B"
        if is_shared and opening[-1].isalpha() and (len(lines) >= FEWEST_LINES or is_unfinished):
            return length
    return 1
