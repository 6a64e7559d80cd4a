"""What a shop calls itself, and where its logo is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from extraction.page import Page
from extraction.reading import markup
from extraction.words import fold

LONGEST_NAME = 50

_SHOP_TYPES = re.compile(r"organization|corporation|website|\w*(store|business)")
_SEPARATOR = re.compile(r"\s[-–—·•/»]\s|\s?[|]\s?|:\s")
# Files that we cannot read, logos that vanish on white, and a country switch that leads home.
_UNFIT_PICTURE = re.compile(r"\.(svg|ico)\b|[-_](white|flag)(?![a-z])", re.IGNORECASE)
_SHORTEST_HOST_PART = 3
_MOST_LOOKED_AT = 200


@dataclass(frozen=True, slots=True)
class ShopIdentity:
    name: str | None
    logo_url: str | None


def read_shop_identity(page: Page) -> ShopIdentity:
    items, logos = list(_own_items(page)), list(_logo_images(page))
    return ShopIdentity(_name(page, items, logos), _logo_url(page, items, logos))


def _name(page: Page, items: list[markup.Item], logos: list[HtmlElement]) -> str | None:
    """A name that the host echoes comes first. Slogans follow names, after a separator."""
    declared = [
        _parts(text)
        for text in (
            page.meta.get("og:site_name"),
            *(markup.text(item, "name") for item in items),
            page.meta.get("application-name"),
        )
    ]
    titled = _parts(page.title)
    captions = [part for logo in logos for part in _parts(_without_logo(logo.get("alt", "")))]
    captions += [part for link in _home_links(page) for part in _parts(link)]
    candidates = [*(part for parts in declared for part in parts), *captions, *titled]
    host = urlsplit(page.url).hostname or ""
    captioned = set(map(_letters, captions))
    ranked = (
        (name for name in candidates if _is_host(name, host)),
        (parts[0] for parts in declared if parts and not _names_goods(page, parts[0])),
        (name for name in titled if _letters(name) in captioned),
        (name for name in titled if _holds_copyright(page, name)),
    )
    return next((name for names in ranked for name in names if not name.startswith("www.")), None)


def _logo_url(page: Page, items: list[markup.Item], logos: list[HtmlElement]) -> str | None:
    """The touch icon comes first: it is square, and never white on nothing."""
    icons = [(link.get("rel", "").lower(), link.get("href")) for link in page.root.iter("link")]
    addresses = [
        *(href for rel, href in icons if "apple-touch-icon" in rel),
        *(_logo_of(item) for item in items),
        *(logo.get("data-src") or logo.get("src") for logo in logos),
    ]
    urls = filter(None, (page.absolute(address or "") for address in addresses))
    return next((url for url in urls if not _UNFIT_PICTURE.search(url.rpartition("/")[2])), None)


def _own_items(page: Page) -> Iterator[markup.Item]:
    """Markup about the shop, and not about a maker or a review site."""
    for _, items in markup.page_items(page):
        others = {
            id(child)
            for item in items
            for key in ("brand", "manufacturer", "author", "parentorganization")
            for child in markup.children(item, key)
        }
        for item in items:
            if id(item) not in others and any(map(_SHOP_TYPES.fullmatch, markup.types(item))):
                yield item


def _logo_of(item: markup.Item) -> str | None:
    for image in markup.children(item, "logo"):
        return markup.text(image, "url", "contenturl")
    return markup.text(item, "logo")


def _logo_images(page: Page) -> Iterator[HtmlElement]:
    """Pictures in links to the home page. Other logos are makers' and payment services'."""
    for link in _links_home(page):
        yield from link.iter("img")


def _home_links(page: Page) -> Iterator[str]:
    """The words that stand in for a logo. Those in a menu or a breadcrumb say "Home"."""
    for link in _links_home(page):
        if not any(True for _ in link.iterancestors("li", "nav")):
            yield page.flow.text_of(link, 2 * LONGEST_NAME)


def _links_home(page: Page) -> Iterator[HtmlElement]:
    home = re.compile(r"/?([a-z]{2}([-_][a-zA-Z]{2})?/?)?(index\.\w+)?")
    host = (urlsplit(page.url).hostname or "").removeprefix("www.")
    for link in islice(page.links, _MOST_LOOKED_AT):
        parts = urlsplit(link.url)
        is_own = (parts.hostname or "").removeprefix("www.") == host
        is_anchor = link.element.get("href", "").startswith("#")
        if is_own and home.fullmatch(parts.path) and not (is_anchor or parts.query):
            yield link.element


def _parts(text: str | None) -> list[str]:
    parts = (" ".join(part.split()).strip(" -") for part in _SEPARATOR.split((text or "")[:500]))
    return [part for part in parts if _letters(part) and len(part) <= LONGEST_NAME]


def _without_logo(caption: str) -> str:
    return re.sub(r"(?i)\blogo\b", "", caption).strip(" -_")


def _names_goods(page: Page, name: str) -> bool:
    return "product" in page.meta.get("og:type", "") and name == page.meta.get("og:title")


def _holds_copyright(page: Page, name: str) -> bool:
    notice = rf"(?i)(©|copyright)[\s\d©,.–-]{{0,30}}{re.escape(name)}(?!\w)"
    return bool(re.search(notice, page.flow.text))


def _is_host(name: str, host: str) -> bool:
    """`Coffee & Co.` is coffee-co.example, and coffeeandco.example. So is `Coffee-Co.example`."""
    labels = [_letters(label) for label in host.removeprefix("www.").split(".")]
    spellings = {_letters(name), _letters(name.replace("&", "and").removeprefix("The "))}
    names = {label for label in labels[:-1] if len(label) >= _SHORTEST_HOST_PART}
    return bool(spellings & ({*names, "".join(labels)} - {"shop", "store", "com"}))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
