"""A record read once, into everything that comparisons need."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from sys import intern

from comparator.matching.records import Record
from extraction.identifiers import read_gtin
from extraction.titles import terms
from extraction.titles.attributes import read_attributes
from extraction.titles.quantities import (
    Measure,
    Quantity,
    is_appliance,
    split_pack_size,
    split_quantities,
)
from extraction.titles.variants import (
    FLAVOUR,
    Variants,
    read_generation,
    read_specials,
    read_variants,
    read_versions,
)
from extraction.titles.words import compact, fold, has_digit, model_codes, pieces, words
from extraction.values import Condition

KEYS_VERSION = 3
MAX_KEY_LENGTH = 40
MAX_DESCRIPTION_CHARS = 500
MAX_SPECS = 50

_LENS = re.compile(r"(?<![\d.])(?<!\d[a-z])(\d{1,3})[ -](\d{2,3}) ?mm\b")
_SIZE = re.compile(
    r"\b(?:size|grosse|gr\.|taille|talla|размер|eu(?= [34]\d\b)):? "
    r"(x{0,3}[sl]|m|\d+(?:\.5| [12]/3| plus)?)\b"
)
_DIOPTRES = re.compile(r"[ (]([+-]\d\d?\.(?:00|25|50|75))(?![\w.])")
_TYRE = re.compile(r"(?:/\d\d ?z?r ?\d\d |\b700 ?x ?)(\d{2,3}[ch-z])\b")  # rating, or width
_DEFINING_SPEC = re.compile(r"capacity|storage|volume|screen size|display size|net weight")
_SCREEN_INCHES = {
    str(size)
    for size in (19, 22, 24, 28, 32, 40, 42, 43, 48, 49, 50, 55, 58, 65, 70, 75, 77, 82, 85)
}
_MODEL_SPECS = ("mpn", "model", "model number", "model code", "part number")

Amounts = Mapping[Measure, tuple[float, ...]]


@dataclass(frozen=True, eq=False)
class Profile:
    record: Record
    title: str  # folded
    compact: str  # the title and the part number, as letters and digits alone
    description: str  # likewise
    words: tuple[str, ...]  # without quantities, pack size, colours and condition
    pieces: tuple[str, ...]  # the same, cut between letters and digits
    numbers: tuple[str, ...]  # every number in the title, those in codes and quantities too
    codes: tuple[str, ...]
    keys: tuple[str, ...]
    brand: str  # its first word
    model: str  # the part number, or else the code that names the model
    gtin: str
    mpn: str
    amounts: Amounts
    quantities: tuple[Quantity, ...]  # the title's, with their written units
    specs: Mapping[str, Amounts]
    pack_size: int | None
    colours: tuple[str, ...]
    naming_colours: tuple[str, ...]  # those that may be a part of its name, as in Pesto Rosso
    is_consumable: bool  # sold by weight, volume or count
    variants: Variants
    condition: Condition
    accessories: Mapping[str, str]  # the kinds of accessory that it is, and its word for each
    extras: Mapping[str, str]  # likewise for those that come with it
    lenses: tuple[tuple[str, str], ...]
    size: str

    # Only likely pairs are asked for these, so most profiles never read them.
    @cached_property
    def specials(self) -> set[str]:
        return read_specials(self.words)

    @cached_property
    def versions(self) -> set[str]:
        return read_versions(self.words)

    @cached_property
    def generation(self) -> int | None:
        return read_generation(self.title)

    @cached_property
    def part(self) -> str:
        """The part with whose name the title opens or ends."""
        found = terms.OUTER_PART.search(terms.WITH.split(self.title)[0])
        return compact(found[0]).removesuffix("s") if found else ""

    @cached_property
    def subject_and_purpose(self) -> tuple[str, str]:
        """The title before and after its "for"."""
        subject, *purpose = terms.FOR.split(self.title, maxsplit=1)
        return subject, "".join(purpose).lstrip()


def read_profile(record: Record) -> Profile:
    title = fold(record.name)
    condition, rest = terms.split_condition(title)
    pack_size, rest = split_pack_size(rest)
    quantities, rest = split_quantities(rest)
    colours, rest = terms.split_colours(rest)
    specs = {fold(name): fold(value) for name, value in list(record.specs.items())[:MAX_SPECS]}
    gtin, mpn = valid_gtin(record.gtin), _part_number(record, specs)
    numbers = _distinct(piece for piece in pieces(title) if has_digit(piece))
    stated = _amounts(_defining_quantities(specs)) | _amounts(quantities)
    codes = model_codes(rest)
    brand, model = _brand_and_model(record, rest, [mpn] if mpn else codes)
    subject, *extras = terms.WITH.split(title, maxsplit=1)
    accessories = _accessories(subject)
    amounts = stated if accessories else _amounts(_screen_size(title, pieces(rest))) | stated
    size = _SIZE.search(title) or _DIOPTRES.search(title) or _TYRE.search(title)
    is_consumable = _is_consumable(title, quantities, pack_size)
    return Profile(
        record=record,
        title=title,
        compact=f"{compact(title)} {mpn}",
        description=compact(fold(record.description, MAX_DESCRIPTION_CHARS)),
        words=tuple(map(intern, words(rest))),
        pieces=tuple(map(intern, pieces(rest))),
        numbers=numbers,
        codes=_distinct(codes),
        keys=_distinct(key[:MAX_KEY_LENGTH] for key in _keys(rest, [gtin, mpn, *codes], amounts)),
        brand=next(iter(words(fold(record.brand or brand))), ""),
        model=model,
        gtin=gtin,
        mpn=mpn,
        amounts=amounts,
        quantities=tuple(quantities),
        specs={name: _amounts(split_quantities(value)[0]) for name, value in specs.items()},
        pack_size=pack_size,
        colours=_distinct(colours),
        naming_colours=_distinct(
            colours if is_consumable else _naming_colours(title, colours, amounts, model)
        ),
        is_consumable=is_consumable,
        variants=_variants(rest, is_consumable),
        condition=record.condition or condition or Condition.NEW,
        accessories=accessories,
        extras=_accessories(extras[0]) if extras else {},
        lenses=tuple(_LENS.findall(title)),
        size=size[1] if size else "",
    )


def valid_gtin(text: str) -> str:
    """A spreadsheet drops a barcode's leading zeros, so they are put back first."""
    return read_gtin(text.zfill(14) if text.isdigit() else text) or ""


def _part_number(record: Record, specs: Mapping[str, str]) -> str:
    stated = (fold(record.mpn), *(specs.get(name, "") for name in _MODEL_SPECS))
    return next((code for code in map(compact, stated) if has_digit(code) and len(code) >= 3), "")


def _brand_and_model(record: Record, text: str, codes: list[str]) -> tuple[str, str]:
    """The network is slow, so it is asked only when there are several codes to choose from."""
    if len(codes) < 2:
        return text, "".join(codes)
    read = read_attributes(record.name)
    named = compact(fold(read.model or ""))
    model = next((code for code in codes if named and named in code), max(codes, key=len))
    return read.brand or text, model


def _is_consumable(title: str, quantities: list[Quantity], pack_size: int | None) -> bool:
    by_contents = all(q.measure in (Measure.WEIGHT, Measure.VOLUME) for q in quantities)
    return bool(quantities or pack_size) and by_contents and not is_appliance(title)


def _naming_colours(title: str, colours: list[str], amounts: Amounts, model: str) -> list[str]:
    is_a_device = model or Measure.STORAGE in amounts
    return terms.naming_colours(title) if colours and not is_a_device else []


def _variants(text: str, is_consumable: bool) -> Variants:
    """On other goods, a fruit is a brand or a colour."""
    variants = read_variants(words(text))
    return {kind: names for kind, names in variants.items() if is_consumable or kind != FLAVOUR}


def _defining_quantities(specs: Mapping[str, str]) -> Iterator[Quantity]:
    for name, value in specs.items():
        if _DEFINING_SPEC.search(name):
            yield from split_quantities(value)[0]


def _screen_size(title: str, title_pieces: list[str]) -> list[Quantity]:
    """A television's size is often a bare number, or only a part of its model code."""
    sizes = [piece for piece in title_pieces if piece in _SCREEN_INCHES]
    if not sizes or not terms.TELEVISION.search(title):
        return []
    return split_quantities(f"{sizes[0]} inch")[0]


def _amounts(quantities: Iterable[Quantity]) -> dict[Measure, tuple[float, ...]]:
    amounts: dict[Measure, tuple[float, ...]] = {}
    for quantity in quantities:
        known = amounts.get(quantity.measure, ())
        amounts[quantity.measure] = tuple(sorted({*known, float(quantity.amount)}))
    return amounts


def _accessories(text: str) -> dict[str, str]:
    text = terms.NO_ACCESSORY.sub(";", text)
    found = ((kind, pattern.search(text)) for kind, pattern in terms.ACCESSORIES.items())
    return {kind: words(term[0])[0] for kind, term in found if term}


def _keys(text: str, codes: list[str], amounts: Amounts) -> Iterator[str]:
    """Neighbouring pieces are joined, so that a code is found however it is spaced or ended."""
    yield from filter(None, codes)
    yield from words(text)
    for run in (pieces(text), *map(pieces, codes[1:2])):
        yield from run
        yield from (first + second for first, second in pairwise(run))
    for measure, values in amounts.items():
        yield from (f"{measure}={value:g}" for value in values)


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(intern, values)))
