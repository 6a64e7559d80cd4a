"""The ways into a shop's search: a form, a declared template, or a box that a script sends."""

import re
from collections.abc import Iterator
from urllib.parse import urljoin

from lxml import etree
from lxml.html import HtmlElement

from extraction.forms import clues
from extraction.forms.controls import Form, find_forms, kind_of
from extraction.forms.filling import PLACEHOLDER, Search, form_search
from extraction.forms.judging import judge
from extraction.forms.structure import is_search_box, query_box, structure_features
from extraction.page import Page

_TEMPLATE_VARIABLE = re.compile(r"\{[^{}]{1,50}\}")
_OPTIONAL_VARIABLE = re.compile(r"\{[^{}]{1,50}\?\}")
_ACTION_TARGET = re.compile(
    r'"(?:target|urlTemplate)"\s*:\s*"([^"{]{1,500}\{\w{1,50}\}[^"]{0,500})"'
)
_ADDRESS_CHARACTER = r"[\w./:?&=%-]"
_ADDRESS_LITERAL = re.compile(rf"""["'`]([\w.:-]{{0,100}}[/?]{_ADDRESS_CHARACTER}{{1,200}})["'`]""")
_SCRIPT_LOOKBACK = 600


def form_searches(page: Page) -> list[Search]:
    """A shop's forms that search its goods, the likeliest first."""
    found = []
    for form in find_forms(page):
        verdict, box = judge(form, on_selling_page=True), query_box(form)
        is_wanted = verdict.searchable and verdict.shopping and _is_harmless(form)
        if is_wanted and box is not None and (search := form_search(form, box)):
            found.append((verdict.goods_margin, search))
    found.sort(key=lambda scored: -scored[0])
    return list(dict.fromkeys(search for _, search in found))


def _is_harmless(form: Form) -> bool:
    """A last guard, since a classifier can be wrong and a sent form cannot be called back."""
    features = structure_features(form)
    could_act = form.is_post and any(features[name] for name in ("account", "message", "purchase"))
    return not features["private_controls"] and not could_act


def declared_searches(page: Page) -> Iterator[Search]:
    """The targets of schema.org SearchActions, in JSON-LD or microdata."""
    templates = page.root.xpath(
        "//*[contains(@itemtype, 'SearchAction')]//*[@itemprop='target']/@content"
    )
    for block in page.root.xpath("//script[contains(@type, 'ld+json')]/text()"):
        if "SearchAction" in block:
            templates += _ACTION_TARGET.findall(block.replace("\\/", "/").replace("\\u0026", "&"))
    for template in templates:
        if (url := page.absolute(_TEMPLATE_VARIABLE.sub(PLACEHOLDER, template))) and "{" in url:
            yield Search(url)


def opensearch_address(page: Page) -> str | None:
    links = page.root.xpath("//link[contains(@type, 'opensearchdescription')]/@href")
    return page.absolute(links[0]) if links else None


def opensearch_searches(description: bytes, address: str) -> Iterator[Search]:
    parser = etree.XMLParser(resolve_entities=False)
    try:
        root = etree.fromstring(description, parser)
    except etree.XMLSyntaxError:
        return
    for entry in root.iter("{*}Url"):
        template = _OPTIONAL_VARIABLE.sub("", entry.get("template", ""))
        is_page = entry.get("type") == "text/html" and entry.get("method", "get").lower() == "get"
        if is_page and _TEMPLATE_VARIABLE.findall(template) == [PLACEHOLDER]:
            yield Search(urljoin(address, template))


def scripted_boxes(page: Page) -> list[HtmlElement]:
    """Search boxes that no form sends."""
    sent = {box for form in find_forms(page) if form.action for box in form.controls}
    boxes = (box for box in page.root.iter("input") if kind_of(box) == "text")
    return [box for box in boxes if box not in sent and is_search_box(box)]


def script_searches(page: Page, script: str) -> Iterator[Search]:
    """Addresses to which the script appends a query, as in `url = "/search"; url += "?q=" + q`."""
    names = {box.get("name", "") for box in scripted_boxes(page)}
    appending = rf"""["'`]({_ADDRESS_CHARACTER}{{0,200}}[?&]([\w-]{{1,40}})=)(?:["'`]\s*\+|\$\{{)"""
    for found in re.finditer(appending, script):
        address, parameter = found.groups()
        if parameter not in names and not clues.QUERY_NAME.match(parameter):
            continue
        if address[0] in "?&":
            before = script[max(found.start() - _SCRIPT_LOOKBACK, 0) : found.start()]
            address = _last_search_address(before, address)
        if clues.mentions(clues.SEARCH, address) and (url := page.absolute(address)):
            yield Search(url + PLACEHOLDER)


def _last_search_address(script: str, parameter: str) -> str:
    for address in reversed(_ADDRESS_LITERAL.findall(script)):
        if clues.mentions(clues.SEARCH, address):
            return f"{address}{'&' if '?' in address else '?'}{parameter[1:]}"
    return ""
