"""The JSON values and JavaScript literals in a page that may hold variants."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

import chompjs

from extraction.page import Page
from extraction.reading.markup import JSON_DECODER

_HINTS = ("variant", "variation", "combination", "option", "attribute", "skus", "sizes")
_JSON_START = re.compile(r'(?:\[\s*)?\{\s*"')
_NAME_BEFORE = re.compile(r"""([\w$]{1,40})["'\]]{0,2}\s{0,9}[:=(]\s{0,40}$""")
_LITERAL = re.compile(
    r"(?:[vV]aria(?:nt|tion)|[cC]ombination|[pP]roduct|sku)\w{0,20}[\"']?\s{0,9}[:=]\s{0,40}"
    r"(?=(?:\[\s{0,99})?\{\s{0,99}[\w\"'])"
)
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_ATTRIBUTE_SIGNS = ("&quot;:", "&quot;&#x3A;", "&#34;:", "&#034;:", "&#x22;:", "='{", "='[")
_MOST_FAILURES = 100  # in one text; each costs time by the text's length
_MOST_LITERALS = 20
_LONGEST_LITERAL = 300_000

Named = tuple[str, Any]  # a value, with the name that the page gives it


def embedded_values(page: Page) -> Iterator[Named]:
    quoted = []
    for holder in page.root.iter("script", "textarea"):
        text = holder.text or ""
        if "ld+json" not in holder.get("type", "").lower():
            if _may_hold_variants(text):
                yield from _values_in(text)
            # A framework may cut one JSON text into the strings of several scripts.
            quoted += [text] if '\\":' in text else []
    if any("rice" in text for text in quoted):
        unquoted = "".join(string for text in quoted for string in _json_strings(text))
        if _may_hold_variants(unquoted):
            yield from _values_in(unquoted)
    if any(sign in page.html for sign in _ATTRIBUTE_SIGNS):
        for attribute in page.root.xpath("//@*[contains(., 'rice') and contains(., '{')]"):
            if _may_hold_variants(f"{attribute.attrname} {attribute}"):
                for name, value in _values_in(str(attribute)):
                    yield name or attribute.attrname, value


def _may_hold_variants(text: str) -> bool:
    return "rice" in text and any(map(text.lower().__contains__, _HINTS))


def _values_in(text: str) -> Iterator[Named]:
    code = []  # the stretches that are not strict JSON
    position = code_start = failures = 0
    while failures < _MOST_FAILURES and (start := _JSON_START.search(text, position)):
        try:
            value, position = JSON_DECODER.raw_decode(text, start.start())
        except (ValueError, ArithmeticError, RecursionError):
            position, failures = start.end(), failures + 1
            continue
        code.append((code_start, start.start()))
        code_start = position
        if text.find("rice", start.start(), position) >= 0:
            name = _NAME_BEFORE.search(text, max(start.start() - 90, 0), start.start())
            yield name[1] if name else "", value
    code.append((code_start, len(text)))
    openings = (opening for start, end in code for opening in _LITERAL.finditer(text, start, end))
    for opening in islice(openings, _MOST_LITERALS):
        literal = text[opening.end() : opening.end() + _LONGEST_LITERAL]
        try:
            value = chompjs.parse_js_object(
                literal, loader_kwargs={"strict": False, "parse_float": Decimal}
            )
        except (ValueError, ArithmeticError, RecursionError):
            continue
        yield opening[0], value


def _json_strings(script: str) -> Iterator[str]:
    """The script's strings that are JSON themselves, decoded."""
    for string in _STRING.finditer(script):
        if '\\":' in string[0]:
            try:
                yield json.loads(string[0], strict=False)
            except ValueError:
                continue
