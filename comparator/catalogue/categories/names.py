"""Shops' names for categories: which mean the same, which mean nothing, and how to show them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from comparator.catalogue.categories.words import namesakes, phrases, synonyms
from extraction.titles.words import fold, words

NameKey = frozenset[str]

_FILLERS = {"and", "the", "all", "s", "for", "und", "et", "y", "e", "en", "i"}
_AUDIENCES = {"men", "women", "kid", "boy", "girl", "baby", "dog", "cat"}
_LITTLE_WORDS = {"and", "or", "for", "of", "the", "with", "in", "und", "für", "de", "et", "y"}
_POSSESSIVES = {"mens": "men's", "womens": "women's", "childrens": "children's"}
_SLUG = re.compile(r"[^\WA-Z]+(?:[-_][^\WA-Z]+)+")
_LETTER_AND_HYPHEN = re.compile(r"\b([^\W\d]) (?=[^\W\d]{3})(?<![aeyosи] )")
_SURROUNDINGS = re.compile(
    r"^[^\w(\"“]+|^(?:shop |view |browse )all (?=\w)|\s*\(\d+\)$|[\s!:*>»|/-]+$", re.IGNORECASE
)
_LIST = re.compile(r"[,&/+]|\s(?:and|und|et|y|e|en)\s", re.IGNORECASE)
_ACRONYM = re.compile(r"(tv|pc|dvd|cd|diy|usb|led|bbq|gps|ssd|uk|dj)(s?)")


def _plain(text: str) -> str:
    """In the singular, near enough for both spellings to meet."""
    singular = (
        re.sub(r"(?<=ss|sh|ch)es$|(?<!s)s$", "", re.sub("ies$", "y", w)) for w in words(fold(text))
    )
    return " ".join(word for word in singular if word and word not in _FILLERS)


_MEANINGS = {_plain(term): kind for term, kind in synonyms().items()}
_NAMESAKES = {frozenset(_plain(other).split()): name for other, name in namesakes().items()}
_SYNONYM = re.compile(rf"\b(?:{'|'.join(sorted(_MEANINGS, key=len, reverse=True))})\b")


@lru_cache(maxsize=50_000)
def name_key(name: str) -> NameKey:
    """Equal for "TVs" and "Televisions", and for "Audio & Video" and "Video and audio"."""
    plain = _plain(_SURROUNDINGS.sub("", name))
    plain = _plain(_NAMESAKES.get(frozenset(plain.split()), "")) or plain
    return frozenset(_SYNONYM.sub(lambda found: _MEANINGS[found[0]], plain).split())


_SHELF_WORDS = frozenset().union(*map(name_key, phrases("shelves")))
_SHELF_NAMES = set(map(name_key, phrases("shelf_names")))
_DEPENDENT = set(map(name_key, phrases("dependent")))


def meaningful(names: Iterable[str]) -> list[str]:
    return [name for name in names if not _is_shelf(name_key(name))]


def _is_shelf(key: NameKey) -> bool:
    is_tops = key == {"top"}  # clothes, unlike top picks
    said = {word for word in key if not word.isdigit()}
    return key in _SHELF_NAMES or (said <= _SHELF_WORDS and not is_tops)


def readable(name: str) -> str:
    """`Women's Fragrance` for `womens-fragrance`. A name in mixed case keeps its spelling."""
    name = _SURROUNDINGS.sub("", name) or name
    if _SLUG.fullmatch(name):
        name = _LETTER_AND_HYPHEN.sub(r"\1-", re.sub("[-_]", " ", name))
    if not (name.islower() or name.isupper()):
        return name
    cased = " ".join(map(_cased, name.lower().split()))
    return cased[0].upper() + cased[1:]


def _cased(word: str) -> str:
    if acronym := _ACRONYM.fullmatch(word):
        return acronym[1].upper() + acronym[2]
    if word in _LITTLE_WORDS:
        return word
    return "-".join(part.capitalize() for part in _POSSESSIVES.get(word, word).split("-"))


def is_list(name: str) -> bool:
    """Whether a name has several kinds of goods, as `Tea & Coffee` has."""
    return bool(_LIST.search(name))


def is_narrower(name: str, than: str) -> bool:
    """`Kitchen Appliances` is narrower than `Kitchen`, but `Home & Kitchen` is not."""
    return name_key(than) < name_key(name) and not is_list(name)


def stands_alone(name: str) -> bool:
    return name_key(name) not in _DEPENDENT


def audience(names: Iterable[str]) -> set[str]:
    """Whom a path is for: "Men > Shoes" is not "Women > Shoes"."""
    return {word for name in names for word in name_key(name)} & _AUDIENCES
