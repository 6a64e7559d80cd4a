"""The slots of a wrapper, whether or not a label names them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Slot:
    id: str
    label: str  # the template's own words before it
    values: tuple[str, ...]  # on the first samples
    field: str | None
    is_repeated: bool
