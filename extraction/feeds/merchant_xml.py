"""Google Merchant feeds in RSS or Atom, read one item at a time."""

import io
from collections.abc import Iterator
from functools import partial

from lxml import etree

from extraction.feeds.items import Context, Entries, FeedError, read_rows
from extraction.feeds.merchant import Rate, read_item
from extraction.tables import Row

_GOOGLE = "{http://base.google.com/ns/1.0}"


def read_merchant_xml(data: bytes, context: Context) -> Entries:
    for line, element in _item_elements(data):
        row = Row(line, _attributes(element))
        if element.find("{*}subscription_cost/*") is not None:
            row.cells["subscription_cost"] = "yes"
        rates: list[Rate] = [_attributes(rate) for rate in element.iterfind("{*}shipping")]
        yield from read_rows([row], partial(read_item, rates=rates, context=context))


def _item_elements(data: bytes) -> Iterator[tuple[int, etree._Element]]:
    content = data.lstrip()  # templates often leave blank lines before the declaration
    skipped_lines = data.count(b"\n", 0, len(data) - len(content))
    events = etree.iterparse(
        io.BytesIO(content),
        tag=("{*}item", "{*}entry"),
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for _, element in events:
            _refuse_entities(element)
            yield (element.sourceline or 0) + skipped_lines, element
            element.clear()
            while element.getprevious() is not None and (parent := element.getparent()) is not None:
                del parent[0]
    except etree.XMLSyntaxError as error:
        line = (error.lineno or 0) + skipped_lines
        raise FeedError(
            f"The XML is broken at line {line}, and was read no further: {error.msg}."
        ) from error


def _refuse_entities(element: etree._Element) -> None:
    declarations = element.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise FeedError("The XML declares entities, which are refused.")


def _attributes(element: etree._Element) -> dict[str, str]:
    """The first of each name, Google's own before RSS's or Atom's."""
    found: dict[str, str] = {}
    children = element.iterchildren(etree.Element)
    for child in sorted(children, key=lambda child: not str(child.tag).startswith(_GOOGLE)):
        name = str(child.tag).rpartition("}")[2].lower()
        is_page_link = name == "link" and child.get("rel", "alternate") == "alternate"
        if text := (child.text or "").strip() or (child.get("href") if is_page_link else ""):
            found.setdefault("description" if name == "summary" else name, text)
    return found
