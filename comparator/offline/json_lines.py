"""One JSON object a line, with amounts as plain decimals."""

import datetime
import json
from collections.abc import Iterable
from dataclasses import asdict, is_dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from comparator.core.commands import open_output


def write_json_lines(rows: Iterable[dict[str, Any]], path: Path | None) -> None:
    with open_output(path) as output:
        for row in rows:
            line = json.dumps(row, ensure_ascii=False, default=_plain)
            output.write(f"{line}\n".encode(errors="backslashreplace"))


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, datetime.date):
        return value.isoformat()
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    raise TypeError(f"Cannot write {type(value).__name__} as JSON.")
