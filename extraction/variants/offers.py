"""A variant as an offer of its own: its name, its colour and its URL."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlsplit

from extraction.values import Reading
from extraction.variants.words import words_of
from extraction.words import labels

MAX_VARIANTS = 250

_CHOICE_PARAMETERS = ("variant=", "variation_id=", "attribute_")


def name_variant(reading: Reading, options: Mapping[str, str]) -> None:
    """Give a product's reading one variant's options, which then follow its name."""
    reading.options = dict(options)
    reading.name = f"{reading.name} - {' / '.join(options.values())}"
    colours = (value for label, value in options.items() if "colour" in labels(words_of(label)))
    reading.colour = next(colours, reading.colour)


def without_choice(url: str) -> str:
    """A page's URL without the parameters that choose one of its variants."""
    page, _, query = url.partition("#")[0].partition("?")
    kept = [pair for pair in query.split("&") if pair and not pair.startswith(_CHOICE_PARAMETERS)]
    return f"{page}?{'&'.join(kept)}" if kept else page


def limit_notice(reading: Reading) -> str | None:
    if not reading.variants_left_out:
        return None
    stated = len(reading.variants) + reading.variants_left_out
    return f"The page has {stated:,} variants. Only the first {MAX_VARIANTS} were read."


def page_variants(product: Reading) -> list[Reading]:
    """The variants to store for a page, under the URL and category that its product now has.

    Where variants have pages of their own, each page gives only its own, so that none is doubled.
    """
    here = [one for one in product.variants if _path(one.url) == _path(one.page_url)]
    return [
        replace(
            variant,
            url=_rebased(variant, product.url),
            page_url=product.url,
            category=product.category,
            currency=variant.currency or product.currency,
        )
        for variant in here or product.variants
    ]


def _path(url: str | None) -> str:
    """The last part alone, since shops reach one page through several categories."""
    return urlsplit(url or "").path.rstrip("/").rpartition("/")[2]


def _rebased(variant: Reading, page_url: str | None) -> str | None:
    if not (page_url and variant.url) or variant.url == variant.page_url:
        return page_url
    own, page = urlsplit(variant.url), urlsplit(page_url)
    path = page.path if _path(variant.url) == _path(variant.page_url) else own.path
    return page._replace(path=path, query=own.query, fragment=own.fragment).geturl()
