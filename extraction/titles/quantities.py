"""Amounts in a title, each kind in one unit, so that 0,5 l and 500 ml are equal."""

import math
import re
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Literal

from extraction.titles.words import any_of, fold, whole_terms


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


@dataclass(frozen=True, slots=True)
class UnitQuantity:
    amount: Decimal
    unit: Literal["kg", "l", "piece"]


_SPELLINGS = [
    (Measure.STORAGE, "0.001", "mb, мб"),
    (Measure.STORAGE, "1", "gb, go, гб, gigabyte"),
    (Measure.STORAGE, "1000", "tb, тб, terabyte"),
    (Measure.VOLUME, "0.001", "ml, мл"),
    (Measure.VOLUME, "0.01", "cl"),
    (Measure.VOLUME, "1", "l, lt, ltr, litre, litres, liter, liters, litro, litros, litri"),
    (Measure.VOLUME, "1", "л, литр, литра, литров"),
    (Measure.VOLUME, "0.0295735", "fl oz, fl. oz, fl.oz, floz"),
    (Measure.VOLUME, "3.78541", "gal, gallon, gallons"),
    (Measure.WEIGHT, "0.000001", "mg, мг"),
    (Measure.WEIGHT, "0.001", "g, gr, gram, grams, gramm, г, гр"),
    (Measure.WEIGHT, "1", "kg, kgs, kilo, кг"),
    (Measure.WEIGHT, "0.0283495", "oz, ounce, ounces"),
    (Measure.WEIGHT, "0.453592", "lb, lbs"),
    (Measure.LENGTH, "0.001", "mm, мм"),
    (Measure.LENGTH, "0.01", "cm, см"),
    (Measure.LENGTH, "1", "m, м, metre, metres, meter, meters"),
    (Measure.LENGTH, "0.0254", "\", '', in, inch, inches, zoll, pouces, pulgadas, pollici, дюймов"),
    (Measure.LENGTH, "0.3048", "ft, feet, foot"),
    (Measure.POWER, "1", "w, watt, watts, вт"),
    (Measure.POWER, "1000", "kw, квт"),
    (Measure.VOLTAGE, "1", "v, volt, volts"),
    (Measure.CHARGE, "1", "mah, мач"),
    (Measure.CHARGE, "1000", "ah"),
    (Measure.FREQUENCY, "0.000001", "hz, гц"),
    (Measure.FREQUENCY, "1", "mhz, мгц"),
    (Measure.FREQUENCY, "1000", "ghz, ггц"),
    (Measure.SPIN, "1", "rpm, spin, u/min"),
    (Measure.RESOLUTION, "1", "mp, megapixel, megapixels, мп"),
]
_UNITS = {
    unit: (measure, Decimal(factor))
    for measure, factor, units in _SPELLINGS
    for unit in units.split(", ")
}
_UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
_QUANTITY = re.compile(
    r"(?=\d)(?:(?<![a-z\d.])|(?<=\bx)|(?<=\b\dx)|(?<=\b\d\dx)|(?<=\b\d{3}x)|(?<=[a-z]\.))(?<![a-z]-)"
    rf"(?P<number>\d{{1,5}}(?:\.\d{{1,3}})?)(?P<gap>[ -]?)(?P<unit>{_UNIT})(?!\w)"
    r"(?P<memory> (?:of )?(?:ram|озу)\b)?"
)
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d?\.\d{3}")
# A weight beside a count of these may be that of one or of all.
_PORTIONS = (
    "capsules, tablets, pods, bags, sheets, wipes, nappies, diapers, sachets, blatt, beutel,"
    "kapseln, tabletten, gélules, comprimés, cápsulas, таблеток, капсул"
)
_COUNTED_PORTIONS = re.compile(rf"\d[ /-]?{any_of(_PORTIONS)}\b")
_PACK = any_of(
    "pack, packs, pk, pcs, pc, pieces, count, ct, er pack, er set, stück, stk, uds, unidades,"
    f"pezzi, pz, szt, stuks, шт, штук, rolls, cans, bottles, {_PORTIONS}"
)
_SHEETS = re.compile(r"sheets|blatt")
_TAKES_SHEETS = whole_terms("shredder, stapler, punch, tray, feeder, aktenvernichter, locher")
_PACK_OF = any_of(
    "pack of, set of, box of, case of, lot of, lot de, pack de, paquete de, confezione da, набор из"
)
_PACK_SIZE = re.compile(
    rf"\b{_PACK_OF} (\d{{1,4}})\b"
    rf"|(?<![\w.-])(?:(?<!x )(\d{{1,2}}) ?[xх] ?(?=\d\d))?(\d{{1,4}})[ /-]?{_PACK}\b(?! of \d)"
    r"|(?<![\w./-])(\d{1,4}) ?(?:/|per) ?(?:box|bx|carton|case|pack)\b"
    rf"|(?<![\w.])(?<!x )(\d{{1,2}}) ?[xх] ?(?=[\d.]+ ?(?:ml|cl|l|g|kg|oz|мл|л|г|кг)\b)"
    r"|(?:(?<=[\d ][lgлг])|(?<=ml|cl|kg|мл|кг)) ?[xх] ?(\d{1,2})(?![\w.])"
    r"|^(\d{1,2}) ?x (?!\d)"
)
_NAMED_PACKS = {
    2: whole_terms("twin pack, double pack, duo pack, two pack, doppelpack"),
    3: whole_terms("triple pack, three pack"),
    6: whole_terms("six pack"),
}
# Their litres and kilograms say what they hold, not how much is bought.
APPLIANCES = whole_terms(
    "washing machine*, washer*, dishwasher*, dryer*, fridge*, freezer*, refrigerator*, oven*,"
    "microwave*, kettle*, fryer*, cooker*, cooler*, blender*, vacuum*, backpack*, rucksack*, bin,"
    "suitcase*, scale, scales, laptop*, capacity, load, rpm, spin, waschmaschine*, kühl*, gefrier*,"
    "lave linge, réfrigérateur*, lavadora*, frigo*, холодильник*, стиральная машина"
)
_CONSUMABLES = whole_terms("salt, descaler, detergent, powder, liquid, gel, tablets")
_SMALLEST_CONTENTS = Decimal("0.002")  # a smaller amount is a dose, not what the pack holds


def _quantity(found: re.Match[str]) -> Quantity | None:
    number, unit = found["number"], found["unit"]
    is_network = unit == "g" and number in ("2", "3", "4", "5", "2.4")
    is_preposition = unit == "in" and found["gap"]
    if is_network or is_preposition:
        return None
    measure, factor = _UNITS[unit]
    if unit in ("g", "ml") and _GROUPED_THOUSANDS.fullmatch(number):
        number = number.replace(".", "")
    if found["memory"] and measure is Measure.STORAGE:
        measure = Measure.MEMORY
    return Quantity(measure, Decimal(number) * factor, factor)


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
    if found and not (_SHEETS.search(found[0]) and _TAKES_SHEETS.search(folded)):
        size = math.prod(int(group) for group in found.groups() if group)
        return size or None, folded.replace(found[0], " ; ", 1)
    for size, name in _NAMED_PACKS.items():
        if name.search(folded):
            return size, name.sub(" ; ", folded)
    return None, folded


def is_appliance(folded: str) -> bool:
    return bool(APPLIANCES.search(folded)) and not _CONSUMABLES.search(folded)


def unit_quantity(title: str) -> UnitQuantity | None:
    """How much the price buys, for goods sold by weight, volume or count."""
    folded = fold(title)
    pack_size, rest = split_pack_size(folded)
    quantities = set(split_quantities(rest)[0])
    contents = [q for q in quantities if q.measure in (Measure.WEIGHT, Measure.VOLUME)]
    is_sold_by_it = len(quantities) == len(contents) == 1 and not is_appliance(folded)
    is_clear = not _COUNTED_PORTIONS.search(folded)
    if is_sold_by_it and is_clear and contents[0].amount >= _SMALLEST_CONTENTS:
        unit: Literal["kg", "l"] = "kg" if contents[0].measure is Measure.WEIGHT else "l"
        return UnitQuantity(contents[0].amount * (pack_size or 1), unit)
    return UnitQuantity(Decimal(pack_size), "piece") if pack_size and pack_size > 1 else None
