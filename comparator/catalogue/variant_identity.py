"""Which stored offer each variant of a page is. Nothing here touches the database."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from comparator.catalogue.models import Offer
from crawling.addresses import address_key
from extraction.values import Reading

Key = TypeVar("Key")


class Marks(NamedTuple):
    """What tells a variant from the others of its page. An empty mark tells nothing."""

    options: frozenset[tuple[str, str]]
    values: frozenset[str]  # a page and a feed may label the options differently
    variant_id: str
    url_key: str
    name: str
    gtin: str
    sku: str
    price: object


def variant_key(page_key: str, variant: Reading) -> str:
    """The key for a new variant: that of its own URL, which a merchant feed would give it too."""
    own = _url_key(variant.url, page_key)
    return (
        own
        or f"{page_key}#{variant.variant_id or '/'.join(map(_folded, variant.options.values()))}"
    )


def pair_variants(
    page_key: str, variants: Mapping[str, Reading], offers: Iterable[Offer]
) -> dict[str, Offer]:
    """The stored offer for each of the page's variants that has one, by the surest mark first."""
    read = {key: _marks(page_key, variant) for key, variant in variants.items()}
    stored = {offer: _marks(page_key, offer) for offer in offers}
    pairs: dict[str, Offer] = {}

    def pair(key: str, offer: Offer) -> None:
        pairs[key] = offer
        del read[key], stored[offer]

    def pair_by(mark: Callable[[Marks], Hashable], is_loose: bool = False) -> None:
        keys = _grouped(read, mark)
        for value, alike in _grouped(stored, mark).items():
            if len(alike) == 1 == len(keys.get(value, ())):
                key, offer = keys[value][0], alike[0]
                if not (is_loose and _are_other_variants(read[key], stored[offer])):
                    pair(key, offer)

    pair_by(lambda marks: marks.options)
    pair_by(lambda marks: marks.values)
    pair_by(lambda marks: marks.variant_id)
    pair_by(lambda marks: marks.url_key)
    pair_by(lambda marks: marks.name, is_loose=True)
    # An offer that stood for the whole page had the price of one variant, and any one's codes.
    for offer in [each for each in stored if each.key == page_key and not each.options]:
        alike = [key for key, marks in read.items() if marks.price == offer.price]
        if alike and offer.price:
            pair(max(alike, key=lambda key: read[key].sku == offer.sku), offer)
    pair_by(lambda marks: marks.gtin)
    pair_by(lambda marks: marks.sku, is_loose=True)
    return pairs


def named_variant(reading: Reading, offers: Iterable[Offer], *, by_codes: bool) -> Offer | None:
    """The variant that a reading without options names by its id or, if allowed, by a code."""
    offers = list(offers)
    for field in ("variant_id", "gtin", "sku") if by_codes else ("variant_id",):
        value = getattr(reading, field)
        named = [offer for offer in offers if value and getattr(offer, field) == value]
        if len(named) == 1:
            return named[0]
    return None


def _marks(page_key: str, one: Reading | Offer) -> Marks:
    return Marks(
        frozenset((_folded(label), _folded(value)) for label, value in one.options.items()),
        frozenset(map(_folded, one.options.values())),
        one.variant_id or "",
        _url_key(one.url, page_key),
        one.name or "",
        one.gtin or "",
        one.sku or "",
        one.price,
    )


def _folded(text: str) -> str:
    return "".join(text.casefold().split())


def _url_key(url: str | None, page_key: str) -> str:
    key = address_key(url) if url else ""
    return "" if key == page_key else key


def _grouped(
    marked: Mapping[Key, Marks], mark: Callable[[Marks], Hashable]
) -> dict[Hashable, list[Key]]:
    groups = defaultdict(list)
    for key, marks in marked.items():
        if value := mark(marks):
            groups[value].append(key)
    return groups


def _are_other_variants(one: Marks, other: Marks) -> bool:
    """Variants often share a name or an SKU, so the last two left need not be the same."""
    return bool(one.options and other.options)
