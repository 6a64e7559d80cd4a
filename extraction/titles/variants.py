"""Words that tell one variant of a product from another, such as a flavour or a binding."""

import re
from collections.abc import Sequence
from itertools import pairwise

from extraction.titles import terms
from extraction.titles.words import fold, whole_terms

# Semicolons part the alternatives of a kind, and commas the spellings of one alternative.
FLAVOUR = "flavour or scent"
_KINDS = {
    FLAVOUR: """
        almond, mandel, amande, almendra, миндаль; apple, apfel, pomme, manzana, mela, яблоко;
        apricot, aprikose, abricot; banana, banane, банан; caramel, karamell, карамель;
        cherry, kirsche, cerise, cereza, вишня; cinnamon, zimt, cannelle, canela;
        coconut, kokos, coco, cocco, кокос; ginger, ingwer, gingembre; mango, mangue, манго;
        hazelnut, haselnuss, noisette, avellana, nocciola, фундук; honey, honig, miel, miele;
        lavender, lavendel, lavande, lavanda, лаванда; lemon, zitrone, citron, limon, limone, лимон;
        lime, limette, лайм; mint, peppermint, minze, menthe, menta, мята;
        peach, pfirsich, pêche, melocotón, pesca, персик; pistachio, pistazie, pistache, pistacchio;
        raspberry, himbeere, framboise, frambuesa, lampone, малина;
        strawberry, erdbeere, erdbeer, fraise, fresa, fragola, клубника;
        vanilla, vanille, vainilla, vaniglia, ваниль; cheese, käse, fromage, queso, сыр;
        chilli, chili; garlic, knoblauch; onion, zwiebel; paprika; vinegar; light; barbecue, bbq;
        beef, rind, boeuf, bœuf, manzo, говядина; chicken, huhn, poulet, pollo, курица;
        duck, ente, canard, pato, утка; lamb, lamm, agneau, cordero, agnello, ягненок;
        salmon, lachs, saumon, salmone, лосось; tuna, thunfisch, thon, atún, tonno, тунец;
        turkey, pute, dinde, pavo, индейка""",
    "wearer": """
        men, man, herren, homme, hombre, uomo, мужской, мужская, мужские;
        women, woman, ladies, damen, femme, mujer, donna, женский, женская, женские""",
    "animal": "dog, hund, hunde, chien, perro, собак; cat, katze, katzen, chat, gato, кошек",
    "age": "puppy, welpen, chiot, cachorro, kitten, chaton, junior; adult, adulte, adulto; senior",
    "binding": """
        paperback, softcover, taschenbuch, broché, tapa blanda; ebook, e book;
        hardcover, hardback, gebunden, gebundene, relié, tapa dura; audiobook, hörbuch""",
    "strength": "edp, de parfum; edt, de toilette; edc, de cologne",
    "battery size": "aa; aaa",
    "platform": """
        ps5, playstation 5; ps4, playstation 4; ps3, playstation 3; xbox; nintendo switch; pc""",
    "medium": "blu ray, bd; dvd; cd; vinyl, lp",
    "bed size": "single bed, einzelbett; double bed, doppelbett; queen; king, kingsize",
    "size": "small; medium; large",
    "side": "left, links, gauche, izquierdo, sinistro; right, rechts, droite, derecho, destro",
    "keyboard layout": "qwerty; qwertz; azerty",
    "keyboard language": "uk layout; us layout; de layout, german layout; nordic layout",
    "connection": "wired, corded, kabelgebunden, filaire; wireless, cordless, kabellos, sans fil",
    "processor": "i3; i5; i7; i9",
    "lamp cap": "e14; e27; b15; b22; gu10",
    "light": "warm, warmweiß; cool, kaltweiß; neutralweiß; daylight, tageslicht",
    "memory card": "microsd, microsdhc, microsdxc, micro sd, micro sdhc, micro sdxc; sdhc, sdxc",
    "shape": "round, rund; oval; square, quadratisch; rectangular, rechteckig",
    "texture": "gel; foam, schaum; lotion; serum",
    "container": "can, cans, dose, dosen; bottle, bottles, flasche, flaschen",
    "milk": "whole milk; skimmed",
    "headphone style": "earbuds, in ear; on ear; over ear",
    "ruling": "ruled, lined, liniert; dotted, gepunktet; squared, kariert",
    "grind": "beans, bohnen, en grains, en grano, in grani; ground, gemahlen, moulu, molido",
}
# The plain product goes without saying, so it is enough that one title has such a word.
_SPECIALS = """
    gluten free, glutenfrei, sans gluten, sin gluten, senza glutine; lactose free, laktosefrei;
    sugar free, zuckerfrei, ohne zucker, sans sucre, sin azúcar; alcohol free, alkoholfrei;
    unsalted; unsweetened, ungesüßt; decaffeinated, entkoffeiniert, décaféiné, descafeinado;
    sterilised, sterilized, stérilisé, neutered; intense; tester; sample; junior; deluxe;
    gift set, geschenkset, coffret; game expansion, expansion pack, erweiterung;
    digital edition; collector; audiobook, hörbuch; ebook; cellular; barista;
    dummy, attrappe, factice; replica; box only, empty box, leerkarton; rental, miete;
    month contract, on contract, mit vertrag; locked; grade a;
    extended warranty, garantieverlängerung; season pass, dlc;
    workbook, study guide, arbeitsheft; topper; super king; california king;
    left ear; right ear; left handed, linkshänder; limited edition; frameset; heatsink;
    summary of"""
# These say as much only where no model code settles it.
_VERSIONS = """
    upgrade; wholemeal, vollkorn, integrale;
    kids, children, kinder, enfant, niños, bambini, детский, детская, детские;
    extra large, x large; lightning; usb a; combo;
    gtx, gore tex; conditioner; travel size, reisegröße"""
_SPECIALS_BY_GOODS = {
    terms.INK: """
        compatible, kompatibel, kompatible, compatibile, alternative, alternativ, ersetzt,
        replaces, совместимый; tri colour, tri color, combo pack, multipack""",
    whole_terms("speaker*, lautsprecher, enceinte*"): "pair, paar, paire",
    terms.JEWELLERY: "plated, vergoldet, versilbert, plaqué, chapado, placcato",
    whole_terms("tablet, tab, watch, smartwatch, планшет"): "cellular, lte, 4g, 5g",
    whole_terms("blu ray"): "4k, uhd",
}
_GENERATION = re.compile(
    r"\b(?:mk|mark|gen|generation|v(?=\d(?![\w.])))[ .]?([1-9]|ii|iii|iv)\b(?!\.\d)"
    r"|\b([1-9])(?:st|nd|rd|th|\.|e|a)? gen(?:eration|eracion|erazione)?\b"
)

Variants = dict[str, frozenset[str]]


def _by_spelling(alternatives: str) -> dict[str, str]:
    rows = ([fold(spelling) for spelling in row.split(",")] for row in alternatives.split(";"))
    return {
        spelling.replace(" ", "") + ending: row[0]
        for row in rows
        for spelling in row
        for ending in ("", "s")
    }


_NAMES = {kind: _by_spelling(alternatives) for kind, alternatives in _KINDS.items()}
_SPECIAL_NAMES = _by_spelling(_SPECIALS)
_VERSION_NAMES = _by_spelling(_VERSIONS)
_NAMES_BY_GOODS = {goods: _by_spelling(names) for goods, names in _SPECIALS_BY_GOODS.items()}


def _phrases(title_words: Sequence[str]) -> set[str]:
    return {*title_words, *map("".join, pairwise(title_words))}


def read_variants(title_words: Sequence[str]) -> Variants:
    """The alternatives that a title names, in English and by their kind."""
    phrases = _phrases(title_words)
    return {
        kind: frozenset(names[phrase] for phrase in found)
        for kind, names in _NAMES.items()
        if (found := names.keys() & phrases)
    }


def read_specials(title_words: Sequence[str]) -> set[str]:
    """What sets the goods apart from the plain ones, in English."""
    phrases = _phrases(title_words)
    found = _named(_SPECIAL_NAMES, phrases)
    for goods, names in _NAMES_BY_GOODS.items():
        if (named := _named(names, phrases)) and goods.search(" ".join(title_words)):
            found |= named
    return found


def read_versions(title_words: Sequence[str]) -> set[str]:
    """Like the specials, but these words as often just describe the goods."""
    return _named(_VERSION_NAMES, _phrases(title_words))


def read_generation(folded: str) -> int | None:
    """The number in "2nd Gen", "Mk II" or "V2"."""
    found = _GENERATION.search(folded)
    return int(terms.OTHER_SPELLINGS.get(found[1], found[1] or found[2])) if found else None


def _named(names: dict[str, str], phrases: set[str]) -> set[str]:
    return {names[phrase] for phrase in names.keys() & phrases}
