"""Whether an offer is the very product that someone typed."""

import re
from dataclasses import replace

from comparator.matching import rules
from comparator.matching.profiles import Profile, read_profile, valid_gtin
from comparator.matching.records import Record
from extraction.titles import terms
from extraction.titles.words import compact, fold, has_digit, pieces, words


def is_product(query: str, record: Record) -> bool:
    """The query is a name, a GTIN or a model code. Accessories and siblings are not the product."""
    offer = read_profile(record)
    if gtin := valid_gtin(compact(query)) if compact(query).isdigit() else "":
        return gtin == offer.gtin or gtin in map(valid_gtin, offer.numbers)
    wanted = read_profile(Record(id="", shop="", name=query))
    if offer.mpn and offer.mpn == compact(wanted.title):
        return offer.condition == wanted.condition
    return (
        bool(wanted.words)
        and _names(wanted, offer)
        and wanted.amounts.keys() <= offer.amounts.keys()
        and not rules.conflict(wanted, replace(offer, codes=()))
    )


def _names(wanted: Profile, offer: Profile) -> bool:
    """Every typed word is there, and not only as what the offer is made for."""
    subject = offer.title if terms.FOR.search(wanted.title) else terms.FOR.split(offer.title)[0]
    text = " ".join([*words(fold(offer.record.brand)), *words(subject), offer.mpn])
    typed = wanted.words[1:] if _leaves_out_brand(wanted, offer) else wanted.words
    whole = _spelling(" ".join(typed)).search(text)
    found = [whole] if whole else [_spelling(word).search(text) for word in typed]
    ends = [place.end() for place in found if place]
    return len(ends) == len(found) and not terms.PARTS.match(text[max(ends) :].lstrip())


def _leaves_out_brand(wanted: Profile, offer: Profile) -> bool:
    """A title that opens with the model code often has no brand."""
    return (
        len(wanted.model) >= rules.DISTINCTIVE_CODE
        and offer.compact.startswith(wanted.model)
        and len(wanted.words) > 1
        and not (offer.record.brand or wanted.compact.startswith(wanted.model))
    )


def _spelling(word: str) -> re.Pattern[str]:
    """The word with any spacing. A long code may go on with letters, for a region or a colour."""
    spaced = " ?".join(map(re.escape, "".join(pieces(word))))
    is_code = has_digit(word) and len(word) >= rules.DISTINCTIVE_CODE
    return re.compile(rf"\b{spaced}" + (r"(?!\d)" if is_code else r"(?![\w.])"))
