"""Finding where a product's reviews are, when its page loads them from another address."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from crawling.addresses import MAX_ADDRESS_LENGTH, address_key, is_file, normalise, parameters_of
from crawling.patterns import series_of
from extraction.page import Page

_REVIEW_WORD = re.compile(
    r"reviews?(?![a-z])|comments|bewertung|rezension|\bavis\b|opinion|rese[nñ]a|recensi|beoordeling"
    r"|avalia[cç]|opinie",
    re.IGNORECASE,
)
_OTHER_THAN_READING = re.compile(
    r"(?<![a-z])(write|add|new|post|save|submit|create|edit|vote|helpful|report|form|feed|preview"
    r"|replytocom)",
    re.IGNORECASE,
)
_QUOTED_ADDRESS = re.compile(r"""(?<=["'`])[^"'`\s<>{}]{6,500}(?=["'`])""")
_ESCAPED_CHARACTER = re.compile(r"\\u(00[2-7][0-9a-fA-F])")
_DATA_ATTRIBUTES = "//@*[starts-with(name(), 'data-') or name() = 'hx-get'][contains(., '/')]"
_MOST_ADDRESSES = 2


def review_addresses(page: Page) -> list[str]:
    """Addresses of this product's own reviews, from its links, data attributes and scripts."""
    found = [url for url in dict.fromkeys(_candidates(page)) if _shows_reviews(url, page.url)]
    name = _product_name(page.url)
    naming = [url for url in found if name in _parts(url)]
    # Without the product's name in it, only a lone address with some number will do: several
    # belong to related products, and one without a number is the whole shop's.
    numbered = [url for url in found if any(part.isdecimal() for part in _parts(url))]
    return _whole_lists(naming) or (numbered if len(numbered) == 1 else [])


@lru_cache(maxsize=4096)
def is_about_reviews(url: str) -> bool:
    return bool(_REVIEW_WORD.search(_short_parts(unquote(address_key(url)))))


def _whole_lists(urls: list[str]) -> list[str]:
    """An address that adds to another one shows a single review, or the same ones sorted."""
    lists: list[str] = []
    for url in sorted(urls, key=len):
        if len(lists) < _MOST_ADDRESSES and not any({*_parts(o)} <= {*_parts(url)} for o in lists):
            lists.append(url)
    return lists


def _candidates(page: Page) -> Iterator[str]:
    written = [link.url for link in page.links if _has_review_word(link.url)]
    written += map(str, page.root.xpath(_DATA_ATTRIBUTES))
    if _REVIEW_WORD.search(page.scripts):
        scripts = _ESCAPED_CHARACTER.sub(lambda found: chr(int(found[1], 16)), page.scripts)
        strings = _QUOTED_ADDRESS.findall(scripts.replace("\\/", "/"))
        written += (_unescape(text) for text in strings if "/" in text or "?" in text)
    for text in filter(_REVIEW_WORD.search, written):
        if url := normalise(page.absolute(text) or ""):
            yield url


@lru_cache(maxsize=4096)
def _has_review_word(url: str) -> bool:
    return bool(_REVIEW_WORD.search(url[:MAX_ADDRESS_LENGTH]))


def _unescape(text: str) -> str:
    return html.unescape(text) if "&amp;" in text else text


def _shows_reviews(url: str, page_url: str) -> bool:
    # The product's own name may hold any word, so only the rest of the address counts.
    rest = _short_parts(unquote(address_key(url)).removeprefix(unquote(series_of(page_url)[0])))
    return (
        urlsplit(url).netloc == urlsplit(page_url).netloc
        and address_key(url) != address_key(page_url)
        and bool(_REVIEW_WORD.search(rest))
        and not _OTHER_THAN_READING.search(rest)
        and (not is_file(url) or urlsplit(url).path.endswith(".json"))
        and not _names_another(url, page_url)
    )


def _short_parts(address: str) -> str:
    """The address less its long parts, which are the names of products."""
    return " ".join(part for part in re.split(r"[/?&=]", address) if part.count("-") < 3)


def _names_another(url: str, page_url: str) -> bool:
    """Whether the address gives one of the product's numbered parameters another value."""
    own = {name: value for name, value in series_of(page_url)[1] if value.isdecimal()}
    return any(own.get(name, value) != value for name, value in parameters_of(url))


def _parts(url: str) -> list[str]:
    path, parameters = series_of(url)
    return [*path.removesuffix(".html").split("/"), *sorted(value for _, value in parameters)]


def _product_name(url: str) -> str:
    """The number in a product's query, or else its last path segment."""
    numbers = [value for _, value in parameters_of(url) if value.isdecimal()]
    return numbers[-1] if numbers else _parts(url.partition("?")[0])[-1] or url
