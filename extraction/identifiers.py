"""Product identifiers that can be verified."""

import re

from stdnum import ean, isbn

_DIGITAL_LINK = re.compile(r"/01/(\d{8,14})(?:[/?#]|$)")
_CODE = re.compile(r"(?<!\w)(?:\d{8,14}|\d{9}[Xx])(?!\w)", re.ASCII)
_GROUPING = re.compile(r"(?<=\d)[ -](?=[\dXx])")


def read_gtin(text: str | None) -> str | None:
    """The GTIN in a short text, if its check digit is right.

    One item always gives one string: 13 digits, or 8 for a GTIN-8, or 14 for a trade pack.
    An ISBN-10 counts only where the text says "ISBN", since one number in eleven would pass.
    """
    text = (text or "")[:200]
    if link := _DIGITAL_LINK.search(text):
        text = link[1]
    for code in _CODE.findall(text) + _CODE.findall(_GROUPING.sub("", text)):
        if len(code) == 10 and "isbn" in text.lower() and isbn.is_valid(code):
            return str(isbn.to_isbn13(code))
        # Shops fill the field with zeros and the like when they have no code.
        if ean.is_valid(code) and len(set(code)) > 1 and len(digits := code.lstrip("0")) > 5:
            return str(digits.zfill(8 if len(digits) <= 8 else 13))
    return None
