"""Words with a fixed meaning in titles, in the commonest European languages."""

import re
from functools import lru_cache

from extraction.titles.words import any_of, fold, whole_terms
from extraction.values import Condition
from extraction.words import conditions

_COLOUR_NAMES = {
    "black": "schwarz, noir, noire, negro, negra, nero, zwart, czarny, preto, черн*, blk",
    "white": "weiß, blanc, blanche, blanco, blanca, bianco, bialy, branco, белый, белая, белое",
    "grey": "gray, grau, spacegrau, gris, grigio, grijs, szary, серый, серая, graphite, anthracite,"
    "charcoal",
    "silver": "silber, argent, plata, argento, zilver, srebrny, серебрист*",
    "gold": "golden, dorado, oro, goud, золот*",
    "red": "rot, rouge, rojo, roja, rosso, rood, czerwony, красн*, burgundy",
    "blue": "blau, bleu, bleue, azul, blu, blauw, niebieski, синий, синяя, голуб*, navy, indigo",
    "green": "grün, vert, verte, verde, groen, zielony, зелен*",
    "yellow": "gelb, jaune, amarillo, giallo, geel, желт*",
    "orange": "naranja, arancione, oranje, оранжев*",
    "pink": "rosa, roze, rose gold, розов*",
    "purple": "violet, violett, lila, lilac, morado, viola, paars, фиолетов*",
    "brown": "braun, marron, marrone, bruin, коричнев*",
    "beige": "ivory, бежев*",
    "cyan": "turquoise, teal",
    "magenta": "fuchsia",
}
COLOURS = tuple(_COLOUR_NAMES)
_COLOURS = {name: whole_terms(f"{name}, {others}") for name, others in _COLOUR_NAMES.items()}
_SHADE = any_of(
    "midnight, space, jet, matte, matt, light, dark, deep, sky, ocean, coral, pastel, polar, pearl,"
    "phantom, arctic, sapphire, titanium, metallic, gloss, piano"
)
_ANY_COLOUR = any_of(",".join(f"{name}, {others}" for name, others in _COLOUR_NAMES.items()))
_COLOUR = re.compile(rf"\b(?:{_SHADE} )?({_ANY_COLOUR})\b(?![ -](?:ray|tea|wine|& decker))")
_NEXT_WORD = re.compile(r" (?!size)[^\W\d]{4}")

ACCESSORIES = {
    "case": whole_terms(
        "case, cover, sleeve, pouch, bag, skin, holster, bumper, hülle, schutzhülle, tasche, coque,"
        "housse, étui, funda, custodia, hoesje, чехол, handyhülle, handytasche, capinha, carcasa"
    ),
    "screen protector": whole_terms(
        "screen protector*, screen guard, tempered glass, protective film, schutzfolie, panzerglas,"
        "verre trempé, защитное стекло, displayschutz*, protector de pantalla, cristal templado,"
        "vetro temperato, szkło hartowane"
    ),
    "charger": whole_terms("charger, ladegerät, chargeur, cargador, caricatore, зарядное"),
    "mount": whole_terms("mount, bracket, holder, dock for, stand for, halterung, кронштейн"),
    "strap": whole_terms("strap, band for, ремешок"),
    "spare part": whole_terms(
        "replacement, spare, refill, refills, ear pads, ersatz*, battery for, batteries for,"
        "filter for, filters for, remote for, remote control for, cable for, adapter for,"
        "bags for, akku für, nachfüll*, recambio, ricarica, recharge"
    ),
}
# Straight after a product's name, these are a part for it.
PARTS = whole_terms("battery, remote, cable, adapter, stand, tripod, manual, akku, fernbedienung")
NO_ACCESSORY = whole_terms("top mount, bottom mount, case pack, case of, in case")
FOR = whole_terms("for, fits, compatible, für, pour, para, voor, dla, для")
WITH = re.compile(r"\b(?:with|incl|including|includes|mit|inkl|avec|con|с)\b| \+ |\bw/")
INK = whole_terms("ink, inks, toner, cartridge*, paint, tinte*, encre, картридж*, краска")
JEWELLERY = whole_terms(
    "necklace, bracelet, ring, earring*, pendant, coin, bullion, halskette, ohrring*, collier,"
    "bague, anillo, collana, anello, кольцо, серьги"
)
TELEVISION = whole_terms("tv, hdtv, television, fernseher, téléviseur, televisor, телевизор")


@lru_cache(maxsize=1024)
def _colour_name(spelling: str) -> str:
    return next(name for name, pattern in _COLOURS.items() if pattern.fullmatch(spelling))


def split_colours(folded: str) -> tuple[list[str], str]:
    """The English names of the colours in a folded text, and the text without them."""
    return [_colour_name(found) for found in _COLOUR.findall(folded)], _COLOUR.sub(" ; ", folded)


def naming_colours(folded: str) -> list[str]:
    """The colours that run on into a word, and so may be a part of the name."""
    found = _COLOUR.finditer(folded)
    return [_colour_name(colour[1]) for colour in found if _NEXT_WORD.match(folded, colour.end())]


def colour(title: str) -> str | None:
    """The last colour named, since an early one is often part of a brand."""
    colours, _ = split_colours(fold(title))
    return colours[-1] if colours else None


def split_condition(folded: str) -> tuple[Condition | None, str]:
    """The condition that a folded text states, and the text without it."""
    return conditions.split_condition(folded)


def condition(title: str) -> Condition | None:
    return conditions.read_condition(title)
