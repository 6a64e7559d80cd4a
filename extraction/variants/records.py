"""A list of like records in a page's data, and reading their values."""

import html
import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import Any

Record = dict[str, Any]

NAME_KEYS = ("title", "name", "productname", "producttitle", "label")
SHORTEST_ID = 3  # a shorter one equals some value of a form by chance

_ID_KEYS = ("variantid", "variationid", "combinationid", "id", "skuid", "itemid")
_VARIANT_LIST = re.compile(r"varia(?:nt|tion)|combination|skus|sizes|product ?items|offers|child")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]|</?[a-zA-Z][^<>]*>")


@dataclass(slots=True)
class RecordList:
    source: str
    name: str  # of the list in the page's data, as words
    records: list[Record]  # with plain keys
    owner: Record = field(default_factory=dict)  # the nearest named object around the list
    holder: Record = field(default_factory=dict)  # the object that has the list
    keys: list[str] = field(default_factory=list)  # if the records are the values of an object
    is_matrix: bool = False  # put together from lists of ids under each option value
    base_price: Decimal | None = None  # which the page may show, though no variant has it

    @property
    def is_owned(self) -> bool:
        """Whether the owner has the list itself. One farther out may be the shop or the page."""
        return self.owner.keys() == plain_keys(self.holder).keys()

    @property
    def is_named_variants(self) -> bool:
        return bool(_VARIANT_LIST.search(self.name))


@lru_cache(maxsize=4096)
def plain_key(key: str) -> str:
    """One spelling for `compare_at_price` and `compareAtPrice`."""
    return key[:100].lower().replace("_", "").replace("-", "")


def plain_keys(record: Record) -> Record:
    return {plain_key(key): value for key, value in record.items()}


def scalar(value: object) -> str | None:
    """A string or a number as text. Microdata has each in a list."""
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        return None
    return " ".join(_UNPRINTABLE.sub(" ", html.unescape(str(value)[:500])).split()) or None


def first_text(record: Record, *keys: str) -> str | None:
    return next(filter(None, (scalar(record.get(key)) for key in keys)), None)


def record_id(record: Record) -> str | None:
    """The shop's id, without the path that a global id has before it."""
    stated = first_text(record, *_ID_KEYS)
    return stated.rpartition("/")[2] if stated else None
