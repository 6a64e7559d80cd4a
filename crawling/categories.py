"""Which listings are categories, and which category a product takes."""

import re
from collections.abc import Sequence

from crawling.addresses import address_key, normalise
from crawling.patterns import series_of
from extraction.page import Page
from extraction.words import fold

Path = tuple[str, ...]

# Lists that cut across the categories.
_SELECTION = re.compile(
    r"brands?|manufacturers?|vendors?|tags?|tagged|search|marken?|hersteller|suche"
    r"|marques?|recherche|marcas?|buscar?|marchi|marche|ricerca|merk(en)?|zoeken|producent|szukaj"
)
_WHOLE_SHOP_OR_PROMOTION = re.compile(
    r"(all |alle |tous les |todos los |tutti i |todos os |wszystkie )?"
    r"(products?|produkte|produits|productos|prodotti|producten|produtos|produkty|categories)"
    r"|all|shop|store|catalog(ue|o)?|katalog|boutique|tienda|negozio|winkel|loja|sklep"
    r"|(on )?sale|specials?( offers?)?|offers|deals|new( in| arrivals| products)?|best ?sellers"
    r"|featured( products)?|angebote|promotions|ofertas|offerte|aanbiedingen|promocje"
)
_LONGEST_NAME = 100
_PAGE_CRUMB = re.compile(r"(page|seite|pagina|strona) \d+")


def listing_category(url: str, breadcrumb: Sequence[str]) -> Path:
    """The category that a listing shows, or nothing for a brand, a search or the whole shop."""
    folded = [fold(crumb).strip() for crumb in breadcrumb]
    sections = [part for part in re.split(r"[/?&=]", address_key(url)) if "-" not in part]
    if any(map(_SELECTION.fullmatch, sections)) or any(map(_SELECTION.fullmatch, folded[:1])):
        return ()
    return tuple(
        crumb
        for crumb, plain in zip(breadcrumb, folded, strict=True)
        if not (_WHOLE_SHOP_OR_PROMOTION.fullmatch(plain) or _PAGE_CRUMB.fullmatch(plain))
    )


def with_menu_parents(page: Page, breadcrumb: Path) -> Path:
    """A listing that has only a heading takes its parents from its place in a nested menu."""
    if len(breadcrumb) != 1:
        return breadcrumb
    paths: list[tuple[str, ...]] = [breadcrumb]
    for link in page.links:
        url = normalise(link.url)
        if url and series_of(url) == series_of(page.url) and link.text == breadcrumb[0]:
            heads = (next(entry.iter("a")) for entry in link.element.iterancestors("li"))
            names = [page.flow.text_of(head, _LONGEST_NAME) for head in heads]
            paths.append((*filter(None, reversed(dict.fromkeys([link.text, *names]))),))
    return max(paths, key=len)


def product_category(own: Path, listed: Path, brand: str | None) -> Path:
    """The page's own category, unless a listing puts the product deeper within it."""
    is_brand_list = bool(listed and brand and fold(listed[-1]) == fold(brand))
    return listed if listed[: len(own)] == own and not is_brand_list else own
