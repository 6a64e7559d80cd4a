"""Words that tell one variant of a product from another, such as a flavour or a binding."""

from collections.abc import Sequence
from itertools import pairwise

from extraction.titles.words import fold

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
}
# The plain product goes without saying, so it is enough that one title has such a word.
_SPECIALS = """
    gluten free, glutenfrei, sans gluten, sin gluten, senza glutine; lactose free, laktosefrei;
    sugar free, zuckerfrei, ohne zucker, sans sucre, sin azúcar; alcohol free, alkoholfrei;
    unsalted; unsweetened, ungesüßt; decaffeinated, entkoffeiniert, décaféiné, descafeinado;
    sterilised, sterilized, stérilisé, neutered; intense; tester; sample; junior; deluxe;
    gift set, geschenkset, coffret; game expansion, expansion pack, erweiterung;
    digital edition; collector; audiobook, hörbuch; ebook; cellular; barista"""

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
    return {_SPECIAL_NAMES[phrase] for phrase in _SPECIAL_NAMES.keys() & _phrases(title_words)}
