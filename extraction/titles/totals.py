"""The total that a price buys, read from a title. Where the title leaves doubt, it says less."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from extraction.titles.quantities import (
    NAMED_PACKS,
    TAKES_SHEETS,
    Measure,
    Quantity,
    is_appliance,
    is_network,
    listed,
    listed_words,
    read_quantity,
    split_quantities,
    unit_pattern,
)
from extraction.titles.words import fold

Unit = Literal["kg", "l", "piece"]

_ROUNDING = Decimal("0.015")  # "2 pints" is sold as 1.13 l, and "12 oz" as 340 g
_MOST_CONTAINERS = 96  # a larger count is of portions, and the amount beside it that of all
_FEWEST_DESCRIBED = 8  # in "Omega Max 3 Fish Oil Capsules" the 3 counts nothing
_LARGEST_PART = Decimal("0.06")  # "500g protein powder" is no claim about protein
_LARGEST_PACK = 60  # more kilograms or litres are a capacity
_WIDEST_RANGE = 25  # "1g - 5kg" is what scales can weigh
_GRAM, _OUNCE, _FLUID_OUNCE = (read_quantity("1", unit).amount for unit in ("g", "oz", "floz"))


@dataclass(frozen=True, slots=True)
class UnitQuantity:
    amount: Decimal
    unit: Unit

    def agrees_with(self, other: "UnitQuantity") -> bool:
        return self.unit == other.unit and _is_near(self.amount, other.amount)


@dataclass(frozen=True, slots=True)
class Total:
    """What a title surely buys, and the weights or volumes that it may buy.

    "6 Pack 510g" is surely six pieces, and either 0.51 kg or 3.06 kg.
    """

    sure: UnitQuantity | None = None
    possible: tuple[UnitQuantity, ...] = ()

    def settle(self, evidence: Iterable[UnitQuantity]) -> UnitQuantity | None:
        """The one possible total that the evidence agrees with, or else the sure one."""
        supported = {one for seen in evidence for one in self.possible if one.agrees_with(seen)}
        return supported.pop() if len(supported) == 1 else self.sure


class _Count(NamedTuple):
    number: int
    is_multiplier: bool = False  # an amount beside it is surely that of one item


class _Amount(NamedTuple):
    each: Quantity
    times: int

    @property
    def total(self) -> Decimal:
        return self.each.amount * self.times


_X = r"[xх*]"
_START = r"(?:(?<![\w.])|(?<=\bx)|(?<=[^\W\d]\.))(?<![a-z]-)"
_NUMBER = r"\d{1,5}(?:\.\d{1,3})?"
_CONTENT_UNIT = rf"{unit_pattern(Measure.WEIGHT, Measure.VOLUME)}(?:(?!\w)|(?={_X} ?\d+\b))"
_MEASURED = rf"{_NUMBER} ?{_CONTENT_UNIT}"
_NOT_MEASURED = rf"(?![\d.]*[ -]?{unit_pattern(*Measure)}(?!\w))"

_FROM_A_FIGURE = (
    rf"{_NUMBER} ?[€£$]|(?<!\+ )(?<![\d.+])[\d.]+ ?%|\b\d[ -]?(?:in|en|u)[ -]?1\b"
    rf"|\b\d+(?: ?- ?\d+)?(?: plus)?[ -]?{listed('ages')}\b(?! time)|\b\d+(?:-\d+| plus) ?m\b"
    rf"|{_NUMBER}(?: plus|\+) ?(?:kg|lbs?)\b|{_NUMBER} ?(?:kg|lbs?) ?\+(?! ?\d)"
    rf"|{_MEASURED}/(?:m2|m\b|h\b|min\b)|{_NUMBER} ?mg(?: ?/ ?[\d.]* ?ml)?\b"
)
_FROM_A_WORD = (
    rf"{listed('numbered', 'size')}\.? ?\d+(?:-\d+)?(?: plus)?\b(?!\.\d){_NOT_MEASURED}"
    rf"(?![ -]?{listed('pieces')}\b)"
    rf"|{listed('limits')} {_NUMBER} ?(?:kg|lbs?)\b|per 100 ?(?:g|ml)\b"
)
# Here and below, a first look at one character spares most places the long alternatives.
_NO_TOTAL = re.compile(
    rf"(?=[\d.])(?:{_FROM_A_FIGURE})|\b(?! )(?:{_FROM_A_WORD})"
    rf"|[€£$] ?[\d.]+|/ ?100 ?(?:g|ml)\b|[<>] ?{_MEASURED}"
)
_RANGE = re.compile(
    rf"(?<![\w.])({_NUMBER})(?: ?{_CONTENT_UNIT})?(?: ?- ?| to )({_NUMBER}) ?{_CONTENT_UNIT}"
)
_TWO_SIZES = re.compile(
    rf"(?<![\w.])({_NUMBER}) ?({_CONTENT_UNIT})(?: ?[-/] ?| to | or )({_NUMBER}) ?({_CONTENT_UNIT})"
)
_SHARED_UNIT = re.compile(rf"(?<![\w.])({_NUMBER})(?=[+/]{_NUMBER} ?({_CONTENT_UNIT}))")
_FRACTION = re.compile(rf"(?<![\w./])(?:(\d) )?([13])[/⁄]([24])(?= ?{_CONTENT_UNIT})")
_PART = re.compile(rf"(?<![\w.])(?<!{_X} )({_NUMBER}) ?g (?=({listed('parts')})\b)")
_EXPLAINED_BONUS = re.compile(rf"\([^()]*\+[^()]*\b{listed('free')}\b[^()]*\)")
_BONUS = re.compile(rf"(?:\+|\bplus) ?[\d.]+ ?(?:%|[^\W\d]{{0,6}}) ?{listed('free')}\b")
_AMOUNT = re.compile(
    rf"(?=\d){_START}(?P<times>(?:\d{{1,3}} ?(?:{listed('pieces', 'containers')} ?)?{_X} ?)*)"
    rf"(?P<number>{_NUMBER})[ -]?(?P<unit>{_CONTENT_UNIT})"
)
_COUNTED = listed("pieces", "containers", "portions")
_COUNT = re.compile(
    rf"\b{listed('pack_of')} (?P<pack_of>\d{{1,4}})\b(?!\.\d)"
    rf"|(?=[\d§x])(?:(?P<after_amount>§ ?{_X}(?P<gap> ?))(?P<trailing>\d{{1,4}})\b(?!\.\d)"
    rf"|(?:(?<![\w.-])|(?<=\bx))(?P<counted>(?:\d{{1,2}} ?{_X} ?)?\d{{1,4}})[ /-]?"
    rf"(?P<noun>{_COUNTED})\b(?! of \d)"
    rf"|(?<![\w./-])(?P<per_box>\d{{1,4}})(?:/1\b| ?(?:/|per) ?(?:box|bx|carton|case|pack)\b)"
    rf"|(?<![\w.-])(?<!\d )x(?P<marked>\d{{1,4}})\b(?![.-]\d){_NOT_MEASURED}"
    rf"|(?:^(?=\d+x )|(?:^|(?<=[^\W\d] ))(?=\d+ ))(?P<leading>\d{{1,2}}) ?x (?![\d§]))"
)
_DESCRIBED = re.compile(rf"(?<![\w.-])(\d{{1,3}}) (?:[^\W\d]+ ){{1,3}}{listed('portions')}\b")
_WASHES = re.compile(rf"(?<![\w.-])(\d{{1,3}}) ?{listed('washes')}\b")
_SHEETS = re.compile(rf"(?<![\w.-])(\d{{1,4}})[ -]?{listed('sheets')}\b")
_CONTAINERS, _PORTIONS = listed_words("containers"), listed_words("portions")
_ONE_PER_WASH, _SET = listed_words("one_per_wash"), listed_words("sets")


def unit_quantity(title: str) -> UnitQuantity | None:
    """How much the price buys, for goods sold by weight, volume or count."""
    return read_total(title).sure


def is_size_range(title: str) -> bool:
    """Whether a title such as "Coffee 250g - 1kg" offers several sizes, and so names none.

    A range that starts at a kilogram or in pounds may be the weight of a child or a pet.
    """
    folded = fold(title)
    if not (found := _TWO_SIZES.search(folded)) or read_total(title) != Total():
        return False
    low, high = read_quantity(found[1], found[2]), read_quantity(found[3], found[4])
    is_pack = low.measure is Measure.VOLUME or low.unit in (_GRAM, _OUNCE)
    is_wide = 2 * low.amount <= high.amount <= _WIDEST_RANGE * low.amount
    return low.measure is high.measure and is_pack and is_wide and not is_appliance(folded)


@lru_cache(maxsize=50_000)  # an import's titles are read to match them, and again to describe them
def read_total(title: str) -> Total:
    folded = fold(title)
    text = _without_other_numbers(folded)
    if _BONUS.search(text):
        return Total()  # the amount before it may or may not include the bonus
    amounts, rest = _split_amounts(text)
    amount = _one_amount(amounts)
    if amount and not _is_contents(amount, folded, rest):
        amount = None
    counts = _counts(rest, amount)
    if amount and amount.times > 1:
        return _multiplied(amount, counts)
    if len({count.number for count in counts}) > 1:
        return Total()
    if not counts or counts[0].number == 1:
        return Total(_bought(amount) if amount and not _SET.search(folded) else None)
    return _counted(counts[0], None if _SET.search(folded) else amount)


def _without_other_numbers(folded: str) -> str:
    """Takes out prices, strengths, ages, a child's weight, grams of protein and the like."""

    def without_range(found: re.Match[str]) -> str:
        low, high = Decimal(found[1]), Decimal(found[2])
        return " ; " if low < high and (high <= 5 * low or " " not in found[0]) else found[0]

    def without_part(found: re.Match[str]) -> str:
        is_part = Decimal(found[1]) * _GRAM <= _LARGEST_PART or found[2] == "drained"
        return " ; " if is_part else found[0]

    text = _EXPLAINED_BONUS.sub(" ; ", folded)
    text = _FRACTION.sub(lambda f: str(int(f[1] or 0) + Decimal(f[2]) / int(f[3])), text)
    text = _SHARED_UNIT.sub(r"\1 \2 ", _RANGE.sub(without_range, text))
    return _PART.sub(without_part, _NO_TOTAL.sub(" ; ", text))


def _split_amounts(text: str) -> tuple[list[_Amount], str]:
    """The weights and volumes, and the text with a § in the place of each."""
    amounts = []

    def take(found: re.Match[str]) -> str:
        times = math.prod(map(int, re.findall(r"\d+", found["times"])))
        if times == 1 and is_network(found["number"], found["unit"]):
            return found[0]
        amounts.append(_Amount(read_quantity(found["number"], found["unit"]), times))
        return " §"

    rest = _AMOUNT.sub(take, text.replace("§", " "))
    return amounts, rest


def _one_amount(amounts: list[_Amount]) -> _Amount | None:
    """The amount of which all the others are another wording, such as "4 x 13g (52g)"."""

    def restates(other: _Amount, main: _Amount) -> bool:
        is_fluid = other.each.unit == _OUNCE and main.each.measure is Measure.VOLUME
        if other.each.measure is not main.each.measure and not is_fluid:
            return False
        total = other.total / _OUNCE * _FLUID_OUNCE if is_fluid else other.total
        return _is_near(total, main.total) or _is_near(total, main.each.amount)

    def is_metric(amount: _Amount) -> bool:
        return amount.each.unit.normalize().as_tuple().digits == (1,)

    mains = [main for main in amounts if main.total and all(restates(a, main) for a in amounts)]
    return max(mains, key=lambda main: (main.times, is_metric(main)), default=None)


def _is_contents(amount: _Amount, folded: str, rest: str) -> bool:
    """Whether the amount is what is sold, as opposed to what a device holds or weighs."""
    others = {quantity.measure for quantity in split_quantities(rest)[0]}
    is_in_grams = amount.each.measure is Measure.WEIGHT and amount.each.unit == _GRAM
    if is_in_grams or amount.times > 1:
        return others <= {Measure.LENGTH}
    return not others and not is_appliance(folded) and amount.total <= _LARGEST_PACK


def _counts(rest: str, amount: _Amount | None) -> list[_Count]:
    """The counts that are stated as such or, failing those, the ones that a noun implies."""
    counts = [count for found in _COUNT.finditer(rest) if (count := _count(found, rest, amount))]
    named = (size for size, name in NAMED_PACKS.items() if name.search(rest))
    implied = [int(n) for n in _DESCRIBED.findall(rest) if int(n) >= _FEWEST_DESCRIBED]
    if _ONE_PER_WASH.search(rest):
        implied = list(map(int, _WASHES.findall(rest))) or implied
    if not TAKES_SHEETS.search(rest):
        implied += map(int, _SHEETS.findall(rest))
    return counts or [_Count(number) for number in [*named] or implied if number]


def _count(found: re.Match[str], rest: str, amount: _Amount | None) -> _Count | None:
    kinds = ("pack_of", "trailing", "counted", "per_box", "marked", "leading")
    kind = next(kind for kind in kinds if found[kind])
    number = math.prod(map(int, re.findall(r"\d+", found[kind])))
    is_volume = amount is not None and amount.each.measure is Measure.VOLUME
    if kind == "marked" and not amount and not _ends_a_description(found, rest):
        return None
    if kind == "counted":
        multiplies = bool(_CONTAINERS.fullmatch(found["noun"]))
    else:
        # "200g x80" is how a supermarket states a pack's weight; "415g x 4" is a sum.
        is_sum = kind == "trailing" and (is_volume or found["gap"])
        multiplies = bool(is_sum or kind in ("pack_of", "leading"))
        multiplies &= number < _FEWEST_DESCRIBED or not _PORTIONS.search(rest)
    multiplies &= number <= _MOST_CONTAINERS
    return _Count(number, multiplies) if number else None


def _ends_a_description(found: re.Match[str], rest: str) -> bool:
    """Whether "x3" counts the plural before it. Otherwise it may be a model's name."""
    before = rest[: found.start()].rstrip(" ,;")
    return bool(_PORTIONS.search(rest) or re.search(r"\s\S+(?<!s)s$|\bpack$", before))


def _multiplied(amount: _Amount, counts: list[_Count]) -> Total:
    """The total of "4 x 400g", beside which a count may repeat the 4 or multiply it again."""
    others = {count for count in counts if count.number not in (1, amount.times)}
    if not others:
        return Total(_bought(amount))
    number, is_multiplier = others.pop()
    if others:
        return Total()
    if is_multiplier and number % amount.times:
        return Total(_bought(amount, number))
    return Total(None, (_bought(amount), _bought(amount, number)))


def _counted(count: _Count, amount: _Amount | None) -> Total:
    possible = (_bought(amount), _bought(amount, count.number)) if amount else ()
    if amount and count.is_multiplier:
        return Total(_bought(amount, count.number), possible)
    return Total(UnitQuantity(Decimal(count.number), "piece"), possible)


def _bought(amount: _Amount, times: int = 1) -> UnitQuantity:
    return UnitQuantity(
        amount.total * times, "kg" if amount.each.measure is Measure.WEIGHT else "l"
    )


def _is_near(one: Decimal, other: Decimal) -> bool:
    return abs(one - other) <= _ROUNDING * max(one, other)
