"""One clean name from the titles that shops give a product."""

import re
from collections.abc import Sequence

from comparator.catalogue.models import Offer
from extraction.titles import colour
from extraction.titles.words import any_of, compact, fold, has_digit, pieces

MOST_TITLES = 30
LONGEST_ACRONYM = 4

_SALES_TALK = re.compile(
    any_of(
        "new, brand new, sale, on sale, hot, deal, offer, special offer, best price, bestseller,"
        "clearance, in stock, free shipping, free delivery, buy online, buy now, neu, angebot,"
        "versandkostenfrei, nouveau, promo, livraison gratuite, nuevo, oferta, envío gratis,"
        "offerta, spedizione gratuita, nieuw, aanbieding, gratis verzending, nowość, promocja"
    )
    + r"|\d+ ?% off"
)
_ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]|\*+([^*]*)\*+|^([^!:]*)[!:]+")
_SEPARATOR = re.compile(r"(\s+[-–—|•]\s+|,\s+)")


def clean_name(offers: Sequence[Offer]) -> str:
    """The title that agrees most with the others, without sales talk or one variant's colour."""
    has_colours = len({offer.colour.casefold() for offer in offers} - {""}) > 1
    named = offers[:MOST_TITLES]
    titles = [_tidy(offer.sized_name, offer.shop.name, has_colours) for offer in named]
    if len(set(titles)) == 1:
        return _recase(titles[0])
    parts = {title: set(pieces(fold(title))) for title in titles}

    def merit(title: str) -> tuple[bool, float, int]:
        ours = parts[title]
        agreement = sum(len(ours & parts[t]) / (len(ours | parts[t]) or 1) for t in titles)
        return not (title.islower() or title.isupper()), round(agreement, 6), -len(title)

    return _recase(max(titles, key=merit))


def _tidy(title: str, shop_name: str, drop_colour: bool) -> str:
    def is_noise(text: str) -> bool:
        folded = fold(text).strip(" !.")
        return bool(_SALES_TALK.fullmatch(folded)) or compact(folded) == compact(fold(shop_name))

    text = _ASIDE.sub(
        lambda found: "" if is_noise(found[found.lastindex or 0]) else found[0], title
    )
    segments = _SEPARATOR.split(f" | {text}")[1:]
    kept = [
        pair for pair in zip(segments[::2], segments[1::2], strict=True) if not is_noise(pair[1])
    ]
    words = "".join(separator + segment for separator, segment in kept).split()
    if drop_colour:
        # From the end only, since a colour near the start is often part of a brand.
        while len(words) > 2 and colour(words[-1]):
            words.pop()
    return " ".join(words).strip(" ,-–—|•/") or title


def _recase(title: str) -> str:
    if not (title.islower() or title.isupper()):
        return title

    def recased(word: str) -> str:
        is_acronym = word.isupper() and len(word) < LONGEST_ACRONYM
        is_quantity = re.fullmatch(r"[\d.,]+[^\W\d]{1,3}", word)
        if is_acronym or is_quantity:
            return word
        return word.upper() if has_digit(word) else word.capitalize()

    return " ".join(map(recased, title.split()))[: len(title)]
