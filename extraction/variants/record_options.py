"""The option values of a list of records, in the words that a shopper sees."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import parse_qsl, unquote

from extraction.variants.choices import read_choice
from extraction.variants.controls import Choice, Control
from extraction.variants.product_page import ProductPage
from extraction.variants.record_fields import stated_sku, stated_url
from extraction.variants.records import (
    NAME_KEYS,
    SHORTEST_ID,
    Record,
    RecordList,
    first_text,
    plain_keys,
    record_id,
    scalar,
)
from extraction.variants.words import comparable, is_phrase, names_option, words_of

Options = dict[str, str]
_Pairs = list[tuple[str, str]]  # label, which may be empty or a code, and value

_OPTION_HOLDER = re.compile(
    r"(?:selected|variant|variation|product)?(?:options?|attributes?|variations?|choices|traits)"
    r"(?:values?|selections|ids)?|selections|dimensions|additionalproperty|properties"
)
_NUMBERED_KEY = re.compile(r"(?:option|attribute|variation)(?:value)?\d")
_LABEL_KEYS = ("optionname", "attributename", "group", "name", "label", "title", "code", "key")
_VALUE_KEYS = ("valuelabel", "displayvalue", "optionvalue", "value", "values", "option")
_TITLE_KEYS = ("publictitle", "varianttitle", "variantname", "skuname", *NAME_KEYS)
_CODE_PREFIX = re.compile(r"^(?:attribute_)?(?:pa_)?")
_NEXT_LABEL = re.compile(r'(?:, ?| / )(?="?[^\W\d][\w ]{0,30}: )')
_KEY_AFFIX = re.compile(r"^(?:variant|display)|(?:name|label|title|text)$")
_MEASURES = ("weight", "length", "width", "height", "volume")  # those of the parcel, often
_PARCEL = {"length", "width", "height"}
_NO_OPTIONS = ("defaulttitle", "default")
_MOST_OPTIONS = 4
_NEARLY_ALL = 0.75


class OptionReader:
    """Tries each way in which records state options, until one tells them all apart."""

    def __init__(self, listed: RecordList, seen: ProductPage) -> None:
        self._listed = listed
        self._seen = seen
        self.is_from_titles = False  # a list of other products has titles too

    def read(self) -> list[Options] | None:
        ways: list[Callable[[Record, str], _Pairs]] = [
            *(self._numbered, self._held, self._chosen, self._named, self._titled, self._keyed)
        ]
        records = self._listed.records
        keys = self._listed.keys or [""] * len(records)
        nearly = None  # shops do enter a variant twice
        for way in ways:
            stated = [way(record, key) for record, key in zip(records, keys, strict=True)]
            options = _without_details([self._in_words(pairs) for pairs in stated])
            distinct = len({tuple(each.values()) for each in options}) if all(options) else 0
            if distinct == len(options):
                self.is_from_titles = way == self._titled
                return options
            if way == self._held and distinct >= len(options) * _NEARLY_ALL:
                nearly = options
        return nearly

    def _numbered(self, record: Record, _: str) -> _Pairs:
        values = (scalar(value) for key, value in record.items() if _NUMBERED_KEY.fullmatch(key))
        return [("", value) for value in values if value]

    def _held(self, record: Record, _: str) -> _Pairs:
        held = (
            list(_pairs(value)) for key, value in record.items() if _OPTION_HOLDER.fullmatch(key)
        )
        # The labelled form is the surer one, where a record has bare ids too.
        return max(held, key=lambda pairs: any(label for label, _ in pairs), default=[])

    def _chosen(self, record: Record, key: str) -> _Pairs:
        """The text of the control's choice that sends the record's id."""
        query = (stated_url(record) or "").partition("#")[0].partition("?")[2]
        asked = [value for _, value in parse_qsl(query)]
        for code in filter(None, (record_id(record), key, *asked, stated_sku(record))):
            if len(code) >= SHORTEST_ID and code in self._choices:
                return self._split(self._choices[code][0][1])
        return []

    def _named(self, record: Record, _: str) -> _Pairs:
        """Fields that are called after an option, such as `size` or `colorName`."""
        labels = ((_option_label(key), value) for key, value in record.items())
        pairs = {label: text for label, value in labels if label and (text := _words_in(value))}
        return [pair for pair in pairs.items() if not pair[1].startswith(("#", "http"))]

    def _titled(self, record: Record, _: str) -> _Pairs:
        title = first_text(record, *_TITLE_KEYS) or ""
        for name in (first_text(self._listed.owner, *NAME_KEYS), self._seen.name):
            if name and title.casefold().startswith(name.casefold()):
                return self._split(title[len(name) :].lstrip(" -–—:,|/"))
        return self._split(title)

    def _keyed(self, _: Record, key: str) -> _Pairs:
        """An object's keys may be the chosen values themselves, as "12-40"."""
        codes = [code for code in re.split(r"[-_,:;|]", key) if code in self._choices]
        return [("", code) for code in codes]

    def _split(self, title: str) -> _Pairs:
        labelled = [part.strip('" ').partition(": ") for part in _NEXT_LABEL.split(title)]
        if all(value and names_option(label) for label, _, value in labelled):
            return [(label, value) for label, _, value in labelled]
        is_whole = len(self._labels) == 1 or comparable(title) in self._single_values
        parts = [title] if is_whole else title.split(" / ")
        return [("", part.strip()) for part in parts if part.strip()]

    def _in_words(self, pairs: _Pairs) -> Options:
        options: Options = {}
        for position, (label, value) in enumerate(pairs):
            if comparable(value) in _NO_OPTIONS and len(pairs) == 1:
                continue
            label, value = self._translated(label, value)
            if not label and len(self._labels) == len(pairs):
                label = self._labels[position]
            label = label or self._labels_by_text.get(comparable(value), "")
            if not label or label in options:
                label = f"Option {position + 1}" if len(pairs) > 1 else "Option"
            options[label] = value
        return options

    def _translated(self, label: str, value: str) -> tuple[str, str]:
        """Records may hold codes, for which the controls or the data around have the words."""
        code = _CODE_PREFIX.sub("", label)
        if code and (code, value) in self._by_field:
            control, choice = self._by_field[code, value]
            return control.label or _readable(code), read_choice(choice, self._seen.locale).words
        if not label and value in self._glossary:
            return self._glossary[value]
        if not label and value.isdigit() and comparable(value) not in self._labels_by_text:
            for control, text in self._choices.get(value, ()):
                return control.label, value if value in text.split() else text
        if code != label:
            return _readable(code), unquote(value)
        return "" if label.isdigit() else label, value

    @cached_property
    def _choices(self) -> dict[str, list[tuple[Control, str]]]:
        """The controls that send each value, with the words for it."""
        choices: dict[str, list[tuple[Control, str]]] = {}
        for control in self._seen.controls:
            for choice in control.choices:
                words = read_choice(choice, self._seen.locale).words
                choices.setdefault(choice.value, []).append((control, words))
        return choices

    @cached_property
    def _labels_by_text(self) -> dict[str, str]:
        named = (pair for pairs in self._choices.values() for pair in pairs)
        return {comparable(text): control.label for control, text in named}

    @cached_property
    def _single_values(self) -> set[str]:
        """The choices that send their own text. One that sends an id may join several options."""
        return {
            comparable(text)
            for value, pairs in self._choices.items()
            for _, text in pairs
            if comparable(value) == comparable(text)
        }

    @cached_property
    def _by_field(self) -> dict[tuple[str, str], tuple[Control, Choice]]:
        return {
            (_CODE_PREFIX.sub("", control.name), choice.value): (control, choice)
            for control in reversed(self._seen.all_controls)
            for choice in control.choices
        }

    @cached_property
    def _declared(self) -> list[Any]:
        """The product's options, as the data beside the records declares them."""
        holder = plain_keys(self._listed.holder)
        stated = (holder.get(key) for key in ("options", "productoptions", "attributes"))
        return next((each for each in stated if each and isinstance(each, list)), [])

    @cached_property
    def _labels(self) -> list[str]:
        return [_words_in(each) or "" for each in self._declared]

    @cached_property
    def _glossary(self) -> dict[str, tuple[str, str]]:
        """The label and the words for each id of a declared value."""
        glossary: dict[str, tuple[str, str]] = {}
        for label, option in zip(self._labels, self._declared, strict=True):
            lists = option.values() if isinstance(option, dict) else ()
            for value in (each for one in lists if isinstance(one, list) for each in one):
                if isinstance(value, dict) and (code := scalar(value.get("id"))):
                    words = first_text(value, "label", "name", "description", "title", "value")
                    glossary |= {code: (label, words)} if words else {}
        return glossary


@lru_cache(maxsize=4096)
def _option_label(key: str) -> str | None:
    label = _KEY_AFFIX.sub("", key)
    is_option = label == "material" or is_phrase("look", label) or is_phrase("size", label)
    # Longer keys, such as "sizeChart" and "colorId", are about the option.
    is_plain = len(label) < 9 and not label.endswith(("id", "code")) and label not in _MEASURES
    return label.capitalize() if is_option and is_plain else None


def _pairs(held: object) -> Iterator[tuple[str, str]]:
    if isinstance(held, dict) and not held.keys() >= _PARCEL:
        yield from ((key, text) for key, value in held.items() if (text := _words_in(value)))
    for each in held if isinstance(held, list) else ():
        if isinstance(each, dict):
            plain = plain_keys(each)
            value = next(filter(None, (_words_in(plain.get(key)) for key in _VALUE_KEYS)), None)
            if value:
                yield first_text(plain, *_LABEL_KEYS) or "", value
        elif text := scalar(each):
            yield "", text


def _words_in(value: object) -> str | None:
    if isinstance(value, dict):
        return first_text(value, "label", "name", "title", "value")
    return scalar(value)


def _without_details(options: list[Options]) -> list[Options]:
    """Some engines list all attributes with each record. The options are those that vary."""
    if max(map(len, options)) <= _MOST_OPTIONS:
        return options
    varying = [label for label in options[0] if len({each.get(label) for each in options}) > 1]
    if len(varying) > _MOST_OPTIONS:
        varying = [one for one in varying if is_phrase("size", one) or is_phrase("look", one)]
    return [{label: each[label] for label in varying if label in each} for each in options]


def _readable(code: str) -> str:
    return words_of(unquote(code)).capitalize()
