"""A table's row or a tree's repeated element, as the one offer reader takes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from extraction.feeds.mapping import FieldMap

SAMPLED_RECORDS = 200


@dataclass(slots=True)
class Record:
    place: str
    cells: dict[str, str]  # by column or path
    problem: str = ""  # why the cells cannot be trusted, if they cannot
    node: dict[str, Any] | None = None  # the element itself, for the values that it repeats
    open_column: str = ""  # the cell in which the file stops, with no line break after it


@dataclass
class Records:
    """A file's records and the mapping of their columns. `kind` is for people: "XML"."""

    kind: str
    field_map: FieldMap
    records: Iterator[Record]
    sign: str = ""  # the currency that the file's title names
