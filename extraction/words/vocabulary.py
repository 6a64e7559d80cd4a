"""The word lists in `languages/`, and finding their phrases in a text.

A file maps each list's name to phrases separated by commas. Letter case, accents and most
punctuation do not count, and `*` at one end of a word stands for any letters there.
All languages are searched together, since a page's declared language is often wrong.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

# Chinese and Japanese are written without spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[^\W\u3040-\u9fff]+|[\w/+%#]")
_LISTED_WORD = re.compile(r"\*?[^\W\u3040-\u9fff]+\*?|[\w/+%#]")
_FOOTNOTE_MARK = re.compile("[¹²³⁴]")
_ACCENT = re.compile("[\u0300-\u036f\u00ad]")

_LONGEST_PHRASE = 80
_LONGEST_TEXT = 400


@dataclass(slots=True)
class _Branch:
    following: dict[str, "_Branch"] = field(default_factory=dict)
    lists: frozenset[str] = frozenset()


def fold(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("ł", "l")


def phrases(name: str) -> tuple[str, ...]:
    """Every phrase of one list, folded, in all languages."""
    return tuple(_lists()[name])


def labels(text: str) -> frozenset[str]:
    """The names of the lists that have a phrase in the text's first 400 characters.

    The longest phrase wins, so "not in stock" does not also count as "in stock".
    """
    return _labels(text[:_LONGEST_TEXT])


def exact_labels(text: str) -> frozenset[str]:
    """The names of the lists that hold the whole text as one phrase, such as "Item no.:"."""
    return _exact_labels(text) if len(text) <= _LONGEST_PHRASE else frozenset()


def unlisted_words(text: str) -> list[str]:
    """The folded words of a short text that are in no phrase of any list."""
    words = _words(text[:_LONGEST_TEXT])
    listed = {index for start, end, _ in _phrases_in(words) for index in range(start, end)}
    return [word for index, word in enumerate(words) if index not in listed]


@lru_cache(maxsize=8192)
def _exact_labels(text: str) -> frozenset[str]:
    words = _words(text)
    end, lists = _longest_phrase(words, 0)
    return lists if end == len(words) else frozenset()


@lru_cache(maxsize=8192)
def _labels(text: str) -> frozenset[str]:
    return frozenset().union(*[lists for _, _, lists in _phrases_in(_words(text))])


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(_FOOTNOTE_MARK.sub("", text)))


def _phrases_in(words: list[str]) -> Iterator[tuple[int, int, frozenset[str]]]:
    end = 0
    for start, word in enumerate(words):
        if start >= end and _listed_forms(word):
            end, lists = _longest_phrase(words, start)
            yield start, end, lists


def _longest_phrase(words: list[str], start: int) -> tuple[int, frozenset[str]]:
    branches = [_tree()]
    longest: tuple[int, frozenset[str]] = (start, frozenset())
    for position in range(start, len(words)):
        forms = _listed_forms(words[position])
        branches = [
            branch.following[form]
            for branch in branches
            for form in forms
            if form in branch.following
        ]
        if not branches:
            break
        if lists := frozenset().union(*[branch.lists for branch in branches]):
            longest = (position + 1, lists)
    return longest


@lru_cache(maxsize=65536)
def _listed_forms(word: str) -> tuple[str, ...]:
    """The word itself, and the patterns that it fits, as far as any list has them."""
    forms = [word] if word in _listed_words() else []
    forms += [stem + "*" for stem in _stems().get(word[:3] + "*", ()) if word.startswith(stem)]
    forms += ["*" + stem for stem in _stems().get("*" + word[-3:], ()) if word.endswith(stem)]
    return tuple(forms)


@cache
def _stems() -> dict[str, list[str]]:
    """The fixed parts of the patterns, by their three outermost letters."""
    stems: dict[str, list[str]] = {}
    for word in _listed_words():
        if (stem := word.strip("*")) != word:
            key = stem[:3] + "*" if word.endswith("*") else "*" + stem[-3:]
            stems.setdefault(key, []).append(stem)
    return stems


@cache
def _listed_words() -> frozenset[str]:
    everything = " ".join(phrase for listed in _lists().values() for phrase in listed)
    return frozenset(_LISTED_WORD.findall(everything))


@cache
def _tree() -> _Branch:
    root = _Branch()
    for name, listed in _lists().items():
        for phrase in listed:
            branch = root
            for word in _LISTED_WORD.findall(phrase):
                branch = branch.following.setdefault(word, _Branch())
            branch.lists |= {name}
    return root


@cache
def _lists() -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for file in sorted(files("extraction.words").joinpath("languages").iterdir(), key=str):
        for name, listed in tomllib.loads(file.read_text(encoding="utf-8")).items():
            lists.setdefault(name, []).extend(phrase.strip() for phrase in fold(listed).split(","))
    return lists
