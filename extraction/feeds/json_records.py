"""The records of any JSON, or of JSON Lines."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from extraction.feeds.items import Context, FeedError
from extraction.feeds.records import SAMPLED_RECORDS, Records
from extraction.feeds.trees import (
    MAX_DEPTH,
    Element,
    Node,
    Path,
    children,
    find_record_path,
    inherited_cells,
    tree_records,
)
from extraction.tables.lines import Number

MAX_JSON_BYTES = 30_000_000  # of one document, which is parsed whole

_NEXT_DOCUMENT = re.compile(rb"[}\]][ \t]*\r?\n\s*[{\[]")
_ROOT = "root"


def documents(data: bytes) -> Iterator[Any]:
    """The one document, or each line's. Decimals are kept as they are written."""
    if not _NEXT_DOCUMENT.search(data):
        yield parse_json(data)
        return
    for line in data.splitlines():
        if line.strip():
            yield parse_json(line)


def parse_json(data: bytes) -> Any:
    if len(data) > MAX_JSON_BYTES:
        raise FeedError(f"The JSON is larger than the limit of {MAX_JSON_BYTES:,} bytes.")
    try:
        return json.loads(data, parse_float=_number)
    except RecursionError as error:
        raise FeedError("The JSON is nested too deeply.") from error
    except (ValueError, ArithmeticError) as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise FeedError(f"The JSON is broken{where}, or cut short.") from error


def _number(text: str) -> Number:
    """Without the binary noise of 19.990000000000002."""
    return Number(f"{Decimal(text):.15g}" if len(text) > 16 else text)


def json_records(data: bytes, context: Context) -> Records:
    first = [_node(each, 0, SAMPLED_RECORDS) for each in islice(documents(data), 20)]
    path = find_record_path({_ROOT: _flat(first)}, context).path or (_ROOT,)

    def elements() -> Iterator[Element]:
        roots = ({_ROOT: _node(document, 0, None)} for document in documents(data))
        found = (each for root in roots for each in _descend(root, "", path, {}))
        for number, (node, inherited) in enumerate(found, start=1):
            yield Element(f"product {number}", node, inherited)

    return tree_records("JSON", elements, context)


def _descend(
    node: Node, name: str, path: Path, inherited: dict[str, str]
) -> Iterator[tuple[Node, dict[str, str]]]:
    if not path:
        yield node, inherited
        return
    inherited = inherited | inherited_cells(name, node)
    for child in children(node.get(path[0])):
        yield from _descend(child, path[0], path[1:], inherited)


def _node(value: Any, depth: int, most: int | None) -> Any:
    """As XML gives it: text, dictionaries and flat lists, each of at most `most` entries."""
    if depth > 2 * MAX_DEPTH:
        raise FeedError("The JSON is nested too deeply.")
    if isinstance(value, dict) and not _is_keyed_by_ids(value):
        return {key.replace("/", " "): _node(each, depth + 1, most) for key, each in value.items()}
    if isinstance(value, dict):
        value = [{"id": key} | each for key, each in value.items()]
    if isinstance(value, list):
        return _flat([_node(each, depth + 1, most) for each in value[:most]])
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return Number(str(value))
    return value if isinstance(value, Number) else "" if value is None else str(value).strip()


def _is_keyed_by_ids(node: dict[str, Any]) -> bool:
    entries = node.items()
    return bool(node) and all(isinstance(v, dict) and re.search(r"\d", k) for k, v in entries)


def _flat(values: list[Any]) -> list[Any]:
    return [each for value in values for each in (value if isinstance(value, list) else [value])]
