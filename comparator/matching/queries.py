"""Whether an offer is the very product that someone typed."""

import re
from dataclasses import replace
from itertools import pairwise

from comparator.matching import rules
from comparator.matching.common_words import EDITIONS
from comparator.matching.profiles import (
    DISTINCTIVE_CODE,
    Profile,
    read_accessories,
    read_profile,
    valid_gtin,
)
from comparator.matching.records import Record
from extraction.titles import terms
from extraction.titles.quantities import split_pack_size, split_quantities
from extraction.titles.words import compact, fold, has_digit, pieces, words

_NOT_AN_EDITION = re.compile(r"\bultra[ -]?(?:u?hd|slim|thin)|\bcompact (?:digital|system|camera)")


def is_product(query: str, record: Record) -> bool:
    """The query is a name, a GTIN or a model code. Accessories and siblings are not the product."""
    offer = read_profile(record)
    if gtin := valid_gtin(compact(query)) if compact(query).isdigit() else "":
        return gtin == offer.gtin or gtin in map(valid_gtin, pieces(offer.title))
    wanted = read_profile(Record(id="", shop=record.shop, name=query))
    if offer.mpn and offer.mpn == compact(wanted.title):
        return offer.condition == wanted.condition
    return (
        bool(wanted.words)
        and _names(wanted, offer)
        and wanted.amounts.keys() <= offer.amounts.keys()
        and not rules.conflict(wanted, replace(offer, codes=()))
        and not _is_another(wanted, offer)
    )


def _is_another(wanted: Profile, offer: Profile) -> bool:
    """Whether the offer is an accessory, comes with one, or is a sibling of what was typed.

    A query leaves out most of a title, so the usual wariness of leftover words cannot tell.
    """
    extras = read_accessories("".join(terms.WITH.split(offer.title, maxsplit=1)[1:]))
    if extras - read_accessories(wanted.title) or (offer.accessories and not wanted.accessories):
        return True
    numbers = {before: word for before, word in pairwise(offer.words) if word.isdigit()}
    for before, word in pairwise(wanted.words):
        if word.isdigit() and word not in offer.words and before in numbers:
            return True
    is_exact = len(rules.shared_code(wanted, offer)) >= DISTINCTIVE_CODE
    return any(
        word in EDITIONS and word not in wanted.said and before in wanted.said
        for before, word in pairwise(pieces(_NOT_AN_EDITION.sub(";", offer.title)))
        if not is_exact or wanted.model + word in offer.compact
    )


def _names(wanted: Profile, offer: Profile) -> bool:
    """Every typed word is there, and not only as what the offer is made for."""
    subject = offer.title if terms.FOR.search(wanted.title) else terms.FOR.split(offer.title)[0]
    text = " ".join([*words(fold(offer.record.brand)), *words(subject), offer.mpn])
    typed = _typed_words(wanted)
    typed = typed[1:] if _leaves_out_brand(wanted, offer) else typed
    whole = _spelling(" ".join(typed)).search(text)
    found = [whole] if whole else [_spelling(word).search(text) for word in typed]
    ends = [place.end() for place in found if place]
    return 0 < len(ends) == len(found) and not terms.PARTS.match(text[max(ends) :].lstrip())


def _typed_words(wanted: Profile) -> list[str]:
    """Without the facts that the rules compare."""
    rest = split_quantities(split_pack_size(terms.split_condition(wanted.title)[1])[1])[1]
    return words(terms.split_colours(rest)[1] if wanted.colours else rest)


def _leaves_out_brand(wanted: Profile, offer: Profile) -> bool:
    """A title that opens with the model code often has no brand."""
    return (
        len(wanted.model) >= DISTINCTIVE_CODE
        and offer.compact.startswith(wanted.model)
        and len(wanted.title.split()) > 1
        and not (offer.record.brand or wanted.compact.startswith(wanted.model))
    )


def _spelling(word: str) -> re.Pattern[str]:
    """The word with any spacing. A long code may go on with letters, for a region or a colour."""
    spaced = " ?".join(map(re.escape, "".join(pieces(word))))
    is_code = has_digit(word) and len(word) >= DISTINCTIVE_CODE
    return re.compile(rf"\b{spaced}" + (r"(?!\d)" if is_code else r"(?![\w.])"))
