"""Recognising English, and cutting it into sentences."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

MAX_JUDGED_CHARACTERS = 5000
WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")


@cache
def wording() -> dict[str, Any]:
    return tomllib.loads(files("extraction.opinions").joinpath("english.toml").read_text("utf-8"))


@cache
def _word_set(name: str) -> frozenset[str]:
    return frozenset(wording()[name].split())


def tidy(text: str) -> str:
    """Lower case, with contractions whole however they were typed."""
    plain = " ".join(text[:MAX_JUDGED_CHARACTERS].casefold().replace("’", "'").split())
    return re.sub(r" (?=n't\b|'(?:s|ve|re|ll|d|m)\b)", "", plain)


@cache
def _english_content_words() -> frozenset[str]:
    listed = " ".join([wording()["aspects"], *wording()["words"].values()])
    return frozenset(WORD.findall(listed)).union(SentimentIntensityAnalyzer().lexicon)


def is_english(text: str) -> bool:
    words = WORD.findall(tidy(text))
    english = sum(word in _word_set("common") for word in words)
    if foreign := sum(word in _word_set("foreign") or not word.isascii() for word in words):
        return english > foreign
    # A few words such as "Great value" have no grammar to go by.
    known = sum(word in _english_content_words() for word in words)
    return english > 0 or 3 * known >= len(words) > 0


def sentences(text: str) -> list[str]:
    pieces = re.split(r"(?<=[.!?])\s+|\n", text[:MAX_JUDGED_CHARACTERS])
    return [piece.strip() for piece in pieces if WORD.search(piece)]
