"""XML and JSON as nested dictionaries: finding the repeated record, and giving it flat columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from extraction.feeds.headings import INHERITED, PRICES, read_heading, read_path
from extraction.feeds.items import Context, FeedError, Parts
from extraction.feeds.mapping import guess_fields, map_columns
from extraction.feeds.records import SAMPLED_RECORDS, Record, Records
from extraction.feeds.vocabulary import listed, squash
from extraction.tables.lines import MAX_COLUMNS

TEXT = ""  # the key of an element's own text, beside its attributes
MAX_DEPTH = 20
MAX_KINDS = 2000

_COMPARED_RECORDS = 20
_OWN_CODES = ("id", "sku", "gtin", "mpn")
_LABEL = re.compile(r"\[[^\]]*\]")

Node = dict[str, Any]  # its values are text, nodes, or lists of those
Path = tuple[str, ...]


class Element(NamedTuple):
    place: str
    node: Node
    inherited: dict[str, str]


class RecordPath(NamedTuple):
    path: Path
    is_certain: bool = False  # it has a name and a price, and repeats


def tree_records(kind: str, elements: Callable[[], Iterator[Element]], context: Context) -> Records:
    """Goes through the elements twice, since any record may be the first to have a column."""
    samples: dict[str, list[str]] = {}
    for record in _records(elements(), context.currency):
        for column, cell in record.cells.items():
            if column not in samples and "[" in column and len(samples) >= MAX_COLUMNS // 2:
                continue  # a catalogue may have thousands of named properties
            if len(cells := samples.setdefault(column, [])) < SAMPLED_RECORDS:
                cells.append(cell[:200])
        if len(samples) > MAX_COLUMNS:
            raise FeedError(f"The records have more than {MAX_COLUMNS:,} different fields.")
    if not samples:
        raise FeedError("The file lists nothing for sale.")
    return Records(
        kind, map_columns(samples, context, is_tree=True), _records(elements(), context.currency)
    )


def _records(elements: Iterator[Element], currency: str | None) -> Iterator[Record]:
    for place, element, inherited in elements:
        for node in _variants(element):
            _keep_currency(node, currency)
            yield Record(place, flatten(node) | inherited, node=node)


def _keep_currency(node: Node, currency: str | None) -> None:
    """Of prices in several currencies, keep those in the shop's."""
    for key, value in node.items():
        if isinstance(value, list) and read_path(key).field in PRICES:
            node[key] = [each for each in children(value) if currency in each.values()] or value


def find_record_path(root: Node, context: Context) -> RecordPath:
    """The element that is one offer: the commonest with a name and a price of its own."""
    kinds: dict[Path, list[Node]] = defaultdict(list)
    _collect(root, (), kinds)
    chosen = {**context.remembered, **context.mapping}
    own: dict[Path, list[str]] = {}  # the columns of the name and the price
    varied, widths = [], {}
    for path, nodes in kinds.items():
        flat = [flatten(node) for node in nodes[:_COMPARED_RECORDS]]
        widths[path] = len({column for cells in flat for column in cells if "/" not in column})
        if columns := _name_and_price(flat, context, chosen):
            own[path] = columns
        variants = [flatten(each) for node in nodes[:_COMPARED_RECORDS] for each in _variants(node)]
        if variants != flat and _name_and_price(variants, context, chosen):
            varied.append(path)
    fitting = [p for p in own if not _is_part(p, own) and not _is_variant(p, varied)] or varied
    if fitting:
        best = max(fitting, key=lambda path: (len(kinds[path]), len(path)))
        return RecordPath(best, len(kinds[best]) > 1)
    return RecordPath(max(kinds, key=lambda path: (widths[path] - 1) * len(kinds[path]) ** 0.5))


def _name_and_price(
    flat: list[dict[str, str]], context: Context, chosen: dict[str, str]
) -> list[str]:
    samples = {column: [cell] for cells in flat for column, cell in cells.items()}
    found = guess_fields(samples, context, is_tree=True)
    spelled = {squash(column): column for column in samples}
    name, price = (
        spelled.get(squash(chosen.get(n, ""))) or found.column(n) for n in ("name", "price")
    )
    name = name or found.name_column
    return [name, price] if name and price else []


def _is_part(path: Path, own: dict[Path, list[str]]) -> bool:
    """As an accessory or a delivery is, inside an element with a name and a price of its own."""
    return any(
        all(column.partition("/")[0] != path[depth] for column in own[path[:depth]])
        for depth in range(1, len(path))
        if path[:depth] in own
    )


def _is_variant(path: Path, varied: list[Path]) -> bool:
    is_offer = bool(path) and squash(path[-1]) in ("offer", "offers")
    return (
        not is_offer
        and any(path[:-up] in varied for up in (1, 2) if len(path) > up)
        and (squash(path[-1]) in listed("headings", "variants"))
    )


def _collect(node: Node, path: Path, kinds: dict[Path, list[Node]]) -> None:
    if len(path) > MAX_DEPTH:
        raise FeedError(f"The file is nested too deeply: more than {MAX_DEPTH} levels.")
    if path in kinds or len(kinds) < MAX_KINDS:
        kinds[path].append(node)
        for key, value in node.items():
            for child in children(value):
                _collect(child, (*path, key), kinds)


def children(value: Any) -> list[Node]:
    return [each for each in _listed(value) if isinstance(each, dict)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def inherited_cells(name: str, node: Node) -> dict[str, str]:
    """What an element around the records says for all of them: a currency, or an advertiser."""
    cells = {f"{INHERITED}{name}/{key}": value for key, value in node.items()}
    return {c: cell for c, cell in cells.items() if isinstance(cell, str) and read_path(c).field}


def _variants(node: Node) -> list[Node]:
    """One node for each priced variant or offer inside this one, or else itself."""
    for key, value in node.items():
        if isinstance(value, str) or squash(key) not in listed("headings", "variants"):
            continue
        inner = children(value)
        if len(inner) == 1 and len(inner[0]) == 1:  # <variants><variant>
            inner = children(next(iter(inner[0].values()))) or inner
        if any(read_path(column).field in PRICES for one in inner for column in flatten(one)):
            shared = {name: each for name, each in node.items() if name != key}
            return [_merged(shared, one, is_only=len(inner) == 1) for one in inner]
    return [node]


def _merged(product: Node, variant: Node, is_only: bool) -> Node:
    merged: Node = {}
    replaced = {read_heading(key).field for key in variant} - {"", "name"}
    for key, value in product.items():
        name = read_heading(key).field
        if name == "id" and not is_only:
            merged["item_group_id"] = value
        elif name not in replaced and (is_only or name not in _OWN_CODES):
            merged[key] = value
    has_name = any(read_heading(key).field == "name" for key in product)
    for key, value in variant.items():
        merged["variant" if has_name and read_heading(key).field == "name" else key] = value
    return merged


def flatten(node: Node) -> dict[str, str]:
    """The first value at each path. `<param name="Size">` becomes `param[Size]`."""
    cells: dict[str, str] = {}
    for column, cell in _leaves(node, "", 0):
        if column not in cells:
            cells[column] = cell
    return cells


def values_at(node: Node, column: str) -> list[str]:
    """All the values at a path, of which `flatten` gives the first."""
    key = _LABEL.sub("", column.partition("/")[0])
    return [cell for path, cell in _leaves({key: node.get(key)}, "", 0) if path == column]


def parts_at(node: Node, column: str) -> list[Parts]:
    """For `shipping/price`, each `shipping` by its parts' names. The column's own is `price`."""
    *steps, last = _LABEL.sub("", column).split("/")
    nodes = [node]
    for step in steps:
        nodes = [child for each in nodes for child in children(each.get(step))]
    flat = map(flatten, nodes)
    return [
        {squash(name): cell for name, cell in cells.items()} | {"price": cells[last]}
        for cells in flat
        if last in cells
    ]


def _leaves(node: Node, prefix: str, depth: int) -> list[tuple[str, str]]:
    if depth > MAX_DEPTH:
        raise FeedError(f"The file is nested too deeply: more than {MAX_DEPTH} levels.")
    leaves = []
    for key, value in node.items():
        path = prefix + key if key else prefix[:-1]
        if isinstance(value, str):
            if value:
                leaves.append((path, value))
            continue
        for each in _listed(value):
            if isinstance(each, dict):
                label, rest = _labelled(key, each)
                leaves += _leaves(rest, f"{path}[{label}]/" if label else f"{path}/", depth + 1)
            elif each and isinstance(each, str):
                leaves.append((path, each))
    return leaves


def _labelled(key: str, node: Node) -> tuple[str, Node]:
    """What tells this element from its namesakes, if anything does, and the rest of it."""
    parts = {squash(name): value for name, value in node.items() if isinstance(value, str)}
    if squash(key) in listed("headings", "labelled"):
        label = next((parts[n] for n in parts if n in listed("headings", "labels")), "")
        value = next(
            (parts[n] for n in parts if n == TEXT or n in listed("headings", "values")), ""
        )
        return (_plain_label(label), {TEXT: value}) if label and value else ("", node)
    if squash(key) == "link":
        relation = parts.get("rel", "alternate")
        return ("", node) if relation == "alternate" else ("other", {"rel": relation})
    if squash(key) in ("price", "prices"):
        rest = {name: value for name, value in node.items() if name != "type"}
        return _plain_label(parts.get("type", "")), rest
    return "", node


def _plain_label(label: str) -> str:
    return re.sub(r"[\[\]/]", " ", label[:100]).strip()
