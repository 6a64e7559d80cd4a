"""Amounts in a title, each kind in one unit, so that 0,5 l and 500 ml are equal."""

import math
import re
import tomllib
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum
from importlib.resources import files

from extraction.titles.words import any_of, fold


class Measure(StrEnum):
    STORAGE = "storage"
    MEMORY = "memory"
    VOLUME = "volume"
    WEIGHT = "weight"
    LENGTH = "length"
    POWER = "power"
    VOLTAGE = "voltage"
    CHARGE = "charge"
    FREQUENCY = "frequency"
    SPIN = "spin"
    RESOLUTION = "resolution"


_BASE_UNITS = {
    Measure.STORAGE: "GB",
    Measure.MEMORY: "GB",
    Measure.VOLUME: "l",
    Measure.WEIGHT: "kg",
    Measure.LENGTH: "m",
    Measure.POWER: "W",
    Measure.VOLTAGE: "V",
    Measure.CHARGE: "mAh",
    Measure.FREQUENCY: "MHz",
    Measure.SPIN: "rpm",
    Measure.RESOLUTION: "MP",
}


@dataclass(frozen=True, slots=True)
class Quantity:
    measure: Measure
    amount: Decimal
    unit: Decimal = field(default=Decimal(1), compare=False)  # the written one, in base units

    def __str__(self) -> str:
        return f"{self.amount.normalize():f} {_BASE_UNITS[self.measure]}"


_WORDS = tomllib.loads(files("extraction.words").joinpath("quantities.toml").read_text("utf-8"))


def listed(*names: str) -> str:
    """A pattern for the phrases of these lists in `quantities.toml`."""
    return any_of(",".join(phrases for name in names for phrases in _WORDS[name].values()))


def listed_words(*names: str) -> re.Pattern[str]:
    return re.compile(rf"\b{listed(*names)}\b")


_UNITS = {
    fold(spelling): (Measure(measure), Decimal(size))
    for measure, sizes in _WORDS["units"].items()
    for size, spellings in sizes.items()
    for spelling in spellings.split(",")
}


def unit_pattern(*measures: Measure) -> str:
    spellings = (unit for unit, (measure, _) in _UNITS.items() if measure in measures)
    return f"(?:{'|'.join(map(re.escape, sorted(spellings, key=len, reverse=True)))})"


_UNIT = unit_pattern(*Measure)
_QUANTITY = re.compile(
    r"(?=\d)(?:(?<![a-z\d.])|(?<=\bx)|(?<=\b\dx)|(?<=\b\d\dx)|(?<=\b\d{3}x)|(?<=[a-z]\.))(?<![a-z]-)"
    rf"(?P<number>\d{{1,5}}(?:\.\d{{1,3}})?)(?P<gap>[ -]?)(?P<unit>{_UNIT})(?!\w)"
    r"(?P<memory> (?:of )?(?:ram|озу)\b)?"
)
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d?\.\d{3}")
_PACK = listed("pieces", "containers", "portions", "sheets")
_PACK_OF = listed("pack_of")
_SHEETS = re.compile(listed("sheets"))
TAKES_SHEETS = listed_words("takes_sheets")
_PACK_SIZE = re.compile(
    rf"\b{_PACK_OF} (\d{{1,4}})\b"
    r"|(?=\d| ?[xх])(?:"
    rf"(?<![\w.-])(?:(?<!x )(\d{{1,2}}) ?[xх] ?(?=\d\d))?(\d{{1,4}})[ /-]?{_PACK}\b(?! of \d)"
    r"|(?<![\w./-])(\d{1,4}) ?(?:/|per) ?(?:box|bx|carton|case|pack)\b"
    rf"|(?<![\w.])(?<!x )(\d{{1,2}}) ?[xх] ?(?=[\d.]+ ?(?:ml|cl|l|g|kg|oz|мл|л|г|кг)\b)"
    r"|(?:(?<=[\d ][lgлг])|(?<=ml|cl|kg|мл|кг)) ?[xх] ?(\d{1,2})(?![\w.])"
    r"|^(\d{1,2}) ?x (?!\d))"
)
NAMED_PACKS = {2: listed_words("two"), 3: listed_words("three"), 6: listed_words("six")}
APPLIANCES = listed_words("holders")
_CONSUMABLES = listed_words("consumables")


def read_quantity(number: str, unit: str) -> Quantity:
    """A folded number and one of the spellings in `unit_pattern`."""
    measure, size = _UNITS[unit]
    if unit in ("g", "ml") and _GROUPED_THOUSANDS.fullmatch(number):
        number = number.replace(".", "")
    return Quantity(measure, Decimal(number) * size, size)


def _quantity(found: re.Match[str]) -> Quantity | None:
    number, unit = found["number"], found["unit"]
    is_preposition = unit == "in" and found["gap"]
    if is_network(number, unit) or is_preposition:
        return None
    quantity = read_quantity(number, unit)
    is_memory = found["memory"] and quantity.measure is Measure.STORAGE
    return replace(quantity, measure=Measure.MEMORY) if is_memory else quantity


def is_network(number: str, unit: str) -> bool:
    return unit == "g" and number in ("2", "3", "4", "5", "2.4")


def leading_quantity(folded: str) -> Quantity | None:
    found = _QUANTITY.match(folded)
    return _quantity(found) if found else None


def split_quantities(folded: str) -> tuple[list[Quantity], str]:
    """The quantities in a folded text, and the text without them."""
    quantities = []

    def take(found: re.Match[str]) -> str:
        if (quantity := _quantity(found)) is None:
            return found[0]
        quantities.append(quantity)
        return " ; "

    rest = _QUANTITY.sub(take, folded)
    return quantities, rest


def split_pack_size(folded: str) -> tuple[int | None, str]:
    """How many items are sold together, if the text says, and the text without that."""
    found = _PACK_SIZE.search(folded)
    if found and not (_SHEETS.search(found[0]) and TAKES_SHEETS.search(folded)):
        size = math.prod(int(group) for group in found.groups() if group)
        return size or None, folded.replace(found[0], " ; ", 1)
    for size, name in NAMED_PACKS.items():
        if name.search(folded):
            return size, name.sub(" ; ", folded)
    return None, folded


def is_appliance(folded: str) -> bool:
    return bool(APPLIANCES.search(folded)) and not _CONSUMABLES.search(folded)
