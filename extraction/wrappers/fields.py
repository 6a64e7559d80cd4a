"""How each field's value is cut out of a slot's text, and how two values are compared."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from extraction.identifiers import read_gtin
from extraction.money import Amount, Locale, find_amounts
from extraction.page import Page
from extraction.reading.categories import category_steps, is_in_menu
from extraction.values import Availability
from extraction.words import labels, read_availability, read_condition, read_rating
from extraction.wrappers.places import WHOLE, Place

LONGEST_AFFIX = 60
LONGEST_PHRASE = 200
COMPARED_CHARACTERS = 600
_COUNT = re.compile(r"\d+(?:[., ]\d{3})*")
_SCORE = re.compile(r"[0-5](?:[.,]\d{1,2})?")


class Cut(NamedTuple):
    """The template's own text around a value, or which of several numbers or items to take."""

    prefix: str = ""
    suffix: str = ""
    start: int = 0
    dropped: int = 0  # items at the end of a list


class Setting(NamedTuple):
    page: Page
    locale: Locale


def folded(text: str) -> str:
    return " ".join(text.casefold().split())


class Field:
    """A text such as a name, which may stand between fixed words."""

    is_list = False

    def clue(self, value: Any) -> Callable[[str], bool]:
        """A cheap test for the tokens that may be part of this value."""
        wanted = folded(value)
        return lambda text: wanted in (text := text.casefold()) or wanted.startswith(text)

    def cut_for(self, place: Place, value: Any, setting: Setting) -> Cut | None:
        """The cut that reads this value from this place, if there is one."""
        text = place.text
        start = text.lower().find(value.lower())
        end = start + len(value)
        inside_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
        if start < 0 or inside_word or len(text) - len(value) > LONGEST_AFFIX:
            return None
        return Cut(text[:start], text[end:])

    def read(self, place: Place, cut: Cut, setting: Setting) -> Any:
        text = place.text
        if not (text.startswith(cut.prefix) and text.endswith(cut.suffix)):
            return None
        return text[len(cut.prefix) : len(text) - len(cut.suffix)].strip() or None

    def same(self, one: Any, other: Any) -> bool:
        return folded(one) == folded(other)


class _Parsed(Field):
    """A value that a parser finds in the text, whatever stands around it."""

    def values(self, place: Place, setting: Setting) -> Sequence[Any]:
        raise NotImplementedError

    def cut_for(self, place: Place, value: Any, setting: Setting) -> Cut | None:
        found = enumerate(self.values(place, setting))
        return next((Cut(start=at) for at, other in found if self.same(value, other)), None)

    def read(self, place: Place, cut: Cut, setting: Setting) -> Any:
        values = self.values(place, setting)
        return values[cut.start] if cut.start < len(values) else None

    def same(self, one: Any, other: Any) -> bool:
        return bool(one == other)


@lru_cache(maxsize=4096)
def amounts_in(text: str, locale: Locale) -> Sequence[Amount]:
    """The amounts with a currency sign or, if there are none, the bare numbers."""
    found = find_amounts(text, locale, bare=True) if len(text) <= LONGEST_PHRASE else []
    return [amount for amount in found if amount.sign] or found


class _Money(_Parsed):
    def clue(self, value: Decimal) -> Callable[[str], bool]:
        digits = str(int(value))[-3:]
        return lambda text: digits in text

    def values(self, place: Place, setting: Setting) -> Sequence[Decimal | None]:
        return [amount.value or None for amount in amounts_in(place.raw, setting.locale)]


class _Phrase(_Parsed):
    def __init__(self, parse: Callable[[str], Any]) -> None:
        self._parse = lru_cache(maxsize=4096)(parse)

    def meaning(self, text: str) -> Any:
        return self._parse(text) if len(text) <= LONGEST_PHRASE else None

    def clue(self, value: Any) -> Callable[[str], bool]:
        return lambda text: self.meaning(text) == value

    def values(self, place: Place, setting: Setting) -> Sequence[Any]:
        return [self.meaning(place.text)]


class _Stock(_Phrase):
    """A statement about stock or, on pages that make none, a buy button that can be pressed."""

    def clue(self, value: Availability) -> Callable[[str], bool]:
        in_stock = value is Availability.IN_STOCK
        return lambda text: self.meaning(text) == value or (in_stock and _says_buy(text))

    def values(self, place: Place, setting: Setting) -> Sequence[Availability | None]:
        if meaning := self.meaning(place.text):
            return [meaning]
        is_button = place.element.tag == "button" and place.element.get("disabled") is None
        return [Availability.IN_STOCK] if is_button and _says_buy(place.text) else []


@lru_cache(maxsize=4096)
def _says_buy(text: str) -> bool:
    return len(text) < LONGEST_AFFIX and "buy" in labels(text)


class _Count(_Parsed):
    def clue(self, value: int) -> Callable[[str], bool]:
        # Zero is also the count in an empty basket, so only other counts show the slot.
        return lambda text: value > 0 and str(value)[-3:] in text

    def values(self, place: Place, setting: Setting) -> Sequence[int]:
        numbers = _COUNT.findall(place.text[:LONGEST_PHRASE])
        return [int(re.sub(r"\D", "", number)) for number in numbers]


class _Rating(_Parsed):
    def clue(self, value: float) -> Callable[[str], bool]:
        pattern = re.compile(rf"^<.*(?:star|rat)|^\D*{int(value)}\b|★")
        return lambda text: bool(pattern.search(text))

    def values(self, place: Place, setting: Setting) -> Sequence[float | None]:
        if _SCORE.fullmatch(text := place.text):
            return [float(text.replace(",", ".")) or None]
        return [read_rating(place.element)] if place.part == WHOLE else []

    def same(self, one: float | None, other: float | None) -> bool:
        return one is not None and other is not None and abs(one - other) < 0.06


class _Image(_Parsed):
    def clue(self, value: str) -> Callable[[str], bool]:
        file_name = value.rpartition("/")[2]
        return lambda text: file_name in text

    def values(self, place: Place, setting: Setting) -> Sequence[str | None]:
        return [setting.page.absolute(place.raw)] if place.part.startswith("@") else []


class _Description(Field):
    def clue(self, value: str) -> Callable[[str], bool]:
        return lambda text: len(text) > 3 and text[:30] in value[:LONGEST_AFFIX]

    def cut_for(self, place: Place, value: str, setting: Setting) -> Cut | None:
        text = place.text
        heading = text[: max(text.find(value[:20], 0, LONGEST_AFFIX), 0)]
        return Cut(heading) if self.same(text.removeprefix(heading), value) else None

    def same(self, one: str, other: str) -> bool:
        return fuzz.ratio(one[:COMPARED_CHARACTERS], other[:COMPARED_CHARACTERS]) >= 90


class ListField(Field):
    """A value made of all the places that an anchor finds."""

    is_list = True

    def gather(self, places: Sequence[Place], cut: Cut) -> Any:
        raise NotImplementedError

    def list_cut(self, places: Sequence[Place], value: Any) -> Cut:
        return Cut()


class _Category(ListField):
    def clue(self, value: tuple[str, ...]) -> Callable[[str], bool]:
        return value.__contains__

    def cut_for(self, place: Place, value: tuple[str, ...], setting: Setting) -> Cut | None:
        # A crawl's first samples are of one category, which the menu names on every page too.
        return Cut() if place.text in value and not is_in_menu(place.element) else None

    def gather(self, places: Sequence[Place], cut: Cut) -> tuple[str, ...] | None:
        crumbs = [text for place in places if (text := place.text)]
        return category_steps(crumbs[cut.start : max(len(crumbs) - cut.dropped, 0)]) or None

    def list_cut(self, places: Sequence[Place], value: tuple[str, ...]) -> Cut:
        """Leave out the crumbs for the home page and for the product itself."""
        kept = [text in value for place in places if (text := place.text)]
        return Cut(start=kept.index(True), dropped=kept[::-1].index(True)) if any(kept) else Cut()

    def same(self, one: tuple[str, ...], other: tuple[str, ...]) -> bool:
        return one == other


class _Specs(ListField):
    def clue(self, value: dict[str, str]) -> Callable[[str], bool]:
        return set(value.values()).__contains__

    def cut_for(self, place: Place, value: dict[str, str], setting: Setting) -> Cut | None:
        return Cut() if value.get(place.label.rstrip(": ")) == place.text else None

    def gather(self, places: Sequence[Place], cut: Cut) -> dict[str, str] | None:
        pairs = ((place.label.rstrip(": "), place.text) for place in places)
        return {key: value for key, value in pairs if key and value} or None

    def same(self, one: dict[str, str], other: dict[str, str]) -> bool:
        """A table may be only one of the page's sources of specifications."""
        return 2 * len(one.items() & other.items()) >= min(len(one), len(other))


_STOCK = _Stock(read_availability)
FIELDS: dict[str, Field] = {
    "name": Field(),
    "price": _Money(),
    "old_price": _Money(),
    "availability": _STOCK,
    "condition": _Phrase(read_condition),
    "brand": Field(),
    "sku": Field(),
    "gtin": _Phrase(read_gtin),
    "mpn": Field(),
    "colour": Field(),
    "image": _Image(),
    "description": _Description(),
    "category": _Category(),
    "specs": _Specs(),
    "rating": _Rating(),
    "review_count": _Count(),
}
STATED_FIELDS = (*FIELDS, "shipping")  # shipping follows from the price, so no slot holds it
LABELLED_FIELDS = frozenset({"brand", "sku", "gtin", "mpn", "colour", "condition"})


def says_unavailable(text: str) -> bool:
    return _STOCK.meaning(text) in (Availability.OUT_OF_STOCK, Availability.PREORDER)
