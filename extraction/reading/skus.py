"""The shop's own code for the product, of the several that a page may give."""

import re
from collections.abc import Iterator

from extraction.flow import plain
from extraction.reading.claims import Claim
from extraction.reading.layout import Layout
from extraction.words import name_words

_ADDRESS_CODE = re.compile(r"(?<![A-Z\d])(?:(?=[A-Z]{0,4}\d)[A-Z\d]{8,20}|\d{6,20})(?![A-Za-z\d])")
_QUERY_CODE = re.compile(r"[?&](?:(?:product|item|goods|prod|p)_?(?:id|no)|sku)=(\w{5,20})\b", re.I)
_PRINTED_CODE = re.compile(r"(?<![\w./-])\d[\d./-]{4,20}\d(?![\w,])")
_BARE_CODE = re.compile(r"#?(?=\D*\d)([A-Z\d][A-Z\d./-]{3,24})")
_SKU_CLASSES = frozenset(["sku", "reference", "articlenumber", "itemnumber"])
_SHORTEST_CODE = 5
_REACH = 700

Sku = tuple[str, str, str]  # the code, its source and the text that it was read from


def stated_sku(layout: Layout, claims: list[Claim], labelled: list[tuple[str, str]]) -> Sku | None:
    """The code that a shopper would quote: one that the page prints beats one that it does not."""
    claimed = [(code, each.source, code) for each in claims if (code := each.reading.sku)]
    selected = {each.reading.sku for each in claims if each.is_selected}
    confirmed = [sku for sku in claimed if sku[0] in selected or sku[0] in layout.flow.text]
    if confirmed:
        return confirmed[0]
    address = _compact(layout.page.url[:500])
    printed = [(code, "text", line) for code, line in labelled or _unlabelled(layout)]
    printed.sort(key=lambda sku: len(sku[0]) < _SHORTEST_CODE or _compact(sku[0]) not in address)
    return next(iter(printed + claimed), None)


def listing_number(layout: Layout) -> str | None:
    """The number by which the shop's address knows the product."""
    codes = _address_codes(layout)
    return next((code for code in codes if code.lower() not in layout.name.lower()), None)


def _address_codes(layout: Layout) -> list[str]:
    address = layout.page.url[:500]
    path = re.sub(r"^\w+://[^/]*|[?#].*", "", address)
    return _ADDRESS_CODE.findall(path)[::-1] or _QUERY_CODE.findall(address)


def _unlabelled(layout: Layout) -> Iterator[tuple[str, str]]:
    """Codes near the title that the address ends with, or that a class calls the SKU."""
    codes = _address_codes(layout)
    for position, line in layout.lines(layout.title_end, layout.title_end + _REACH):
        found = [
            printed
            for printed in (_PRINTED_CODE.findall(line) if codes else [])
            if len(digits := _compact(printed)) > _SHORTEST_CODE
            and any(code.endswith(digits) for code in codes)
        ]
        bare = _BARE_CODE.fullmatch(line)
        if bare and name_words(layout.flow.element_at(position)) & _SKU_CLASSES:
            found.append(bare[1])
        if found and layout.is_own(position):
            yield found[0], plain(line)


def _compact(code: str) -> str:
    return re.sub(r"\W", "", code).lower()
