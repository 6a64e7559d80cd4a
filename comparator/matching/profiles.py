"""A record read once, into everything that comparisons need."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase
from sys import intern

from comparator.matching.common_words import BUNDLE, GIFT_CARD, read_formats
from comparator.matching.records import Record
from extraction.identifiers import read_gtin
from extraction.titles import terms
from extraction.titles.quantities import (
    Measure,
    Quantity,
    is_appliance,
    split_pack_size,
    split_quantities,
)
from extraction.titles.totals import Total, read_total
from extraction.titles.words import compact, fold, has_digit, model_codes, pieces
from extraction.values import Condition

KEYS_VERSION = 5
MAX_KEY_LENGTH = 40
MAX_DESCRIPTION_CHARS = 500
MAX_SPECS = 50
SHORT_DESCRIPTION = 60  # characters; such a one holds a size or an author, not prose
DISTINCTIVE_CODE = 6  # characters
STEM = 3  # letters, which most abbreviations keep

_APOSTROPHE = re.compile(
    r"(?=['`´s])(?:(?<=[^\W\d])['`´](?=[^\W\d])|(?<=\b\d\d)'?s\b|(?<=\b\d{3})'?s\b)"
)
_PRICE = re.compile(r"[€£$] ?\d[\d.]*")
_SIZE = re.compile(
    r"\b(?:size|grosse|gr\.|taille|talla|размер|eu(?= [34]\d\b)):? "
    r"(x{0,3}[sl]|m|\d+(?:\.5| [12]/3| plus)?)\b"
)
_LAST_CODE = re.compile(r" - ([\w/-]{4,})$")
_CAPITALS = re.compile(r"[A-Z][A-Z/-]{3,}")
_UNSPEAKABLE = re.compile(r"[^\W\daeiouy]{4}")
_PADDED_PART = re.compile(r"(?<=\d)-(?=0\d{3})")  # as a number of its own, it would lose its zeros
_DIOPTRES = re.compile(r"[ (]([+-]\d\d?\.(?:00|25|50|75))(?![\w.])")
_DEFINING_SPEC = re.compile(r"capacity|storage|volume|screen size|display size|net weight")
_SCREEN_INCHES = {
    str(size)
    for size in (19, 22, 24, 28, 32, 40, 42, 43, 48, 49, 50, 55, 58, 65, 70, 75, 77, 82, 85)
}
_MODEL_SPECS = ("mpn", "model", "model number", "model code", "part number")
_NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8"}
_COLOUR_LABEL = re.compile(r"colou?r|farbe|couleur|kleur|kolor|^cor$|цвет")
_CONTENTS = (Measure.WEIGHT, Measure.VOLUME)

Amounts = Mapping[Measure, tuple[float, ...]]


@dataclass(frozen=True, eq=False, slots=True)
class Profile:
    record: Record
    title: str  # folded
    compact: str  # the title and the part number, as letters and digits alone
    description: str  # likewise
    words: tuple[str, ...]  # runs of letters or digits, without the facts below
    joints: tuple[str, ...]  # neighbouring letters and digits, as "w32"
    codes: tuple[str, ...]
    said: frozenset[str]  # its words and joints, and the words of its other facts
    details: frozenset[str]  # the words of its brand, part number and short description
    initials: str
    keys: tuple[str, ...]
    brand: str  # as stated, without spaces
    model: str  # the part number, or else the likeliest code
    gtin: str
    mpn: str
    last_code: str  # set off at the title's end, and so the item's own
    amounts: Amounts
    quantities: tuple[Quantity, ...]  # the title's, with their written units
    total: Total
    pack_size: int | None
    size: str
    colours: tuple[str, ...]  # those that are only a colour, unlike that of Pesto Rosso
    condition: Condition
    accessories: frozenset[str]  # the kinds of accessory that it is
    is_bundle: bool
    is_gift_card: bool
    formats: Mapping[str, frozenset[str]]  # as {"binding": {"paperback"}}

    @property
    def is_measured(self) -> bool:
        """Whether it is sold by weight or volume."""
        return bool(self.total.possible or (self.total.sure and self.total.sure.unit != "piece"))

    @property
    def is_coded(self) -> bool:
        """Whether it is the kind of goods that a model code names."""
        return len(self.model) >= DISTINCTIVE_CODE and not self.is_measured


def read_profile(record: Record) -> Profile:
    name = _without_default_size(record)
    title = _APOSTROPHE.sub("", _PRICE.sub(" ", fold(name)))
    description = fold(record.description, MAX_DESCRIPTION_CHARS)
    note = description if len(description) <= SHORT_DESCRIPTION else ""
    specs = {fold(name): fold(value) for name, value in list(record.specs.items())[:MAX_SPECS]}
    gtin, mpn = valid_gtin(record.gtin), _part_number(record, specs)
    condition, rest = terms.split_condition(title)
    pack_size, rest = split_pack_size(rest)
    quantities, rest = split_quantities(rest)
    last_code = _last_code(name, rest)
    codes = _distinct(filter(None, [*model_codes(rest), last_code * last_code.isalpha()]))
    is_device = bool(mpn) or any(len(code) >= 5 for code in codes)
    colours, rest = _split_colours(record, rest, _has_colour_options(title, quantities, is_device))
    words = _distinct(map(_plain, pieces(_PADDED_PART.sub("", rest))))
    joints = _distinct(_joints(rest))
    accessories = read_accessories(terms.WITH.split(title, maxsplit=1)[0])
    screen = [] if accessories else _screen_size(title, words)
    amounts = _amounts(screen) | _amounts(_defining_quantities(specs)) | _amounts(quantities)
    size = _SIZE.search(title) or _DIOPTRES.search(title)
    brand = _APOSTROPHE.sub("", fold(record.brand))
    return Profile(
        record=record,
        title=title,
        compact=f"{compact(title)} {mpn}",
        description=compact(description),
        words=words,
        joints=joints,
        codes=codes,
        said=frozenset((*words, *joints, *colours, *_joints(mpn), *_stated(title, amounts))),
        details=frozenset(map(_plain, pieces(f"{brand} {mpn} {note}"))),
        initials="".join(word[0] for word in words),
        keys=_distinct(_keys(words, [gtin, mpn, *codes, *joints, *_joints(mpn)], brand, amounts)),
        brand=compact(brand),
        model=mpn or max(codes, key=_code_likeness, default=""),
        gtin=gtin,
        mpn=mpn,
        last_code=last_code,
        amounts=amounts,
        quantities=tuple(quantities),
        total=read_total(name),
        pack_size=pack_size,
        size=size[1] if size else "",
        colours=colours,
        condition=record.condition or condition or Condition.NEW,
        accessories=accessories,
        is_bundle=bool(BUNDLE.search(title)),
        is_gift_card=bool(GIFT_CARD.search(title)),
        formats=read_formats(title),
    )


def valid_gtin(text: str) -> str:
    """A spreadsheet drops a barcode's leading zeros, so they are put back first."""
    return read_gtin(text.zfill(14) if text.isdigit() else text) or ""


def _without_default_size(record: Record) -> str:
    """In "Coffee 250g - 1kg", the variant's option outranks the size in its page's name."""
    options = " / ".join(record.options.values())
    chosen = split_quantities(fold(options))[0] if options else []
    named, rest = split_quantities(fold(record.name)) if chosen else ([], "")
    kept = [q for q in named if q in chosen or all(q.measure != c.measure for c in chosen)]
    return record.name if kept == named else " ".join([rest, *map(str, kept)])


def _part_number(record: Record, specs: Mapping[str, str]) -> str:
    if _is_lettered_code(record.mpn):
        return compact(fold(record.mpn))
    stated = (fold(record.mpn), *(specs.get(name, "") for name in _MODEL_SPECS))
    codes = (compact(text.removeprefix(f"{fold(record.brand)} ")) for text in stated if text)
    return next((code for code in codes if has_digit(code) and len(code) >= 3), "")


def _last_code(name: str, rest: str) -> str:
    found = _LAST_CODE.search(rest)
    is_code = found and (has_digit(found[1]) or _is_lettered_code(name.rpartition(" ")[2]))
    return compact(found[1]) if found and is_code else ""


def _is_lettered_code(text: str) -> bool:
    """Capitals that are no word, as LCS-CST is, and LARGE and UNKNOWN are not."""
    return bool(_CAPITALS.fullmatch(text) and _UNSPEAKABLE.search(compact(text.lower())))


def _code_likeness(code: str) -> tuple[bool, int]:
    return not code.isdigit(), min(len(code), 6)


def _plain(word: str) -> str:
    """One spelling for 4, 04, 4.0 and IV."""
    return f"{float(word):.15g}" if word[0] in "0123456789" else _NUMERALS.get(word, word)


def _joints(text: str) -> Iterator[str]:
    for first, second in pairwise(pieces(text)):
        if first[0].isdigit() != second[0].isdigit():
            yield first + second


def _stated(title: str, amounts: Amounts) -> Iterator[str]:
    """What the title's facts say too. Contents also in grams, for a title without the unit."""
    yield from (_plain(piece) for piece in pieces(title) if piece[0].isdigit() or len(piece) > 2)
    for measure in _CONTENTS:
        yield from (f"{amount * 1000:g}" for amount in amounts.get(measure, ()))


def _has_colour_options(title: str, quantities: list[Quantity], is_device: bool) -> bool | None:
    """Whether these goods come in colours. None if only a colour's place in the title can tell."""
    measures = {quantity.measure for quantity in quantities}
    is_consumable = measures and measures <= {*_CONTENTS} and not is_appliance(title)
    if (
        terms.INK.search(title)
        or terms.JEWELLERY.search(title)
        or (is_consumable and not is_device)
    ):
        return False
    return True if is_device or Measure.STORAGE in measures else None


def _split_colours(
    record: Record, text: str, are_options: bool | None
) -> tuple[tuple[str, ...], str]:
    """The colours that make no other product, and the text without them."""
    if are_options is False:
        return (), text
    chosen = [fold(v) for k, v in record.options.items() if _COLOUR_LABEL.search(fold(k))]
    for value in chosen:
        text = " ; ".join(text.rsplit(value, 1)) if value else text
    if not are_options and terms.naming_colours(text):
        return _distinct(chosen), text
    colours, rest = terms.split_colours(text)
    return _distinct(chosen + colours), rest


def _defining_quantities(specs: Mapping[str, str]) -> Iterator[Quantity]:
    for name, value in specs.items():
        if _DEFINING_SPEC.search(name):
            yield from split_quantities(value)[0]


def _screen_size(title: str, words: Iterable[str]) -> list[Quantity]:
    """A television's size is often a bare number, or only a part of its model code."""
    sizes = [word for word in words if word in _SCREEN_INCHES]
    if not sizes or not terms.TELEVISION.search(title):
        return []
    return split_quantities(f"{sizes[0]} inch")[0]


def _amounts(quantities: Iterable[Quantity]) -> dict[Measure, tuple[float, ...]]:
    amounts: dict[Measure, tuple[float, ...]] = {}
    for quantity in quantities:
        known = amounts.get(quantity.measure, ())
        amounts[quantity.measure] = tuple(sorted({*known, float(quantity.amount)}))
    return amounts


def read_accessories(folded: str) -> frozenset[str]:
    text = terms.NO_ACCESSORY.sub(";", folded)
    return frozenset(kind for kind, names in terms.ACCESSORIES.items() if names.search(text))


def _keys(words: tuple[str, ...], codes: list[str], brand: str, amounts: Amounts) -> Iterator[str]:
    """Stems find abbreviations, and pairs stay rare in a catalogue where every word is common."""
    stems = [word if word[0].isdigit() else word[:STEM] for word in words]
    sizes = [f"{measure[:3]}={value:g}" for measure, values in amounts.items() for value in values]
    names = [brand[:STEM], *stems[:3]]
    found = [
        *codes,
        *(code.rstrip(ascii_lowercase) for code in codes),
        *words,
        *(word[: STEM + 1] for word in words if word.isalpha()),
        *(f"{stem}-" for stem in (*stems, brand[:STEM]) if stem.isalpha()),
        *(f"{first}-{second}" for first, second in pairwise(stems) if (first + second).isalpha()),
        *sizes,
        *(f"{size} {name}" for size in sizes[:1] for name in names),
        "".join(word[:2] for word in sorted(set(words))),
    ]
    return (key[:MAX_KEY_LENGTH] for key in found if key)


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(intern, values)))
