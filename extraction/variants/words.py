"""Looking texts up in the lists of `words.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from extraction.words import fold

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_\d]+|\d+")
_LONGEST_TEXT = 200


def words_of(text: str) -> str:
    """The folded words of a label or a name in code: "selectedSize_2" gives "selected size 2"."""
    return " ".join(_WORD.findall(fold(_CAMEL_HUMP.sub(" ", text[:_LONGEST_TEXT]))))


def mentions(name: str, text: str) -> bool:
    """Whether the text has a phrase of the named list."""
    return bool(_pattern(name).search(words_of(text)))


def opens_with(name: str, text: str) -> bool:
    return bool(_pattern(name).match(words_of(text)))


def is_phrase(name: str, text: str) -> bool:
    return bool(_pattern(name).fullmatch(words_of(text)))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    lists = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
    phrases = (" ".join(phrase.split()) for phrase in fold(lists[name]).split(","))
    choices = "|".join(re.escape(phrase).replace(r"\*", r"\w*") for phrase in phrases)
    return re.compile(rf"\b(?:{choices})\b")


def names_option(label: str) -> bool:
    return any(mentions(name, label) for name in ("size", "look", "option"))


def comparable(text: str) -> str:
    """An option's value without its case, accents and spacing."""
    return "".join(fold(text).split())
