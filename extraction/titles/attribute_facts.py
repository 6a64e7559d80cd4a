"""A name and its description as a Markov logic world: one object per word, and facts about each.

No fact is a word of the training data, so the network knows a brand by its place and spelling.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from w3lib.html import replace_tags

from extraction.markov_logic import World
from extraction.titles.quantities import leading_quantity, split_pack_size
from extraction.titles.terms import colour
from extraction.titles.words import MAX_TITLE_CHARS, compact, fold, has_digit

DESCRIPTION_CHARS = 500
DESCRIPTION_WORDS = 40

_TOKEN = re.compile(r"""(?:[^\s,;:|()\[\]"#®™]|(?<=\d),(?=\d))+|[,;:|()\[\]"#®™]""")
_CUES = {
    "by": "by from von de",
    "label": "part model mpn sku item number no ref code art option spare",
    "maker": "brand manufacturer designer",
    "firm": "inc co corp ltd llc gmbh company industries products manufacturing mfg enterprises",
    "sales": "new shop buy price wholesale sale genuine original cheap null description",
    "joiner": "and & of the with for in to a an this",
    "series": "series collection design designs line",
    "pack": "pack pk box bx carton ct case dozen set each ea roll sheets per",
}
_CUE_OF = {word: cue for cue, listed in _CUES.items() for word in listed.split()}


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    before: str  # the punctuation between it and the previous word
    ahead: str  # it and the next two tokens, where a quantity may stand
    in_name: bool


def read_words(name: str, description: str) -> tuple[list[Word], World]:
    title = _split(name[:MAX_TITLE_CHARS], in_name=True)
    body = _split(description[:DESCRIPTION_CHARS], in_name=False)
    found = title + body[:DESCRIPTION_WORDS]
    facts = _in_context(title) + _in_context(body[:DESCRIPTION_WORDS])
    _add_repeats(facts, found, title, body)
    return found, World(facts=facts)


def _split(text: str, in_name: bool) -> list[Word]:
    tokens = _TOKEN.findall(unicodedata.normalize("NFC", replace_tags(text, " ")))
    found, marks = [], ""
    for index, token in enumerate(tokens):
        if any(map(str.isalnum, token)) or token == "&":
            is_initial = len(token) == 2 and token[0].isupper()
            bare = token if is_initial else token.strip(".-*/'!?=+@")
            found.append(Word(bare, marks[-1:], " ".join(tokens[index : index + 3]), in_name))
            marks = "." if token[-1] == "." and not is_initial else ""
        else:
            marks += token
    return found


def _in_context(part: list[Word]) -> list[set[str]]:
    kinds = ["Start", *(_kind(word.text) for word in part), "End", "End"]
    marks = [*(word.before for word in part), "End"]
    facts = []
    for index, word in enumerate(part):
        previous, kind, following, later = kinds[index : index + 4]
        place = f"{'name' if word.in_name else 'text'}{min(index, 5)}"
        known = {
            *_spelling(word.text),
            f"Place={place}",
            f"Place={place},{kind}",
            f"After={previous},{kind}",
            f"Before={kind},{following}",
            f"Then={following},{later}",
            f"Marks={marks[index]},{kind},{marks[index + 1]}",
            f"MarkBefore={marks[index]}",
            f"MarkAfter={marks[index + 1]}",
            f"Previous={previous}",
            f"Following={following}",
        }
        if index == 0:
            known.add("Opens")
        facts.append(known | _amount_facts(word) if word.text[:1].isdigit() else known)
    return facts


@lru_cache(maxsize=50_000)
def _kind(text: str) -> str:
    if cue := _CUE_OF.get(text.casefold()):
        return cue
    if has_digit(text):
        if leading_quantity(fold(text)):
            return "quantity"
        return "code" if len(text) > 5 else "number" if text.isdigit() else "short code"
    if colour(text):
        return "colour"
    if "." in text:
        return "initial" if len(text) == 2 else "address"
    return "upper" if text.isupper() else "lower" if text.islower() else "capital"


@lru_cache(maxsize=50_000)
def _spelling(text: str) -> tuple[str, ...]:
    classes = (
        "9" if c.isdigit() else "a" if c.isalpha() else "-" if c in "-./" else "?" for c in text
    )
    shape = "".join(letter for letter, _ in groupby(classes))[:5]
    kind = _kind(text)
    named = "ColourWord" if kind == "colour" else f"Kind={kind}"
    return named, f"Shape={shape}", f"Length={kind},{min(len(text), 10)}"


def _amount_facts(word: Word) -> set[str]:
    ahead = fold(word.ahead)
    if quantity := leading_quantity(ahead):
        return {"Measured", f"Measure={quantity.measure}"}
    return {"PackSize"} if split_pack_size(ahead)[1].startswith(" ;") else set()


def _add_repeats(
    facts: list[set[str]], found: list[Word], title: list[Word], body: list[Word]
) -> None:
    """Shops repeat the brand and the code, and never write a brand in lower case."""
    in_title = Counter(word.text.casefold() for word in title)
    in_body = Counter(word.text.casefold() for word in body)
    lower_case = {word.text for word in body if word.text.islower()}
    codes = [compact(word.text.casefold()) for word in title if _kind(word.text) == "code"]
    seen: set[str] = set()
    for known, word in zip(facts, found, strict=True):
        text, kind = word.text.casefold(), _kind(word.text)
        known.add(
            f"Repeats={kind},{min(in_title[text], 3)},{min(in_body[text], 2) if body else ''}"
        )
        if text in seen:
            known.add("Seen")
        if text in lower_case:
            known.add("CommonWord")
        if kind == "code" and word.in_name:
            code = compact(text)
            known.add(f"Code={min(codes.index(code), 2)},{len(code) == max(map(len, codes))}")
        elif len(text) > 2 and any(code.startswith(text[:3]) for code in codes):
            known.add("StartsCode")
        elif text and any(code.startswith(text[0]) for code in codes):
            known.add("SharesInitialWithCode")
        seen.add(text)
