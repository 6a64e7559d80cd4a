"""A record's own address and picture."""

import re
from collections import Counter
from itertools import islice

from lxml.html import HtmlElement

# Following one of these does something, or shows no page.
_ACTION = re.compile(
    r"add[-_]?(?:to[-_]?)?(?:cart|basket|bag)|[/=](?:cart|basket|wishlist|compare)(?:[/?&.]|$)"
    r"|action=(?:add|buy)|^(?:#|javascript:|mailto:|tel:|$)|\.(?:jpe?g|png|webp|gif)$",
    re.IGNORECASE,
)
_PICTURE_ATTRIBUTES = ("data-src", "data-original", "data-lazy-src", "src", "srcset", "data-srcset")
_MOST_LINKS = 40


def main_address(record: HtmlElement) -> str:
    """The address that most of the record's links have; a picture's link counts for more."""
    votes: Counter[str] = Counter()
    for link in islice(record.iter("a"), _MOST_LINKS):
        if address := _address(link):
            votes[address] += 2 + (next(link.iter("img"), None) is not None)
    return max(votes, key=votes.__getitem__, default="")


def record_address(record: HtmlElement, name: HtmlElement | None) -> str:
    """Where the name leads, or else the main address."""
    if name is not None:
        for link in (*name.iter("a"), *name.iterancestors("a")):
            if address := _address(link):
                return address
    return main_address(record)


def picture_address(record: HtmlElement, address: str) -> str:
    """The first picture that links to the record's page, or else the first of all."""
    pictures = list(islice(record.iter("img"), _MOST_LINKS))
    if len(pictures) > 1:
        pictures.sort(key=lambda each: address not in map(_address, each.iterancestors("a")))
    for picture in pictures:
        for source in filter(None, map(picture.get, _PICTURE_ATTRIBUTES)):
            if not source.startswith("data:") and "{" not in source:
                return source.strip().partition(", ")[0].partition(" ")[0]
    return ""


def shows_several(record: HtmlElement) -> bool:
    """Whether pictures lead to several pages, so that a name and a price may be two products'."""
    pictured = (link for link in record.iter("a") if next(link.iter("img"), None) is not None)
    return len(set(filter(None, map(_address, pictured)))) > 1


def _address(link: HtmlElement) -> str:
    address = link.get("href", "")
    return "" if _ACTION.search(address.strip()) else address
