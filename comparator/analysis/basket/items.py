"""What one line of a basket asks for."""

from typing import NamedTuple
from urllib.parse import quote


class Item(NamedTuple):
    product: int
    colour: str = ""  # in lower case; empty for any

    @classmethod
    def of(cls, wanted: "int | Item") -> "Item":
        return wanted if isinstance(wanted, Item) else cls(wanted)

    def __str__(self) -> str:
        return f"{self.product}~{quote(self.colour, safe='')}" if self.colour else str(self.product)
