"""Which listings are categories, and which category a product takes."""

import re
from collections.abc import Sequence

from lxml.html import HtmlElement

from crawling.addresses import address_key, normalise
from crawling.patterns import page_number, series_of
from extraction.flow import plain
from extraction.page import Page
from extraction.reading.categories import category_steps
from extraction.words import fold

Path = tuple[str, ...]

# Lists that cut across the categories.
_SELECTION = re.compile(
    r"brands?|manufacturers?|vendors?|tags?|tagged|search|marken?|hersteller|suche"
    r"|marques?|recherche|marcas?|buscar?|marchi|marche|ricerca|merk(en)?|zoeken|producent|szukaj"
    r"|colou?rs?|sizes?|farbe|couleur|taille|talla|colore|taglia|kleur|maat"
)
_LONGEST_NAME = 100


def listing_category(url: str, breadcrumb: Sequence[str]) -> Path:
    """The category that a listing shows: nothing for a brand, tag, search or the whole shop."""
    folded = [fold(crumb).strip() for crumb in breadcrumb]
    sections = [part.removeprefix("product-") for part in re.split(r"[/?&=]", address_key(url))]
    if any(map(_SELECTION.fullmatch, sections)) or any(map(_SELECTION.fullmatch, folded[:1])):
        return ()
    return category_steps(breadcrumb)


def with_menu_parents(page: Page, breadcrumb: Path) -> Path:
    """A listing that has only a heading takes its parents from its place in a nested menu.

    One with no heading either takes its name from there too.
    """
    if len(breadcrumb) > 1:
        return breadcrumb
    paths: list[Path] = [breadcrumb]
    for link in page.links:
        url = normalise(link.url)
        entries = list(link.element.iterancestors("li"))
        if url and entries and series_of(url) == series_of(page.url) and page_number(url) is None:
            own = breadcrumb or (link.text,)
            if fold(link.text) == fold(own[0]) and any(map(str.isalpha, link.text)):
                parents = [_entry_name(page, entry) for entry in reversed(entries[1:])]
                paths.append((*filter(None, dict.fromkeys([*parents, *own])),))
    return max(paths, key=len)


def _entry_name(page: Page, entry: HtmlElement) -> str:
    """What opens a menu's entry: a link, or as often a button or a summary."""
    start, end = page.flow.span(entry)
    return plain(page.flow.text[start : min(end, start + _LONGEST_NAME)].strip().partition("\n")[0])


def product_category(own: Path, listed: Path, brand: str | None) -> Path:
    """The page's own category, unless a listing puts the product deeper within it."""
    is_brand_list = bool(listed and brand and fold(listed[-1]) == fold(brand))
    return listed if listed[: len(own)] == own and not is_brand_list else own
