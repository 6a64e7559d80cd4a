"""Merging shops' specification tables into one set of attributes that can be filtered."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from comparator.catalogue.models import Offer
from extraction.titles.quantities import split_quantities
from extraction.titles.words import fold

MOST_ATTRIBUTES = 60
COLOUR = "Colour"

_SYNONYMS = {
    COLOUR: "colour, color, farbe, couleur, colore, kleur, kolor, cor",
    "Weight": "weight, item weight, product weight, gewicht, poids, peso, waga",
    "Capacity": "capacity, volume, fassungsvermögen, capacité, capacidad, inhoud, pojemność",
    "Storage": "storage, storage capacity, internal storage, speicher, stockage, almacenamiento",
    "Screen size": "screen size, display size, screen diagonal, bildschirmdiagonale",
    "Power": "power, wattage, leistung, puissance, potencia, potenza, vermogen, moc",
    "Energy class": "energy class, energy rating, energy efficiency class, energieeffizienzklasse",
    "Material": "material, materials, matière, materiale, materiaal",
    "Warranty": "warranty, guarantee, garantie, garantía, garanzia, gwarancja",
    "Width": "width, breite, largeur, ancho",
    "Height": "height, höhe, hauteur, alto",
    "Depth": "depth, tiefe, profondeur, profundidad",
    # These describe one shop's offer, or have fields of their own.
    "": "sku, ean, gtin, upc, mpn, barcode, product code, item number, article number, reference,"
    "artikelnummer, brand, manufacturer, marke, hersteller, marque, marca, price, availability,"
    "stock, in stock, condition, shipping, delivery, category, categories, tags, reward points",
}
STANDARD_NAMES = tuple(filter(None, _SYNONYMS))
_NAMES = {fold(word): name for name, words in _SYNONYMS.items() for word in words.split(",")}
_UNIT_IN_NAME = re.compile(r"(.+?) ?\((\w{1,4})\)")
_MEASUREMENT = re.compile(r"(\d+(?:\.\d+)?) ?([^\W\d]{1,12})")
_SYMBOLS = {
    symbol.lower(): symbol
    for symbol in ("MB", "GB", "TB", "W", "kW", "kWh", "V", "mAh", "Hz", "GHz", "MP", "dB")
}


def merge_attributes(offers: Sequence[Offer], aliases: Mapping[str, str]) -> set[tuple[str, str]]:
    """Each attribute's commonest value, and every colour. Equal quantities vote together."""
    votes: dict[str, Counter[object]] = defaultdict(Counter)
    spellings: dict[object, str] = {}
    for offer in offers:
        for stated, value in stated_lines(offer.specs):
            name = aliases.get(stated, stated)
            line = (name.casefold(), meaning(value))
            spellings.setdefault(name.casefold(), name)
            spellings.setdefault(line, value)
            votes[name.casefold()][line] += 1
    colours = {offer.colour.capitalize() for offer in offers if offer.colour}
    stated_colours = votes.pop(COLOUR.casefold(), Counter())
    colours = colours or {spellings[line] for line in stated_colours}
    votes.pop("", None)
    names = sorted(votes, key=lambda name: -votes[name].total())[:MOST_ATTRIBUTES]
    merged = {(spellings[name], spellings[votes[name].most_common(1)[0][0]]) for name in names}
    return {(n[:100], v[:300]) for n, v in merged | {(COLOUR, colour) for colour in colours}}


def stated_lines(specs: Mapping[str, str]) -> list[tuple[str, str]]:
    """One offer's specifications, with names and values in their usual spelling."""
    return sorted(map(_normalise, specs.items()))


def is_standard_name(name: str) -> bool:
    return name in _SYNONYMS


def _normalise(line: tuple[str, str]) -> tuple[str, str]:
    name, value = line[0].strip(" :"), line[1]
    if (found := _UNIT_IN_NAME.fullmatch(name)) and re.fullmatch(r"[\d.,]+", value):
        name, value = found[1], f"{value} {found[2]}"
    if found := _MEASUREMENT.fullmatch(fold(value)):
        if found[2] in _SYMBOLS or split_quantities(found[0])[0]:
            value = f"{found[1]} {_SYMBOLS.get(found[2], found[2])}"
    elif value.islower():
        value = value.capitalize()
    is_plain = (name.isupper() and len(name) > 4) or name.islower() or name.istitle()
    return _NAMES.get(fold(name), name.capitalize() if is_plain else name), value


def meaning(value: str) -> object:
    """Equal for values that state the same, such as `1.7 l` and `1700 ml`."""
    quantities, rest = split_quantities(fold(value))
    return (*quantities, rest.strip())
