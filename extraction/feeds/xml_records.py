"""The records of any XML, read one at a time."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from extraction.feeds.items import Context, FeedError
from extraction.feeds.records import Records
from extraction.feeds.trees import (
    TEXT,
    Element,
    Node,
    Path,
    find_record_path,
    inherited_cells,
    tree_records,
)

FIRST_SEARCHED_BYTES = 100_000
MOST_SEARCHED_BYTES = 7_000_000

_GOOGLE = "{http://base.google.com/ns/1.0}"


def xml_records(data: bytes, context: Context) -> Records:
    content = data.lstrip()  # templates often leave blank lines before the declaration
    skipped_lines = data.count(b"\n", 0, len(data) - len(content))
    with _parsing(skipped_lines):
        path = _record_path(content, context)
    return tree_records(
        f"XML, one offer for each <{path[-1]}>",
        lambda: _elements(content, path, skipped_lines),
        context,
    )


def _record_path(content: bytes, context: Context) -> Path:
    """Looks at more and more of the start, since a list of categories may come first."""
    parser = etree.XMLPullParser(
        events=("start",), resolve_entities=False, remove_comments=True, remove_pis=True
    )
    start, end, root = 0, FIRST_SEARCHED_BYTES, None
    while True:
        parser.feed(content[start:end])
        for _, element in parser.read_events():
            root = element if root is None else root
        if root is None:
            raise FeedError("The XML has no elements. It may be cut short.")
        declarations = root.getroottree().docinfo.internalDTD
        if declarations is not None and declarations.entities():
            raise FeedError("The XML declares entities, which are refused.")
        found = find_record_path({_name(root.tag): _node(root)}, context)
        if found.is_certain or end >= min(len(content), MOST_SEARCHED_BYTES):
            return found.path or (_name(root.tag),)
        start, end = end, min(end * 4, MOST_SEARCHED_BYTES)


def _elements(content: bytes, path: Path, skipped_lines: int) -> Iterator[Element]:
    events = etree.iterparse(
        io.BytesIO(content),
        tag=f"{{*}}{path[-1]}",
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    parent, inherited, is_record = None, {}, len(path) == 1
    with _parsing(skipped_lines):
        for _, element in events:
            if element.getparent() is not parent:
                parent, around = element.getparent(), list(element.iterancestors())[::-1]
                is_record = tuple(_name(each.tag) for each in around) == path[:-1]
                inherited = _inherited(around) if is_record else {}
            if not is_record:
                continue
            if isinstance(node := _node(element), dict):
                yield Element(f"line {(element.sourceline or 0) + skipped_lines}", node, inherited)
            element.clear()
            previous = element.getprevious()
            if parent is not None and previous is not None and previous.tag == element.tag:
                parent.remove(previous)


def _inherited(around: list[etree._Element]) -> dict[str, str]:
    cells: dict[str, str] = {}
    for element in around:
        texts = {_name(c.tag): (c.text or "").strip() for c in element[:50] if not len(c)}
        attributes = {_name(name): value for name, value in element.items()}
        cells |= inherited_cells(_name(element.tag), texts | attributes)
    return cells


def _node(element: etree._Element) -> Node | str:
    text = (element.text or "").strip()
    if len(element) and (text or any((child.tail or "").strip() for child in element)):
        return " ".join(" ".join(map(str, element.itertext())).split())  # unescaped HTML
    attributes = element.items()
    if not attributes and not len(element):
        return text
    node: Node = {TEXT: text} if text else {}
    # Google's own `id` or `price` replaces RSS's or Atom's.
    googles = {_name(child.tag) for child in element.iterchildren(f"{_GOOGLE}*") if child.text}
    inner = (
        child
        for child in element.iterchildren(etree.Element)
        if _name(child.tag) not in googles or str(child.tag).startswith(_GOOGLE)
    )
    for name, value in [*((child.tag, _node(child)) for child in inner), *attributes]:
        key = _name(name)
        if key not in node:
            node[key] = value
        elif isinstance(node[key], list):
            node[key].append(value)
        else:
            node[key] = [node[key], value]
    return node


def _name(tag: object) -> str:
    return str(tag).rpartition("}")[2]


@contextmanager
def _parsing(skipped_lines: int) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        line = (error.lineno or 0) + skipped_lines
        raise FeedError(f"The XML is broken at line {line}, or cut short.") from error
