"""When two shops' names for a category mean the same."""

import re
from collections.abc import Iterable
from functools import lru_cache

from extraction.titles.words import fold, words

NameKey = frozenset[str]

_FILLERS = {"and", "the", "all", "s", "for", "und", "et", "y", "e", "en", "i"}
_SYNONYMS = {
    "television": "tv, fernseher, téléviseur, televisor, televisore, televisie, telewizor",
    "phone": "mobile phone, cell phone, cellphone, smartphone, mobile, handy, móvil",
    "fridge": "refrigerator, kühlschrank, kühlschränke, réfrigérateur",
    "washer": "washing machine, waschmaschine, waschmaschinen, lave linge",
    "dishwasher": "dish washer, geschirrspüler, lave vaisselle",
    "laptop": "laptop computer, notebook computer, ordinateur portable",
    "camera": "digital camera, kamera, appareil photo",
    "headphone": "kopfhörer",
    "vacuum": "vacuum cleaner, staubsauger, aspirateur",
    "electronic": "consumer electronics, tech, technology, electricals, elektronik, électronique",
    "appliance": "home appliances, household appliances, domestic appliances, haushaltsgeräte",
    "clothing": "clothes, apparel, kleidung, vêtements",
    "shoe": "footwear, schuhe, chaussures",
    "men": "man, gents, herren, homme, hombre, uomo",
    "women": "woman, ladies, damen, femme, mujer, donna",
    "kid": "children, kinder, enfant",
}
_AUDIENCES = {"men", "women", "kid", "boy", "girl", "baby", "dog", "cat"}


def _plain(text: str) -> str:
    """In the singular, near enough for both spellings to meet."""
    singular = (
        re.sub(r"(?<=ss|sh|ch)es$|(?<!s)s$", "", re.sub("ies$", "y", w)) for w in words(fold(text))
    )
    return " ".join(word for word in singular if word and word not in _FILLERS)


_MEANINGS = {_plain(term): word for word, terms in _SYNONYMS.items() for term in terms.split(",")}
_SYNONYM = re.compile(rf"\b(?:{'|'.join(sorted(_MEANINGS, key=len, reverse=True))})\b")


@lru_cache(maxsize=50_000)
def name_key(name: str) -> NameKey:
    """Equal for "TVs" and "Televisions", and for "Audio & Video" and "Video and audio"."""
    return frozenset(_SYNONYM.sub(lambda found: _MEANINGS[found[0]], _plain(name)).split())


def _keys(names: str) -> set[NameKey]:
    return set(map(name_key, names.split(",")))


# Shelves that say nothing about the kind of goods.
_NO_KIND = _keys(
    "all, shop, store, products, catalog, catalogue, categories, collections, sale, offers, "
    "special offers, deals, clearance, outlet, new, new in, new arrivals, bestsellers, best "
    "sellers, featured, brands, uncategorized, uncategorised, default category, search, search "
    "results, home page, homepage, startseite, angebote, produkte, accueil, inicio"
)
# Names that mean something only under their parent.
_DEPENDENT = _keys(
    "accessories, parts, spare parts, other, misc, cases, covers, bags, cables, sets, chargers, "
    "batteries, filters, stands, care, tools, food, toys, wireless, portable, built in, "
    "integrated, freestanding, small, large, men, women, kids, zubehör, accessoires"
)


def meaningful(names: Iterable[str]) -> list[str]:
    return [name for name in names if name_key(name) not in _NO_KIND]


def stands_alone(name: str) -> bool:
    return name_key(name) not in _DEPENDENT


def audience(names: Iterable[str]) -> set[str]:
    """Whom a path is for: "Men > Shoes" is not "Women > Shoes"."""
    return {word for name in names for word in name_key(name)} & _AUDIENCES
