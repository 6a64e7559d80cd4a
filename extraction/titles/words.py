"""A title as words and model codes, whatever its case, accents, spacing and punctuation."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

MAX_TITLE_CHARS = 300

_SYMBOLS = str.maketrans(
    {"™": " ", "®": " ", "″": '"', "”": '"', "“": '"', "’": "'", "×": "x", "–": "-", "_": " "}
)
_RUN_TOGETHER = re.compile(r"\b\w{20,}")  # words whose spaces were lost
_CAPITAL = re.compile(r"(?<=[a-zа-я])(?=[A-ZА-Я\d])")
_ACCENT = re.compile("[\u0300-\u036f]")
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d?),(000|[1-9]00)(?![\d.,])(?!\s?(?:kg|l|кг|л)\b)")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d+(?!\d|[,.]\d))")
_PLUS = re.compile(r"\+(?:(?<=\d\+)|(?<=[a-z]{3}\+))(?![\w+])")
_IDEOGRAPH = re.compile("([\u3040-\u30ff\u4e00-\u9fff])")
_WORD = re.compile(r"(?:[^\W_]|(?<=\d)\.(?=\d))+")
_PIECE = re.compile(r"\d+(?:\.\d+)?|[a-z]+|[^\W\d_a-z]+")
_CHUNK = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_DIGIT = re.compile(r"\d")


@lru_cache(maxsize=4096)  # a title is folded by each reader in turn
def fold(text: str, limit: int = MAX_TITLE_CHARS) -> str:
    """The start of a text in lower case, without accents and with decimal points."""
    text = _RUN_TOGETHER.sub(lambda run: _CAPITAL.sub(" ", run[0]), text[:limit])
    text = unicodedata.normalize("NFKD", text.translate(_SYMBOLS)).casefold()
    if not text.isascii():
        text = _IDEOGRAPH.sub(r" \1 ", _ACCENT.sub("", text))
    if "," in text:
        text = _DECIMAL_COMMA.sub(".", _THOUSANDS.sub(r"\1\2", text))
    return " ".join(_PLUS.sub(" plus", text).split())


def words(folded: str) -> list[str]:
    return _WORD.findall(folded)


def pieces(folded: str) -> list[str]:
    """Runs of letters and of digits, so that `kd55` and `kd 55` read alike."""
    return _PIECE.findall(folded)


def compact(folded: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", folded)


def has_digit(text: str) -> bool:
    return bool(_DIGIT.search(text))


def model_codes(folded: str) -> list[str]:
    """Whatever looks like a model code, without punctuation. Take the quantities out first."""
    codes = []
    previous = ""
    for chunk in _CHUNK.findall(folded):
        code = compact(chunk)
        if chunk.isdigit() and len(chunk) >= 3 and previous.isalpha() and len(previous) <= 4:
            codes.append(previous + code)
        elif has_digit(code) and len(code) >= (4 if code.isdigit() else 3):
            codes.append(code)
        previous = chunk
    return list(dict.fromkeys(codes))


def any_of(terms: str) -> str:
    """A pattern for comma-separated terms in folded text. A final * stands for any ending."""
    spellings = sorted({fold(term) for term in terms.split(",")}, reverse=True)
    # Grouped by first letter, which makes a long list several times quicker to search for.
    groups = (
        f"{re.escape(initial)}(?:{'|'.join(re.escape(term[1:]) for term in group)})"
        for initial, group in groupby(spellings, key=itemgetter(0))
    )
    return f"(?:{'|'.join(groups)})".replace(r"\*", r"[^\W\d]*").replace(r"\ ", "[ -]?")


def whole_terms(terms: str) -> re.Pattern[str]:
    return re.compile(rf"\b{any_of(terms)}\b")
