"""A page, parsed once and shared by every reader."""

import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from typing import Any
from urllib.parse import urljoin

import lxml.html
from lxml import etree
from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

from extraction.flow import Flow, build_flow, parent

MAX_PAGE_BYTES = 10_000_000
MAX_PAGE_DEPTH = 1_000
MAX_TAG_ATTRIBUTES = 1_000

_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_PAGE_DEPTH + 1)})")
# Browsers read on after these end tags; libxml2 drops the rest of the page.
_PAGE_END = re.compile(rb"</(?:body|html)\s{0,9}>", re.IGNORECASE)
_LARGEST_UNCHECKED_PAGE = 100_000  # too small to be slow, whatever its tags
_LONGEST_LINK_TEXT = 300
# The encoding of a page that declares none is guessed from its bytes and its domain's country.
# With no country to go by, the guess takes "£" for a Polish letter, so a Western one stands in.
_COUNTRY_ADDRESS = re.compile(r"\w+://[^/?#]*\.[a-z]{2}(?:[:/?#]|$)", re.IGNORECASE)
_WESTERN_ADDRESS = "https://example.uk/"
_ORIGIN = re.compile(r"https?://[^/?#]+")
_ROOTED_ADDRESS = re.compile(r"(?:https?:)?//\w|/(?![/\s])")
_LONGEST_USUAL_ADDRESS = 1_000


def _element_classes() -> etree.ElementNamespaceClassLookup:
    """The classes that `lxml.html` gives, without its call into Python for every element."""
    default = etree.ElementDefaultClassLookup(element=HtmlElement, comment=lxml.html.HtmlComment)
    lookup = etree.ElementNamespaceClassLookup(default)
    for tag in ("form", "input", "select", "textarea", "label"):
        lookup.get_namespace(None)[tag] = getattr(lxml.html, f"{tag.title()}Element")
    return lookup


_ELEMENT_CLASSES = _element_classes()


class PageRefused(ValueError):
    """The page is past a stated limit."""


@dataclass(slots=True)
class Link:
    url: str  # absolute, with its fragment
    element: HtmlElement
    _flow: Callable[[], Flow]

    @property
    def text(self) -> str:
        return self._flow().text_of(self.element, _LONGEST_LINK_TEXT)

    @property
    def rel(self) -> frozenset[str]:
        return _relations(self.element)


@dataclass(eq=False)
class Page:
    """Readers share `root`, so none of them may change it."""

    url: str
    html: str
    root: HtmlElement
    fetched_on: datetime.date | None = None  # tells which prices in the markup have expired

    @cached_property
    def title(self) -> str:
        titles = (each for each in self.root.iter("title") if parent(each).tag != "svg")
        return " ".join(next((each.text or "" for each in titles), "").split())

    @cached_property
    def meta(self) -> dict[str, str]:
        """Each meta tag's content by its lower-case name or property; the first one counts."""
        found: dict[str, str] = {}
        for tag in self.root.iter("meta"):
            if (name := tag.get("property") or tag.get("name")) and (content := tag.get("content")):
                found.setdefault(name.strip().lower(), content.strip())
        return found

    @cached_property
    def base_url(self) -> str:
        base = next((each for each in self.root.iter("base") if "href" in each.attrib), None)
        if base is None or len(address := base.get("href", "")) > _LONGEST_USUAL_ADDRESS:
            return self.url  # or every link would repeat it
        return _join(self.url, address) or self.url

    @cached_property
    def canonical(self) -> str | None:
        for link in self.root.iter("link"):
            if "canonical" in link.get("rel", "").lower().split():
                return self.absolute(link.get("href", ""))
        return None

    @cached_property
    def flow(self) -> Flow:
        """The page's text, without scripts and styles."""
        return self._flow()

    @cached_property
    def _flow(self) -> Callable[[], Flow]:
        """Links share this. Holding the page would keep its tree alive until a full collection."""
        return cache(partial(build_flow, self.root))

    @cached_property
    def scripts(self) -> str:
        """The text of the inline scripts, without JSON-LD."""
        return "\n".join(
            script.text
            for script in self.root.iter("script")
            if script.text and "ld+json" not in script.get("type", "").lower()
        )

    @cached_property
    def links(self) -> list[Link]:
        """Every `a` and `area` that leads to a web address, and `link` to a next page, in order."""
        links = []
        for element in self.root.iter("a", "area", "link"):
            if element.tag == "link" and "next" not in _relations(element):
                continue
            if url := self.absolute(element.get("href", "")):
                links.append(Link(url, element, self._flow))
        return links

    def absolute(self, address: str) -> str | None:
        """The full form of an address on this page; None for `javascript:` and the like."""
        if len(address) > _LONGEST_USUAL_ADDRESS:
            return _join(self.base_url, address) if address.strip() else None
        # An address that needs only the origin means the same on every page, as menus do.
        base = self._origin if _ROOTED_ADDRESS.match(address) else self.base_url
        return _remembered_join(base, address) if address.strip() else None

    @cached_property
    def _origin(self) -> str:
        found = _ORIGIN.match(self.base_url)
        return found[0] if found else self.base_url


def _relations(element: HtmlElement) -> frozenset[str]:
    """In lower case."""
    return frozenset(element.get("rel", "").lower().split())


def _join(base: str, address: str) -> str | None:
    try:
        joined = urljoin(base, address.strip())
    except ValueError:
        return None
    scheme, colon, _ = joined.partition("/")[0].partition(":")
    return joined if not colon or scheme.lower() in ("http", "https") else None


_remembered_join = lru_cache(maxsize=4096)(_join)


class _AttributeLimit:
    """A parser target. Building a tree takes time by the square of a tag's attributes."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(attributes) > MAX_TAG_ATTRIBUTES:
            raise PageRefused(
                f"A tag has more than the limit of {MAX_TAG_ATTRIBUTES:,} attributes."
            )

    def close(self) -> None:
        return None


def parse_page(
    body: bytes | str,
    url: str = "",
    content_type: str | None = None,
    fetched_on: datetime.date | None = None,
) -> Page:
    if len(body) > MAX_PAGE_BYTES:
        raise PageRefused(f"The page is larger than the limit of {MAX_PAGE_BYTES:,} bytes.")
    origin = url if _COUNTRY_ADDRESS.match(url) else _WESTERN_ADDRESS
    html = body if isinstance(body, str) else html_to_unicode(content_type, body, url=origin)[1]
    source = _PAGE_END.sub(b"", html.encode(errors="replace")) or b" "
    if len(source) > _LARGEST_UNCHECKED_PAGE:
        limit: Any = _AttributeLimit()  # lxml's stubs ask for methods that a target may omit
        checker = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=limit)
        etree.fromstring(source, checker)
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    parser.set_element_class_lookup(_ELEMENT_CLASSES)
    root = etree.fromstring(source, parser)
    if root is None:
        root = lxml.html.Element("html")
    if _TOO_DEEP(root):
        raise PageRefused(
            f"The page nests tags deeper than the limit of {MAX_PAGE_DEPTH:,} levels."
        )
    return Page(url, html, root, fetched_on)
